// Package applog finds memory failures, and the warnings that explain them, in what a program printed.
package applog

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"whyoom/internal/base/humanize"
	"whyoom/internal/base/lazy"
	"whyoom/internal/evidence/parse"
	"whyoom/internal/evidence/unwrap"
	"whyoom/internal/jvm/area"
)

// A Failure is one message, with the stack trace below it.
type Failure struct {
	area.Match
	Line int
	Time parse.Moment
	// Episode goes up where a failure comes so long after the last that it is no consequence.
	Episode int
	Thread  string   // where the line names it
	Frames  []string // innermost first, as "a.B.c(B.java:1)"
	// Cycle is the fields that Jackson went round, as "a.Ward.beds".
	Cycle []string
}

// A Weight is how grave a failure is.
type Weight int

// The weights, lightest first. The zero Weight is for no failure.
const (
	// Warns is for an aside, after which the JVM goes on.
	Warns Weight = iota + 1
	// EndsATask is for a stack overflow, which leaves the rest of the process as it was.
	EndsATask
	Exhausts
)

// Weight returns how grave the failure is.
func (f Failure) Weight() Weight {
	switch {
	case f.Nature == area.Aside:
		return Warns
	case f.Area == area.Stack:
		return EndsATask
	}
	return Exhausts
}

// A Reader takes a log's lines.
type Reader struct {
	Hints Hints
	// Earlier returns the last of the text up to the current line, as it is in the file.
	Earlier func() []byte
	// EarlierLines returns about as much, unwrapped. It is slower.
	EarlierLines func() []string
	LastFailed   parse.Moment
	// Unlisted counts the failures that are not kept: repeats, and those past a limit.
	Unlisted int

	failures  []Failure
	trace     *[]string // that frames are being added to
	patience  int       // lines that may still come before its next frame
	seen      int       // failures, with those that are not kept
	episode   int
	lastStamp parse.Stamp // of the last failure
	// unproven is a line that only names an error, while a frame may still follow it.
	unproven *candidate
	// followsTrace says that nothing but its trace has come since the last failure.
	followsTrace bool
	// wrapper is the last failure if it was not kept, and may still be repeated by its cause.
	wrapper *Failure
}

const (
	// Later failures are consequences of the first, or repeats.
	maxFailures = 200
	maxFrames   = 4096
	// PowerShell puts a notice between an error and its frames, and other threads log too.
	firstFrameWithin = 8
	episodeGap       = 12 * time.Hour
)

// Triggers returns texts of which each line that matters has one.
func Triggers() []string {
	return slices.Concat(area.Keywords(), hintTriggers(), []string{crashedOnError})
}

// crashedOnError is how -XX:+CrashOnOutOfMemoryError gives the message.
const crashedOnError = "OutOfMemory encountered"

// asThrown rewrites the JVMs' other ways to give an error's message. OpenJ9's are its notice of a dump,
// and a javacore's title as people quote it.
func asThrown(text string) string {
	text = strings.Replace(text, crashedOnError, area.OutOfMemoryError, 1)
	text = strings.Replace(text, `detail "java/lang/OutOfMemoryError", exception "`, area.OutOfMemoryError+": ", 1)
	return strings.Replace(text, `"java/lang/OutOfMemoryError" "`, area.OutOfMemoryError+": ", 1)
}

// mavensPlace is how Maven ends a frame, after a space.
const mavensPlace = ` \((?:\w+\.\w+:\d+|Native Method|Unknown Source)\)`

var (
	// A frame's module and loader, as in "java.base/" or "app//", are left out. A paste may end inside one.
	framePattern = lazy.Regexp(`(?:^\t|(?:^|\s|\\t)at )(?:[\w.@-]*/){0,2}` +
		`([\pL\pN_$./+]+\.[\pL\pN_$<>-]+(?:\([\pL\pN_$ .:-]*\)|` + mavensPlace + `|\([\w.:]*$))`)
	// Build tools and web pages print frames without "at", each on a line of its own.
	bareFrame      = lazy.Regexp(`^\s*(?:\[\w+\]\s*)?(?:[\w.@-]*/){0,2}([\w$.]+\.[\w$<>]+\(\w+\.\w+:\d+\))\s*$`)
	threadPattern  = lazy.Regexp(`in thread "([^"]{1,200})"`)
	omittedPattern = lazy.Regexp(`\.\.\. (\d+) (more|common frames omitted)`)
	otherThrowable = lazy.Regexp(`(\w(Exception|Error|Throwable)|\$CallSiteStackTrace)(:|\s*$)`) // the last is in Jenkins
	// The lines of an indented record, between one frame's record and the next.
	jsonStructure = lazy.Regexp(`^\s+(?:[{}],?$|"[\w.@-]+": )`)
	chainLink     = lazy.Regexp(`([\w.$]+)\[\\?"(\w+)\\?"\]`)
)

