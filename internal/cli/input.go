package cli

import (
	"errors"
	"fmt"
	"io/fs"

	"github.com/spf13/cobra"

	"whyoom/internal/heap"
	"whyoom/internal/hprof"
	"whyoom/internal/words"
)

const standardInput = "-"

// dumpReader opens the heap dumps that a command is given.
type dumpReader struct {
	Streams
	number uint // of the dump in a file with several, from 1; 0 if not chosen
}

func newDumpReader(command *cobra.Command, streams Streams) *dumpReader {
	r := &dumpReader{Streams: streams}
	command.Flags().UintVar(&r.number, "dump", 0, "in a file with several dumps, read the `N`th (default the first)")
	return r
}

func (r *dumpReader) chosen() int { return int(max(r.number, 1)) }

// use calls do with the heap at path, and shows progress until it returns.
func (r *dumpReader) use(path string, do func(*heap.Heap) error) error {
	progress := startProgress(r.Err)
	dumps, err := r.load(path, progress, do)
	progress.stop()
	if err != nil {
		return workError{fmt.Errorf("%s: %w", path, withoutPath(err))}
	}
	if dumps > 1 && r.number == 0 {
		r.warn("%s holds %d dumps; this is the first, and --dump N chooses another", path, dumps)
	}
	return nil
}

func (r *dumpReader) load(path string, progress *progress, do func(*heap.Heap) error) (dumps int, err error) {
	progress.update("Reading", 0, 0)
	var file *hprof.File
	if path == standardInput {
		file, err = hprof.Read(r.In)
	} else {
		file, err = hprof.Open(path, func(done, total int64) { progress.update("Unpacking", done, total) })
	}
	if err != nil {
		return 0, err
	}
	defer file.Close()
	if r.number > uint(len(file.Dumps)) {
		return 0, fmt.Errorf("there is no dump %d: it holds %s", r.number, words.Plural(len(file.Dumps), "dump"))
	}
	h, err := heap.Load(file.Dumps[r.chosen()-1], progress.update)
	if err != nil {
		return 0, err
	}
	progress.update("Analysing", 0, 0)
	err = do(h)
	h.Close()
	return len(file.Dumps), errors.Join(err, h.Err())
}

// withoutPath drops "open NAME:" from an error that is about to get the name anyway.
func withoutPath(err error) error {
	if pathErr, ok := err.(*fs.PathError); ok {
		return pathErr.Err
	}
	return err
}
