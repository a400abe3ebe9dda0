package export

import (
	"slices"
	"strings"

	"whyoom/internal/base/lazy"
	"whyoom/internal/evidence/parse"
	"whyoom/internal/evidence/record"
)

// An order works out which way a file's records run.
type order struct {
	last              parse.Stamp
	forward, backward int // steps in time
	// The lines of a trace often have the same time. These count the traces that run each way within one time.
	tracesDown, tracesUp int
	previous, earlier    lineKind // of the last two records, while the time stays the same
}

type lineKind uint8

const (
	otherLine lineKind = iota
	errorLine
	frameLine
)

var (
	frame   = lazy.Regexp(`at [\w$./@<>-]+\([\w$ .:-]*\)`)
	heading = lazy.Regexp(`\.\w*(Error|Exception)(:|\s*$)`)
)

func kindOf(r record.Record) lineKind {
	hasText := func(part record.Part) bool { return part.Text != "" }
	if len(r.Parts) == 0 || slices.ContainsFunc(r.Parts[1:], hasText) {
		return otherLine
	}
	text := strings.TrimSpace(r.Parts[0].Text)
	namesError := strings.Contains(text, "Error") || strings.Contains(text, "Exception")
	switch {
	case strings.Contains(text, "\n"):
		return otherLine
	case strings.Contains(text, "at ") && strings.Contains(text, "(") && frame().MatchString(text):
		return frameLine
	case namesError && !strings.Contains(text, "Caused by") && heading().MatchString(text):
		return errorLine
	}
	return otherLine
}

// add takes the next record of the file, and returns the time to sort it by.
// One that has no time, or one from another clock, stays beside the record before it.
func (o *order) add(r record.Record) parse.Stamp {
	if o.last.IsZero() || r.Stamp.Comparable(o.last) {
		o.step(r.Stamp.Since(o.last).Nanoseconds())
		o.last = r.Stamp
	}
	o.follow(kindOf(r))
	return o.last
}

func (o *order) step(nanoseconds int64) {
	switch {
	case nanoseconds == 0:
		return
	case nanoseconds > 0:
		o.forward++
	default:
		o.backward++
	}
	o.follow(otherLine)
}

// follow counts an error that has a frame on just one side of it.
func (o *order) follow(next lineKind) {
	frameAbove, frameBelow := o.earlier == frameLine, next == frameLine
	if o.previous == errorLine && frameBelow && !frameAbove {
		o.tracesDown++
	}
	if o.previous == errorLine && frameAbove && !frameBelow {
		o.tracesUp++
	}
	o.earlier, o.previous = o.previous, next
}

// isSettled reports whether enough has been seen to tell the order.
func (o order) isSettled() bool { return o.forward+o.backward >= 200 }

// isNewestFirst allows for threads that log a little out of order, and for files that were joined in any order.
func (o order) isNewestFirst() bool {
	return o.backward > 2*o.forward || o.forward == 0 && o.reversesTies()
}

// reversesTies reports whether records with the same time are newest first too. Services differ in that.
func (o order) reversesTies() bool {
	o.follow(otherLine) // the end of the file
	if o.forward > o.backward {
		return false
	}
	if o.tracesUp != o.tracesDown {
		return o.tracesUp > o.tracesDown
	}
	return o.backward > o.forward
}
