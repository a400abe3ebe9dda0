package explorer

import (
	"path/filepath"
	"slices"
	"strconv"

	"whyoom/internal/evidence"
	"whyoom/internal/evidence/gclog"
	"whyoom/internal/incident/facts"
	"whyoom/internal/ui/verdict"
)

// A claim is a piece of the verdict's evidence, with the way to its proof.
type claim struct {
	Label string   `json:"label"`
	Lines []string `json:"lines"`
	// Source is the file, with the line if there is one.
	Source string `json:"source"`
	// Proof is the view that shows it, and its arguments as in a URL. It is "" where no view has more than the claim.
	Proof key `json:"proof"`
	// InProgram says that it is a line which the program's classes show, such as one that fills the holder.
	InProgram bool `json:"in_program"`
	// Code has the places in the program that the claim names, where their source was given.
	Code    []sourceLine     `json:"code"`
	Account *verdict.Account `json:"account,omitempty"`
}

type sourceLine struct {
	Location string `json:"location"`
	Text     string `json:"text"`
}

func (e *Explorer) claimOf(piece verdict.Evidence) claim {
	c := claim{Label: piece.Label, Lines: piece.Lines, Proof: e.proofOf(piece), Account: piece.Proof.Account}
	c.InProgram = c.Proof == "" && len(piece.Code) > 0
	if piece.Source != "" {
		c.Source = filepath.Base(piece.Source)
	}
	if piece.Line > 0 {
		c.Source += ":" + strconv.Itoa(piece.Line)
	}
	for _, code := range piece.Code {
		if line := (sourceLine{Location: code.Location(), Text: code.Text}); code.Text != "" && !slices.Contains(c.Code, line) {
			c.Code = append(c.Code, line)
		}
	}
	return c
}

func (e *Explorer) proofOf(piece verdict.Evidence) key {
	if piece.Proof.Topic == verdict.GrowthBetweenDumps && hasTwoDumps(e) {
		return "diff"
	}
	if e.isAboutHeap(piece) {
		return proofInHeap(piece.Proof)
	}
	source := facts.Source{Path: piece.Source, Line: piece.Line}
	n := e.textAt(source)
	if n < 0 {
		return ""
	}
	line := strconv.Itoa(source.Line)
	if text := e.Judgement.Incident.Texts[n]; hasGCLog(e) && hasCollectionAt(text, source.Line) {
		return keyOf("gc", "file", filepath.Base(source.Path), "line", line)
	}
	return keyOf("evidence", "file", strconv.Itoa(n+1), "line", line)
}

// isAboutHeap reports whether the source is the dump that the heap views show.
func (e *Explorer) isAboutHeap(piece verdict.Evidence) bool {
	return hasHeap(e) && piece.Source == e.Judgement.WithDump().Dump.Path
}

func proofInHeap(proof verdict.Proof) key {
	switch {
	case proof.Thread != nil && proof.Thread.Name != "":
		return keyOf("threads", "name", proof.Thread.Name)
	case proof.Thread != nil:
		return keyOf("object", "at", proof.Thread.Address.String())
	case proof.Object != nil:
		return keyOf("object", "at", proof.Object.Address.String())
	case proof.Topic == verdict.ClassLoaders:
		return "loaders"
	}
	return "treemap"
}

// textAt returns the index of the text that has a source, or -1. A file has a text for each process that wrote to it.
func (e *Explorer) textAt(source facts.Source) int {
	texts := e.Judgement.Incident.Texts
	isInFile := func(t evidence.Text) bool { return t.Path == source.Path }
	preferences := []func(evidence.Text) bool{
		func(t evidence.Text) bool { return hasTraceAt(t, source.Line) || hasCollectionAt(t, source.Line) },
		func(t evidence.Text) bool { return t.Source == e.Judgement.Process.Source && t.Telling() },
		isInFile,
	}
	for _, isPreferred := range preferences {
		if n := slices.IndexFunc(texts, func(t evidence.Text) bool { return isInFile(t) && isPreferred(t) }); n >= 0 {
			return n
		}
	}
	return -1
}

func hasTraceAt(text evidence.Text, line int) bool {
	return slices.ContainsFunc(tracesIn(text), func(t trace) bool { return t.Line == line })
}

func hasCollectionAt(text evidence.Text, line int) bool {
	if text.GC == nil {
		return false
	}
	return slices.ContainsFunc(text.GC.Runs, func(run *gclog.Run) bool {
		return slices.ContainsFunc(run.Events, func(event gclog.Event) bool { return int(event.Line) == line })
	})
}
