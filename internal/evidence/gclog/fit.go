package gclog

import "slices"

// A fit is the phases of a live set, and what they amount to.
type fit struct {
	shape  Shape
	curve  curve // the lower envelope
	phases []phase
	// final is the last rise or jump or, for Flat, the level part.
	final        curve
	levelSeconds float64 // before a rise or jump, or of the level part
	slope        float64 // at the end of a rise, in bytes a second
}

type phase struct {
	kind PhaseKind
	curve
}

const (
	mebibyte = 1 << 20
	// A trend takes at least this many collections.
	fewestEvents = 3
	// A piece is level beside another if its slope is under this share of the other's.
	levelSlope = 0.2
	// A jump takes at most this many seconds of the program's time, and this share of the time before it.
	longestJump, jumpShare = 60, 0.15
	// Less than this many seconds before a rise is only the JVM starting.
	shortestBeforeJump = 1
	// A JVM that is younger than this many seconds, and has room, may still be starting.
	shortestRisingRun = 5
)

// fitTrend finds the shape of the live set. It fails if all that is known is a high size that may be garbage.
func fitTrend(samples curve, limit float64, endsFull bool) (fit, bool) {
	limit = max(limit, samples.last().bytes)
	if endsFull {
		samples[len(samples)-1].proof = true
		return newFitter(samples, samples.withoutGarbage(), limit).fitExhausted(), true
	}
	if proven, ok := recentlyProven(samples); ok {
		return newFitter(samples, proven.withoutGarbage(), limit).fitRunning(), true
	}
	f := newFitter(samples, samples, limit).fitRunning()
	if f.shape != Flat {
		f.shape = Unproven
	}
	// An old proof still speaks for a level that has not moved since.
	isProven := slices.ContainsFunc(f.final, isProof)
	return f, f.shape != Flat || f.curve.last().bytes <= limit/2 || isProven
}

// recentlyProven returns the samples up to the last proof, unless that is too old to speak for the end of the run.
func recentlyProven(samples curve) (curve, bool) {
	last, longestGap := 0, 0.0
	for i, s := range samples {
		if s.proof {
			longestGap = max(longestGap, s.time-samples[last].time)
			last = i
		}
	}
	age := samples[last:].seconds()
	return samples[:last+1], samples[last].proof && age <= max(1.5*longestGap, samples.seconds()/10)
}

// fitExhausted is for a run that ends with a full heap. The time that it then spent at the top is not level.
func (f *fitter) fitExhausted() fit {
	end := len(f.curve) - 1
	if f.curve.growth() < f.noise {
		f.findCorners(end)
		return f.flat()
	}
	top := f.curve.reaching(f.curve.last().bytes - 0.05*f.curve.growth())
	if f.piece(top, end).seconds() < f.piece(0, top).seconds()/10 && !f.sudden(f.piece(top-1, top)) {
		top = end
	}
	f.findCorners(top)
	start := f.riseStart(top)
	rise := f.piece(start, top)
	filledAtStartUp := start == 0 && f.piece(top, end).work() > 3*rise.last().work
	if filledAtStartUp || f.piece(start, end).growth() < f.noise {
		f.findCorners(end)
		return f.flat()
	}
	if jump, ok := f.jumpStart(start, top); ok {
		return f.rose(Jump, jump, top)
	}
	return f.rose(Rising, start, top)
}

// fitRunning is for a run whose heap is not exhausted.
func (f *fitter) fitRunning() fit {
	f.allowForScatter()
	end := len(f.curve) - 1
	f.findCorners(end)
	if f.piece(f.settled, end).growth() < f.noise {
		return f.flatSinceFall()
	}
	start := f.riseStart(end)
	rise := f.piece(start, end)
	if rise.growth() < f.noise || f.wasAsHighBefore(rise) {
		if f.piece(f.settled, start).growth() < f.noise {
			return f.flatUntil(f.curve.reaching(rise.first().bytes + rise.growth()/3))
		}
		start = f.settled // the last piece means nothing by itself, but what came before it may
		rise = f.piece(start, end)
	}
	top := start + rise.reaching(rise.last().bytes-0.1*rise.growth())
	if jump, ok := f.jumpStart(start, top); ok {
		return f.jumped(jump, top)
	}
	switch {
	case f.lateSlope(rise, 0.33) < levelSlope*rise.slope() || f.stoppedSince(rise):
		return f.flat()
	case !f.provable(rise) || f.lateSlope(rise, 0.25) < 0.25*rise.slope() || f.slowing(rise):
		return f.rose(Unproven, start, end)
	}
	return f.rose(Rising, start, end)
}

