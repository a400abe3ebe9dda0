package gclog

import "slices"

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

	Metaspace Growth
}

// A SizeAt is a size at a time.
type SizeAt struct{ Time, Bytes float64 }

// Rate is the phase's mean slope, in bytes a second.
func (p Phase) Rate() float64 { return (float64(p.To) - float64(p.From)) / max(p.End-p.Start, 0.001) }

// Demand puts the run's Trend on the program's own clock, and adds its rates.
func (s Summary) Demand() Demand {
	samples := s.samples()
	if len(samples) == 0 {
		return Demand{}
	}
	d := Demand{End: samples.last().work, Metaspace: metaspaceGrowth(samples)}
	d.addPeaks(samples)
	if f, ok := s.fit(samples); ok {
		d.addTrend(f)
		// Collections in a full heap show its size, and not the program's pace.
		if s.distress.fullUntil > 0 && f.shape != Flat {
			samples = samples.until(f.final.last().time)
		}
	}
	d.addRates(samples)
	return d
}

// until returns the samples up to a time, and at least the first.
func (c curve) until(time float64) curve {
	if end := slices.IndexFunc(c, func(s sample) bool { return s.time > time }); end >= 0 {
		return c[:max(end, 1)]
	}
	return c
}

func (d *Demand) addRates(samples curve) {
	d.Seconds = samples.work()
	if d.Seconds <= 0 {
		return
	}
	for i, s := range samples[1:] {
		d.Allocation += max(0, float64(bytesOf(s.event.Before))-samples[i].bytes) / d.Seconds
		d.Promotion += float64(bytesOf(s.event.Promoted)) / d.Seconds
	}
	d.Interval = d.Seconds / float64(len(samples)-1)
}

func (d *Demand) addTrend(f fit) {
	for _, p := range f.phases {
		d.Phases = append(d.Phases, p.inProgramTime(p.kind))
	}
	switch f.shape {
	case Flat:
		d.Last = f.final.inProgramTime(PhaseLevel)
		d.Drift = f.final.drift()
		return
	case Jump:
		d.Last = f.final.inProgramTime(PhaseJump)
	default:
		d.Last = f.final.inProgramTime(PhaseRise)
	}
	d.Rate = d.Last.Rate()
	if f.shape != Rising {
		return
	}
	d.Slowing = f.final.tail(0.5).inProgramTime(PhaseRise).Rate() < 0.6*d.Rate
	// The trend's slope is by the clock on the wall, on which long pauses slow a leak down.
	if running := f.final.work() / f.final.seconds(); running > 0.9 {
		d.Rate = f.slope / running
	}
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
	return half.inProgramTime(PhaseLevel).Rate()
}

func (d *Demand) addPeaks(samples curve) {
	for i, s := range samples {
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
