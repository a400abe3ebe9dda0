package evidence

import (
	"slices"

	"whyoom/internal/area"
	"whyoom/internal/evidence/applog"
	"whyoom/internal/evidence/cgroup"
	"whyoom/internal/evidence/container"
	"whyoom/internal/evidence/ending"
	"whyoom/internal/evidence/gclog"
	"whyoom/internal/evidence/histo"
	"whyoom/internal/evidence/hserr"
	"whyoom/internal/evidence/jstat"
	"whyoom/internal/evidence/jvmflags"
	"whyoom/internal/evidence/kernel"
	"whyoom/internal/evidence/nmt"
	"whyoom/internal/evidence/threads"
)

// A Text is what one file says. A pointer is nil where it has none of that kind.
type Text struct {
	Path  string
	Lines int

	Failures  []applog.Failure
	Hints     applog.Hints
	Flags     jvmflags.Flags
	GC        *gclog.Log
	Crash     *hserr.Crash
	Threads   *threads.Dump
	NMT       *nmt.Report
	Histogram *histo.Histogram
	Jstat     *jstat.Samples
	Kernel    kernel.Log
	Container *container.Status
	Cgroup    cgroup.Facts
	Ending    *ending.Ending
}

// A Part is one kind of evidence in a file, with its facts ready for JSON.
type Part struct {
	Path  string `json:"path"`
	Kind  string `json:"kind"`
	Facts any    `json:"facts"`
}

// Parts returns the kinds that the file has, the most telling first. Text with none of them is a log.
func (t Text) Parts() (parts []Part) {
	add := func(has bool, kind string, facts any) {
		if has {
			parts = append(parts, Part{t.Path, kind, facts})
		}
	}
	add(t.Crash != nil, "hs_err", t.Crash)
	if t.Threads != nil {
		facts := struct {
			*threads.Dump
			Instances uint64 `json:"histogram_total_instances,omitempty"`
			Bytes     uint64 `json:"histogram_total_bytes,omitempty"`
		}{Dump: t.Threads}
		if t.Histogram != nil {
			facts.Instances, facts.Bytes = t.Histogram.Instances, t.Histogram.Bytes
		}
		add(true, "threads", facts)
	}
	if t.GC != nil {
		add(true, "gc", t.GC.Summarize())
	}
	add(t.NMT != nil, "nmt", t.NMT)
	add(t.Histogram != nil, "histo", t.Histogram)
	add(t.Jstat != nil, "jstat", t.Jstat)
	add(len(t.Kernel.Kills) > 0, "kernel", t.Kernel)
	add(t.Container != nil, "container", t.Container)
	add(t.Cgroup != cgroup.Facts{}, "cgroup", t.Cgroup)
	add(t.Ending != nil, "exit-status", t.Ending)
	add(len(t.Failures) > 0 && t.Crash == nil || len(parts) == 0, "log", t.logFacts())
	return parts
}

// Telling reports whether the text has any evidence at all.
func (t Text) Telling() bool { return len(t.Failures) > 0 || t.Parts()[0].Kind != "log" }

func (t Text) logFacts() any {
	type failure struct {
		Line    int     `json:"line"`
		Area    area.ID `json:"area"`
		Message string  `json:"message"`
		Thread  string  `json:"thread,omitempty"`
		Frames  int     `json:"frames"`
	}
	failures := []failure{}
	for _, f := range t.Failures {
		failures = append(failures, failure{f.Line, f.Area, f.Said, f.Thread, len(f.Frames)})
	}
	return struct {
		Lines    int       `json:"lines"`
		Flags    string    `json:"memory_flags,omitempty"`
		Failures []failure `json:"failures"`
	}{t.Lines, t.Flags.String(), failures}
}

// FirstFailures returns each process's first failure that is more than an
// aside, or else its first. The JVM announces a dump with the bare error, so a repeat with a trace is preferred.
func (t Text) FirstFailures() (firsts []applog.Failure) {
	for _, f := range t.Failures {
		i := slices.IndexFunc(firsts, func(first applog.Failure) bool { return first.Source == f.Source })
		switch {
		case i < 0:
			firsts = append(firsts, f)
		case firsts[i].Nature == area.Aside && f.Nature != area.Aside,
			firsts[i].Said == f.Said && len(firsts[i].Frames) == 0 && len(f.Frames) > 0:
			firsts[i] = f
		}
	}
	return firsts
}
