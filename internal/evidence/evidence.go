// Package evidence reads the text that a failure leaves behind. It goes through
// a file once, and gives the readers of each kind of evidence the lines that
// they want, unwrapped. So a file's name does not matter, and kinds can be mixed.
package evidence

import (
	"bytes"
	"path/filepath"
	"slices"
	"strings"

	"whyoom/internal/evidence/record"
	"whyoom/internal/evidence/unwrap"
)

// A Scanner gives lines to the readers, of which each process that a prefix names has its own.
type Scanner struct {
	path     string
	lines    int
	position int // of the current line, in the order of reading
	triggers *triggers
	bySource map[string]*readers
	all      []*readers // in the order of their first lines
	last     *readers
	// open are those that need their next line, if it comes by the position openUntil.
	open      []*readers
	openUntil int

	signs     sightings
	lineSigns []int // the kinds of sign in the current line

	partial         []byte // of a line that a container runtime cut
	current, before []byte
	recent          []byte // the text of the last records
}

const (
	// Other processes may log this many lines into the middle of a trace or a report.
	maxInterleaved = 200
	// The lines of any further process in one file are read as if they had no prefix.
	maxSources = 10_000
	// lookBack is how much of the text before a line its readers can see.
	lookBack = 32 << 10
)

// NewScanner starts on a file.
func NewScanner(path string) *Scanner {
	s := &Scanner{path: path, triggers: allTriggers(), bySource: map[string]*readers{}}
	s.last = s.readersOf("")
	// These files are bare numbers, so here alone the name has to say what they are.
	if name := filepath.Base(path); strings.HasPrefix(name, "memory.") {
		s.last.cgroup.Files = []string{name}
		s.last.reading = 1 << forCgroup
		s.open = []*readers{s.last}
		s.openUntil = maxInterleaved
	}
	return s
}

func (s *Scanner) readersOf(source string) *readers {
	if len(s.all) == maxSources && s.bySource[source] == nil {
		source = ""
	}
	if s.bySource[source] == nil {
		r := newReaders(s.path, source)
		r.log.Earlier = s.earlier
		r.log.EarlierLines = func() []string { return s.earlierLines(source) }
		r.kernel.Context, r.cgroup.Context, r.procfs.Context = s.context, s.context, s.context
		s.bySource[source] = r
		s.all = append(s.all, r)
	}
	return s.bySource[source]
}

// Add takes a line, as EachLine gives it. It reports whether the line tells of a failure.
func (s *Scanner) Add(number int, raw, before []byte) (tells bool) {
	s.lines = number
	return s.add(unwrap.Line{Number: number}, raw, before)
}

// addRecord takes a record of an export.
func (s *Scanner) addRecord(r record.Record) {
	line := unwrap.Line{Source: r.Source}
	if !r.Stamp.IsZero() {
		line.Stamp = &r.Stamp
	}
	for _, part := range r.Parts {
		line.Number = part.Line
		for text := range part.Lines() {
			if len(s.recent) > 4*lookBack {
				s.recent = append(s.recent[:0], s.recent[len(s.recent)-lookBack:]...)
			}
			start := len(s.recent)
			s.recent = append(s.recent, text...)
			s.add(line, s.recent[start:], s.recent[:start])
			s.recent = append(s.recent, '\n')
		}
	}
}

// add takes the text of a line apart from its other fields, because most lines never need to become a string.
func (s *Scanner) add(line unwrap.Line, raw, before []byte) (tells bool) {
	s.position++
	if _, text, isPartial := unwrap.Partial(raw); isPartial {
		s.partial = append(s.partial[:min(len(s.partial), MaxLine)], text...)
		return false
	}
	if len(s.partial) > 0 {
		stamp, rest, _ := bytes.Cut(raw, []byte(" F "))
		raw = slices.Concat(stamp, []byte(" F "), s.partial, rest)
		s.partial = s.partial[:0]
	}
	if hasNoBreakSpace(raw) {
		raw = bytes.ReplaceAll(raw, []byte(noBreakSpace), []byte(" "))
	}
	wanted := s.wanting(raw)
	for _, kind := range s.lineSigns {
		s.signs.add(kind, line, raw)
	}
	return s.addWanted(line, raw, before, wanted)
}

