package cli

import (
	"fmt"
	"io"
	"time"

	"github.com/spf13/cobra"

	"whyoom/internal/assistant"
	"whyoom/internal/hprof"
	"whyoom/internal/words"
)

func newMCP(streams Streams) *cobra.Command {
	command := &cobra.Command{
		Use: "mcp", Short: "Serve the diagnosis and the heap commands to a coding assistant", Args: takes(0, 0),
		Long: "Speaks the Model Context Protocol on standard input and output, so it is for an assistant to start.\n" +
			"Its tools only read, and show no string contents or primitive values unless --show-values is given.",
	}
	// Standard input and output belong to the protocol.
	reader := &inputReader{Streams: Streams{Out: io.Discard, Err: streams.Err}}
	config := assistant.Config{Diagnose: reader.diagnose, Open: reader.openDump}
	command.Flags().BoolVar(&config.ShowValues, "show-values", false, "let the assistant read strings, arrays and fields, which may be secret")
	command.Flags().DurationVar(&config.Idle, "idle", 15*time.Minute, "unload all dumps after this `TIME` without a call")
	reader.addDumpFlags(command)
	keep := command.Flags().String("keep", "2g", "keep earlier dumps loaded in up to about `SIZE` of memory")
	command.RunE = func(command *cobra.Command, _ []string) error {
		var ok bool
		if config.Keep, ok = words.ParseSize(*keep); !ok {
			return fmt.Errorf("--keep %s: write a size such as 512m or 2Gi", *keep)
		}
		if err := assistant.Serve(command.Context(), streams.In, streams.Out, config); err != nil {
			return workError{err}
		}
		return nil
	}
	return command
}

// openDump returns the first dump file's dump of that number, which stays readable until it is closed.
func (r *inputReader) openDump(path string, number uint) (dump *hprof.Dump, file io.Closer, err error) {
	problems := (&inputReader{Streams: r.Streams, cached: r.cached, number: number}).walk([]string{path}, func(_ string, found *hprof.Dump) (err error) {
		if dump == nil {
			if file, err = found.Keep(); err == nil {
				dump = found
			}
		}
		return err
	}, nil)
	if dump == nil {
		return nil, nil, asWorkError(problems)
	}
	return dump, file, nil
}
