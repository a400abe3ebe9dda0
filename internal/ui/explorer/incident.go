package explorer

import (
	"cmp"
	"path/filepath"
	"slices"

	"whyoom/internal/diagnose"
	"whyoom/internal/heap/holder"
	"whyoom/internal/heap/refpath"
	"whyoom/internal/incident/facts"
	"whyoom/internal/jvm/area"
	"whyoom/internal/jvm/sizing"
	"whyoom/internal/ui/report"
	"whyoom/internal/ui/verdict"
)

// A verdictView is the first page. Its words are those of the text report.
type verdictView struct {
	Status     diagnose.Status `json:"status"`
	Area       area.ID         `json:"area"`
	Kind       diagnose.Kind   `json:"kind"`
	Confidence string          `json:"confidence"`
	Summary    string          `json:"summary"`
	// Culprit is short. The Claims have the details.
	Culprit string  `json:"culprit"`
	Claims  []claim `json:"claims"`
	Fix     string  `json:"fix"`
	// Alternatives are the other causes that fit, the likeliest first.
	Alternatives []alternative `json:"alternatives"`
	// Advice follows the fix: files that were skipped, what is missing, and the next command.
	Advice report.Facts `json:"advice"`
	Files  []string     `json:"files"`
	// JDK decides which areas there are. It is the newest where the evidence does not tell.
	JDK int `json:"jdk"`
	// BlamesHolder says that the culprit is the first of the Dump's holders.
	BlamesHolder bool       `json:"blames_holder"`
	Dump         *dumpFacts `json:"dump,omitempty"`
}

type alternative struct {
	Summary    string `json:"summary"`
	Confidence string `json:"confidence"`
	Culprit    string `json:"culprit"`
	// Check is what would tell it from the verdict.
	Check string `json:"check"`
	Fix   string `json:"fix"`
	// Close says that it is nearly as likely as the verdict.
	Close bool `json:"close"`
}

type dumpFacts struct {
	File         string          `json:"file"`
	OtherProcess bool            `json:"other_process"`
	Version      string          `json:"version,omitempty"`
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
		Culprit:      v.ShortCulprit,
		Claims:       each(v.Evidence, e.claimOf),
		Fix:          v.Fix,
		Advice:       slices.Concat(report.SkippedFiles(*e.Diagnosis), report.NextSteps(*e.Diagnosis)),
		Alternatives: each(e.Diagnosis.Alternatives, alternativeOf),
		JDK:          e.jdkOfAreas(),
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

func alternativeOf(v verdict.Verdict) alternative {
	return alternative{
		Summary:    v.Summary,
		Confidence: v.Confidence,
		Culprit:    v.ShortCulprit,
		Check:      v.Check,
		Fix:        v.Fix,
		Close:      v.Brief != "",
	}
}

func (e *Explorer) jdkOfAreas() int {
	lastWithArea := area.Get(e.Diagnosis.Verdict.Area).JDKs.To
	return cmp.Or(e.Judgement.Process.JDK, lastWithArea, sizing.NewestJDK)
}

// describeDump puts the holder that is blamed, which may be nil, first.
func describeDump(p *facts.Process, blamed *facts.Holder) *dumpFacts {
	d := p.Dump
	view := &dumpFacts{
		File:    filepath.Base(d.Path),
		Version: d.Version,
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