// addWanted takes a whole line, whose triggers are known.
func (s *Scanner) addWanted(line unwrap.Line, raw, before []byte, wanted readerSet) (tells bool) {
	if s.position == 1 {
		wanted |= 1 << forMarks // jcmd starts with the bare process ID
	}
	if wanted == 0 && (len(s.open) == 0 || s.position > s.openUntil) {
		return false
	}
	s.current, s.before = raw, before
	line.Text = string(raw)
	if line.Source == "" && wanted&(1<<forLog) != 0 && continuesMessage(raw) {
		line.Source = s.sourceAbove()
	}
	unwrap.Lines(line, func(line unwrap.Line) {
		if len(line.Text) != len(raw) {
			wanted = s.wanting([]byte(line.Text))
		}
		tells = s.give(line, wanted) || tells
	})
	if tells {
		s.signs.lastTold = line.Number
	}
	return tells
}

func (s *Scanner) give(line unwrap.Line, wanted readerSet) (tells bool) {
	if s.position > s.openUntil {
		for _, r := range s.open {
			r.reading = 0
		}
		s.open = s.open[:0]
	}
	// The journal puts its prefix only on the first line of a message.
	continues := line.Source == "" && s.last.reading != 0
	if !continues && line.Source != s.last.text.Source {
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
		s.openUntil = s.position + maxInterleaved
		if wasReading == 0 {
			s.open = append(s.open, r)
		}
	case wasReading != 0:
		s.open = slices.DeleteFunc(s.open, func(other *readers) bool { return other == r })
	}
	return (wanted|wasReading)&(1<<forLog) != 0
}

func (s *Scanner) wanting(line []byte) (wanted readerSet) {
	wanted, s.lineSigns = s.triggers.match(line, s.lineSigns)
	return wanted
}

func (s *Scanner) context() (current, before []byte) { return s.current, s.before }

// earlier returns the text up to the start of the current line, and that start, still wrapped.
func (s *Scanner) earlier() []byte {
	return slices.Concat(s.before[max(0, len(s.before)-lookBack):], s.current[:min(len(s.current), 1000)])
}

// earlierLines returns a process's last lines, unwrapped, with all of those that the current line stands for.
func (s *Scanner) earlierLines(source string) (lines []string) {
	text := slices.Concat(s.before[max(0, len(s.before)-lookBack):], s.current)
	for raw := range strings.Lines(string(text)) {
		unwrap.Lines(unwrap.Line{Text: strings.TrimRight(raw, "\r\n")}, func(line unwrap.Line) {
			if line.Source == "" || line.Source == source {
				lines = append(lines, line.Text)
			}
		})
	}
	return lines
}

// noBreakSpace is in text that was copied from a web page.
const noBreakSpace = "\u00a0"

func hasNoBreakSpace(raw []byte) bool { return bytes.Contains(raw, []byte(noBreakSpace)) }

// continuesMessage reports whether a line is a later one of its message, on which the journal puts no prefix.
func continuesMessage(raw []byte) bool {
	return len(raw) > 0 && (raw[0] == ' ' || raw[0] == '\t' || bytes.HasPrefix(raw, []byte("Caused by")))
}

// sourceAbove returns the process that the first line of the current message names.
func (s *Scanner) sourceAbove() (source string) {
	text := s.before[max(0, len(s.before)-lookBack):]
	for len(text) > 0 {
		start := bytes.LastIndexByte(text[:len(text)-1], '\n') + 1
		if raw := text[start : len(text)-1]; !continuesMessage(raw) {
			return unwrap.SourceOf(string(raw))
		}
		text = text[:start]
	}
	return ""
}

// Texts returns what the lines so far say of each process that they say anything of. There is at least one.
func (s *Scanner) Texts() (texts []Text) {
	for _, r := range s.all {
		texts = append(texts, r.result(s.lines).withContainers(r.container.Statuses())...)
	}
	texts = slices.DeleteFunc(texts, Text.blank)
	if len(texts) == 0 {
		texts = []Text{s.all[0].result(s.lines)}
	}
	signs := s.signs.bySource()
	for i := range texts {
		texts[i].Signs = signsOf(texts[i].Source, signs)
	}
	return texts
}
