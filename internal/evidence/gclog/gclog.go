// Package gclog reads GC logs: the bracketed form of JDK 6 to 8, and unified logging from 9.
package gclog

import (
	"bytes"
	"cmp"
	"regexp"
	"strings"

	"whyoom/internal/evidence/figures"
	"whyoom/internal/evidence/unwrap"
	"whyoom/internal/lazy"
)

// An Event is a pause, or the end of a concurrent cycle.
type Event struct {
	Time  float64 // seconds of uptime, or since 1970 where the log has only dates; NoTime if neither
	Pause float32 // milliseconds; 0 for a concurrent cycle
	Line  int32
	// Sizes are in KiB, and 0 where the log does not give them.
	Before, After, Capacity uint32
	Promoted                uint32
	Metaspace               uint32
	Traits                  Traits
}

const (
	// NoTime is the Time of an event without one.
	NoTime = -1
	// LongestUptime tells a Time that is an uptime from one that is a date.
	LongestUptime = 1e9
)

// Traits are what sort of Event it is.
type Traits uint8

// The traits.
const (
	Paused Traits = 1 << iota
	Full
	// Thorough says that old garbage was collected too, so that After is near the live set.
	Thorough
	// Requested says that the program or an operator asked for it.
	Requested
	// LastTryForClasses is the collection that the JVM makes before it fails to load a class.
	LastTryForClasses
	// Degenerated is a Shenandoah cycle that had to be finished in a pause.
	Degenerated
)

// A Run is the events of one JVM, in order.
type Run struct {
	Path   string
	Events []Event
	Start  figures.Moment // of its first event, where the log has dates
}

// A Log is what a file says.
type Log struct {
	Format, Collector, Version string
	Generational               bool // ZGC's
	MaxHeap                    uint64
	// impliedKB is the largest that the heap is sure to be able to be, going by ZGC's percentages.
	impliedKB        uint64
	Runs             []*Run
	Stalls           int
	OutOfMemoryLines []int
	PermGenFull      bool
}

// A Reader takes a log's lines.
type Reader struct {
	Log
	legacy     legacyState
	promotion  uint32 // unified logging gives these before the event that they belong to
	metaspace  uint32
	regionSize uint64
}

// Triggers are texts of the lines that matter and have no "GC".
var Triggers = []string{"Using G1", "Using Serial", "Using Parallel", "Using Concurrent Mark", "Using Shenandoah", "Using The Z", "Version: ",
	"Max Capacity", "Maximum heap", "MaxHeapSize=", " JRE (", "[Eden: ", "CMS-concurrent-reset:", "Allocation Stall (", "Out Of Memory (", "egion Size: ", "egion size: "}

// Wants reports whether a line may be an event. It is asked of every line of every log.
func Wants(raw []byte) bool {
	for at := 0; ; at++ {
		next := bytes.IndexByte(raw[at:], 'G')
		if at += next; next < 0 || at+2 > len(raw) {
			return false
		}
		switch before := raw[:at]; {
		case raw[at+1] != 'C':
		case at+2 < len(raw) && raw[at+2] == '(':
			return bytes.Contains(raw[at:], []byte("->")) || bytes.Contains(raw[at:], []byte("Pause ")) || bytes.Contains(raw[at:], []byte("Metaspace"))
		case bytes.HasSuffix(before, []byte("[")) || bytes.HasSuffix(before, []byte("[Full ")):
			return true
		}
	}
}

// Add takes a line, and reports whether the next one is needed whatever it has.
func (r *Reader) Add(line unwrap.Line) bool {
	if at := strings.Index(line.Text, "GC("); at >= 0 && !r.legacy.open() {
		r.addUnified(line, at)
	} else if !r.addLegacy(line) {
		r.addHeader(line)
	}
	return r.legacy.open()
}

