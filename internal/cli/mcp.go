package cli

import "github.com/spf13/cobra"

func newMCP(Streams) *cobra.Command { return &cobra.Command{Use: "mcp", Hidden: true} }
