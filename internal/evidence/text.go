package evidence

import (
	"maps"

	"whyoom/internal/evidence/applog"
	"whyoom/internal/evidence/cgroup"
	"whyoom/internal/evidence/container"
	"whyoom/internal/evidence/exitstatus"
	"whyoom/internal/evidence/gclog"
	"whyoom/internal/evidence/histo"
	"whyoom/internal/evidence/hserr"
	"whyoom/internal/evidence/javacore"
	"whyoom/internal/evidence/jeprof"
	"whyoom/internal/evidence/jfr"
	"whyoom/internal/evidence/jstat"
	"whyoom/internal/evidence/jvmflags"
	"whyoom/internal/evidence/kernel"
	"whyoom/internal/evidence/nmt"
	"whyoom/internal/evidence/oomd"
	"whyoom/internal/evidence/parse"
	"whyoom/internal/evidence/procfs"
	"whyoom/internal/evidence/procid"
	"whyoom/internal/evidence/snapshot"
	"whyoom/internal/evidence/threads"
	"whyoom/internal/jvm/area"
)

// A Text is what one file says of one process. A pointer is nil where it has none of that kind.
type Text struct {
	Path string
	// Source is the process as its lines' prefix names it, such as "billing[4182]", or empty.
	Source string
	Lines  int
	Marks  procid.Marks

	// Failures are in the order of time, even where the file is newest first.
	Failures []applog.Failure
	// UnlistedFailures counts those that Failures leaves out: repeats, and any past the 200th.
	UnlistedFailures int
	// LastFailed is the time of the last failure, repeats included.
	LastFailed parse.Moment
	Hints      applog.Hints
	Signs      []Sign
	// WeakFlags and StrongFlags are from variables. The first give way to Flags, and the second override them.
	Flags, WeakFlags, StrongFlags jvmflags.Flags
	// OverriddenHeap is the value of an -Xmx that a later one on the same command line overrides, or "".
	OverriddenHeap string
	// FlagLines has the line of each flag that is in force.
	FlagLines map[string]int
	GC        *gclog.Log
	// IdleGC is the heading of a GC log without collections.
	IdleGC    *gclog.Header
	Crash     *hserr.Crash
	Javacore  *javacore.Core
	Threads   *threads.Dump
	NMT       *nmt.Report
	Histogram *histo.Histogram
	Jstat     *jstat.Samples
	Kernel    kernel.Log
	Container *container.Status
	Cgroup    cgroup.Facts
	Samples   []procfs.Sample
	Oomd      []oomd.Kill
	Jemalloc  *jeprof.Profile
	Ending    *exitstatus.Ending
	Recording *jfr.Recording
	Capture   *snapshot.Snapshot

	unknown bool // it has no facts, and does not look like a log
}

// A Part is one kind of evidence in a file, with its facts ready for JSON.
type Part struct {
	Path   string `json:"path"`
	Source string `json:"process,omitempty"`
	Kind   string `json:"kind"`
	Facts  any    `json:"facts"`
}

// A kind's facts are computed only when they are needed.
type kind struct {
	name  string
	facts func() any
}

func (t Text) kinds() (kinds []kind) {
	add := func(has bool, name string, facts func() any) {
		if has {
			kinds = append(kinds, kind{name: name, facts: facts})
		}
	}
	add(t.Recording != nil, "jfr", func() any { return t.Recording.Facts() })
	add(t.Crash != nil, "hs_err", func() any { return t.Crash })
	add(t.Javacore != nil, "javacore", func() any { return t.Javacore })
	add(t.Threads != nil, "threads", t.threadFacts)
	add(t.GC != nil, "gc", func() any { return t.GC.Summarize() })
	add(t.NMT != nil, "nmt", func() any { return t.NMT })
	add(t.Histogram != nil, "histo", func() any { return t.Histogram })
	add(t.Jstat != nil, "jstat", func() any { return t.Jstat })
	add(len(t.Kernel.Kills) > 0, "kernel", func() any { return t.Kernel })
	add(t.Container != nil, "container", func() any { return t.Container })
	add(t.Cgroup != cgroup.Facts{}, "cgroup", func() any { return t.Cgroup })
	add(len(t.Samples) > 0, "proc", func() any { return map[string]any{"samples": t.Samples} })
	add(len(t.Oomd) > 0, "oomd", func() any { return map[string]any{"kills": t.Oomd} })
	add(t.Jemalloc != nil, "jemalloc", func() any { return t.Jemalloc })
	add(t.Ending != nil, "exit-status", func() any { return t.Ending })
	add(t.Capture != nil, "capture", func() any { return t.Capture })
	add(len(t.Failures) > 0 && t.Crash == nil || len(kinds) == 0, "log", t.logFacts)
	return kinds
}