// Add takes a line, and reports whether the next one is needed whatever it has.
func (r *Reader) Add(line unwrap.Line) bool {
	text := asThrown(line.Text)
	if match, ok := area.MatchLine(text); ok {
		r.Hints.add(line)
		r.unproven = nil
		r.addMatch(match, line)
	} else if trace := r.Hints.add(line); trace != nil {
		r.unproven, r.followsTrace = nil, false
		r.follow(trace)
	} else if r.trace != nil {
		r.continueTrace(text)
	}
	return r.trace != nil
}

// A candidate is a line that has a message. It is a failure at once, or once a frame shows that it was thrown.
type candidate struct {
	Failure
	stamp   parse.Stamp
	isCause bool
}

// isRepeatedBy reports whether a wrapper has its message, or a library's words for it.
func (c candidate) isRepeatedBy(wrapper Failure) bool {
	return wrapper.Said == c.Said || wrapper.Retold && !c.Retold && c.Area != area.Unknown
}

func (r *Reader) addMatch(match area.Match, line unwrap.Line) {
	c := candidate{
		Failure: Failure{Match: match, Line: line.Number, Cycle: referenceCycle(line.Text)},
		isCause: strings.Contains(line.Text, "Caused by"),
	}
	if thread := threadPattern().FindStringSubmatch(line.Text); thread != nil {
		c.Thread = humanize.Harmless(thread[1])
	}
	c.Bare = match.Bare && c.Thread == "" && !c.isCause
	r.date(&c, line)
	addFrames(&c.Frames, line.Text) // a trace may be folded onto one line
	if len(c.Frames) > 0 || !c.Bare && !c.Mention {
		r.addFailure(c)
		return
	}
	r.unproven = &c
	r.followsTrace = false
	r.follow(&c.Frames)
}

// follow starts to add frames to a trace.
func (r *Reader) follow(trace *[]string) {
	r.trace = trace
	r.patience = firstFrameWithin
}

// date gives a failure its record's time, or the last time in the log.
// In a storm of failures, a sample is enough to follow the clock.
func (r *Reader) date(c *candidate, line unwrap.Line) {
	const storm, every = 1000, 100
	r.seen++
	switch {
	case line.Stamp != nil:
		c.stamp = *line.Stamp
	case r.seen > storm && r.seen%every != 0:
		return
	default:
		c.stamp = parse.LastStamp(r.Earlier())
	}
	c.Time = c.stamp.Moment()
	if c.Time.IsZero() && !c.stamp.IsZero() { // the program may print the year that syslog leaves out
		c.Time = parse.LastMoment(r.Earlier())
	}
}

func (r *Reader) addFailure(c candidate) {
	r.advanceClock(c)
	c.Episode = r.episode
	followsTrace := r.followsTrace
	wrapper := r.wrapper
	r.trace, r.followsTrace, r.wrapper = nil, false, nil
	n := len(r.failures)
	switch {
	case n > 0 && c.isCause && followsTrace && c.isRepeatedBy(r.failures[n-1]):
		// A wrapper repeats its cause's message, but only the cause has the frames that matter.
		c.Thread = r.failures[n-1].Thread
		r.failures = r.failures[:n-1]
	case n >= maxFailures && r.failures[n-1].Episode < r.episode:
		r.failures = r.failures[:maxFailures/2]
		r.Unlisted += n - len(r.failures)
	case n >= maxFailures || r.isRepeat(c.Failure):
		if !c.isCause || wrapper == nil || !c.isRepeatedBy(*wrapper) {
			r.Unlisted++
		}
		if !c.isCause {
			r.wrapper = new(c.Failure)
		}
		return
	}
	r.failures = append(r.failures, c.Failure)
	r.follow(&r.failures[len(r.failures)-1].Frames)
	r.followsTrace = true
}

// isRepeat reports whether the episode has just had the same message a few times.
// Before it writes a dump, the JVM prints the message with no trace, so those count half.
func (r *Reader) isRepeat(f Failure) bool {
	const kept = 6
	count := 0
	for _, earlier := range slices.Backward(r.failures) {
		if earlier.Episode != f.Episode || earlier.Said != f.Said || count >= kept {
			break
		}
		count++
		if len(earlier.Frames) > 0 {
			count++
		}
	}
	return count >= kept
}

// advanceClock starts an episode after a long gap. Time goes back where files were joined in another order.
func (r *Reader) advanceClock(c candidate) {
	if c.stamp.IsZero() {
		return
	}
	gap := c.stamp.Since(r.lastStamp)
	if gap > episodeGap || gap < -episodeGap && c.stamp.Comparable(r.lastStamp) {
		r.episode++
	}
	r.lastStamp = c.stamp
	if !c.Time.IsZero() && !c.Time.Earlier(r.LastFailed) {
		r.LastFailed = c.Time
	}
}