// provable reports whether a rise has enough collections, spread over enough time. A concurrent cycle keeps
// what was promoted while it ran, so it takes more of those than of full collections.
func (f *fitter) provable(rise curve) bool {
	fewest := 3
	if rise.last().event.has(Full) {
		fewest = 2
	}
	proofs := f.samples.proofs(rise.first().time, rise.last().time)
	spread := len(rise) >= 4 && rise.tail(0.25).seconds() <= 0.7*rise.seconds()
	return len(proofs) >= fewest && spread && rise.last().work >= shortestRisingRun
}

// allowForScatter is for sizes that vary from one collection to the next. The envelope of those bends upwards at
// its end, only because no lower size has come yet.
func (f *fitter) allowForScatter() {
	scatter := f.samples.proofs(f.curve.tail(0.5).first().time, f.curve.last().time).scatter()
	f.noise = max(f.noise, min(4*scatter, f.limit/4))
}

// jumped judges a sudden rise in a heap that had room for it.
func (f *fitter) jumped(start, top int) fit {
	since := f.curve[top:]
	if f.samples.last().time-since.first().time > f.samples.seconds()/4 {
		return f.flat()
	}
	confirmed := len(since) >= 3 || since.last().event.has(Full) // a concurrent cycle counts new garbage as live
	if !confirmed || f.piece(start, top).growth() < 0.1*f.limit {
		return f.flatUntil(start + 1)
	}
	return f.rose(Jump, start, top)
}

// wasAsHighBefore reports whether the live set spent a tenth of the time before a rise near the rise's top.
// It then goes up and down with the load, or the rise is noise.
func (f *fitter) wasAsHighBefore(rise curve) bool {
	high := rise.last().bytes - max(f.noise/2, rise.growth()/4)
	stillLow := rise[max(0, rise.reaching(rise.first().bytes+rise.growth()/3)-1)]
	before := curve{f.samples.first(), stillLow}
	if before.seconds() < (rise.last().time-stillLow.time)/2 {
		return false
	}
	above, _ := f.timeAbove(high, stillLow.time)
	return above > before.seconds()/10
}

// timeAbove returns for how many seconds, up to a time, the proofs had at least a size, and when they last did.
func (f *fitter) timeAbove(bytes, until float64) (seconds, last float64) {
	previous := f.samples.first()
	for _, s := range f.samples.proofs(previous.time, until) {
		if s.bytes >= bytes {
			seconds += s.time - previous.time
			last = s.time
		}
		previous = s
	}
	return seconds, last
}

// flatSinceFall is for an envelope that is level. If the live set was mostly far above it, only the end was level.
func (f *fitter) flatSinceFall() fit {
	end := f.curve.last()
	above, until := f.timeAbove(end.bytes+2*f.noise, end.time)
	if above > f.curve.seconds()/2 {
		f.curve = f.curve.tail((end.time - until) / f.curve.seconds())
		f.findCorners(len(f.curve) - 1)
	}
	return f.flat()
}

// stoppedSince reports whether the young collections after the last proof show that a rise did not go on.
func (f *fitter) stoppedSince(rise curve) bool {
	since := curve{rise.last(), f.samples.last()}
	return since.seconds() > rise.seconds()/4 && since.slope() < 0.25*rise.slope()
}

// slowing reports whether a rise gets ever slower while the heap has room, as that of a cache does.
func (f *fitter) slowing(rise curve) bool {
	half, quarter := f.lateSlope(rise, 0.5), f.lateSlope(rise, 0.25)
	hasRoom := rise.last().bytes < 0.75*f.limit
	return hasRoom && (half < 0.5*rise.slope() || half < 0.7*rise.slope() && quarter < 0.6*rise.slope())
}
