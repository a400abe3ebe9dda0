// Package diagnose judges evidence: which area failed, what filled it, and
// what to change. Each rule is a small function in a file of its own. Rules
// read facts and return a verdict; they open no file and print nothing.
package diagnose

import (
	"slices"

	"whyoom/internal/area"
	"whyoom/internal/holder"
	"whyoom/internal/survey"
)

// A Diagnosis is the answer.
type Diagnosis struct {
	Verdict  Verdict   `json:"verdict"`
	Findings []Finding `json:"findings"`
	Inputs   []Input   `json:"inputs"`
	Missing  []Missing `json:"missing"`
}

// A Verdict is the one conclusion.
type Verdict struct {
	Area       area.ID    `json:"area"`
	Kind       Kind       `json:"kind"`
	Confidence Confidence `json:"confidence"`
	Summary    string     `json:"summary"`
	Culprit    string     `json:"culprit"`
	Fix        string     `json:"fix"`
	Evidence   []Evidence `json:"evidence"`
	Next       []string   `json:"next,omitempty"` // a command's arguments, to dig further
}

// Failed reports whether the verdict is that something failed.
func (v Verdict) Failed() bool { return v.Area != area.None }

// A Kind is a sort of problem.
type Kind string

// The kinds.
const (
	Leak               Kind = "leak"
	Backlog            Kind = "backlog"
	HugeAllocation     Kind = "huge-allocation"
	HugeRequest        Kind = "huge-request"
	ConcurrentRequests Kind = "concurrent-requests"
	LimitTooLow        Kind = "limit-too-low"
	NoFailure          Kind = "none"
)

// Confidence is how well the evidence supports a verdict.
type Confidence string

// The levels.
const (
	High   Confidence = "high"
	Medium Confidence = "medium"
	Low    Confidence = "low"
)

// Evidence is an observation that a verdict rests on.
type Evidence struct {
	Label  string   `json:"label"`
	Lines  []string `json:"lines"`
	Source string   `json:"source"`
}

// A Finding is something that the evidence shows, whether or not the verdict rests on it.
type Finding struct {
	Rule    string         `json:"rule"`
	Summary string         `json:"summary"`
	Source  string         `json:"source"`
	Holder  *holder.Holder `json:"holder,omitempty"`
}

// An Input is a file that was given.
type Input struct {
	Path string `json:"path"`
	Kind string `json:"kind"`
	survey.Condition
	Error string `json:"error,omitempty"` // why it could not be read
}

// Missing is evidence that would make the verdict surer.
type Missing struct {
	What string `json:"what"`
	How  string `json:"how"`
}

// A rule returns its verdict on a dump, or false if it does not apply.
type rule func(Dump) (Verdict, bool)

// The first rule that applies decides. The last always does.
var rules = []rule{noFailure, classMetadata, hugeAllocation, diffuse, backlog, requestData, leak}

// Diagnose judges dumps, of which there must be one at least. The verdict is on
// the first that shows a failure, or else on the last.
func Diagnose(dumps []Dump, unreadable []Input) Diagnosis {
	main := len(dumps) - 1
	if i := slices.IndexFunc(dumps, func(d Dump) bool { return d.Failure != nil }); i >= 0 {
		main = i
	}
	result := Diagnosis{Verdict: judge(dumps[main]), Findings: []Finding{}, Missing: missing(dumps[main])}
	for i, dump := range dumps {
		result.Inputs = append(result.Inputs, Input{Path: dump.Path, Kind: "hprof", Condition: dump.Condition})
		for _, h := range dump.Holders {
			result.Findings = append(result.Findings, Finding{"holder", h.Name(), dump.Path, &h})
		}
		if i != main {
			other := judge(dump)
			lines := slices.DeleteFunc([]string{other.Summary, other.Culprit}, func(line string) bool { return line == "" })
			result.Verdict.Evidence = append(result.Verdict.Evidence, Evidence{"Other", lines, dump.Path})
		}
	}
	result.Inputs = append(result.Inputs, unreadable...)
	return result
}

func judge(dump Dump) Verdict {
	for _, rule := range rules {
		if verdict, applies := rule(dump); applies {
			verdict.Evidence = append(verdict.Evidence, dump.background()...)
			if dump.Incomplete && verdict.Confidence == High {
				verdict.Confidence = Medium
			}
			return verdict
		}
	}
	panic("diagnose: the last rule must always apply")
}

func missing(dump Dump) []Missing {
	list := []Missing{}
	if dump.Incomplete {
		list = append(list, Missing{
			"the rest of the dump",
			"Check the copy, and give the JVM the disk space and the time to finish writing before it is killed.",
		})
	}
	if dump.Failure == nil {
		return append(list, Missing{
			"a dump of a failure",
			"Run with -XX:+HeapDumpOnOutOfMemoryError, or compare with a dump taken later to see what grows.",
		})
	}
	flag := "-Xlog:gc*:file=gc.log"
	if dump.JDK <= 8 {
		flag = "-XX:+PrintGCDetails -Xloggc:gc.log"
	}
	return append(list, Missing{"a GC log, to tell slow growth from a sudden jump", "Run with " + flag + "."})
}
