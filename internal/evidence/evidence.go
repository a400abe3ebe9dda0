// Package evidence reads the text that a failure leaves behind. It goes through
// a file once, and gives the readers of each kind of evidence the lines that
// they want, unwrapped. So a file's name does not matter, and kinds can be mixed.
package evidence

import (
	"bytes"
	"path/filepath"
	"slices"
	"strings"

	"whyoom/internal/evidence/gclog"
	"whyoom/internal/evidence/histo"
	"whyoom/internal/evidence/unwrap"
)

// A Scanner gives lines to the readers, of which each process that a prefix names has its own.
type Scanner struct {
	path     string
	lines    int
	sieve    *sieve
	bySource map[string]*readers
	all      []*readers // in the order of their first lines
	last     *readers
	// open are those that need their next line, if it comes by the line openUntil.
	open      []*readers
	openUntil int

	partial         []byte // of a line that a container runtime cut
	current, before []byte
}

const (
	// Other processes may log this many lines into the middle of a trace or a report.
	maxInterleaved = 200
	// The lines of any further process in one file are read as if they had no prefix.
	maxSources = 10_000
)

// NewScanner starts on a file.
func NewScanner(path string) *Scanner {
	s := &Scanner{path: path, sieve: triggers(), bySource: map[string]*readers{}}
	s.last = s.readersOf("")
	// These files are bare numbers, so here alone the name has to say what they are.
	if name := filepath.Base(path); strings.HasPrefix(name, "memory.") {
		s.last.cgroup.File, s.last.reading = name, 1<<forCgroup
		s.open, s.openUntil = []*readers{s.last}, maxInterleaved
	}
	return s
}

func (s *Scanner) readersOf(source string) *readers {
	if len(s.all) == maxSources && s.bySource[source] == nil {
		source = ""
	}
	if s.bySource[source] == nil {
		s.bySource[source] = newReaders(s.path, source, s.earlier)
		s.all = append(s.all, s.bySource[source])
	}
	return s.bySource[source]
}

// Add takes a line, as EachLine gives it. It reports whether the line tells of a failure.
func (s *Scanner) Add(number int, raw, before []byte) (tells bool) {
	s.lines = number
	if _, text, isPartial := unwrap.Partial(raw); isPartial {
		s.partial = append(s.partial[:min(len(s.partial), MaxLine)], text...)
		return false
	} else if len(s.partial) > 0 {
		stamp, rest, _ := bytes.Cut(raw, []byte(" F "))
		raw, s.partial = slices.Concat(stamp, []byte(" F "), s.partial, rest), s.partial[:0]
	}
	wanted := s.wanting(raw)
	if number == 1 {
		wanted |= 1 << forMarks // jcmd starts with the bare process ID
	}
	if wanted == 0 && (len(s.open) == 0 || number > s.openUntil) {
		return false
	}
	s.current, s.before = raw, before
	unwrap.Lines(string(raw), number, func(line unwrap.Line) {
		if len(line.Text) != len(raw) {
			wanted = s.wanting([]byte(line.Text))
		}
		tells = s.give(line, wanted) || tells
	})
	return tells
}

func (s *Scanner) give(line unwrap.Line, wanted readerSet) (tells bool) {
	if line.Number > s.openUntil {
		for _, r := range s.open {
			r.reading = 0
		}
		s.open = s.open[:0]
	}
	// The journal puts its prefix only on the first line of a message.
	if continues := line.Source == "" && s.last.reading != 0; !continues && line.Source != s.last.text.Source {
		if wanted == 0 && s.bySource[line.Source] == nil {
			return false
		}
		s.last = s.readersOf(line.Source)
	}
	r := s.last
	wasReading := r.reading
	r.add(line, wanted)
	switch {
	case r.reading != 0:
		if s.openUntil = line.Number + maxInterleaved; wasReading == 0 {
			s.open = append(s.open, r)
		}
	case wasReading != 0:
		s.open = slices.DeleteFunc(s.open, func(other *readers) bool { return other == r })
	}
	return (wanted|wasReading)&(1<<forLog) != 0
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

// earlier returns the text up to the start of the current line, and that start, still wrapped.
func (s *Scanner) earlier() []byte {
	return slices.Concat(s.before[max(0, len(s.before)-32<<10):], s.current[:min(len(s.current), 1000)])
}

// Texts returns what the lines so far say of each process that they say anything of. There is at least one.
func (s *Scanner) Texts() (texts []Text) {
	for _, r := range s.all {
		if text := r.result(s.lines); !text.blank() {
			texts = append(texts, text)
		}
	}
	if len(texts) == 0 {
		return []Text{s.all[0].result(s.lines)}
	}
	return texts
}
