// Package verdict puts a judgement into words. Every sentence of a diagnosis is made here, last,
// and nothing parses them.
//
// describe.go leads from each cause to its words, which are in a file for each subject. background*.go has the
// evidence that follows any verdict, and missing.go what would make it surer.
package verdict

import (
	"slices"

	"whyoom/internal/diagnose"
	"whyoom/internal/diagnose/rules"
	"whyoom/internal/heap/holder"
	"whyoom/internal/heap/inspect"
	"whyoom/internal/incident/facts"
	"whyoom/internal/jvm/area"
	"whyoom/internal/jvm/program"
)

// A Diagnosis is the answer, as docs/output.md describes it.
type Diagnosis struct {
	Verdict Verdict `json:"verdict"`
	// Alternatives are the other verdicts that fit, the likeliest first.
	Alternatives []Verdict     `json:"alternatives"`
	Findings     []Observation `json:"findings"`
	Inputs       []Input       `json:"inputs"`
	Missing      []Missing     `json:"missing"`
	// Hint says what would take a verdict further, without making it surer.
	Hint string `json:"hint,omitempty"`
}

// A Verdict is one conclusion.
type Verdict struct {
	Status      diagnose.Status `json:"status"`
	Area        area.ID         `json:"area"`
	Kind        diagnose.Kind   `json:"kind"`
	Confidence  string          `json:"confidence"`
	Rule        string          `json:"rule"`
	Fingerprint string          `json:"fingerprint"`
	Summary     string          `json:"summary"`
	Culprit     string          `json:"culprit"`
	Fix         string          `json:"fix"`
	// SecondsLeft is how long an area that is at risk has, at its present rate.
	SecondsLeft float64 `json:"seconds_left,omitempty"`
	// Check is what would tell an alternative from the verdict.
	Check    string     `json:"check,omitempty"`
	Evidence []Evidence `json:"evidence"`
	// Next is the arguments of a command that digs further.
	Next []string `json:"next,omitempty"`

	// Brief is an alternative in one line. It is set for those that are close enough to be shown.
	Brief string `json:"-"`
	// ShortCulprit is the Culprit in a few words, with its size where that is known.
	ShortCulprit string `json:"-"`
	// Holder is the one that is blamed, or nil.
	Holder *facts.Holder `json:"-"`
}

// Evidence is an observation that a verdict rests on.
type Evidence struct {
	Label  string   `json:"label"`
	Lines  []string `json:"lines"`
	Source string   `json:"source"`
	Line   int      `json:"line,omitempty"`
	// Code has the places in the program that the lines name, the most telling first.
	Code []Code `json:"code,omitempty"`
	// NamesFile says that the reader needs the file's name even without a line, where there are several files.
	NamesFile bool  `json:"-"`
	Proof     Proof `json:"-"`
}

// Code is a line of the program's source.
type Code struct {
	program.Place
	// Path and Text are the file and the line, where the source was given.
	Path string `json:"path,omitempty"`
	Text string `json:"text,omitempty"`
}

func note(label string, source facts.Source, lines ...string) Evidence {
	return Evidence{Label: label, Lines: lines, Source: source.Path, Line: source.Line}
}

func inFile(path string) facts.Source { return facts.Source{Path: path} }

// An Observation is something that the evidence shows, whether or not the verdict rests on it.
type Observation struct {
	Rule    string         `json:"rule"`
	Summary string         `json:"summary"`
	Source  string         `json:"source"`
	Holder  *holder.Holder `json:"holder,omitempty"`
}

// An Input is a file that was given.
type Input struct {
	Path string `json:"path"`
	Kind string `json:"kind"`
	inspect.Condition
	// Error is why it could not be read, and NotNeeded says that such a file holds no evidence.
	Error     string `json:"error,omitempty"`
	NotNeeded bool   `json:"not_needed,omitempty"`
}

const classesKind = "classes"

// IsClasses reports whether it is a jar or a folder of classes.
func (i Input) IsClasses() bool { return i.Kind == classesKind }

// Unreadable returns the inputs that may hold evidence, but could not be read.
func (d Diagnosis) Unreadable() (inputs []Input) {
	for _, input := range d.Inputs {
		if input.Error != "" && !input.NotNeeded {
			inputs = append(inputs, input)
		}
	}
	return inputs
}

