package explorer

import (
	"cmp"
	"errors"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"whyoom/internal/evidence"
	"whyoom/internal/evidence/kernel"
	"whyoom/internal/evidence/parse"
	"whyoom/internal/incident/facts"
	"whyoom/internal/jvm/area"
	"whyoom/internal/jvm/origin"
	"whyoom/internal/ui/report"
)

// A fileList has the incident's texts: those that the verdict cites, then those with evidence, then the rest.
type fileList struct {
	Files []listedFile `json:"files"`
	Total int          `json:"total"`
}

type listedFile struct {
	// Number counts the incident's texts, from 1.
	Number int    `json:"number"`
	Name   string `json:"name"`
	// Process is set where several wrote to the file.
	Process  string `json:"process,omitempty"`
	Kind     string `json:"kind"`
	Failures int    `json:"failures"`
}

func (e *Explorer) listFiles() fileList {
	const mostFiles = 200
	texts, cited := e.Judgement.Incident.Texts, e.citedLines()
	rank := func(f listedFile) int {
		switch {
		case cited[f.Number] != nil:
			return 0
		case texts[f.Number-1].Telling():
			return 1
		}
		return 2
	}
	files := make([]listedFile, len(texts))
	for i, text := range texts {
		files[i] = describeFile(i+1, text)
	}
	slices.SortStableFunc(files, func(a, b listedFile) int { return rank(a) - rank(b) })
	return fileList{Files: files[:min(len(files), mostFiles)], Total: len(texts)}
}

func describeFile(number int, text evidence.Text) listedFile {
	return listedFile{
		Number:   number,
		Name:     filepath.Base(text.Path),
		Process:  text.Source,
		Kind:     report.KindName(text.Kind()),
		Failures: len(text.Failures) + text.UnlistedFailures,
	}
}

// citedLines has the lines that the verdict cites, by the number of their text.
func (e *Explorer) citedLines() map[int][]int {
	cited := map[int][]int{}
	for _, piece := range e.Diagnosis.Verdict.Evidence {
		if n := e.textAt(facts.Source{Path: piece.Source, Line: piece.Line}); n >= 0 {
			cited[n+1] = append(cited[n+1], piece.Line)
		}
	}
	return cited
}

// A fileView is what was found in one text. It has none of the text's own lines.
type fileView struct {
	listedFile
	Traces []trace `json:"traces"`
	// Unlisted counts the failures that are not among the Traces.
	Unlisted int           `json:"unlisted"`
	Pages    []report.Page `json:"pages"`
}

// A trace is a failure or a library's warning, with its stack.
type trace struct {
	Line    int     `json:"line"`
	Message string  `json:"message"`
	Area    area.ID `json:"area,omitempty"`
	Time    string  `json:"time,omitempty"`
	Thread  string  `json:"thread,omitempty"`
	// Depth counts all its frames. Frames may lack the middle ones, or in a saved report all of them.
	Depth  int     `json:"depth"`
	Frames []frame `json:"frames"`

	all []string
}

type frame struct {
	Text string `json:"text"`
	// Own says that it is the application's, and not the JDK's or a library's.
	Own bool `json:"own,omitempty"`
	// Skipped counts the frames that are left out before it.
	Skipped int `json:"skipped,omitempty"`
}

func (e *Explorer) file(r request) (fileView, error) {
	const savedStacks = 4
	texts := e.Judgement.Incident.Texts
	number, err := r.number("file")
	if err != nil || number < 1 || number > len(texts) {
		return fileView{}, errors.New("the evidence has no such file")
	}
	text, cited := texts[number-1], e.citedLines()[number]
	view := fileView{listedFile: describeFile(number, text), Traces: tracesIn(text), Unlisted: text.UnlistedFailures}
	for i := range view.Traces {
		if t := &view.Traces[i]; !r.saved || i < savedStacks || slices.Contains(cited, t.Line) {
			t.Frames = framesOf(t.all)
		}
	}
	view.Pages = kernelReports(text, cited)
	text.Failures, text.UnlistedFailures = nil, 0 // the traces have them
	for _, part := range text.Parts() {
		view.Pages = append(view.Pages, report.Page{Title: report.KindName(part.Kind), Blocks: report.FactBlocks(part.Facts)})
	}
	if flags := evidence.FlagsIn(text); len(flags) > 0 && text.Kind() != "log" && text.Javacore == nil && text.Recording == nil {
		view.Pages = append(view.Pages, report.Page{Title: "Memory flags", Blocks: []report.Block{report.Paragraph(flags.String())}})
	}
	return view, nil
}

// kernelReports shows those that have a cited line, or else the last.
func kernelReports(text evidence.Text, cited []int) (pages []report.Page) {
	var shown []*kernel.Report
	for i, kill := range text.Kernel.Kills {
		isCited := slices.ContainsFunc(cited, func(line int) bool { return kill.Report.Line <= line && line <= kill.Line })
		if isCited || shown == nil && i == len(text.Kernel.Kills)-1 {
			shown = append(shown, kill.Report)
		}
	}
	for _, r := range slices.Compact(shown) {
		if page := report.KernelReport(r); len(page.Blocks) > 0 {
			pages = append(pages, page)
		}
	}
	return pages
}

func tracesIn(text evidence.Text) (traces []trace) {
	for _, f := range text.Failures {
		traces = append(traces, trace{
			Line: f.Line, Message: f.Said, Area: f.Area, Time: timeOf(f.Time), Thread: f.Thread, Depth: len(f.Frames), all: f.Frames,
		})
	}
	for _, w := range text.Hints.Warnings {
		message := w.Reporter + " warns: " + cmp.Or(w.Headline, "a problem with memory")
		traces = append(traces, trace{Line: w.Line, Message: message, Depth: len(w.Frames), all: w.Frames})
	}
	return traces
}

func timeOf(moment parse.Moment) string {
	switch {
	case moment.IsZero():
		return ""
	case moment.Zoned:
		return moment.Format(time.DateTime + " -0700")
	}
	return moment.Format(time.DateTime)
}

// framesOf leaves out the middle of a long stack, apart from the application's innermost frame.
func framesOf(all []string) (frames []frame) {
	const first, last = 50, 25
	own, skipped := origin.OwnFrame(all), 0
	for i, text := range all {
		if i >= first && i < len(all)-last && i != own {
			skipped++
			continue
		}
		frames = append(frames, frame{Text: text, Own: origin.IsApplication(text), Skipped: skipped})
		skipped = 0
	}
	return frames
}

// savedFiles returns the views of the listed files that the verdict cites, and those of the others.
func (e *Explorer) savedFiles() (cited, others []savedAnswer) {
	const share, mostOthers = 80_000, 30
	if !hasTexts(e) {
		return nil, nil
	}
	lines := e.citedLines()
	for _, file := range e.listFiles().Files {
		if len(others) == mostOthers {
			break
		}
		_, answer, _ := e.save(keyOf("file", "file", strconv.Itoa(file.Number)), share) // a listed file has a view
		if lines[file.Number] != nil {
			cited = append(cited, answer)
		} else {
			others = append(others, answer)
		}
	}
	return cited, others
}
