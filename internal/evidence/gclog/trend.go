package gclog

import (
	"math"
	"slices"
)

// A Shape is how the live set moved.
type Shape string

// The shapes.
const (
	Rising Shape = "rising" // steadily, to the end of the run
	Flat   Shape = "flat"
	Jump   Shape = "jump" // flat, and then suddenly higher
	// Unproven is a rise with too few collections of the old generation to say how much of it is live, or when it came.
	Unproven Shape = "unproven"
)

// A Trend is the least that the heap held after its collections.
type Trend struct {
	Shape   Shape   `json:"shape"`
	From    uint64  `json:"from_bytes"`
	To      uint64  `json:"to_bytes"`
	Limit   uint64  `json:"limit_bytes"`
	Seconds float64 `json:"seconds"`
	// PerHour and SecondsLeft are set for a rising one.
	PerHour     uint64  `json:"bytes_per_hour,omitempty"`
	SecondsLeft float64 `json:"seconds_left,omitempty"`
}

const (
	stretches = 12
	// A change of less than this share of the heap is no change.
	noticeable = 0.1
	// A live set this close to the limit has no room to go on rising.
	saturated = 0.85
)

// livePoints returns the events whose After says most about the live set, and whether they are enough to prove a rise.
// A young collection gives only an upper bound, which is of use until the first thorough one.
func livePoints(events []Event) (points []Event, proven bool) {
	measured := func(e Event) bool { return e.After > 0 && e.Time != NoTime }
	first := slices.IndexFunc(events, func(e Event) bool { return measured(e) && e.Traits&Thorough != 0 })
	blurred := false // by garbage, before that
	for i, e := range events {
		switch {
		case !measured(e):
		case first < 0 || e.Traits&Thorough != 0:
			points = append(points, e)
		case i < first:
			if ceiling := events[first].After; e.After > ceiling+ceiling/10 {
				blurred = true
			}
			e.After = min(e.After, events[first].After)
			points = append(points, e)
		}
	}
	if first < 0 {
		return points, false
	}
	start, end := points[0].Time, points[len(points)-1].Time
	return points, !blurred || events[first].Time < end-(end-start)/3
}

// trendOf takes the lowest size in each stretch of a run, since garbage only ever adds to it.
// In a run that ends full, the last size counts whatever came just before it.
func trendOf(events []Event, limitKB uint64, endsFull bool) *Trend {
	points, proven := livePoints(events)
	if len(points) < 3 || points[len(points)-1].Time <= points[0].Time {
		return nil
	}
	start, end := points[0].Time, points[len(points)-1].Time
	// A JVM that had no need to collect until shortly before it filled up was small all that while.
	if endsFull && start < LongestUptime && uint64(points[0].After) < limitKB/2 {
		start = 0
	}
	var lows [stretches]Event
	for _, e := range points {
		low := &lows[min(max(0, int((e.Time-start)/(end-start)*stretches)), stretches-1)]
		if low.After == 0 || e.After < low.After || e.Traits&Thorough > low.Traits&Thorough {
			*low = e
		}
	}
	for i, previous := 0, points[0]; i < stretches; i++ {
		if lows[i].After == 0 {
			lows[i] = previous
		}
		previous = lows[i]
	}

	// The first stretches may be the program starting up, so they prove no growth by themselves.
	settled, middle, late, last := lows[stretches/4], lows[stretches/2], lows[stretches-3], lows[stretches-1]
	if endsFull {
		last = points[len(points)-1]
	}
	limit := float64(max(limitKB, uint64(last.After)))
	rise := func(from, to Event) float64 { return (float64(to.After) - float64(from.After)) / limit }
	t := &Trend{Shape: Flat, From: uint64(lows[0].After) << 10, To: uint64(last.After) << 10, Limit: limitKB << 10, Seconds: rounded(end - start)}
	switch total := rise(settled, last); {
	case total < noticeable && endsFull && rise(lows[0], last) > 0.5 && last.Time > lows[0].Time: // it filled early, and thrashed from then on
		t.Shape = Rising
	case total < noticeable:
	case !proven && !endsFull:
		t.Shape = Unproven
	case rise(settled, late) < total/5 || endsFull && rise(late, last) > 0.7*total:
		t.Shape, t.From = Jump, uint64(late.After)<<10
	case rise(lows[2*stretches/3], last) < total/10 && float64(last.After) < saturated*limit && !endsFull: // it has levelled off
		t.Seconds = rounded(last.Time - lows[2*stretches/3].Time)
	case rise(settled, middle) >= 0 && last.Time > settled.Time:
		perSecond := float64(last.After-settled.After) * 1024 / (last.Time - settled.Time)
		t.Shape, t.PerHour = Rising, uint64(perSecond*3600)
		t.SecondsLeft = math.Round(max(0, float64(t.Limit)-float64(t.To)) / perSecond)
	}
	if !proven && t.Shape == Flat && float64(last.After) > limit/2 {
		return nil // that much may be garbage
	}
	return t
}
