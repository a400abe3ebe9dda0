package diagnose

import (
	"slices"
	"strings"

	"whyoom/internal/area"
	"whyoom/internal/evidence"
	"whyoom/internal/evidence/applog"
)

// An Incident is all the evidence that was given.
type Incident struct {
	Dumps      []Dump
	Texts      []evidence.Text
	Unreadable []Input
}

// A scene is the part of an Incident that the verdict is about.
type scene struct {
	Incident
	logged *logged // the first failure in any text
	dump   *Dump   // the first that shows a failure, or else the last
}

// A rule returns its verdict, or false if it does not apply. In each list the
// first rule that applies decides, and the last always does.
type rule[T any] func(T) (Verdict, bool)

var (
	sceneRules = []rule[scene]{
		containerKill, refusedToStart, tooLong, stackOverflow, noMoreThreads, directMemory, nativeMemory, codeCache,
		fromDump, loggedOnly, silentCrash, noSignOfFailure,
	}
	dumpRules = []rule[Dump]{noFailure, fragment, classMetadata, manyVirtualThreads, hugeAllocation, diffuse, backlog, requestData, leak}
)

func decide[T any](rules []rule[T], facts T) Verdict {
	for _, rule := range rules {
		if verdict, applies := rule(facts); applies {
			return verdict
		}
	}
	panic("diagnose: the last rule must always apply")
}

// Diagnose judges an incident, which must have a dump or a text.
func Diagnose(incident Incident) Diagnosis {
	s := newScene(incident)
	result := Diagnosis{Verdict: decide(sceneRules, s), Findings: []Finding{}}
	result.Verdict.Evidence = append(append([]Evidence{}, result.Verdict.Evidence...), s.background(result.Verdict)...)
	result.Missing = s.missing(result.Verdict)
	for _, dump := range s.Dumps {
		result.Inputs = append(result.Inputs, Input{Path: dump.Path, Kind: "hprof", Condition: dump.Condition})
		for _, h := range dump.Holders {
			result.Findings = append(result.Findings, Finding{"holder", h.Name(), dump.Path, &h})
		}
	}
	for _, text := range s.Texts {
		result.Inputs = append(result.Inputs, Input{Path: text.Path, Kind: text.Kind()})
		if first, ok := text.FirstFailure(); ok {
			result.Findings = append(result.Findings, Finding{Rule: "error", Summary: first.Said, Source: text.Path})
		}
	}
	result.Inputs = append(result.Inputs, s.Unreadable...)
	return result
}

func newScene(incident Incident) scene {
	s := scene{Incident: incident}
	for _, text := range s.Texts {
		first, ok := text.FirstFailure()
		if ok && (s.logged == nil || telling(first) > telling(s.logged.Failure)) {
			s.logged = &logged{first, text.Path}
			s.logged.Area, s.logged.Nature = placeByFrames(first)
		}
	}
	if n := len(s.Dumps); n > 0 {
		if s.dump = &s.Dumps[n-1]; slices.ContainsFunc(s.Dumps, Dump.failed) {
			s.dump = &s.Dumps[slices.IndexFunc(s.Dumps, Dump.failed)]
		}
	}
	return s
}

func (d Dump) failed() bool { return d.Failure != nil }

// telling ranks failures in different files, which have no order in time.
func telling(f applog.Failure) int {
	switch {
	case f.Nature == area.Aside:
		return 0
	case len(f.Frames) == 0:
		return 1
	}
	return 2
}

func (s scene) loggedIn(id area.ID) bool { return s.logged != nil && s.logged.Area == id }

// fromDump applies where a dump shows the failure, or is all that there is to judge.
func fromDump(s scene) (Verdict, bool) {
	if s.dump == nil || !s.dump.failed() && (s.logged != nil || s.endedBadly()) {
		return Verdict{}, false
	}
	dump := *s.dump
	if s.logged != nil && s.logged.Area != area.Unknown {
		dump.Failed = s.logged.Area
	}
	return judgeDump(dump), true
}

func judgeDump(dump Dump) Verdict {
	verdict := decide(dumpRules, dump)
	if dump.Incomplete && verdict.Confidence == High {
		verdict.Confidence = Medium
	}
	return verdict
}

// background is the evidence that every verdict ends with.
func (s scene) background(v Verdict) (evidence []Evidence) {
	if s.logged != nil {
		evidence = append(evidence, s.logged.evidence())
		if s.dump != nil && v.Area == area.Heap && s.dump.blamesBystander() {
			evidence[0].Lines = append(evidence[0].Lines, bystander)
		}
	} else if s.dump != nil && s.dump.failed() {
		evidence = append(evidence, s.dump.errorEvidence())
	}
	if s.dump != nil {
		evidence = append(evidence, s.dump.background()...)
	}
	for i, dump := range s.Dumps {
		if &s.Dumps[i] != s.dump {
			other := judgeDump(dump)
			evidence = append(evidence, Evidence{"Other", []string{strings.TrimSuffix(other.Summary+"; "+other.Culprit, "; ")}, dump.Path, 0})
		}
	}
	return evidence
}
