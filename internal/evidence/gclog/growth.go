package gclog

import "slices"

// A Growth is a size that is Base at the start of the JVM, and from Since on rises by Rate.
type Growth struct {
	Base, Since, Rate float64
	// Last is the last size that was seen.
	Last SizeAt
}

// growthOf finds the line that is below every point and, halfway through them, highest. Garbage only
// ever adds to a size, so that line is what stays. It is an edge of the points' lower convex hull.
func growthOf(points []SizeAt) Growth {
	var hull []SizeAt
	for _, p := range points {
		for n := len(hull); n >= 2; n-- {
			a, b := hull[n-2], hull[n-1]
			if (b.Time-a.Time)*(p.Bytes-a.Bytes) > (b.Bytes-a.Bytes)*(p.Time-a.Time) {
				break
			}
			hull = hull[:n-1]
		}
		hull = append(hull, p)
	}
	end := points[len(points)-1]
	first, last := points[0].Time, end.Time
	i := slices.IndexFunc(hull, func(p SizeAt) bool { return p.Time > (first+last)/2 })
	if i < 1 {
		return Growth{Base: end.Bytes, Last: end}
	}
	from, to := hull[i-1], hull[i]
	rate := (to.Bytes - from.Bytes) / (to.Time - from.Time)
	// Less than this is the noise of a steady program. Unified logs give whole mebibytes.
	if noise := max(0.05*to.Bytes, 1<<20); rate*(last-first) <= noise {
		return Growth{Base: max(from.Bytes, to.Bytes), Last: end}
	}
	if base := from.Bytes - rate*from.Time; base >= 0 {
		return Growth{Base: base, Rate: rate, Last: end}
	}
	return Growth{Since: from.Time - from.Bytes/rate, Rate: rate, Last: end}
}
