package gclog

import (
	"cmp"
	"slices"
)

// Join makes one log of the files of a rotated set, whatever their order. Runs
// that go on from one another become one.
func Join(logs []Log) Log {
	var all Log
	var runs []*Run
	for _, log := range logs {
		all.Format, all.Collector, all.Version = cmp.Or(all.Format, log.Format), cmp.Or(all.Collector, log.Collector), cmp.Or(all.Version, log.Version)
		all.MaxHeap, all.Stalls = max(all.MaxHeap, log.MaxHeap), all.Stalls+log.Stalls
		all.impliedKB = max(all.impliedKB, log.impliedKB)
		all.Generational, all.PermGenFull = all.Generational || log.Generational, all.PermGenFull || log.PermGenFull
		all.OutOfMemoryLines, runs = append(all.OutOfMemoryLines, log.OutOfMemoryLines...), append(runs, log.Runs...)
	}
	slices.Sort(all.OutOfMemoryLines)
	dated := !slices.ContainsFunc(runs, func(r *Run) bool { return r.Start.IsZero() })
	slices.SortStableFunc(runs, func(a, b *Run) int {
		if dated {
			return a.Start.Compare(b.Start.Time)
		}
		if len(runs) > len(logs) { // a file has a restart, and then only the files' order says anything
			return 0
		}
		return cmp.Compare(a.Events[0].Time, b.Events[0].Time)
	})
	for _, run := range runs {
		if n := len(all.Runs); n > 0 && all.Runs[n-1].Path != run.Path && run.Events[0].Time >= all.Runs[n-1].end().Time {
			all.Runs[n-1].Path, all.Runs[n-1].Events = run.Path, append(all.Runs[n-1].Events, run.Events...)
		} else {
			all.Runs = append(all.Runs, &Run{run.Path, slices.Clip(run.Events), run.Start}) // a copy, since it may grow
		}
	}
	return all
}

// Fits reports whether nothing in a log's heading contradicts that of a set.
func (l Log) Fits(set Log) bool {
	return cmp.Or(l.Version, set.Version) == set.Version && cmp.Or(l.Collector, set.Collector) == set.Collector && cmp.Or(l.MaxHeap, set.MaxHeap) == set.MaxHeap
}
