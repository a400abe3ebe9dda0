package cli

import "github.com/spf13/cobra"

func newOpen(Streams) *cobra.Command { return &cobra.Command{Use: "open", Hidden: true} }
