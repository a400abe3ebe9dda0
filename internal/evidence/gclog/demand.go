package gclog

import (
	"slices"
	"sort"
)

// A Demand is what a program asked of its JVM, whatever the heap's size. Its times are the program's own, which leave
// out the pauses, and its rates are bytes a second of such time. What the log does not show is zero.
type Demand struct {
	// Seconds is the time that the log covers, and End the time of its last collection, or of the failure.
	Seconds, End          float64
	Allocation, Promotion float64
	// Interval is the mean time between two collections.
	Interval float64

	// Phases are those of the Trend. Last is its last rise or jump or, for Flat, the level part.
	Phases []Phase
	Last   Phase
	// Rate is the slope at the end of a rise or jump.
	Rate float64
	// Slowing says that a rise had lost much of its speed by its end, as that of a cache does.
	Slowing bool
	// Drift is the slope of a Flat live set that still crept upwards. That is too little to tell a leak from garbage.
	Drift float64
	// Peak is the most that a full collection left. Spike is the most that any left after a sudden rise,
	// of which a part may be garbage.
	Peak, Spike SizeAt
	// Fullest is the most that the heap ever had, with all its garbage.
	Fullest float64

	Metaspace Growth
	// EndsInExplicitGC says that System.gc() was called only at the log's end. The JDK does that before direct
	// memory fails, and nothing else in a GC log shows such a failure.
	EndsInExplicitGC bool
}

// A SizeAt is a size at a time.
type SizeAt struct{ Time, Bytes float64 }

// Demand puts the run's Trend on the program's own clock, and adds its rates.
func (s Summary) Demand() Demand {
	samples := s.samples()
	if len(samples) == 0 {
		return Demand{}
	}
	d := Demand{End: samples.last().work, Metaspace: metaspaceGrowth(samples)}
	d.EndsInExplicitGC = samples.endsInExplicitGC()
	d.addPeaks(samples)
	if f, ok := s.fit(samples); ok {
		d.addTrend(f)
		d.Slowing = f.shape == Rising && s.slowsDown(f.lastRise(), samples)
		// Collections in a full heap show its size, and not the program's pace.
		if s.distress.fullUntil > 0 && f.shape != Flat {
			samples = samples.during(curve{samples.first(), f.final.last()})
		}
	}
	d.addRates(samples)
	return d
}

// during returns the samples between the ends of another curve.
func (c curve) during(other curve) curve {
	from := sort.Search(len(c)-1, func(i int) bool { return c[i].time >= other.first().time })
	to := sort.Search(len(c), func(i int) bool { return c[i].time > other.last().time })
	return c[from:max(to, from+1)]
}

// allocated sums what the program added to the heap between the collections.
func (c curve) allocated() (bytes float64) {
	for i, s := range c[1:] {
		bytes += max(0, float64(bytesOf(s.event.Before))-c[i].bytes)
	}
	return bytes
}

func (d *Demand) addRates(samples curve) {
	d.Seconds = samples.work()
	if d.Seconds <= 0 {
		return
	}
	d.Allocation = samples.allocated() / d.Seconds
	for _, s := range samples[1:] {
		d.Promotion += float64(bytesOf(s.event.Promoted)) / d.Seconds
	}
	d.Interval = d.Seconds / float64(len(samples)-1)
}

func (d *Demand) addTrend(f fit) {
	for _, p := range f.phases {
		d.Phases = append(d.Phases, p.inProgramTime(p.kind))
	}
	switch {
	case f.shape == Flat:
		d.Last, d.Drift = f.final.inProgramTime(PhaseLevel), f.final.drift()
	case f.shape == Jump:
		d.Last, d.Rate = f.final.inProgramTime(PhaseJump), f.final.pace()
	case f.shape == Rising && !f.final.isMuchPaused():
		d.Last, d.Rate = f.final.inProgramTime(PhaseRise), f.slope/f.final.running()
	default:
		rise := f.lastRise()
		d.Last, d.Rate = rise.inProgramTime(PhaseRise), rise.pace()
	}
}

