package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"whyoom/internal/evidence/input"
	"whyoom/internal/heap"
	"whyoom/internal/heap/diff"
	"whyoom/internal/ui/questions"
)

func newDiff(streams Streams) *cobra.Command {
	q := questions.Diff
	command := describedCommand(q.Info, q.Before.Placeholder, q.After.Placeholder)
	command.Args = takes(2, 2)
	out := newOutput(command, streams)
	reader := newInputReader(command, streams)
	reader.options.InDepth = true
	var top int
	addTopFlag(command, &top, q.Top)
	second := command.Flags().Uint("after-dump", 0, "read the `N`th dump of AFTER (default the same as --dump)")
	command.RunE = func(command *cobra.Command, paths []string) error {
		if paths[0] == input.StandardInput && paths[1] == paths[0] {
			return errors.New("standard input can be only one of the dumps")
		}
		if err := checkTop(top); err != nil {
			return err
		}
		if err := out.prepare(paths...); err != nil {
			return err
		}
		var snapshots []*diff.Snapshot
		for _, path := range paths {
			err := reader.use(command.Context(), path, func(h *heap.Heap) error {
				snapshots = append(snapshots, diff.Take(path, h))
				return nil
			})
			if err != nil {
				return err
			}
			if *second > 0 {
				reader.number = *second
			}
		}
		return out.write(q.Report(q.Answer(snapshots[0], snapshots[1], top)))
	}
	return command
}
