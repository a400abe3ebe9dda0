package explorer

import (
	"path/filepath"
	"slices"
	"strconv"
)

// A saved report has the main run in full, and the runs around it in less detail.
const (
	savedRuns = 12
	// otherRunPoints is for all those others together.
	otherRunPoints = 700
	// pointBytes is more than a point takes, and viewBytes more than the rest of an answer.
	pointBytes, viewBytes = 200, 30_000
	timelineShare         = timelinePoints*pointBytes + viewBytes
	savedStretches        = 100
)

// A gcStretch is the lines that a run has in one file.
type gcStretch struct {
	Run      int    `json:"run"`
	Name     string `json:"name"`
	File     int    `json:"file"` // as in a point
	Line     int    `json:"line"`
	LastLine int    `json:"last_line"`
}

// saved returns the runs that a saved report has.
func (runs gcRuns) saved() []*gcRun { return runs.around(runs.main, savedRuns) }

func (runs gcRuns) savedPoints(run *gcRun) int {
	if run == runs.main {
		return timelinePoints
	}
	return otherRunPoints / (len(runs.saved()) - 1)
}

// otherGCRuns are the answers for all saved runs but the main one.
func (e *Explorer) otherGCRuns() (others []overview) {
	if !hasGCRuns(e) {
		return nil
	}
	runs := e.gcRuns()
	for _, run := range runs.saved() {
		if run != runs.main {
			share := runs.savedPoints(run)*pointBytes + viewBytes
			others = append(others, overview{key: keyOf("gc", "run", strconv.Itoa(run.number)), share: share})
		}
	}
	return others
}

// withSavedParts gives each collection that the verdict cites a point of its own, since there will be no server to ask.
func (e *Explorer) withSavedParts(view gcView, run *gcRun) gcView {
	runs := e.gcRuns()
	window := run.whole(runs.savedPoints(run))
	for _, item := range e.Diagnosis.Verdict.Evidence {
		if cited, event := runs.atLine(filepath.Base(item.Source), item.Line); cited == run {
			window.Apart = append(window.Apart, event)
		}
	}
	view.Points = run.axis.Points(window)
	view.Runs = each(runs.saved(), e.choiceOf)
	if run == runs.main {
		view.Stretches = runs.savedStretches()
	}
	return view
}

// savedStretches has the main run's first, as atLine prefers those.
func (runs gcRuns) savedStretches() (all []gcStretch) {
	others := slices.DeleteFunc(runs.saved(), func(run *gcRun) bool { return run == runs.main })
	for _, run := range slices.Concat([]*gcRun{runs.main}, others) {
		for _, s := range slices.Backward(run.stretches) {
			name := filepath.Base(s.Path)
			all = append(all, gcStretch{Run: run.number, Name: name, File: s.Number, Line: s.FirstLine, LastLine: s.LastLine})
		}
	}
	return all[:min(len(all), savedStretches)]
}