func (r *Reader) continueTrace(text string) {
	if addFrames(r.trace, text) {
		if c := r.unproven; c != nil {
			r.unproven = nil
			r.addFailure(*c)
		}
		r.patience = 1
		return
	}
	if n := omittedFrames(text); n > 0 && r.followsTrace {
		*r.trace = appendLast(*r.trace, r.enclosingFrames(r.failures[len(r.failures)-1].Said), n)
	}
	if !jsonStructure().MatchString(text) {
		r.patience--
	}
	startsAnother := otherThrowable().MatchString(text) && !strings.Contains(text, "    + ")
	if r.patience == 0 || startsAnother {
		r.trace, r.unproven = nil, nil
		// Only this line may come between a wrapper's frames and its cause.
		r.followsTrace = r.followsTrace && omittedFrames(text) > 0
	}
}

// omittedFrames reads "... 4 more", which stands for the last frames of the trace that this one is the cause of.
func omittedFrames(text string) int {
	if !strings.Contains(text, "... ") {
		return 0
	}
	found := omittedPattern().FindStringSubmatch(text)
	if found == nil {
		return 0
	}
	n, _ := strconv.Atoi(found[1])
	return min(n, maxFrames)
}

// appendLast adds the last n frames of an enclosing trace, if it has that many.
func appendLast(trace, enclosing []string, n int) []string {
	if n > len(enclosing) {
		return trace
	}
	return append(trace, enclosing[len(enclosing)-n:]...)
}

// enclosingFrames returns the frames that come before the last cause with that message.
func (r *Reader) enclosingFrames(said string) (wanted []string) {
	var frames, enclosing []string
	for _, line := range r.EarlierLines() {
		if strings.Contains(line, "Caused by") {
			enclosing, frames = frames, nil
			if strings.Contains(line, strings.TrimPrefix(said, "java.lang.")) {
				wanted = enclosing
			}
		}
		var own []string
		addFrames(&own, line)
		frames = appendLast(append(frames, own...), enclosing, omittedFrames(line))
	}
	return wanted
}

func addFrames(trace *[]string, text string) bool {
	if strings.IndexByte(text, '(') < 0 {
		return false
	}
	found := framePattern().FindAllStringSubmatch(text, maxFrames)
	if found == nil {
		found = bareFrame().FindAllStringSubmatch(text, 1)
	}
	for _, frame := range found[:max(0, min(len(found), maxFrames-len(*trace)))] {
		if method, _, _ := strings.Cut(frame[1], "("); !strings.HasSuffix(frame[1], ")") {
			frame[1] = method + "(Unknown Source)"
		}
		*trace = append(*trace, strings.Replace(frame[1], " (", "(", 1))
	}
	return len(found) > 0
}

// referenceCycle returns the fields that come more than once in Jackson's account of where it was.
func referenceCycle(text string) (cycle []string) {
	_, chain, _ := strings.Cut(text, "through reference chain: ")
	seen := map[string]int{}
	for _, link := range chainLink().FindAllStringSubmatch(chain, 200) {
		field := link[1] + "." + link[2]
		seen[field]++
		if seen[field] == 2 && !strings.HasPrefix(field, "java.") { // a map's keys are data
			cycle = append(cycle, field)
		}
	}
	return cycle
}

// Failed reports whether there has been a failure that exhausts something.
func (r *Reader) Failed() bool {
	return slices.ContainsFunc(r.failures, func(f Failure) bool { return f.Weight() == Exhausts })
}

// Failures returns the failures so far, in the order of time.
func (r *Reader) Failures() []Failure {
	failures := r.Hints.withoutRuledOut(slices.Clone(r.failures))
	// An episode moves as a whole, because some of its failures may have no time.
	starts := map[int]parse.Moment{}
	allDated := true
	for _, f := range failures {
		if starts[f.Episode].IsZero() {
			starts[f.Episode] = f.Time
		}
		allDated = allDated && !f.Time.IsZero() && f.Time.Zoned == failures[0].Time.Zoned
	}
	if slices.ContainsFunc(failures, func(f Failure) bool { return starts[f.Episode].IsZero() }) {
		return failures
	}
	slices.SortStableFunc(failures, func(a, b Failure) int {
		if a.Episode == b.Episode && allDated {
			return a.Time.Compare(b.Time.Time)
		}
		return cmp.Or(starts[a.Episode].Compare(starts[b.Episode].Time), cmp.Compare(a.Episode, b.Episode))
	})
	numbers := map[int]int{}
	for i, f := range failures {
		if _, known := numbers[f.Episode]; !known {
			numbers[f.Episode] = len(numbers)
		}
		failures[i].Episode = numbers[f.Episode]
	}
	return failures
}
