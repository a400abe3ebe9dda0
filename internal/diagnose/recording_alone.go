package diagnose

import (
	"fmt"
	"slices"
	"strings"

	"whyoom/internal/evidence/jfr"
	"whyoom/internal/trail"
	"whyoom/internal/words"
)

// fromSurvivors stands in for a heap dump. Every healthy JVM has old objects
// too, so they explain a verdict that the heap is in trouble, and never make one.
func (s scene) fromSurvivors(v Verdict) Verdict {
	survivors := s.recording.Lasting()
	standsOut := func(n int) bool { return n >= fewestSamples && float64(n) >= dominantShare*float64(len(survivors)) }
	note := func(label string, lines ...string) {
		v.Evidence = append(v.Evidence, Evidence{label, lines, s.recording.Path, 0})
	}
	// What filled the heap for a moment is gone by the time that the samples are listed.
	explains := v.Failed() && (s.gc == nil || !s.gc.letGo())

	if holders := jfr.Holders(survivors); len(holders) > 0 && standsOut(len(holders[0].Survivors)) {
		top, label := holders[0], "Largest"
		if explains {
			v, label = blameChain(v, top, len(survivors)), "Holder"
		}
		share := fmt.Sprintf("keeps %d of %s", len(top.Survivors), words.Plural(len(survivors), "old-object sample"))
		note(label, append(trail.Shorten(top.Path.Lines(), stepsShown), share)...)
		note("Made", survivorLines(top.Survivors, "in this holder")...)
		return v
	}
	tallies := jfr.TallyOf(survivors)
	if len(tallies) == 0 || !standsOut(tallies[0].Samples) {
		return v
	}
	note("Kept", survivorLines(survivors, "in the whole heap")...)
	top := tallies[0]
	if top.At == (jfr.Frame{}) {
		if made := s.allocationLines(contents{classes: []string{top.Class}}); made != nil {
			note("Made", made...)
		}
	}
	if explains && (v.Kind == Leak || v.Kind == Unexplained) {
		if top.At != (jfr.Frame{}) {
			v.Culprit = words.Class(top.Class) + " allocated in " + top.At.String()
		} else if isSpecific(top.Class) {
			v.Culprit = "objects of " + top.Class
		}
		if v.Kind == Leak && top.At != (jfr.Frame{}) {
			v.Fix = "Find what keeps the objects that this code makes, and bound it." + onlyDelays
		}
	}
	return v
}

// blameChain names the holder. One that outlives any request, and has most of a full heap, makes it a leak.
func blameChain(v Verdict, h jfr.Holder, samples int) Verdict {
	v.Culprit = strings.Join(trail.Shorten(h.Path.Lines(), stepsShown), ", ")
	if v.Kind == LimitTooLow || h.Path.IsLocal() || len(h.Survivors) < samples/2 {
		return v
	}
	state, _, _ := strings.Cut(strings.Replace(v.Summary, ";", ":", 1), ":")
	v.Kind, v.Confidence, v.Summary = Leak, Medium, state+": a leak"
	v.Fix = "Bound what this field holds, or remove what is finished with." + onlyDelays
	var steps trail.Trail
	for _, link := range h.Inside {
		steps = append(steps, trail.Step{Owner: link.Owner, Field: link.Field, Subject: trail.Subject{Class: link.Class}})
	}
	if slices.ContainsFunc(steps, isWorkQueue) {
		v.Kind, v.Summary, v.Fix = Backlog, state+": a backlog", boundTheQueue+onlyDelays
	}
	return v
}

// busiestThread names the thread that allocated most of the survivors, for want of their stacks.
func busiestThread(survivors []jfr.Survivor) []string {
	counts := map[string]int{}
	for _, s := range survivors {
		if counts[s.Thread]++; s.Thread != "" && counts[s.Thread] > len(survivors)/2 {
			return []string{`Most were allocated by the thread "` + s.Thread + `".`}
		}
	}
	return nil
}
