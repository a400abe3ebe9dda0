// Package applog finds memory failures, and the warnings that explain them, in what a program printed.
package applog

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"whyoom/internal/area"
	"whyoom/internal/evidence/figures"
	"whyoom/internal/evidence/unwrap"
)

// A Failure is one message, with the stack trace below it.
type Failure struct {
	area.Match
	Line   int
	Source string // the process, where the log names it
	Time   figures.Moment
	Thread string   // where the line names it
	Frames []string // innermost first, as "a.B.c(B.java:1)"
	// Cycle is the fields that Jackson went round, as "a.Ward.beds".
	Cycle []string
}

// A Reader takes a log's lines.
type Reader struct {
	Hints Hints
	// Earlier returns the lines before the current one, latest last, for times and for traces' enclosing frames.
	Earlier func() []string

	failures  []Failure
	trace     *[]string // that frames are being added to
	patience  int       // lines that may still come before its next frame
	source    string    // whose trace it is
	strangers int       // lines of other processes since its last
}

const (
	// Later failures are consequences of the first, or repeats.
	maxFailures = 200
	maxFrames   = 4096
	// PowerShell puts a notice between an error and its frames, and other threads log too.
	firstFrameWithin = 8
	maxStrangers     = 200
)

// Triggers are texts of which each line that matters has one.
var Triggers = slices.Concat(area.Keywords(), hintTriggers, []string{crashedOnError})

// crashedOnError is how -XX:+CrashOnOutOfMemoryError gives the message.
const crashedOnError = "OutOfMemory encountered"

var (
	// A frame's module and loader, as in "java.base/" or "app//", are left out.
	framePattern   = regexp.MustCompile(`(?:^\t|(?:^|\s)at )(?:[\w.@-]*/){0,2}([\pL\pN_$./+]+\.[\pL\pN_$<>-]+\([\pL\pN_$ .:-]*\))`)
	threadPattern  = regexp.MustCompile(`in thread "([^"]{1,200})"`)
	omittedPattern = regexp.MustCompile(`\.\.\. (\d+) (more|common frames omitted)`)
	otherThrowable = regexp.MustCompile(`\w(Exception|Error|Throwable)(:|\s*$)`)
	chainLink      = regexp.MustCompile(`([\w.$]+)\[\\?"(\w+)\\?"\]`)
)

// Add takes a line, and reports whether the next one is needed whatever it has.
func (r *Reader) Add(line unwrap.Line) bool {
	text := strings.Replace(line.Text, crashedOnError, area.OutOfMemoryError, 1)
	if match, ok := area.MatchLine(text); ok {
		r.addFailure(match, line)
	} else if trace := r.Hints.add(line); trace != nil {
		r.trace, r.patience, r.source = trace, firstFrameWithin, line.Source
	} else if r.trace != nil && line.Source == r.source {
		r.strangers = 0
		r.continueTrace(text)
	} else if r.strangers++; r.strangers > maxStrangers {
		r.trace, r.strangers = nil, 0
	}
	return r.trace != nil
}

func (r *Reader) addFailure(match area.Match, line unwrap.Line) {
	failure := Failure{Match: match, Line: line.Number, Source: line.Source, Cycle: referenceCycle(line.Text)}
	if thread := threadPattern.FindStringSubmatch(line.Text); thread != nil {
		failure.Thread = thread[1]
	}
	isCause := strings.Contains(line.Text, "Caused by")
	failure.Bare = match.Bare && failure.Thread == "" && !isCause
	r.failures, r.trace = slices.DeleteFunc(r.failures, Failure.isMention), nil

	// A wrapper repeats its cause's message, but only the cause has the frames that matter.
	n := len(r.failures)
	if n > 0 && isCause && r.failures[n-1].Said == match.Said && line.Number-r.failures[n-1].Line <= len(r.failures[n-1].Frames)+2 {
		failure.Thread, failure.Time, r.failures = r.failures[n-1].Thread, r.failures[n-1].Time, r.failures[:n-1]
	} else if n == maxFailures || n > 2 && r.failures[n-1].Said == match.Said && r.failures[n-3].Said == match.Said && r.failures[n-1].Source == line.Source {
		return
	}
	for _, earlier := range slices.Backward(r.Earlier()) {
		if failure.Time.IsZero() {
			failure.Time = figures.FindMoment(earlier)
		}
	}
	r.failures = append(r.failures, failure)
	r.trace, r.patience, r.source = &r.failures[len(r.failures)-1].Frames, firstFrameWithin, line.Source
	r.strangers = 0
	addFrames(r.trace, line.Text) // a trace may be folded onto one line
}

func (r *Reader) continueTrace(text string) {
	if addFrames(r.trace, text) {
		r.patience = 1
		return
	}
	// "... 4 more" stands for the last frames of the trace that this one is the cause of.
	if found := omittedPattern.FindStringSubmatch(text); found != nil {
		var enclosing []string
		for _, earlier := range r.Earlier() {
			if strings.Contains(earlier, "Caused by") && strings.Contains(earlier, "Error") {
				break
			}
			addFrames(&enclosing, earlier)
		}
		if n, err := strconv.Atoi(found[1]); err == nil && n <= len(enclosing) {
			*r.trace = append(*r.trace, enclosing[len(enclosing)-n:]...)
		}
	}
	if r.patience--; r.patience == 0 || otherThrowable.MatchString(text) && !strings.Contains(text, "    + ") {
		r.trace = nil
	}
}

func addFrames(trace *[]string, text string) bool {
	if strings.IndexByte(text, '(') < 0 {
		return false
	}
	found := framePattern.FindAllStringSubmatch(text, maxFrames)
	for _, frame := range found[:max(0, min(len(found), maxFrames-len(*trace)))] {
		*trace = append(*trace, frame[1])
	}
	return len(found) > 0
}

// referenceCycle returns the fields that come more than once in Jackson's account of where it was.
func referenceCycle(text string) (cycle []string) {
	_, chain, _ := strings.Cut(text, "through reference chain: ")
	seen := map[string]int{}
	for _, link := range chainLink.FindAllStringSubmatch(chain, 200) {
		field := link[1] + "." + link[2]
		if seen[field]++; seen[field] == 2 && !strings.HasPrefix(field, "java.") { // a map's keys are data
			cycle = append(cycle, field)
		}
	}
	return cycle
}

// isMention reports whether the line only had an error's name, with nothing to show that it was thrown.
func (f Failure) isMention() bool { return f.Bare && len(f.Frames) == 0 }

// Failures returns the failures so far, in order.
func (r *Reader) Failures() []Failure {
	return slices.DeleteFunc(slices.Clone(r.failures), Failure.isMention)
}
