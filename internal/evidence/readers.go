package evidence

import (
	"cmp"
	"math/bits"
	"strings"

	"whyoom/internal/evidence/applog"
	"whyoom/internal/evidence/cgroup"
	"whyoom/internal/evidence/container"
	"whyoom/internal/evidence/exitstatus"
	"whyoom/internal/evidence/gclog"
	"whyoom/internal/evidence/histo"
	"whyoom/internal/evidence/hserr"
	"whyoom/internal/evidence/javacore"
	"whyoom/internal/evidence/jeprof"
	"whyoom/internal/evidence/jstat"
	"whyoom/internal/evidence/jvmflags"
	"whyoom/internal/evidence/kernel"
	"whyoom/internal/evidence/nmt"
	"whyoom/internal/evidence/oomd"
	"whyoom/internal/evidence/procfs"
	"whyoom/internal/evidence/procid"
	"whyoom/internal/evidence/snapshot"
	"whyoom/internal/evidence/threads"
	"whyoom/internal/evidence/unwrap"
)

// The readers, in the order of a readerSet's bits.
const (
	forGC = iota
	forLog
	forCrash
	forThreads
	forNMT
	forHistogram
	forJstat
	forKernel
	forContainer
	forCgroup
	forProcfs
	forOomd
	forJeprof
	forFlags
	forEnding
	forMarks
	forCapture
	forJavacore
	readerCount
)

// A readerSet has a bit for each reader.
type readerSet uint32

// readersTriggers returns the texts for which each reader wants a line.
func readersTriggers() [readerCount][]string {
	return [readerCount][]string{
		forGC:        gclog.Triggers,
		forLog:       applog.Triggers(),
		forCrash:     hserr.Triggers,
		forThreads:   threads.Triggers,
		forNMT:       nmt.Triggers,
		forHistogram: histo.Triggers,
		forJstat:     jstat.Triggers,
		forKernel:    kernel.Triggers,
		forContainer: container.Triggers,
		forCgroup:    cgroup.Triggers,
		forProcfs:    procfs.Triggers,
		forOomd:      oomd.Triggers,
		forJeprof:    jeprof.Triggers,
		forFlags:     jvmflags.Triggers(),
		forEnding:    {"The JVM ended"},
		forMarks:     procid.Triggers,
		forCapture:   snapshot.Triggers,
		forJavacore:  javacore.Triggers,
	}
}

// readers take the lines of one process in a file.
type readers struct {
	text     Text
	adders   [readerCount]func(unwrap.Line) bool
	weakNext bool      // a pod has a variable's value on the line after its name
	reading  readerSet // those that need the next line whatever it has

	gc        gclog.Reader
	log       applog.Reader
	crash     hserr.Reader
	threads   threads.Reader
	nmt       nmt.Reader
	histogram histo.Reader
	jstat     jstat.Reader
	kernel    kernel.Reader
	container container.Reader
	cgroup    cgroup.Reader
	procfs    procfs.Reader
	oomd      oomd.Reader
	jeprof    jeprof.Reader
	capture   snapshot.Reader
	javacore  javacore.Reader
}

func newReaders(path, source string) *readers {
	r := &readers{text: Text{Path: path, Source: source, Flags: jvmflags.Flags{}, WeakFlags: jvmflags.Flags{}}}
	r.text.StrongFlags = jvmflags.Flags{}
	r.text.FlagLines = map[string]int{}
	r.adders = [readerCount]func(unwrap.Line) bool{
		forGC:        r.gc.Add,
		forLog:       r.log.Add,
		forCrash:     r.crash.Add,
		forThreads:   r.threads.Add,
		forNMT:       r.nmt.Add,
		forHistogram: r.histogram.Add,
		forJstat:     r.jstat.Add,
		forKernel:    r.kernel.Add,
		forContainer: r.container.Add,
		forCgroup:    r.addCgroup,
		forProcfs:    r.procfs.Add,
		forOomd:      r.oomd.Add,
		forJeprof:    r.jeprof.Add,
		forFlags:     r.addFlags,
		forEnding:    r.addEnding,
		forMarks:     r.text.Marks.Add,
		forCapture:   r.capture.Add,
		forJavacore:  r.javacore.Add,
	}
	return r
}

func (r *readers) add(line unwrap.Line, wanted readerSet) {
	if r.container.Skips(line) {
		return
	}
	wanted |= r.reading
	if wanted&(1<<forJavacore) != 0 && r.javacore.Owns(line) {
		wanted, r.reading = 1<<forJavacore, 0
	}
	for rest := wanted; rest != 0; rest &= rest - 1 {
		reader := bits.TrailingZeros32(uint32(rest))
		r.reading &^= 1 << reader
		if r.adders[reader](line) {
			r.reading |= 1 << reader
		}
	}
}

// addCgroup leaves the kernel its own copy of memory.stat.
func (r *readers) addCgroup(line unwrap.Line) bool { return !r.kernel.InStat() && r.cgroup.Add(line) }

// addFlags keeps the flags of the run that failed, and not those that somebody set after it.
func (r *readers) addFlags(line unwrap.Line) bool {
	if r.container.Claims() {
		return false
	}
	found := jvmflags.Find(line.Text)
	flags := r.text.Flags
	named := jvmflags.NamesWeakVariable(line.Text)
	isWeak := named || r.weakNext
	if isWeak {
		flags = r.text.WeakFlags
	}
	if jvmflags.NamesStrongVariable(line.Text) {
		flags = r.text.StrongFlags
	}
	for name, value := range found {
		if _, known := flags[name]; known && r.log.Failed() {
			continue
		}
		flags[name] = value
		if FlagsIn(r.text)[name] == value {
			r.text.FlagLines[name] = line.Number
		}
	}
	r.text.OverriddenHeap = cmp.Or(r.text.OverriddenHeap, jvmflags.OverriddenHeap(line.Text))
	r.weakNext = named && len(found) == 0 && strings.Contains(line.Text, "name")
	return r.weakNext
}

func (r *readers) addEnding(line unwrap.Line) bool {
	if end, ok := exitstatus.Parse(line.Text); ok {
		r.text.Ending = &end
	}
	return false
}

func (r *readers) result(lines int) Text {
	t := r.text
	t.Lines = lines
	t.Failures = r.log.Failures()
	t.UnlistedFailures = r.log.Unlisted
	t.LastFailed = r.log.LastFailed
	t.Hints = r.log.Hints
	t.Crash = r.crash.Crash()
	t.Threads = r.threads.Dump()
	t.NMT = r.nmt.Report
	t.Histogram = r.histogram.Histogram()
	t.Jstat = r.jstat.Samples
	t.Kernel = r.kernel.Log
	t.Cgroup = r.cgroup.Facts
	t.Samples = r.procfs.Samples()
	t.Oomd = r.oomd.Kills
	t.Jemalloc = r.jeprof.Profile(t.Path)
	t.IdleGC = r.gc.Idle()
	t.Capture = r.capture.Snapshot
	if len(r.gc.Runs) > 0 {
		t.GC = new(r.gc.Log) // a copy, which does not keep the readers and their buffers
		for _, run := range t.GC.Runs {
			run.Path = t.Path
		}
	}
	return t.withJavacore(r.javacore.Core())
}