// Parts returns the kinds that the text has, the most telling first. Text with none of them is a log.
func (t Text) Parts() (parts []Part) {
	for _, k := range t.kinds() {
		parts = append(parts, Part{Path: t.Path, Source: t.Source, Kind: k.name, Facts: k.facts()})
	}
	return parts
}

// Kind is the most telling of its kinds.
func (t Text) Kind() string { return t.kinds()[0].name }

// Telling reports whether the text has any evidence at all.
func (t Text) Telling() bool { return len(t.Failures) > 0 || t.Kind() != "log" }

// blank reports whether the text has no evidence, and nothing that would explain another text.
func (t Text) blank() bool {
	hasFlags := len(FlagsIn(t)) > 0
	hasTaskLimit := t.Kernel.PidsLine > 0 || t.Kernel.TaskLimit > 0
	return !t.Telling() && !hasFlags && !hasTaskLimit && !t.Hints.Any() && t.IdleGC == nil && len(t.Marks.OpenJ9.Files) == 0
}

func (t Text) threadFacts() any {
	facts := struct {
		*threads.Dump
		Instances uint64 `json:"histogram_total_instances,omitempty"`
		Bytes     uint64 `json:"histogram_total_bytes,omitempty"`
	}{Dump: t.Threads}
	if t.Histogram != nil {
		facts.Instances, facts.Bytes = t.Histogram.Instances, t.Histogram.Bytes
	}
	return facts
}

// FlagsIn returns the flags that are in force, going by all the texts of one JVM.
func FlagsIn(texts ...Text) jvmflags.Flags {
	flags := jvmflags.Flags{}
	for _, text := range texts {
		maps.Copy(flags, text.WeakFlags)
	}
	for _, text := range texts {
		maps.Copy(flags, text.Flags)
	}
	for _, text := range texts {
		maps.Copy(flags, text.StrongFlags)
	}
	return flags
}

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
		failures = append(failures, failure{
			Line: f.Line, Area: f.Area, Message: f.Said, Thread: f.Thread, Frames: len(f.Frames),
		})
	}
	return struct {
		Lines    int       `json:"lines"`
		Flags    string    `json:"memory_flags,omitempty"`
		Failures []failure `json:"failures"`
		Unlisted int       `json:"failures_not_listed,omitempty"`
	}{Lines: t.Lines, Flags: FlagsIn(t).String(), Failures: failures, Unlisted: t.UnlistedFailures}
}

// FirstFailure returns the first of the gravest failures in the last episode that has one, or nil.
// The JVM announces a dump with the bare error, and a platform may retell it, so a repeat with a trace is preferred.
func (t Text) FirstFailure() (first *applog.Failure) {
	for i := range t.Failures {
		switch f := &t.Failures[i]; {
		case first == nil, f.Weight() > first.Weight(), f.Weight() == first.Weight() && f.Episode > first.Episode,
			(first.Said == f.Said || first.Retold && first.Area == f.Area) && len(first.Frames) == 0 && len(f.Frames) > 0:
			first = f
		}
	}
	return first
}

// IsUnknown reports whether it has no facts, and does not look like a log.
func (t Text) IsUnknown() bool { return t.unknown }
