package cli

import "github.com/spf13/cobra"

func newPlan(Streams) *cobra.Command { return &cobra.Command{Use: "plan", Hidden: true} }
