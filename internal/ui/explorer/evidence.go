package explorer

import (
	"context"

	"whyoom/internal/diagnose"
	"whyoom/internal/diagnose/rules"
	"whyoom/internal/heap"
	"whyoom/internal/heap/diff"
	"whyoom/internal/incident"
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
	// Other reads another dump of the incident's, to compare the Heap with. It is nil if there is none.
	Other func() (*diff.Snapshot, error)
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
	if baseline := loaded.Baseline(p.Dump); baseline != nil {
		found.Other = func() (*diff.Snapshot, error) { return loaded.Snapshot(ctx, baseline) }
	}
	return found, loaded.Close, nil
}
