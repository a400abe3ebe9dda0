package cli

import (
	"context"
	"errors"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"whyoom/internal/base/files"
	"whyoom/internal/heap"
	"whyoom/internal/heap/inspect"
	"whyoom/internal/heap/pprof"
	"whyoom/internal/heap/redact"
	"whyoom/internal/ui/report"
)

// An exporter writes a file that is made from a heap.
type exporter func(ctx context.Context, out io.Writer, h *heap.Heap, file string, progress heap.Progress) error

// exportCommand completes a command that takes a dump and -o FILE. done returns the closing message.
func exportCommand(streams Streams, command *cobra.Command, export exporter, done func(string) string) *cobra.Command {
	reader := newInputReader(command, streams)
	reader.options.InDepth = true
	file := command.Flags().StringP("output", "o", "", "write to `FILE`")
	command.Args = takes(1, 1)
	command.DisableFlagsInUseLine = true
	command.RunE = func(command *cobra.Command, args []string) error {
		if *file == "" || *file == "-" {
			return errors.New("name the file to write with -o FILE")
		}
		if err := streams.checkDestination(*file, args[0]); err != nil {
			return err
		}
		var condition inspect.Condition
		var failure error // of writing the file, so it must not be reported under the dump's name
		err := reader.use(command.Context(), args[0], func(h *heap.Heap) error {
			condition = inspect.ConditionOf(h)
			failure = interruptibly(func(ctx context.Context) error {
				return files.Write(*file, files.Options{Private: true}, func(w io.Writer) error {
					return errors.Join(export(ctx, w, h, *file, reader.progress.update), h.Err(), ctx.Err())
				})
			})
			return nil
		})
		if err != nil {
			return err
		}
		if failure != nil {
			return workError{failure}
		}
		streams.warnOfDamage(condition)
		streams.warn("%s", done(*file))
		return nil
	}
	return command
}

func newRedact(streams Streams) *cobra.Command {
	command := &cobra.Command{
		Use: "redact DUMP -o FILE", Short: "Write a copy of a dump without its data, for sharing",
		Long: "Writes a dump with the same objects, sizes and references, in which strings, arrays and primitive\n" +
			"fields are zero. It keeps the names of classes, fields, methods, threads and loaders, and the\n" +
			"sizes of collections. If FILE ends in .gz, it is compressed with gzip.",
		Example: "  whyoom heap redact heap.hprof -o redacted.hprof.gz",
	}
	export := func(ctx context.Context, out io.Writer, h *heap.Heap, file string, progress heap.Progress) error {
		return redact.Write(ctx, out, h, strings.HasSuffix(strings.ToLower(file), ".gz"), progress)
	}
	return exportCommand(streams, command, export, func(file string) string {
		return "wrote " + file + "; it still has the names of classes, fields, methods, threads and loaders"
	})
}

func newPprof(streams Streams) *cobra.Command {
	command := &cobra.Command{
		Use: "pprof DUMP -o FILE", Short: "Write the retained memory as a pprof profile, for flame graphs",
		Long: "Writes the dominator tree as a profile. A frame is a field and the class of its objects, and its\n" +
			"cumulative size is what they retain. It has names and numbers only.",
		Example: "  whyoom heap pprof heap.hprof -o heap.pb.gz\n  go tool pprof -http localhost:0 heap.pb.gz",
	}
	export := func(_ context.Context, out io.Writer, h *heap.Heap, _ string, _ heap.Progress) error {
		profile := pprof.Profile(h)
		for _, function := range profile.Function {
			function.Name = report.Visible(function.Name) // pprof prints names as they are
		}
		return profile.Write(out)
	}
	return exportCommand(streams, command, export, func(file string) string {
		return "wrote " + file + ", for go tool pprof"
	})
}
