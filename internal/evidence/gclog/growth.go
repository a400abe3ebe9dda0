package gclog

import "slices"

// A Growth is a size that is Base at the start of the JVM, and from Since on rises by Rate.
type Growth struct {
	Base, Since, Rate float64
}

// A point is a size at a time.
type point struct{ time, bytes float64 }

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
