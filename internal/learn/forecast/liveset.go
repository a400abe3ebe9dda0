package forecast

import (
	"fmt"
	"slices"

	"whyoom/internal/base/humanize"
	"whyoom/internal/diagnose"
	"whyoom/internal/incident/facts"
)

const (
	keepsGrowing       = "if it keeps growing at this rate"
	classesKeepGrowing = "if class metadata keeps growing at this rate"
)

// warmUp is the seconds for which a program may still be starting.
const warmUp = 10 * 60

// history is the live set as far as the evidence shows it: the phases of the verdict's trend, or else one size.
func (m *model) history() demand {
	p := m.process
	var d demand
	if p.GC != nil {
		d.log = p.GC.Demand()
		d.base = float64(p.GC.Live)
		d.classes.Base = d.log.Metaspace.Last.Bytes
	}
	if d.log.Allocation > 0 {
		d.show("The program allocated %s a second, in a part of the log where it ran for %s, not counting pauses.",
			size(d.log.Allocation), humanize.Span(d.log.Seconds))
	}
	if len(d.log.Phases) == 0 {
		d.untimed = true
		if p.Dump != nil {
			d.base = liveIn(p.Dump)
		}
		return d
	}
	// A workload has room for only so many activities.
	const mostPhases = 40
	phases := d.log.Phases[max(0, len(d.log.Phases)-mostPhases):]
	d.base = float64(phases[0].From)
	for _, phase := range phases {
		if more := float64(phase.To) - d.lasting(); more > 0 {
			rate := more / max(phase.End-phase.Start, 0.001)
			name := "lasting objects (" + string(phase.Kind) + ")"
			d = d.with(step{name: name, start: phase.Start, bytes: more, rate: rate})
		}
	}
	return d
}

func liveIn(dump *facts.Dump) float64 {
	return float64(dump.Live - dump.SoftlyHeld + dump.Humongous.Wasted)
}

func (d *demand) show(format string, args ...any) {
	d.shown = append(d.shown, fmt.Sprintf(format, args...))
}

func size(bytes float64) string { return humanize.Bytes(uint64(bytes)) }

func hourly(rate float64) string { return size(rate*3600) + " an hour" }

func (m *model) holdingLevel(d demand) demand {
	span := humanize.Span(m.process.GC.Trend.Seconds)
	d.kind = level
	d.condition = "if the live set stays level, as it did for " + span
	d.show("The heap after collections held steady at %s for %s.", size(float64(d.log.Last.To)), span)
	if peak := d.log.Peak; peak.Bytes > (1+margin)*d.lasting() {
		d = d.with(d.passing(peak))
		d.show("A surge took it to %s, and passed.", size(peak.Bytes))
	}
	d.show("A GC log does not show the growth of direct memory or threads, what lives only between two collections, " +
		"or what soft references could give up.")
	if classes := d.log.Metaspace; classes.Rate > 0 && d.log.Seconds >= warmUp {
		d.kind = leak
		d.classes = classes
		d.condition = classesKeepGrowing
		d.show("Class metadata rose by %s.", hourly(classes.Rate))
	}
	return d
}

// leaking lets the trend's last rise go on for ever.
func (m *model) leaking(d demand) demand {
	rise := d.log.Last
	d.kind = leak
	d.condition = keepsGrowing
	d.filled = interval{from: rise.Start, to: rise.End}
	// At the present rate, the line through the end of the rise may begin later than the rise did, or higher.
	d.steps = slices.DeleteFunc(d.steps, func(s step) bool { return s.start >= rise.Start })
	risen := float64(rise.To) - d.lasting()
	start := max(rise.Start, rise.End-risen/d.log.Rate)
	seconds := max(rise.End-rise.Start, 0.001)
	if faster := risen - d.log.Rate*seconds; faster >= typicalObject {
		d = d.with(step{name: "lasting objects (rise)", start: start, bytes: faster, rate: faster / seconds})
	}
	d = d.with(step{name: "leaked objects", start: start, rate: d.log.Rate})
	d.show("The heap after collections rose by %s, from %s to %s in %s of the log, counting pauses.", hourly(d.log.Rate),
		size(float64(rise.From)), size(float64(rise.To)), humanize.Span(m.process.GC.Trend.Seconds))
	if !m.isKnownMistake() && m.verdict.Kind != diagnose.Backlog && !m.process.RoseForLong() {
		d.condition += " (a cache or a warm-up would level off)"
		d.show("That is taken to be a leak. The log is too short to tell one from a cache that is still filling.")
	}
	return d
}

func (m *model) hasTwoDumps() bool {
	growth := m.process.Growth
	return growth.Growers() != nil && growth.Seconds() > 0
}

func (m *model) leakBetweenDumps() demand {
	growth := m.process.Growth
	rate := float64(growth.Growth) / growth.Seconds()
	d := demand{kind: leak, base: liveIn(growth.Earlier), condition: keepsGrowing}
	d.filled = interval{to: growth.Seconds()}
	d.show("Between the two dumps the heap rose by %s. Times count from the earlier dump.", hourly(rate))
	return d.with(step{name: "leaked objects", rate: rate})
}

// cutOff is a demand that was still growing when the heap ran out, and of which nothing shows the end.
func (m *model) cutOff(d demand, kind kind, why *doubt) demand {
	d.kind = kind
	d.doubt = why
	d.show("The live set had reached %s when the heap ran out.", size(d.lasting()))
	// It takes at most a second to fill what is left of the heap.
	rate := max(d.log.Rate, float64(m.heapLimit()))
	return d.with(step{name: "objects that did not fit", start: d.log.End, rate: rate, isGuess: true})
}
