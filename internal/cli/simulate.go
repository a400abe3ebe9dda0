package cli

import "github.com/spf13/cobra"

func newSimulate(Streams) *cobra.Command { return &cobra.Command{Use: "simulate", Hidden: true} }
