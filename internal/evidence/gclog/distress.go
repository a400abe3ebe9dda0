package gclog

import (
	"fmt"

	"whyoom/internal/words"
)

const (
	// Thrashing is at least this many full collections with little else between them.
	fewestFutile = 3
	// Parallel fails with its old generation full, which is only two thirds of the heap.
	fullEnough = 0.6
)

// distress returns the area that a run shows to be full, how it shows that, and where.
func (l Log) distress(run *Run, limitKB uint64) (area, how string, line int) {
	for _, e := range run.Events {
		if e.Traits&LastTryForClasses != 0 {
			return "metaspace", "a last full collection for the sake of class metadata", int(e.Line)
		}
	}
	last := run == l.Runs[len(l.Runs)-1]
	if last && len(l.OutOfMemoryLines) > 0 {
		return "heap", "the collector reported a thread out of memory", l.OutOfMemoryLines[0]
	}

	var streak, longest []Event
	others := 0
	for _, e := range run.Events {
		switch futile := e.Before-min(e.After, e.Before) <= e.Before/10; {
		case e.Traits&(Full|Degenerated) != 0 && e.Traits&Requested == 0 && futile && e.After > 0:
			if streak, others = append(streak, e), 0; len(streak) >= len(longest) {
				longest = streak
			}
		case e.Traits&Full != 0 && e.Traits&Requested == 0, others > 8:
			streak = nil
		default:
			others++
		}
	}
	if len(longest) < fewestFutile {
		return "", "", 0
	}
	first, end := longest[0], longest[len(longest)-1]
	var paused float64
	for _, e := range longest[1:] {
		paused += float64(e.Pause) / 1000
	}
	// A JVM that rests between them is only tidying a heap that has little garbage.
	if seconds := end.Time - first.Time; seconds > 0 && paused < seconds/4 && float64(end.After) < 0.9*float64(limitKB) {
		return "", "", 0
	}
	how = fmt.Sprintf("%s in a row freed almost nothing", words.Plural(len(longest), "full collection"))
	switch {
	case float64(end.After) >= fullEnough*float64(limitKB):
		return "heap", how + ", and left " + words.Bytes(uint64(end.After)<<10) + " of " + words.Bytes(limitKB<<10), int(first.Line)
	case l.PermGenFull && last:
		return "permgen", how + " of a full PermGen", int(first.Line)
	}
	return "", "", 0
}
