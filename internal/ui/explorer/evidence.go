package explorer

import (
	"context"
	"slices"
	"sync"

	"whyoom/internal/diagnose"
	"whyoom/internal/diagnose/rules"
	"whyoom/internal/heap"
	"whyoom/internal/heap/diff"
	"whyoom/internal/incident"
	"whyoom/internal/incident/facts"
	"whyoom/internal/learn/step"
	"whyoom/internal/ui/verdict"
)

// Evidence is what there is to explore. With none, the page has only the areas and their model.
type Evidence struct {
	Judgement diagnose.Judgement
	// Diagnosis is nil where there is no incident.
	Diagnosis *verdict.Diagnosis
	// Heap is that of the Judgement's WithDump.
	Heap *heap.Heap
	// Dumps are all that were given, oldest first.
	Dumps []Dump
	// Recording is one of step's, to be played.
	Recording *step.Recording
}

// Load reads and judges an incident, and keeps the heap to explore until release.
func Load(ctx context.Context, paths []string, options incident.Options) (found Evidence, release func(), err error) {
	options.Explore = true
	options.InDepth = true
	loaded, err := incident.Load(ctx, paths, options)
	if err != nil {
		return Evidence{}, nil, err
	}
	found.Judgement = rules.Judge(loaded.Incident)
	found.Diagnosis = new(verdict.Of(found.Judgement))
	p := found.Judgement.WithDump()
	if p == nil {
		return found, loaded.Close, nil
	}
	found.Heap, err = loaded.Heap(p.Dump)
	if err != nil {
		loaded.Close()
		return Evidence{}, nil, err
	}
	found.Dumps = dumpsOf(ctx, loaded, p.Dump)
	return found, loaded.Close, nil
}

// dumpsOf lists a file that was given twice only once. Each dump is read when it is first compared.
func dumpsOf(ctx context.Context, loaded *incident.Incident, explored *facts.Dump) (dumps []Dump) {
	baseline := loaded.Baseline(explored)
	if baseline == nil || baseline.Path == explored.Path {
		return nil
	}
	var oneAtATime sync.Mutex // each takes the memory of a heap
	for _, d := range loaded.Dumps {
		if d.Path == explored.Path {
			d = explored
		}
		if slices.ContainsFunc(dumps, func(listed Dump) bool { return listed.Path == d.Path }) {
			continue
		}
		snapshot := sync.OnceValues(func() (*diff.Snapshot, error) {
			oneAtATime.Lock()
			defer oneAtATime.Unlock()
			return loaded.Snapshot(ctx, d)
		})
		dumps = append(dumps, Dump{
			Path: d.Path, Written: d.Time, Explored: d == explored, Baseline: d.Path == baseline.Path, Snapshot: snapshot,
		})
	}
	slices.SortStableFunc(dumps, func(a, b Dump) int { return a.Written.Compare(b.Written) })
	return dumps
}
