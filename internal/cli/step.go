package cli

import "github.com/spf13/cobra"

func newStep(Streams) *cobra.Command { return &cobra.Command{Use: "step", Hidden: true} }
