package diagnose

import (
	"whyoom/internal/area"
	"whyoom/internal/evidence"
)

// An Incident is all the evidence that was given.
type Incident struct {
	Dumps      []Dump
	Texts      []evidence.Text
	Unreadable []Input
}

// A rule returns its verdict, or false if it does not apply. In each list the
// first rule that applies decides, and the last always does.
type rule[T any] func(T) (Verdict, bool)

var (
	sceneRules = []rule[scene]{
		containerKill, refusedToStart, tooLong, stackOverflow, noMoreThreads, directMemory, nativeMemory, codeCache,
		fromDump, redeployed, generatedClasses, fromGCLog, oneLargeBuffer, oneLargeOnAndroid, loggedOnly, thrashingInJstat, silentCrash, noSignOfFailure,
	}
	dumpRules = []rule[Dump]{directFull, noFailure, fragment, classMetadata, manyVirtualThreads, hugeAllocation, diffuse, backlog, requestData, leak}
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
		result.Inputs = append(result.Inputs, Input{Path: text.Path, Kind: text.Parts()[0].Kind})
		for _, first := range text.FirstFailures() {
			result.Findings = append(result.Findings, Finding{Rule: "error", Summary: first.Said, Source: text.Path})
		}
	}
	result.Inputs = append(result.Inputs, s.Unreadable...)
	return result
}

// fromDump applies where a dump shows the failure, or is all that there is to judge.
func fromDump(s scene) (Verdict, bool) {
	if s.dump == nil || !s.dump.failed() && (s.logged != nil || s.gc.troubled() || s.endedBadly()) {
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
