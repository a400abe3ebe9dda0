// Package forecast tells what the program of an incident would do under other settings. It models the demand that
// the evidence shows, runs that in the simulation, and answers "cannot tell" where the evidence does not reach.
package forecast

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"

	"whyoom/internal/diagnose"
	"whyoom/internal/learn/sim"
)

// Settings are those to try. What they leave zero is as in the incident.
type Settings struct {
	sim.Options
	// AllFlags says that Flags take the place of the incident's. Otherwise they are added to them.
	AllFlags bool
}

// Subject returns the process to forecast for: the one in trouble, or else one that has a GC log.
func Subject(j diagnose.Judgement) diagnose.Outcome {
	hasLog := func(o diagnose.Outcome) bool { return o.Process.GC != nil }
	if i := slices.IndexFunc(j.Others, hasLog); i >= 0 && !hasLog(j.Outcome) && !j.Verdict.Status.IsTrouble() {
		return j.Others[i]
	}
	return j.Outcome
}

// Run forecasts. The result's Outcome is the answer, and its Basis is what that rests on.
// An error is one of the settings, such as an unknown flag.
func Run(ctx context.Context, subject diagnose.Outcome, settings Settings) (sim.Result, error) {
	t := trial{ctx: ctx, model: newModel(subject), settings: settings}
	result, doubt, err := t.answer()
	if err != nil {
		return sim.Result{}, err
	}
	result.Workload = nameOf(subject)
	result.Basis = &sim.Basis{Demand: string(t.demand.kind), WouldTell: []string{}, Assumptions: t.assumptions()}
	switch {
	case doubt != nil:
		return withDoubt(result, doubt), nil
	case !result.Started():
		return result, nil
	case t.demand.untimed:
		result.Basis.Untimed = true
		result = result.WithoutRun()
	}
	result.Basis.Condition = t.demand.conditionOf(result)
	if result.Outcome == sim.NoFailure && !t.demand.grows() {
		result.Reason = "The live set takes at most " + size(t.demand.most()) + ", " +
			"and the heap has " + size(float64(result.JVM.Heap.Limit)) + "."
	}
	return result, nil
}

// Workload returns the workload file that Run simulates. Its comments have the assumptions.
func Workload(subject diagnose.Outcome, settings Settings) []byte {
	m := newModel(subject)
	comments := m.assumptions()
	if doubt := m.demand.doubt; doubt != nil {
		comments = append(comments, "This is not the program's whole demand. "+doubt.reason)
	}
	return m.workload(m.demand, settings, comments...)
}

func nameOf(subject diagnose.Outcome) string {
	p := subject.Process
	var path string
	if p.GC != nil {
		path = p.GC.Run.Path
	} else if p.Dump != nil {
		path = p.Dump.Path
	}
	return filepath.Base(cmp.Or(path, p.TraceSource().Path, "the incident"))
}
