package gclog

import (
	"slices"

	"whyoom/internal/evidence/parse"
)

// An Axis places a run's events on a chart.
type Axis struct {
	run *Run
	// Timed says that a place is in seconds, as a Trend's are. Otherwise times do not tell the events apart,
	// and a place is an event's number.
	Timed bool
	xs    []float64 // of each event; they never go back
}

// Axis takes a pass over the run.
func (r *Run) Axis() Axis {
	a := Axis{run: r, xs: make([]float64, len(r.Events))}
	if first := slices.IndexFunc(r.Events, func(e Event) bool { return e.Time != NoTime }); first >= 0 {
		latest := r.Events[first].Time
		for i, e := range r.Events {
			latest = max(latest, e.Time) // lines can be a little out of order
			a.xs[i] = rounded(latest - r.origin())
		}
		a.Timed = len(a.xs) == 1 || a.End() > a.Start()
	}
	if !a.Timed {
		for i := range a.xs {
			a.xs[i] = float64(i + 1)
		}
	}
	return a
}

// Start is the place of the first event.
func (a Axis) Start() float64 { return a.xs[0] }

// End is the place of the last event.
func (a Axis) End() float64 { return a.xs[len(a.xs)-1] }

// IsUptime reports whether places count from the JVM's start.
func (a Axis) IsUptime() bool { return a.Timed && a.run.hasUptime() }

// Date returns the date of a place, or zero if that is unknown.
func (a Axis) Date(x float64) parse.Moment {
	if !a.Timed || a.run.Events[0].Time == NoTime {
		return parse.Moment{}
	}
	return a.run.momentAt(x + a.run.origin())
}

// Drift is the seconds by which the last event's own date is later than its Date. The uptime stands still
// while a machine sleeps.
func (a Axis) Drift() float64 {
	const rounding = 2
	last := a.Date(a.End())
	if last.IsZero() {
		return 0
	}
	drift := a.run.ended().Sub(last.Time).Seconds()
	if max(drift, -drift) < rounding+a.run.end().pauseSeconds() {
		return 0
	}
	return drift
}

// Distress returns where the log first shows an area to be full, and where that trouble ends.
func (a Axis) Distress(s Summary) (from, to float64, found bool) {
	if s.Exhausted == "" {
		return 0, 0, false
	}
	fullest := s.distress.fullUntil - 1
	first := slices.Index(a.run.Events, s.distress.first)
	if first < 0 { // ZGC's report is not an event
		first = fullest
	}
	return a.xs[first], a.xs[max(first, fullest)], true
}

// GaveUp returns where the log shows that the JVM had to throw an OutOfMemoryError.
func (a Axis) GaveUp(s Summary) (x float64, found bool) {
	if !s.GaveUp {
		return 0, false
	}
	if len(a.run.OutOfMemory) == 0 {
		return a.xs[a.run.failedLastAttempt(s.Limit)], true
	}
	if at := a.run.OutOfMemory[0].Time; a.Timed && at >= a.run.Events[0].Time {
		return rounded(at - a.run.origin()), true
	}
	return a.xs[a.run.reportedFailure().fullUntil-1], true
}
