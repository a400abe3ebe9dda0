package gclog

import (
	"errors"
	"slices"
)

// A Demand is what a program asked of its JVM, whatever the heap's size. Its
// times leave out the pauses, and its rates are bytes a second of such time.
type Demand struct {
	Seconds               float64 // that the log covers
	Allocation, Promotion float64
	// Interval is the mean time between two collections.
	Interval        float64
	Live, Metaspace Growth
	// Proven says that old garbage was collected often enough to tell it from a leak.
	Proven bool
}

// A Growth is a size that is Base at the start of the JVM, and from Since on rises by Rate.
type Growth struct {
	Base, Since, Rate float64
}

var errTooLittle = errors.New("it takes at least three collections, with their times and the heap's sizes, to tell a program's rates")

// A point is a size at a time.
type point struct{ time, bytes float64 }

// Demand works out the demand of the run that Summarize judges.
func (l Log) Demand() (Demand, error) {
	var d Demand
	var after, thorough, metaspace []point
	var paused, offset float64
	var previous Event
	for _, e := range l.Summarize().DistressRun.Events {
		if paused += float64(e.Pause) / 1000; e.Time == NoTime || e.Before == 0 {
			continue
		}
		const year = 365 * 24 * 3600
		if len(after) == 0 && e.Time > 10*year { // it is a date
			offset = e.Time
		}
		at := point{max(e.Time-offset-paused, 0), float64(e.After) * 1024}
		if len(after) > 0 {
			at.time = max(at.time, after[len(after)-1].time)
			d.Allocation += 1024 * max(0, float64(e.Before)-float64(previous.After))
			d.Promotion += 1024 * float64(e.Promoted)
		}
		if previous, after = e, append(after, at); e.Traits&Thorough != 0 {
			thorough = append(thorough, at)
		}
		if e.Metaspace > 0 {
			metaspace = append(metaspace, point{at.time, float64(e.Metaspace) * 1024})
		}
	}
	if len(after) < 3 || after[len(after)-1].time <= after[0].time || d.Allocation == 0 {
		return d, errTooLittle
	}
	start, end := after[0].time, after[len(after)-1].time
	d.Seconds, d.Interval = end-start, (end-start)/float64(len(after)-1)
	d.Allocation, d.Promotion = d.Allocation/d.Seconds, d.Promotion/d.Seconds

	// The first part of a run is the program starting up, which is no leak.
	settled := func(points []point, share float64) []point {
		return slices.DeleteFunc(slices.Clone(points), func(p point) bool { return p.time < start+share*d.Seconds })
	}
	spread := func(points []point) bool {
		return len(points) >= 2 && points[len(points)-1].time-points[0].time >= d.Seconds/5
	}
	switch late, most := settled(thorough, 0.5), settled(thorough, 0.1); {
	case spread(late) && len(late) > 3:
		d.Live, d.Proven = growthOf(late), true
	case spread(most):
		d.Live, d.Proven = growthOf(most), true
	case len(most) > 0 && len(settled(after, 0.25)) > 2:
		// All that was promoted after the last thorough collection may be garbage.
		last := most[len(most)-1]
		d.Live = growthOf(slices.DeleteFunc(settled(after, 0.25*(last.time-start)/d.Seconds), func(p point) bool { return p.time > last.time }))
	default:
		d.Live = growthOf(settled(after, 0.25))
	}
	if late := settled(metaspace, 0.5); len(late) > 0 {
		d.Metaspace = growthOf(late)
	} else if len(metaspace) > 0 {
		d.Metaspace.Base = metaspace[len(metaspace)-1].bytes
	}
	return d, nil
}

// growthOf finds the line that is below every point and, halfway through them, highest. Garbage only
// ever adds to a size, so that line is what stays. It is an edge of the points' lower convex hull.
func growthOf(points []point) Growth {
	var hull []point
	for _, p := range points {
		for n := len(hull); n >= 2; n-- {
			a, b := hull[n-2], hull[n-1]
			if (b.time-a.time)*(p.bytes-a.bytes) > (b.bytes-a.bytes)*(p.time-a.time) {
				break
			}
			hull = hull[:n-1]
		}
		hull = append(hull, p)
	}
	first, last := points[0].time, points[len(points)-1].time
	i := slices.IndexFunc(hull, func(p point) bool { return p.time > (first+last)/2 })
	if i < 1 {
		return Growth{Base: hull[len(hull)-1].bytes}
	}
	from, to := hull[i-1], hull[i]
	rate := (to.bytes - from.bytes) / (to.time - from.time)
	// Less than this is the noise of a steady program. Unified logs give whole mebibytes.
	if noise := max(0.05*to.bytes, 1<<20); rate*(last-first) <= noise {
		return Growth{Base: max(from.bytes, to.bytes)}
	}
	if base := from.bytes - rate*from.time; base >= 0 {
		return Growth{Base: base, Rate: rate}
	}
	return Growth{Since: from.time - from.bytes/rate, Rate: rate}
}
