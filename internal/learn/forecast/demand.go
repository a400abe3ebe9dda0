package forecast

import (
	"slices"

	"whyoom/internal/evidence/gclog"
	"whyoom/internal/learn/sim"
	"whyoom/internal/learn/sim/workload"
)

// A demand is what a program asks of its JVM. Its times are the program's own, and its sizes are bytes.
type demand struct {
	kind kind
	// log has the rates of short-lived objects. It is zero without a GC log.
	log gclog.Demand
	// base is the live set from the start on, and steps are what is added to it.
	base    float64
	steps   []step
	classes gclog.Growth
	// filled is the time in which the area that failed filled up, where the model can be held to that.
	filled interval
	// untimed says that the evidence has no rates, so that the times are made up.
	untimed bool

	// doubt is nil unless the evidence lacks the end of the demand, or all of it.
	doubt *doubt
	// condition is what the headline says that the outcome rests on, and shown is what the evidence shows.
	condition string
	shown     []string
}

type interval struct{ from, to float64 }

// A kind is what the evidence is taken to show. The values are in the JSON.
type kind string

const (
	level   kind = "level"
	leak    kind = "leak"
	surge   kind = "surge"
	bounded kind = "bounded"
	array   kind = "array"
	unknown kind = "unknown"
)

// A step is objects that are added to the live set.
type step struct {
	name  string
	start float64
	// bytes is 0 where they have no end, and rate where they come at once.
	bytes, rate float64
	// lifetime is 0 for those that stay.
	lifetime float64
	isArray  bool
	// isGuess says that it only stands for whatever filled the incident's heap.
	isGuess bool
}

func (s step) end() float64 {
	if s.rate == 0 {
		return s.start
	}
	return s.start + s.bytes/s.rate
}

// grows reports whether the demand has no end.
func (d demand) grows() bool {
	return d.classes.Rate > 0 || slices.ContainsFunc(d.steps, func(s step) bool { return s.bytes == 0 })
}

// lasting is the size that the live set reaches and keeps, without any growth that has no end.
func (d demand) lasting() float64 {
	bytes := d.base
	for _, s := range d.steps {
		if s.lifetime == 0 {
			bytes += s.bytes
		}
	}
	return bytes
}

// most is lasting with the largest surge.
func (d demand) most() float64 {
	var largest float64
	for _, s := range d.steps {
		if s.lifetime > 0 {
			largest = max(largest, s.bytes)
		}
	}
	return d.lasting() + largest
}

// conditionOf returns what an outcome rests on.
func (d demand) conditionOf(r sim.Result) string {
	// What lived only between two collections is in no log, and may have taken all that the heap had then.
	if r.Outcome == sim.NoFailure && d.log.Fullest > float64(r.JVM.MaxMemory) {
		return d.condition + ", and no brief surge needs more"
	}
	return d.condition
}

// calmed returns the demand with only a share of its garbage, which takes that much less time to simulate.
func (d demand) calmed(share float64) demand {
	d.log.Allocation *= share
	d.log.Promotion *= share
	return d
}

// settled is an uptime by which all that the evidence shows has happened, with time to spare for the pauses.
func (d demand) settled() float64 {
	const spare = 120
	end := max(d.log.End, d.filled.to)
	for _, s := range d.steps {
		end = max(end, s.end())
	}
	return min(2*end+spare, workload.Longest)
}

// with returns the demand and one more step.
func (d demand) with(s step) demand {
	d.steps = append(slices.Clip(d.steps), s)
	return d
}

// seen returns the demand without what was guessed.
func (d demand) seen() demand {
	d.steps = slices.DeleteFunc(slices.Clone(d.steps), func(s step) bool { return s.isGuess })
	return d
}

// scaled returns the demand with a larger or smaller live set. An array's size is exact.
func (d demand) scaled(factor float64) demand {
	d.base *= factor
	d.steps = slices.Clone(d.steps)
	for i, s := range d.steps {
		if !s.isArray {
			d.steps[i].bytes *= factor
			d.steps[i].rate *= factor
		}
	}
	return d
}

// A worseCase is a demand that the evidence allows too, and the doubt that its failure raises.
type worseCase struct {
	demand demand
	doubt  *doubt
}

// worseCases returns those of a demand that does not grow, for a forecast of so many seconds.
func (d demand) worseCases(seconds float64) []worseCase {
	cases := []worseCase{{demand: d.scaled(1 + margin), doubt: tooClose()}}
	if spike := d.log.Spike; d.kind == level && spike.Bytes > (1+margin)*d.most() {
		cases = append(cases, worseCase{demand: d.with(d.passing(spike)), doubt: unmeasuredSpike(spike)})
	}
	if d.kind == level && d.log.Drift > 0 {
		crept := d
		crept.base += d.log.Drift * seconds
		cases = append(cases, worseCase{demand: crept, doubt: creeping(d.log.Drift)})
	}
	if classes := d.log.Metaspace; classes.Rate > 0 {
		grown := d
		grown.classes.Base += classes.Rate * seconds
		cases = append(cases, worseCase{demand: grown, doubt: classesGrowing(classes.Rate)})
	}
	return cases
}

// passing returns a surge that takes the live set up to a size for a moment.
func (d demand) passing(top gclog.SizeAt) step {
	below := d.base
	for _, s := range d.steps {
		if s.lifetime == 0 && s.start <= top.Time {
			below += s.bytes
		}
	}
	return step{name: "objects of a surge", start: top.Time, bytes: max(top.Bytes-below, 1), lifetime: 0.001}
}