// On judges an incident, and describes the result.
func On(incident *facts.Incident) Diagnosis { return Of(rules.Judge(incident)) }

// Of describes a judgement.
func Of(j diagnose.Judgement) Diagnosis {
	d := Diagnosis{
		Verdict:      verdictOf(j.Process, j.Verdict),
		Alternatives: []Verdict{},
		Findings:     observationsOf(j),
		Inputs:       inputsOf(j.Incident),
		Missing:      missingFrom(j.Outcome),
	}
	d.Verdict.Evidence = slices.Concat(d.Verdict.Evidence, background(j.Outcome, d.Verdict), otherProcesses(j))
	d.Verdict.Evidence = withSource(d.Verdict.Evidence, j.Incident.SourceTree)
	if d.Verdict.Evidence == nil {
		d.Verdict.Evidence = []Evidence{}
	}
	d.Hint = classesHint(j.Process, d.Verdict)
	// Those that are close come first.
	shown := len(j.CloseAlternatives())
	for i, f := range j.Alternatives {
		a := describe(j.Process, f)
		alternative := verdictOf(j.Process, f)
		alternative.Check = a.check
		// Another part of the same holder is among the evidence already.
		if i < shown && !isSameKnownHolder(alternative.Holder, d.Verdict.Holder) {
			alternative.Brief = a.brief(d.Verdict.Culprit)
		}
		d.Alternatives = append(d.Alternatives, alternative)
	}
	return d
}

func isSameKnownHolder(a, b *facts.Holder) bool {
	return a != nil && b != nil && a != b && a.Known != nil && a.Known == b.Known
}

func verdictOf(p *facts.Process, f diagnose.Finding) Verdict {
	a := describe(p, f)
	return Verdict{
		Status:       f.Status,
		Area:         f.Area,
		Kind:         f.Kind,
		Confidence:   f.Confidence.String(),
		Rule:         f.Rule,
		Fingerprint:  f.Fingerprint(),
		Summary:      a.summary(),
		Culprit:      a.culprit,
		ShortCulprit: a.shortCulprit(p),
		Fix:          a.fix,
		SecondsLeft:  secondsLeft(p, f),
		Evidence:     append([]Evidence{}, a.evidence...),
		Next:         a.next,
		Holder:       a.holder,
	}
}

func secondsLeft(p *facts.Process, f diagnose.Finding) float64 {
	switch {
	case f.Status != diagnose.AtRisk:
		return 0
	case f.Area == area.Heap:
		return float64(int64(p.Heap.SecondsLeft))
	}
	return float64(int64(facts.SecondsUntilFull(p.CapturedArea(f.Area))))
}

func observationsOf(j diagnose.Judgement) []Observation {
	all := []Observation{}
	for i, o := range append([]diagnose.Outcome{j.Outcome}, j.Others...) {
		p := o.Process
		if i > 0 && o.Verdict.Status.IsTrouble() {
			all = append(all, Observation{Rule: "other-process", Summary: headline(o), Source: bestSource(p).Path})
		}
		for _, dump := range p.Dumps {
			for _, h := range dump.Holders {
				all = append(all, Observation{Rule: "holder", Summary: HolderName(h.Holder), Source: dump.Path,
					Holder: &h.Holder})
			}
		}
		for _, text := range p.Texts {
			if e := facts.ErrorIn(text); e != nil {
				all = append(all, Observation{Rule: "error", Summary: e.Said, Source: text.Path})
			}
		}
		for _, grower := range p.Growth.Growers() {
			all = append(all, Observation{Rule: "growth", Summary: grower.Name(), Source: p.Dump.Path})
		}
	}
	return all
}

func inputsOf(incident *facts.Incident) (inputs []Input) {
	for _, dump := range incident.Dumps {
		inputs = append(inputs, Input{Path: dump.Path, Kind: dump.Format, Condition: dump.Condition})
	}
	for i, text := range incident.Texts {
		if i == 0 || incident.Texts[i-1].Path != text.Path {
			inputs = append(inputs, Input{Path: text.Path, Kind: text.Kind()})
		}
	}
	for _, source := range incident.Classes {
		inputs = append(inputs, Input{Path: source.Name, Kind: classesKind})
	}
	for _, file := range incident.Skipped {
		inputs = append(inputs, Input{Path: file.Path, Kind: "unknown", Error: file.Error(), NotNeeded: file.NotNeeded})
	}
	return inputs
}
