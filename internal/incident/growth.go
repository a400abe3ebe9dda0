package incident

import (
	"context"
	"errors"
	"io"
	"slices"

	"whyoom/internal/heap"
	"whyoom/internal/heap/diff"
	"whyoom/internal/heap/hprof"
	"whyoom/internal/incident/facts"
)

// compare returns how the heap grew, if there are two dumps of one program.
func (i *Incident) compare(ctx context.Context, dumps []*facts.Dump) *facts.Growth {
	// Each try reads a dump again.
	const mostBaselines = 3
	later, baselines := pairFor(dumps)
	if len(baselines) == 0 {
		return nil
	}
	// The verdict does without a dump that cannot be read again.
	after, err := i.snapshotAlone(ctx, later)
	if err != nil {
		return nil
	}
	for _, earlier := range baselines[:min(len(baselines), mostBaselines)] {
		before, err := i.snapshotAlone(ctx, earlier)
		if err == nil && diff.SameProgram(before, after) {
			return &facts.Growth{Diff: diff.Compare(before, after, 0), Earlier: earlier, Later: later}
		}
	}
	return nil
}

// pairFor returns the dump of the first failure or else the last dump, and those before it, oldest first.
// A lost part would look like growth, and one failure is as full as another.
func pairFor(dumps []*facts.Dump) (later *facts.Dump, baselines []*facts.Dump) {
	dumps = slices.DeleteFunc(slices.Clone(dumps), func(d *facts.Dump) bool { return d.Incomplete })
	slices.SortStableFunc(dumps, func(a, b *facts.Dump) int { return a.Time.Compare(b.Time) })
	last := slices.IndexFunc(dumps, func(d *facts.Dump) bool { return d.OOM != nil })
	if last < 0 {
		last = len(dumps) - 1
	}
	if last < 1 {
		return nil, nil
	}
	later = dumps[last]
	return later, slices.DeleteFunc(dumps[:last], func(d *facts.Dump) bool { return d.Path == later.Path })
}

// snapshotAlone is Snapshot with no second heap in memory.
func (i *Incident) snapshotAlone(ctx context.Context, d *facts.Dump) (*diff.Snapshot, error) {
	if _, isOpen := i.open[d]; d != i.owner || !isOpen {
		i.unload()
	}
	return i.Snapshot(ctx, d)
}

// Snapshot sums up a dump for a comparison. If another heap is loaded, it stays so.
func (i *Incident) Snapshot(ctx context.Context, d *facts.Dump) (*diff.Snapshot, error) {
	open, isOpen := i.open[d]
	if isOpen && d == i.owner {
		return Summarize(d.Path, i.heap)
	}
	if isOpen {
		return loadAndSummarize(d.Path, open.Dump, i.options.InDepth)
	}
	// Reading it a second time means that diagnosing one dump pays nothing for comparing two.
	var snapshot *diff.Snapshot
	err := errors.New("the dump is no longer in its file")
	quiet := Options{DumpNumber: d.Number, Cached: i.options.Cached, Progress: i.options.Progress}
	Walk(ctx, []string{d.Argument}, quiet, Visitor{
		Dump: func(name string, dump *hprof.Dump) error {
			if name == d.Path {
				snapshot, err = loadAndSummarize(name, dump, i.options.InDepth)
			}
			return nil
		},
		Text: func(string, io.Reader) error { return nil },
	})
	return snapshot, err
}

func loadAndSummarize(name string, dump *hprof.Dump, inDepth bool) (*diff.Snapshot, error) {
	h, err := heap.Load(dump, heap.Options{InDepth: inDepth})
	if err != nil {
		return nil, facts.SkippedFile{Path: name, Err: err}
	}
	defer h.Close()
	return Summarize(name, h)
}

// Summarize is diff.Take, with any error that reading the heap's file has met.
func Summarize(name string, h *heap.Heap) (*diff.Snapshot, error) {
	snapshot := diff.Take(name, h)
	if err := h.Err(); err != nil {
		return nil, facts.SkippedFile{Path: name, Err: err}
	}
	return snapshot, nil
}

// Baseline returns the dump to compare another with: the one that its growth is from, or else the earliest.
// It may be nil.
func (i *Incident) Baseline(d *facts.Dump) (baseline *facts.Dump) {
	if i.Growth != nil && i.Growth.Earlier != d {
		return i.Growth.Earlier
	}
	for _, other := range i.Dumps {
		if other.Path != d.Path && (baseline == nil || other.Time.Before(baseline.Time)) {
			baseline = other
		}
	}
	return baseline
}
