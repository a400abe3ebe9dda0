package explorer

import (
	"path/filepath"
	"slices"

	"whyoom/internal/diagnose"
	"whyoom/internal/evidence"
	"whyoom/internal/heap/holder"
	"whyoom/internal/heap/refpath"
	"whyoom/internal/incident/facts"
	"whyoom/internal/jvm/area"
	"whyoom/internal/ui/report"
)

// A verdictView is the first page. Its words are those of the text report.
type verdictView struct {
	Status     diagnose.Status `json:"status"`
	Area       area.ID         `json:"area"`
	Kind       diagnose.Kind   `json:"kind"`
	Confidence string          `json:"confidence"`
	Summary    string          `json:"summary"`
	Culprit    string          `json:"culprit"`
	Evidence   report.Facts    `json:"evidence"`
	Fix        string          `json:"fix"`
	// Advice follows the fix: other causes, what is missing, and the next command.
	Advice report.Facts `json:"advice"`
	Files  []string     `json:"files"`
	// BlamesHolder says that the culprit is the first of the Dump's holders.
	BlamesHolder bool       `json:"blames_holder"`
	Dump         *dumpFacts `json:"dump,omitempty"`
}

type dumpFacts struct {
	File         string          `json:"file"`
	OtherProcess bool            `json:"other_process"`
	Version      string          `json:"version,omitempty"`
	JDK          int             `json:"jdk"`
	Objects      int             `json:"objects"`
	Live         uint64          `json:"live"`
	Limit        uint64          `json:"limit,omitempty"`
	Holders      []holder.Holder `json:"holders"`
	// Pin is what keeps a class loader alive that should be gone.
	Pin    refpath.Path `json:"pin,omitempty"`
	Damage []string     `json:"damage,omitempty"`
	Lacks  string       `json:"format_lacks,omitempty"`
}

func (e *Explorer) incident() verdictView {
	v := e.Diagnosis.Verdict
	view := verdictView{
		Status:       v.Status,
		Area:         v.Area,
		Kind:         v.Kind,
		Confidence:   v.Confidence,
		Summary:      v.Summary,
		Culprit:      v.Culprit,
		Evidence:     report.DiagnosisEvidence(*e.Diagnosis),
		Fix:          v.Fix,
		Advice:       report.DiagnosisAdvice(*e.Diagnosis),
		BlamesHolder: v.Holder != nil,
	}
	for _, input := range e.Diagnosis.Inputs {
		if !input.NotNeeded && !input.IsClasses() {
			view.Files = append(view.Files, filepath.Base(input.Path))
		}
	}
	if p := e.Judgement.WithDump(); p != nil {
		view.Dump = describeDump(p, v.Holder)
		view.Dump.OtherProcess = p != e.Judgement.Process
	}
	return view
}

// describeDump puts the holder that is blamed, which may be nil, first.
func describeDump(p *facts.Process, blamed *facts.Holder) *dumpFacts {
	d := p.Dump
	view := &dumpFacts{
		File:    filepath.Base(d.Path),
		Version: d.Version,
		JDK:     d.JDK,
		Objects: d.Objects,
		Live:    d.Live,
		Pin:     d.Generated.Pin,
		Damage:  d.Condition.Lines(),
		Lacks:   d.Condition.Lacks,
	}
	if !p.Heap.AtLeast {
		view.Limit = p.Heap.Limit
	}
	if d.OldLoaders.Stopped || d.OldLoaders.Share >= facts.NotableShare {
		view.Pin = d.OldLoaders.Pin
	}
	for _, h := range d.Holders {
		if h == blamed {
			view.Holders = slices.Insert(view.Holders, 0, h.Holder)
		} else {
			view.Holders = append(view.Holders, h.Holder)
		}
	}
	return view
}

type textPages struct {
	Pages     []report.Page `json:"pages"`
	Shortened bool          `json:"shortened"`
}

// textFacts is what inspect shows of each text, those with evidence first.
func (e *Explorer) textFacts() textPages {
	const mostTexts = 200
	texts := slices.Clone(e.Judgement.Incident.Texts)
	slices.SortStableFunc(texts, func(a, b evidence.Text) int { return rank(a) - rank(b) })
	var pages []report.Page
	for _, text := range texts[:min(len(texts), mostTexts)] {
		for _, part := range text.Parts() {
			part.Path = filepath.Base(part.Path)
			pages = append(pages, report.Inspection([]evidence.Part{part}).Page())
		}
	}
	return textPages{Pages: pages, Shortened: len(texts) > mostTexts}
}

func rank(text evidence.Text) int {
	if text.Telling() {
		return 0
	}
	return 1
}
