package gclog

import (
	"bytes"
	"strings"

	"whyoom/internal/evidence/parse"
	"whyoom/internal/evidence/unwrap"
)

// A Reader takes a log's lines.
type Reader struct {
	Log
	// pending is what was read since the last event. Only the next event shows which run it belongs to.
	pending   Run
	legacy    legacyState
	openJ9    openJ9State
	promotion uint32 // unified logging gives these before the event that they belong to
	metaspace uint32
	// explicit says that Shenandoah has named System.gc() as the trigger of its next cycle.
	explicit bool
	// generations is the sum of their changes in this collection, and left what the one before left in them.
	generations change
	left        uint32
	// After a concurrent cycle, `waiting` young collections come first, and the next `revealing` ones
	// show what it freed of the old generation.
	waiting, revealing int
}

// Triggers are texts of the lines that matter and have no "GC".
var Triggers = append([]string{
	"Using G1", "Using Serial", "Using Parallel", "Using Concurrent Mark", "Using Shenandoah", "Using The Z",
	"Initializing The Z", "Version: ", "Max Capacity", "Maximum heap", "MaxHeapSize=", " JRE (",
	"egion Size: ", "egion size: ", "  region size ",
	"[Eden: ", "CMS-concurrent-reset:", ") Concurrent Reset ", "Allocation Stall (", "Out Of Memory (",
	"allocation request failed", "Failed to allocate Shared", "(System.gc())",
}, openJ9Triggers...)

// Wants reports whether a line may be an event. It is asked of every line of every log.
func Wants(raw []byte) bool {
	for at := 0; ; at++ {
		next := bytes.IndexByte(raw[at:], 'G')
		at += next
		if next < 0 || at+2 > len(raw) {
			return false
		}
		switch before, rest := raw[:at], raw[at:]; {
		case rest[1] != 'C':
		case len(rest) > 2 && rest[2] == '(':
			return bytes.Contains(rest, []byte("->")) ||
				bytes.Contains(rest, []byte("Pause ")) ||
				bytes.Contains(rest, []byte("Metaspace"))
		case bytes.HasSuffix(before, []byte("[")) || bytes.HasSuffix(before, []byte("[Full ")):
			return true
		}
	}
}

// Add takes a line, and reports whether the next one is needed whatever it has.
func (r *Reader) Add(line unwrap.Line) bool {
	if !r.legacy.open() && r.addOpenJ9(line) {
		return false
	}
	if at := strings.Index(line.Text, "GC("); at >= 0 && !r.legacy.open() {
		r.addUnified(line, at)
	} else if !r.addLegacy(line) {
		r.addHeader(line)
	}
	return r.legacy.open()
}

// Idle returns the heading of a log that has no collection yet, or nil. A JVM may be killed before its first.
func (r *Reader) Idle() *Header {
	if len(r.Runs) > 0 || !r.pending.fromLaunch || r.pending.MaxHeap == 0 {
		return nil
	}
	return new(r.pending.Header)
}

// record adds an event to its run. stamp is its line up to the event.
func (r *Reader) record(e Event, stamp string) {
	if e.Time == NoTime && len(r.Runs) > 0 { // another thread's output hid its stamp
		e.Time = r.run().end().Time
	}
	if r.explicit && e.After > 0 {
		e.Traits |= Explicit
		r.explicit = false
	}
	if r.restarted(e, stamp) {
		r.startRun(stamp)
		if len(r.run().OutOfMemory) > 0 {
			e.Traits |= RanOut
		}
	}
	run := r.run()
	run.update(r.pending.Header)
	run.Events = append(run.Events, e)
	run.lastStamp = stamp
	r.Header = run.Header
	r.pending = Run{}
}

// A JVM's log lines can be a little out of order, but not by this many seconds.
const restartGap = 1

// restarted reports whether an event is the first of its JVM.
func (r *Reader) restarted(e Event, stamp string) bool {
	if len(r.Runs) == 0 || r.pending.fromLaunch {
		return true
	}
	last := r.run().end()
	if e.Time < last.Time-restartGap-last.pauseSeconds() {
		return true
	}
	// JDK 8 repeats its banner in each file of a rotated set, so only the dates can tell.
	return r.pending.Version != "" && !r.run().clocksAgree(e.Time, parse.FindMoment(stamp))
}

func (r *Reader) startRun(stamp string) {
	run := r.pending
	run.Start = parse.FindMoment(stamp)
	r.Runs = append(r.Runs, &run)
	r.waiting, r.revealing = 0, 0
}

// run returns the run that is being read, which may have no event yet.
func (r *Reader) run() *Run {
	if len(r.Runs) == 0 {
		return &r.pending
	}
	return r.Runs[len(r.Runs)-1]
}

// last returns the last event, or nil.
func (r *Reader) last() *Event {
	events := r.run().Events
	if len(events) == 0 {
		return nil
	}
	return &events[len(events)-1]
}

// markingEnded notes G1's cleanup pause. One young collection follows it, and then mixed ones if the old generation
// has garbage that is worth collecting. So the collection after that shows the live set, whether it is mixed or not.
func (r *Reader) markingEnded() {
	if r.revealing == 0 {
		r.waiting, r.revealing = 1, 1
	}
}

// reveal returns Thorough for a young collection that shows the result of a concurrent cycle.
func (r *Reader) reveal() Traits {
	switch {
	case r.waiting > 0:
		r.waiting--
	case r.revealing > 0:
		r.revealing--
		return Thorough
	}
	return 0
}

// A change is "before->after(capacity)", in KiB.
type change struct{ before, after, capacity uint32 }

func (c *change) add(other change) {
	c.before += other.before
	c.after += other.after
}

// findChange reads the first change in a text. Either size may be followed by something in parentheses.
func findChange(text string) (c change, found bool) {
	left, right, found := strings.Cut(text, "->")
	if strings.HasSuffix(left, ")") {
		left = left[:max(0, strings.LastIndexByte(left, '('))]
	}
	right, rest, _ := strings.Cut(right, "(")
	rest, _, _ = strings.Cut(rest, ")")
	right, _, _ = strings.Cut(right, " ")
	return change{
		before:   kibIn(left[strings.LastIndexAny(left, " :")+1:]),
		after:    kibIn(strings.TrimRight(right, ",]")),
		capacity: kibIn(rest),
	}, found
}

func kibIn(size string) uint32 { return KiB(parse.Size(size)) }

func (e *Event) set(c change) { e.Before, e.After, e.Capacity = c.before, c.after, c.capacity }

// dateSeconds is for logs that have no uptime.
func dateSeconds(text string) float64 {
	if at := parse.FindMoment(text); !at.IsZero() {
		return float64(at.UnixMilli()) / 1000
	}
	return NoTime
}
