package incident

import (
	"context"
	"errors"

	"whyoom/internal/heap"
	"whyoom/internal/heap/hprof"
	"whyoom/internal/incident/facts"
)

// UseHeap calls use with the first heap at a path, which it may read only until it returns.
// Call release after the answer is written, also on an error, since that may take a while to fill the cache.
func UseHeap(
	ctx context.Context, path string, options Options, use func(*heap.Heap) error,
) (release func(), err error) {
	release = func() {}
	err = firstDump(ctx, path, options, func(dump *hprof.Dump) error {
		h, err := heap.Load(dump, options.forHeap())
		if err != nil {
			return err
		}
		release = h.Close
		options.report("Analysing", 0, 0)
		return errors.Join(use(h), h.Err())
	})
	return release, err
}

func firstDump(ctx context.Context, path string, options Options, use func(*hprof.Dump) error) error {
	var names []string
	var failure error
	skipped := Walk(ctx, []string{path}, options, Visitor{Dump: func(name string, dump *hprof.Dump) error {
		names = append(names, name)
		if len(names) == 1 {
			failure = use(dump)
		}
		return nil
	}})
	switch {
	case len(names) == 0:
		return NoEvidence{Skipped: skipped}
	case failure != nil:
		return facts.SkippedFile{Path: names[0], Err: failure}
	case len(names) > 1:
		options.warn("%s holds %d dump files; this is %s", path, len(names), names[0])
	}
	return nil
}