var (
	collectorLine = lazy.Regexp(`\] Using (G1|Serial|Parallel|Concurrent Mark Sweep|Shenandoah|The Z Garbage Collector)$|^Using (G1|Serial|Parallel|Shenandoah)$`)
	versionLine   = lazy.Regexp(`\] Version: (\d[\w.+-]{0,60}) \(| VM \(\S+\) for \S+ JRE \((?:Zulu[^)]*\) \()?(\d[\w.+-]{0,60})\)`)
	maxHeapLine   = lazy.Regexp(`(?:[\]:)] +|Heap )Max Capacity: (\d+[KMG])|Maximum heap (\d+)|-XX:MaxHeapSize=(\d+)`)
	regionLine    = lazy.Regexp(`Heap [Rr]egion [Ss]ize: (\d+[KM])`)
)

var collectorNames = map[string]string{"Concurrent Mark Sweep": "CMS", "The Z Garbage Collector": "ZGC"}

func (r *Reader) addHeader(line unwrap.Line) {
	find := func(pattern func() *regexp.Regexp) string {
		found := pattern().FindStringSubmatch(line.Text)
		return strings.Join(found[min(1, len(found)):], "")
	}
	switch text := line.Text; {
	case strings.Contains(text, "Allocation Stall ("):
		r.Stalls++
	case strings.Contains(text, "Out Of Memory ("):
		r.OutOfMemoryLines = append(r.OutOfMemoryLines[:min(len(r.OutOfMemoryLines), 1e6)], line.Number)
	case strings.Contains(text, "Using "):
		name := find(collectorLine)
		r.Collector = cmp.Or(collectorNames[name], name, r.Collector)
	case strings.Contains(text, "Version: ") || strings.Contains(text, " JRE ("):
		r.Version = cmp.Or(find(versionLine), r.Version)
	case strings.Contains(text, "Max"):
		r.MaxHeap = cmp.Or(figures.Size(find(maxHeapLine)), r.MaxHeap)
	case strings.Contains(text, "egion "):
		r.regionSize = cmp.Or(figures.Size(find(regionLine)), r.regionSize)
	}
}

// A JVM's log lines can be a little out of order, but not by this many seconds.
const restartGap = 1

// record adds an event, to a new run if the clock went back. before is its line up to the event.
func (r *Reader) record(e Event, before string) {
	last := r.last()
	if last != nil && e.Time == NoTime { // another thread's output hid its stamp
		e.Time = last.Time
	}
	if last == nil || e.Time < last.Time-restartGap-float64(last.Pause)/1000 {
		r.Runs = append(r.Runs, &Run{Start: figures.FindMoment(before)})
	}
	run := r.Runs[len(r.Runs)-1]
	run.Events = append(run.Events, e)
}

func (r *Reader) last() *Event {
	if len(r.Runs) == 0 {
		return nil
	}
	events := r.Runs[len(r.Runs)-1].Events
	return &events[len(events)-1]
}

// A change is "before->after(capacity)", in KiB.
type change struct{ before, after, capacity uint32 }

// findChange reads the first change in a text. Either size may be followed by something in parentheses.
func findChange(text string) (c change, found bool) {
	left, right, found := strings.Cut(text, "->")
	if strings.HasSuffix(left, ")") {
		left = left[:max(0, strings.LastIndexByte(left, '('))]
	}
	right, rest, _ := strings.Cut(right, "(")
	rest, _, _ = strings.Cut(rest, ")")
	right, _, _ = strings.Cut(right, " ")
	return change{kib(left[strings.LastIndexAny(left, " :")+1:]), kib(strings.TrimRight(right, ",]")), kib(rest)}, found
}

func kib(size string) uint32 { return uint32(min(figures.Size(size)>>10, 1<<32-1)) }

func (e *Event) set(c change) { e.Before, e.After, e.Capacity = c.before, c.after, c.capacity }

// causeTraits reads the traits that a cause gives.
func causeTraits(text string) (traits Traits) {
	for _, cause := range []string{"System.gc()", "(System)", "Heap Dump", "Heap Inspection", "Diagnostic Command", "JvmtiEnv"} {
		if strings.Contains(text, cause) {
			traits |= Requested
		}
	}
	if strings.Contains(text, "Last ditch") || strings.Contains(text, "Metadata GC Clear Soft") {
		traits |= LastTryForClasses
	}
	return traits
}

// dateSeconds is for logs that have no uptime.
func dateSeconds(text string) float64 {
	if at := figures.FindMoment(text); !at.IsZero() {
		return float64(at.UnixMilli()) / 1000
	}
	return NoTime
}
