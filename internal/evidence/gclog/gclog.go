// Package gclog reads GC logs: the bracketed form of JDK 6 to 8, unified logging from 9, and OpenJ9's XML.
package gclog

import (
	"cmp"
	"math"
	"strings"
	"time"

	"whyoom/internal/evidence/parse"
)

// A Log is what a file, or a set of files, says. Where its runs differ, its Header is that of the last.
type Log struct {
	Header
	Runs []*Run
}

// A Header is what a log says of its JVM, as opposed to one collection.
type Header struct {
	Format, Collector, Version string
	Generational               bool // ZGC's or Shenandoah's
	MaxHeap, RegionSize        uint64
	// impliedKB is a lower bound of the heap's limit, from ZGC's percentages.
	impliedKB uint64
}

// update takes over what a later header states.
func (h *Header) update(later Header) {
	h.Format = cmp.Or(later.Format, h.Format)
	h.Collector = cmp.Or(later.Collector, h.Collector)
	h.Version = cmp.Or(later.Version, h.Version)
	h.Generational = h.Generational || later.Generational
	h.MaxHeap = cmp.Or(later.MaxHeap, h.MaxHeap)
	h.RegionSize = cmp.Or(later.RegionSize, h.RegionSize)
	h.impliedKB = max(h.impliedKB, later.impliedKB)
}

// A Run is what one JVM logged.
type Run struct {
	Header
	Path   string       // the last file, if it has several
	Events []Event      // in order; there is at least one
	Start  parse.Moment // of its first event, where the log has dates
	// Launched is the JVM's start where that is stated, as in a flight recording.
	Launched parse.Moment
	// Stalls are ZGC's allocation stalls, and OutOfMemory its reports of a thread that got no memory.
	Stalls, OutOfMemory []Event
	// Refused is the largest request for which there was no room at first, in bytes. Few logs state that.
	Refused uint64

	paths       []string // of a joined run, by Event.file
	lastStamp   string   // the last event's line, up to the event
	fromLaunch  bool     // the log has the JVM's first lines
	permGenFull bool
}

func (r *Run) end() Event { return r.Events[len(r.Events)-1] }

// PathOf returns the file that has an event.
func (r *Run) PathOf(e Event) string {
	if r.paths == nil {
		return r.Path
	}
	return r.paths[e.file]
}

// hasUptime reports whether the events' times count from the JVM's start.
func (r *Run) hasUptime() bool {
	first := r.Events[0].Time
	return first != NoTime && first < LongestUptime && r.Format != Recorded
}

// origin is the Time from which a run's seconds are shown.
func (r *Run) origin() float64 {
	if first := r.Events[0].Time; first > LongestUptime {
		return first
	}
	return 0
}

// momentAt returns the date of a Time, or zero if the log has no dates.
func (r *Run) momentAt(seconds float64) parse.Moment {
	if r.Start.IsZero() {
		return parse.Moment{}
	}
	elapsed := time.Duration(math.Round((seconds-r.Events[0].Time)*1000)) * time.Millisecond
	return parse.Moment{Time: r.Start.Add(elapsed), Zoned: r.Start.Zoned}
}

// started returns when the JVM started or, without uptimes, the date of its first event.
func (r *Run) started() parse.Moment {
	switch {
	case !r.Launched.IsZero():
		return r.Launched
	case r.hasUptime():
		return r.momentAt(0)
	}
	return r.Start
}

// ended prefers the last event's own date, since the uptime stands still while a machine sleeps.
func (r *Run) ended() parse.Moment {
	if at := parse.FindMoment(r.lastStamp); !at.IsZero() {
		return at
	}
	return r.momentAt(r.end().Time)
}

// The formats.
const (
	Legacy   = "legacy"
	Unified  = "unified"
	Recorded = "jfr"
	OpenJ9   = "openj9"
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
	file                    uint16
}

const (
	// NoTime is the Time of an event without one.
	NoTime = -1
	// LongestUptime tells a Time that is an uptime from one that is a date.
	LongestUptime = 1e9
)

// has reports whether the event has any of the traits.
func (e Event) has(traits Traits) bool { return e.Traits&traits != 0 }

// forced reports whether it is a full or degenerated collection that nobody requested.
func (e Event) forced() bool { return e.has(Full|Degenerated) && !e.has(Requested) }

func (e Event) pauseSeconds() float64 { return float64(e.Pause) / 1000 }

// Traits say what sort of Event it is.
type Traits uint16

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
	// RanOut says that the collector then reported a thread out of memory, as ZGC does.
	RanOut
	// Mixed is one of a series of G1's mixed collections. Only the last of a series leaves no old garbage.
	Mixed
	// ForClasses says that class metadata, and not the heap, was the cause.
	ForClasses
	// AllocationFailed says that the cause is given, and is an allocation for which there was no room.
	AllocationFailed
	// Ergonomic is a full collection that Parallel chose to make in place of a young one.
	Ergonomic
	// Explicit says that System.gc() requested it.
	Explicit
	// nothingAllocated says that the generations' sizes, which are in KiB, are as the last collection left them.
	nothingAllocated
)

var causes = []struct {
	text   string
	traits Traits
}{
	{text: "System.gc()", traits: Requested | Explicit},
	{text: "(System)", traits: Requested | Explicit},
	{text: "Heap Dump", traits: Requested},
	{text: "Heap Inspection", traits: Requested},
	{text: "Diagnostic Command", traits: Requested},
	{text: "JvmtiEnv", traits: Requested},
	{text: "Last ditch", traits: ForClasses | LastTryForClasses},
	{text: "Metadata GC Clear Soft", traits: ForClasses | LastTryForClasses},
	{text: "Metadata GC Threshold", traits: ForClasses},
	{text: "Ergonomics", traits: Ergonomic},
	{text: "Allocation Failure", traits: AllocationFailed},
	{text: "G1 Evacuation Pause", traits: AllocationFailed},
	{text: "G1 Humongous Allocation", traits: AllocationFailed},
	{text: "G1 Compaction Pause", traits: AllocationFailed},
}

// TraitsOfCause returns what a collection's cause, as HotSpot names it, says of it.
func TraitsOfCause(text string) Traits {
	for _, cause := range causes {
		if strings.Contains(text, cause.text) {
			return cause.traits
		}
	}
	return 0
}

// KiB converts bytes to the unit of an Event's sizes.
func KiB(bytes uint64) uint32 { return uint32(min(bytes>>10, math.MaxUint32)) }

func bytesOf(kib uint32) uint64 { return uint64(kib) << 10 }
