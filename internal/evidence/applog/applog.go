// Package applog finds memory failures in what a JVM printed: an application's
// log, its console output, or the head of an hs_err file.
package applog

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"whyoom/internal/area"
)

// A Failure is one message, with the stack trace below it.
type Failure struct {
	area.Match
	Line   int
	Thread string   // where the line names it
	Frames []string // innermost first, as "a.B.c(B.java:1)"
}

// A Reader takes a log line by line.
type Reader struct {
	failures []Failure
	tracing  bool // the last line belonged to the last failure
	// enclosing is the trace just before, whose last frames a cause leaves out.
	enclosing []string
	inTrace   bool
	// Crashed says that the JVM reported a fatal error of any kind.
	Crashed bool
}

const (
	// Later failures are consequences of the first, or repeats.
	maxFailures = 100
	maxFrames   = 4096
)

var (
	keywords = area.Keywords()
	// A frame's module and loader, as in "java.base/" or "app//", are left out.
	framePattern  = regexp.MustCompile(`(?:^|\s|\\t)at (?:[\w.@-]*/){0,2}([\pL\pN_$./+]+\.[\pL\pN_$<>-]+\([\pL\pN_$ .:-]*\))`)
	threadPattern = regexp.MustCompile(`in thread "([^"]{1,200})"`)
)

// Add takes the next line, and reports whether it is part of a failure.
func (r *Reader) Add(number int, line string) bool {
	if r.tracing {
		if last := &r.failures[len(r.failures)-1]; last.addFrames(line) {
			return true
		}
		if r.tracing = false; r.failures[len(r.failures)-1].addOmitted(line, r.enclosing) {
			return true
		}
	}
	r.remember(line)
	if strings.Contains(line, "A fatal error has been detected by the Java Runtime") {
		r.Crashed = true
		return true
	}
	if len(r.failures) == maxFailures || !slices.ContainsFunc(keywords, func(k string) bool { return strings.Contains(line, k) }) {
		return false
	}
	match, ok := area.MatchLine(line)
	if !ok {
		return false
	}
	r.failures = slices.DeleteFunc(r.failures, Failure.isMention)
	failure := Failure{Match: match, Line: number}
	if thread := threadPattern.FindStringSubmatch(line); thread != nil {
		failure.Thread = thread[1]
	}
	failure.Bare = match.Bare && failure.Thread == "" && !strings.Contains(line, "Caused by")
	failure.addFrames(line) // a trace may be folded onto one line
	r.failures, r.tracing = append(r.failures, failure), true
	return true
}

func (r *Reader) remember(line string) {
	isFrame := strings.Contains(line, "at ") && strings.Contains(line, "(")
	if isFrame && !r.inTrace {
		r.enclosing = r.enclosing[:0]
	}
	if r.inTrace = isFrame; isFrame && len(r.enclosing) < maxFrames && len(line) < 1000 {
		r.enclosing = append(r.enclosing, line)
	}
}

var omittedPattern = regexp.MustCompile(`\.\.\. (\d+) (more|common frames omitted)`)

func (f *Failure) addOmitted(line string, enclosing []string) bool {
	found := omittedPattern.FindStringSubmatch(line)
	if found == nil {
		return false
	}
	if n, err := strconv.Atoi(found[1]); err == nil && n <= len(enclosing) {
		for _, frame := range enclosing[len(enclosing)-n:] {
			f.addFrames(frame)
		}
	}
	return true
}

func (f *Failure) addFrames(line string) bool {
	found := framePattern.FindAllStringSubmatch(line, maxFrames)
	for _, frame := range found[:min(len(found), maxFrames-len(f.Frames))] {
		f.Frames = append(f.Frames, frame[1])
	}
	return len(found) > 0
}

// isMention reports whether the line only had an error's name, with nothing to show that it was thrown.
func (f Failure) isMention() bool { return f.Bare && len(f.Frames) == 0 }

// Failures returns the failures so far, in order.
func (r *Reader) Failures() []Failure {
	return slices.DeleteFunc(slices.Clone(r.failures), Failure.isMention)
}
