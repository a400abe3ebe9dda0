package explorer

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"whyoom/internal/base/humanize"
	"whyoom/internal/evidence/gclog"
	"whyoom/internal/incident/facts"
)

// A gcRun is what one JVM logged.
type gcRun struct {
	*gclog.Summary
	number    int // from 1
	process   *facts.Process
	axis      gclog.Axis
	stretches []gclog.Stretch
}

// isJudged reports whether it is the run that its process was judged by.
func (r *gcRun) isJudged() bool { return r.Summary == r.process.GC }

// gcRuns are all the runs of an incident.
type gcRuns struct {
	all []*gcRun
	// main is shown first. It is the verdict's, if that has one.
	main *gcRun
}

func hasGCRuns(e *Explorer) bool {
	hasRun := func(p *facts.Process) bool { return p.GC != nil || p.LaterGC != nil }
	return hasDiagnosis(e) && slices.ContainsFunc(e.Judgement.Incident.Processes, hasRun)
}

func (e *Explorer) findGCRuns() (runs gcRuns) {
	for _, p := range e.Judgement.Incident.Processes {
		for _, s := range summariesOf(p) {
			run := &gcRun{Summary: s, number: len(runs.all) + 1, process: p, axis: s.Run.Axis(), stretches: s.Run.Stretches()}
			runs.all = append(runs.all, run)
			if runs.main == nil || run.isJudged() && p == e.Judgement.WithGC() {
				runs.main = run
			}
		}
	}
	return runs
}

// summariesOf returns a process's runs. The one that it was judged by is that very Summary.
func summariesOf(p *facts.Process) (all []*gclog.Summary) {
	runs := gclog.Join(p.GCLogs()).Runs
	if p.Recording != nil && p.Recording.GC() != nil {
		runs = append(runs, p.Recording.GC().Runs...)
	}
	for _, run := range runs {
		if p.GC != nil && run.Path == p.GC.Run.Path && slices.Equal(run.Events, p.GC.Run.Events) {
			all = append(all, p.GC)
		} else {
			all = append(all, new(gclog.Log{Runs: []*gclog.Run{run}}.Summarize()))
		}
	}
	return all
}

// numbered returns a run, or the main one for 0.
func (runs gcRuns) numbered(n int) (*gcRun, error) {
	switch {
	case n == 0:
		return runs.main, nil
	case n > len(runs.all):
		return nil, fmt.Errorf("there is no run %d; the GC logs have %s", n, humanize.Plural(len(runs.all), "run"))
	}
	return runs.all[n-1], nil
}

// atLine returns the run and the index of the event that are nearest to a line. The run is nil if none has
// the file. Where files have the same name, the main run comes first.
func (runs gcRuns) atLine(file string, line int) (found *gcRun, event int) {
	var nearest gclog.Stretch
	for _, run := range slices.Concat([]*gcRun{runs.main}, runs.all) {
		for _, s := range run.stretches {
			if filepath.Base(s.Path) == file && (found == nil || s.Distance(line) < nearest.Distance(line)) {
				found, nearest = run, s
			}
		}
	}
	if found == nil {
		return nil, 0
	}
	return found, nearest.Nearest(line)
}

// around returns a number of runs near one, and the main run, in order.
func (runs gcRuns) around(run *gcRun, count int) []*gcRun {
	start := max(0, min(run.number-1-count/2, len(runs.all)-count))
	near := slices.Concat(runs.all[start:min(start+count, len(runs.all))], []*gcRun{runs.main})
	slices.SortFunc(near, func(a, b *gcRun) int { return a.number - b.number })
	return slices.Compact(near)
}

// A runChoice is a run in the list that the user chooses from.
type runChoice struct {
	Number int    `json:"number"`
	Label  string `json:"label"`
}

func (e *Explorer) choiceOf(run *gcRun) runChoice {
	parts := []string{filepath.Base(run.Run.Path)}
	if !run.Started.IsZero() {
		parts = append(parts, run.Started.Format("2006-01-02 15:04:05"))
	} else if first := run.stretches[0]; len(run.stretches) == 1 && first.FirstLine > 0 {
		parts = append(parts, fmt.Sprint("from line ", first.FirstLine))
	}
	if run.Seconds > 0 {
		parts = append(parts, humanize.Span(run.Seconds))
	}
	if run.Exhausted != "" {
		parts = append(parts, run.fullArea())
	}
	label := fmt.Sprintf("Run %d: %s", run.number, strings.Join(parts, ", "))
	if e.isVerdicts(run) {
		label += " (the verdict's)"
	}
	return runChoice{Number: run.number, Label: label}
}

func (e *Explorer) isVerdicts(run *gcRun) bool { return run.Summary == e.Judgement.Process.GC }
