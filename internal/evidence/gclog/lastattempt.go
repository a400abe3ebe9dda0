package gclog

import "slices"

// When a full collection makes no room for an allocation, HotSpot at once makes another, which also clears
// soft references. If that frees nothing either, it throws an OutOfMemoryError. No log level that is in common use
// names that last attempt, so it has to be told from two collections of a JVM that thrashes and lives.

// failedLastAttempt returns the index of the last collection after which the JVM had to throw, or -1.
func (r *Run) failedLastAttempt(limit uint64) int {
	if r.Format == OpenJ9 { // which says so itself
		return -1
	}
	for i := len(r.Events) - 1; i > 0; i-- {
		if r.isFailedLastAttempt(i, limit) {
			return i
		}
	}
	return -1
}

func (r *Run) isFailedLastAttempt(i int, limit uint64) bool {
	const nothingKB, unitKB = 512, 1024
	e := r.Events[i]
	hasRoom := float64(bytesOf(e.After)) < fullEnough*float64(limit)
	// A unified log rounds to mebibytes. Beside so much room, one more is not what a request lacked.
	freedNothing := e.freed() < nothingKB || hasRoom && e.freed() <= unitKB
	if !e.forHeap() || e.has(Ergonomic) || !freedNothing || r.permGenFull {
		return false
	}
	first, ok := r.firstAttempt(i)
	if !ok {
		return false
	}
	switch {
	case !e.has(AllocationFailed): // JDK 7 gives no causes, and System.gc() looks the same
		if hasRoom || r.gap(i) > backToBack {
			return false
		}
	case hasRoom: // only one large allocation explains that
		return true
	case r.Collector == "G1" || first.has(Ergonomic): // these would otherwise begin with another sort of collection
		return true
	}
	// The program may have run between the two, on less memory than the log's unit.
	exact := r.Format != Unified || e.has(nothingAllocated)
	return exact && e.freed() == 0 && !e.has(Degenerated) && !r.mayClearSoftReferences(i+1)
}

// forHeap reports whether a full heap forced the collection.
func (e Event) forHeap() bool { return e.forced() && !e.has(ForClasses) && e.After > 0 }

func (e Event) freed() uint32 { return e.Before - min(e.After, e.Before) }

// firstAttempt returns the full collection just before an event, if the heap did not grow between them.
func (r *Run) firstAttempt(i int) (Event, bool) {
	// A starved JVM can take this many seconds from one to the other.
	const longestGap = 0.1
	e, first := r.Events[i], r.Events[i-1]
	if r.gap(i) > longestGap {
		return first, false
	}
	// Parallel tries a young collection between them, and CMS logs one around the first.
	if !first.forced() && i > 1 && r.Collector != "G1" && r.gap(i-1) <= longestGap {
		between := first
		first = r.Events[i-2]
		return first, first.forHeap() && first.After == e.Before && between.After == e.Before
	}
	return first, first.forHeap() && first.After == e.Before
}

// gap returns the seconds between an event's pause and the one before it.
func (r *Run) gap(i int) float64 {
	_, resumed := r.span(r.Events[i-1])
	stopped, _ := r.span(r.Events[i])
	return stopped - resumed
}

// mayClearSoftReferences reports whether an event can be the true last attempt, and one that succeeded.
// If it ends the log, it rather shows that the error ended the program.
func (r *Run) mayClearSoftReferences(i int) bool {
	if i >= len(r.Events)-1 {
		return false
	}
	e := r.Events[i]
	return e.forHeap() && !e.futile() && r.gap(i) <= backToBack
}

// fullBeforeExit returns the number of events before the last, if that one freed a heap that full collections
// could not, and otherwise 0. A program that dies of an error lets go of everything.
func (r *Run) fullBeforeExit(limit uint64) int {
	n := len(r.Events) - 1
	if n < fewestFutile {
		return 0
	}
	useful := func(e Event) bool { return !e.forHeap() || !e.futile() }
	before, last := r.Events[n-1], r.Events[n]
	wasFull := float64(bytesOf(before.After)) >= fullEnough*float64(limit)
	if !wasFull || !last.forHeap() || last.After > before.After/2 {
		return 0
	}
	if slices.ContainsFunc(r.Events[n-fewestFutile:n], useful) {
		return 0
	}
	return n
}
