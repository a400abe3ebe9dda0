// Package evidence reads the text that a failure leaves behind. It goes through
// a file once, and gives the readers of each kind of evidence the lines that
// they want, unwrapped. So a file's name does not matter, and kinds can be mixed.
package evidence

import (
	"bytes"
	"maps"
	"math/bits"
	"path/filepath"
	"slices"
	"strings"
	"sync"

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
	forFlags
	forEnding
	readerCount
)

var triggers = sync.OnceValue(func() *sieve {
	s := &sieve{}
	for reader, texts := range [readerCount][]string{
		forGC: gclog.Triggers, forLog: applog.Triggers, forCrash: hserr.Triggers, forThreads: threads.Triggers, forNMT: nmt.Triggers,
		forHistogram: histo.Triggers, forJstat: jstat.Triggers, forKernel: kernel.Triggers, forContainer: container.Triggers,
		forCgroup: cgroup.Triggers, forFlags: jvmflags.Triggers, forEnding: {"The JVM ended"},
	} {
		for _, text := range texts {
			s.add(text, 1<<reader)
		}
	}
	return s
})

// A Scanner gives lines to the readers.
type Scanner struct {
	text    Text
	sieve   *sieve
	adders  [readerCount]func(unwrap.Line) bool
	reading readerSet // those that need the next line whatever it has
	partial []byte    // of a line that a container runtime cut
	current []byte
	before  []byte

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
}

// NewScanner starts on a file.
func NewScanner(path string) *Scanner {
	s := &Scanner{text: Text{Path: path, Flags: jvmflags.Flags{}}, sieve: triggers()}
	s.adders = [readerCount]func(unwrap.Line) bool{
		forGC: s.gc.Add, forLog: s.log.Add, forCrash: s.crash.Add, forThreads: s.threads.Add, forNMT: s.nmt.Add,
		forHistogram: s.histogram.Add, forJstat: s.jstat.Add, forKernel: s.kernel.Add, forContainer: s.container.Add,
		forCgroup: s.cgroup.Add, forFlags: s.addFlags, forEnding: s.addEnding,
	}
	s.log.Earlier = s.earlier
	// These files are bare numbers, so here alone the name has to say what they are.
	if name := filepath.Base(path); strings.HasPrefix(name, "memory.") {
		s.cgroup.File, s.reading = name, 1<<forCgroup
	}
	return s
}

// Add takes a line, as EachLine gives it. It reports whether the line tells of a failure.
func (s *Scanner) Add(number int, raw, before []byte) bool {
	s.text.Lines = number
	if _, text, isPartial := unwrap.Partial(raw); isPartial {
		s.partial = append(s.partial[:min(len(s.partial), MaxLine)], text...)
		return false
	} else if len(s.partial) > 0 {
		stamp, rest, _ := bytes.Cut(raw, []byte(" F "))
		raw, s.partial = slices.Concat(stamp, []byte(" F "), s.partial, rest), s.partial[:0]
	}
	wanted := s.wanting(raw)
	if wanted|s.reading == 0 {
		return false
	}
	s.current, s.before = raw, before
	tells := (wanted|s.reading)&(1<<forLog) != 0
	unwrap.Lines(string(raw), number, func(line unwrap.Line) {
		if len(line.Text) != len(raw) {
			wanted = s.wanting([]byte(line.Text))
		}
		for readers := wanted | s.reading; readers != 0; readers &= readers - 1 {
			reader := bits.TrailingZeros16(uint16(readers))
			if s.reading &^= 1 << reader; s.adders[reader](line) {
				s.reading |= 1 << reader
			}
		}
	})
	return tells
}

func (s *Scanner) wanting(line []byte) readerSet {
	wanted := s.sieve.match(line)
	if gclog.Wants(line) {
		wanted |= 1 << forGC
	}
	if histo.Wants(line) {
		wanted |= 1 << forHistogram
	}
	return wanted
}

// earlier returns the last lines up to the current one, still wrapped.
func (s *Scanner) earlier() []string {
	const wanted = 300
	lines := strings.Split(string(s.before)+string(s.current[:min(len(s.current), 1000)]), "\n")
	return lines[max(0, len(lines)-wanted):]
}

func (s *Scanner) addFlags(line unwrap.Line) bool {
	maps.Copy(s.text.Flags, jvmflags.Find(line.Text))
	return false
}

func (s *Scanner) addEnding(line unwrap.Line) bool {
	if end, ok := ending.Parse(line.Text); ok {
		s.text.Ending = &end
	}
	return false
}

// Text returns what the lines so far say.
func (s *Scanner) Text() Text {
	t := s.text
	t.Failures, t.Hints, t.Crash, t.Threads = s.log.Failures(), s.log.Hints, s.crash.Crash(), s.threads.Dump()
	t.NMT, t.Histogram, t.Jstat, t.Kernel = s.nmt.Report, s.histogram.Histogram(), s.jstat.Samples, s.kernel.Log
	t.Container, t.Cgroup = s.container.Status(), s.cgroup.Facts
	if len(s.gc.Runs) > 0 {
		t.GC = &s.gc.Log
		for _, run := range t.GC.Runs {
			run.Path = t.Path
		}
	}
	return t
}