// running is the share of the time in which the program ran.
func (c curve) running() float64 { return c.work() / max(c.seconds(), 0.001) }

// isMuchPaused reports whether pauses bend the trend, which is by the clock on the wall.
func (c curve) isMuchPaused() bool { return c.running() < 0.9 }

// lastRise returns the final one, with the phases before it that only pauses set apart from it.
func (f fit) lastRise() curve {
	if !f.final.isMuchPaused() {
		return f.final
	}
	rise := f.final
	for _, p := range slices.Backward(f.phases) {
		if p.last().time == rise.first().time && p.pace() < 2*rise.pace() && p.pace() > rise.pace()/2 {
			rise = slices.Concat(p.curve, rise[1:])
		}
	}
	return rise
}

// pace is the slope by the program's clock.
func (c curve) pace() float64 { return c.growth() / max(c.work(), 0.001) }

// slowsDown reports whether the upper half of a rise was much slower than the lower, and not only because the whole
// program was.
func (s Summary) slowsDown(rise, samples curve) bool {
	const slower, muchSlower = 0.72, 0.4
	middle := rise.reaching(rise.first().bytes + rise.growth()/2)
	if middle == 0 || middle == len(rise)-1 {
		return false
	}
	lower, upper := rise[:middle+1], rise[middle:]
	byTime := upper.pace() / lower.pace()
	// These collectors' logs leave out what is allocated during a cycle.
	if s.Collector == "ZGC" || s.Collector == "Shenandoah" {
		return byTime < slower
	}
	keptShare := func(part curve) float64 { return part.growth() / max(samples.during(part).allocated(), 1) }
	return byTime < muchSlower || byTime < slower && keptShare(upper) < slower*keptShare(lower)
}

func (c curve) inProgramTime(kind PhaseKind) Phase {
	from, to := c.first(), c.last()
	return Phase{Kind: kind, Start: from.work, End: to.work, From: uint64(from.bytes), To: uint64(to.bytes)}
}

// drift returns the slope of a level part that rose in both of its last quarters, or 0.
func (c curve) drift() float64 {
	half, quarter := c.tail(0.5), c.tail(0.25)
	// Unified logs give whole mebibytes, so a rise of one may be next to nothing.
	least := max(2*mebibyte, c.last().bytes/100)
	if half.growth() < least || quarter.growth() == 0 || len(half) > 2 && quarter.growth() == half.growth() {
		return 0
	}
	return half.pace()
}

func (d *Demand) addPeaks(samples curve) {
	for i, s := range samples {
		d.Fullest = max(d.Fullest, float64(bytesOf(s.event.Before)))
		if s.event.has(Full) && s.bytes > d.Peak.Bytes {
			d.Peak = SizeAt{Time: s.work, Bytes: s.bytes}
		}
		// Old garbage piles up little by little. What a few collections add to it was alive at nearly one time.
		const few = 8
		if s.bytes > d.Spike.Bytes && s.bytes > 1.25*samples[max(0, i-few):i+1].lowest().bytes {
			d.Spike = SizeAt{Time: s.work, Bytes: s.bytes}
		}
	}
}

func (c curve) endsInExplicitGC() bool {
	first := slices.IndexFunc(c, func(s sample) bool { return s.event.has(Explicit) })
	const retries = 1 // seconds for which the JDK then waits for room
	return first > 0 && c[first:].seconds() <= max(c.seconds()/10, retries)
}

// metaspaceGrowth goes by the later half of the time before any failure, since every program loads classes at first.
func metaspaceGrowth(samples curve) Growth {
	var sizes []SizeAt
	for _, s := range samples {
		if s.event.Metaspace > 0 {
			sizes = append(sizes, SizeAt{Time: s.work, Bytes: float64(bytesOf(s.event.Metaspace))})
		}
		if s.event.has(LastTryForClasses) {
			break
		}
	}
	if len(sizes) == 0 {
		return Growth{}
	}
	middle := (sizes[0].Time + sizes[len(sizes)-1].Time) / 2
	return growthOf(slices.DeleteFunc(sizes, func(p SizeAt) bool { return p.Time < middle }))
}
