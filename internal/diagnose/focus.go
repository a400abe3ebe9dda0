package diagnose

import (
	"whyoom/internal/evidence/figures"
	"whyoom/internal/evidence/gclog"
)

// A Focus is the evidence of the process that the verdict is about, for those who want to look at it.
type Focus struct {
	Dump     *Dump          // nil if it has none
	GC       *gclog.Summary // nil if it has no GC log
	FailedAt figures.Moment // zero if unknown
}

// FocusOf takes an incident that Diagnose would.
func FocusOf(incident Incident) Focus {
	var main judged
	for i, p := range byProcess(incident) {
		s := newScene(p)
		if j := (judged{s, decide(sceneRules, s)}); i == 0 || j.outranks(main) {
			main = j
		}
	}
	focus := Focus{Dump: main.dump, FailedAt: main.failedAt()}
	if main.gc != nil {
		focus.GC = &main.gc.Summary
	}
	return focus
}
