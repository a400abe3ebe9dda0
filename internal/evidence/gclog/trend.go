package gclog

import "math"

// A Shape is how the live set moved.
type Shape string

// The shapes.
const (
	Rising Shape = "rising" // steadily, through the run
	Flat   Shape = "flat"
	Jump   Shape = "jump" // flat, and then suddenly higher
)

// A Trend is the heap's size after collections that also took old garbage.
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
)

// trendOf takes the lowest size in each stretch of the run, since garbage only ever adds to it.
func trendOf(run *Run, limitKB uint64) *Trend {
	var points []Event
	for _, e := range run.Events {
		if e.Traits&Thorough != 0 && e.After > 0 && e.Time != NoTime {
			points = append(points, e)
		}
	}
	if len(points) < 3 || points[len(points)-1].Time <= points[0].Time {
		return nil
	}
	start, span := points[0].Time, points[len(points)-1].Time-points[0].Time
	var lows []Event
	stretch := -1
	for _, e := range points {
		if at := int((e.Time - start) / span * stretches); at > stretch {
			stretch, lows = at, append(lows, e)
		} else if e.After < lows[len(lows)-1].After {
			lows[len(lows)-1] = e
		}
	}
	if len(lows) < 3 {
		return nil
	}

	// The first stretch may be the program starting up, so it proves no growth by itself.
	first, settled, middle, last := lows[0], lows[len(lows)/4], lows[len(lows)/2], lows[len(lows)-1]
	beforeEnd := lows[max(len(lows)/2, len(lows)-3)]
	rise := func(from, to Event) float64 {
		return (float64(to.After) - float64(from.After)) / float64(max(limitKB, uint64(last.After)))
	}
	t := &Trend{Shape: Flat, From: uint64(first.After) << 10, To: uint64(last.After) << 10, Limit: limitKB << 10, Seconds: rounded(span)}
	switch total := rise(settled, last); {
	case total < noticeable:
	case rise(settled, beforeEnd) < total/5 && len(lows) > 4:
		t.Shape, t.From = Jump, uint64(beforeEnd.After)<<10
	case rise(settled, middle) >= 0 && last.Time > settled.Time:
		perSecond := float64(last.After-settled.After) * 1024 / (last.Time - settled.Time)
		t.Shape, t.PerHour = Rising, uint64(perSecond*3600)
		t.SecondsLeft = math.Round(max(0, float64(t.Limit)-float64(t.To)) / perSecond)
	}
	return t
}
