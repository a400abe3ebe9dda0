package cli

import (
	"time"

	"github.com/spf13/cobra"

	"whyoom/internal/ui/mcpserver"
)

func newMCP(streams Streams) *cobra.Command {
	command := &cobra.Command{
		Use: "mcp", Short: "Serve the diagnosis and the heap commands to a coding assistant", Args: takes(0, 0),
		Long: "Speaks the Model Context Protocol on standard input and output, so it is for an assistant to start.\n" +
			"Its tools only read, and show no string contents or primitive values unless --show-values is given.",
	}
	reader := &inputReader{Streams: streams}
	config := mcpserver.Config{Idle: 15 * time.Minute, Keep: 2 << 30}
	command.Flags().BoolVar(&config.ShowValues, "show-values", false,
		"let the assistant read strings, arrays and fields, which may be secret")
	command.Flags().Func("idle", "unload all dumps after this `TIME` without a call (default 15min)",
		timeInto(&config.Idle))
	reader.addDumpFlags(command)
	command.Flags().Func("keep", "keep earlier dumps loaded in up to about `SIZE` of memory (default 2g)",
		sizeInto(&config.Keep, 0))
	command.RunE = func(command *cobra.Command, _ []string) error {
		config.Options = reader.options
		config.Options.InDepth = true
		config.Options.Warn = func(message string) { streams.warn("%s", message) }
		if err := mcpserver.Serve(command.Context(), streams.In, streams.Out, config); err != nil {
			return workError{err}
		}
		return nil
	}
	return command
}
