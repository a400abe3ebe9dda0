package forecast

import (
	"cmp"
	"fmt"
	"slices"

	"whyoom/internal/base/humanize"
	"whyoom/internal/diagnose"
	"whyoom/internal/diagnose/rules"
	"whyoom/internal/evidence/gclog"
	"whyoom/internal/incident/facts"
	"whyoom/internal/jvm/area"
)

const keepsGrowing = "if it keeps growing at this rate"

// warmUp is the seconds for which a program may still be starting.
const warmUp = 10 * 60

// readDemand chooses what to model, by the verdict and the facts that it rests on.
func (m *model) readDemand() demand {
	p, verdict := m.process, m.verdict
	troubled := m.failed
	if verdict.Status.IsTrouble() {
		troubled = cmp.Or(troubled, verdict.Area)
	}
	switch {
	case p.IsOpenJ9():
		return untold(notHotSpot())
	case troubled == area.Metaspace || troubled == area.ClassSpace:
		return m.classLeak(troubled)
	case troubled != "" && troubled != area.Heap:
		return untold(otherArea(troubled))
	case p.Error != nil && p.Error.Nature == area.TooLong:
		return tooLong()
	case m.heapLimit() == 0 || p.GC == nil && p.Dump == nil:
		return untold(noSizes())
	case troubled == "" && verdict.Status == diagnose.Inconclusive && verdict.Weight > 0 && !isEarlyRise(verdict):
		return untold(noAllClear())
	}
	if holder := m.boundedHolder(); holder != nil {
		return m.boundedGrowth(holder)
	}
	if m.failed == area.Heap {
		return m.afterFailure()
	}
	return m.beforeFailure()
}

func isEarlyRise(verdict diagnose.Finding) bool {
	doubt, isDoubt := verdict.Cause.(rules.Doubt)
	return isDoubt && doubt.Reason == rules.EarlyRise
}

func untold(why *doubt) demand { return demand{kind: unknown, doubt: why} }

// afterFailure is the demand that filled the heap.
func (m *model) afterFailure() demand {
	d := m.history()
	shape := facts.ShapeOf(m.process.GC)
	switch kind := m.verdict.Kind; {
	case kind == diagnose.HugeAllocation && shape != gclog.Rising, shape == gclog.Flat && m.refusedArray() > 0:
		return m.withArray(d)
	// A collection that has grown for long fails in one large request too, and a larger heap does not end its growth.
	case kind == diagnose.HugeAllocation && !m.isBrief(d.log.Last):
		return m.cutOff(d, array, growingArray())
	case kind == diagnose.HugeAllocation:
		return m.withArray(d)
	case kind == diagnose.HugeRequest, kind == diagnose.ConcurrentRequests, shape == gclog.Jump:
		return m.cutOff(d, surge, surgeCutShort())
	case kind == diagnose.BadSetting:
		return m.cutOff(d, bounded, wastedRoom())
	case kind == diagnose.LimitTooLow, shape == gclog.Flat:
		return m.cutOff(d, bounded, dataCutShort())
	case shape == gclog.Rising && d.log.Slowing:
		return m.cutOff(d, bounded, notLevelYet())
	case shape == gclog.Rising && m.isBrief(d.log.Last):
		return m.cutOff(d, surge, briefRise(d.log.Last))
	case shape == gclog.Rising:
		return m.leaking(d)
	case m.hasTwoDumps():
		return m.leakBetweenDumps()
	}
	return m.cutOff(d, leak, noRate())
}

// isBrief reports whether one piece of work, or loading data, explains a rise as well as a leak does.
func (m *model) isBrief(rise gclog.Phase) bool {
	const shortestLeak = 2
	if cause, isHeld := m.verdict.Cause.(rules.Retained); isHeld && cause.IsKnownMistake() {
		return false
	}
	seconds := rise.End - rise.Start
	return seconds < shortestLeak || seconds < facts.ShortRise && seconds < m.process.GC.Trend.LevelSeconds
}

// beforeFailure is the demand of a JVM whose heap has not run out.
func (m *model) beforeFailure() demand {
	p, d := m.process, m.history()
	shape := facts.ShapeOf(p.GC)
	switch {
	case p.IsRising() && d.log.Slowing:
		return untold(notLevelYet())
	case p.IsRising(), p.RiseIsInDump() && p.Heap.Pressure == facts.Growing:
		return m.leaking(d)
	case m.hasTwoDumps():
		return m.leakBetweenDumps()
	case shape == gclog.Flat && p.GC.Trend.Seconds >= max(1, p.GC.Seconds/10):
		return m.holdingLevel(d)
	case shape == gclog.Flat, shape == "":
		return untold(noTrend())
	}
	return untold(unprovenRise(p.GC.Trend))
}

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
		d.show("In the %s that the log covers, the program allocated %s a second.",
			humanize.Span(d.log.Seconds), size(d.log.Allocation))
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
			d = d.with(step{name: "lasting objects (" + string(phase.Kind) + ")", start: phase.Start, bytes: more, rate: rate})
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
	d.show("A GC log does not show what lives only between two collections, such as a large array.")
	if classes := d.log.Metaspace; classes.Rate > 0 && d.log.Seconds >= warmUp {
		d.kind = leak
		d.classes = classes
		d.condition = "if class metadata keeps growing at this rate"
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
	d.show("The heap after collections rose by %s, from %s to %s in %s.", hourly(d.log.Rate),
		size(float64(rise.From)), size(float64(rise.To)), humanize.Span(m.process.GC.Trend.Seconds))
	if cause, isHeld := m.verdict.Cause.(rules.Retained); !isHeld || !cause.IsKnownMistake() {
		d.show("That is taken to be a leak. A cache, or data that is being loaded, looks the same until it levels off.")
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

// boundedHolder returns the cache or queue with a maximum that the verdict blames, or nil.
func (m *model) boundedHolder() *facts.Holder {
	cause, isHeld := m.verdict.Cause.(rules.Retained)
	if !isHeld || cause.Pattern.Kind != facts.BoundedCache && cause.Pattern.Kind != facts.BoundedQueue {
		return nil
	}
	return cause.Holder
}

// boundedGrowth lets a cache or a queue grow to its maximum.
func (m *model) boundedGrowth(holder *facts.Holder) demand {
	d := m.history()
	what, bound, held := "cache", holder.Pattern.Bound, holder.Pattern.Held
	if entries := holder.AccumulationPoint().Entries; holder.Pattern.Kind == facts.BoundedQueue && entries != nil {
		what, held = "queue", int64(*entries)
	}
	switch {
	case (bound == 0 || held <= 0) && m.failed == "":
		return untold(unknownBound(what))
	case bound == 0 || held <= 0:
		return m.cutOff(d, bounded, unknownBound(what))
	}
	now := float64(holder.Bytes)
	full := now * max(1, float64(bound)/float64(held))
	d.kind = bounded
	d.condition = "if the " + what + " fills to its maximum and nothing else grows"
	d.show("The %s has %s at %s of its maximum of %s, so it takes %s when full.", what, size(now),
		humanize.Count(held), humanize.Count(bound), size(full))
	more := liveIn(m.process.Dump) + full - now - d.lasting()
	if more <= 0 {
		return d
	}
	d.untimed = d.log.Rate <= 0
	return d.with(step{name: "objects of the " + what, start: d.log.Last.End, bytes: more, rate: max(d.log.Rate, 0)})
}

// classLeak is for a failure of Metaspace. The log gives what is used, and the limit counts what is committed.
func (m *model) classLeak(id area.ID) demand {
	const shortestLeak = 2
	d := m.history()
	classes := d.log.Metaspace
	limit, _ := humanize.ParseSize(m.process.Flags[area.Get(area.Metaspace).LimitFlag()])
	isLeak := classes.Rate > 0 && classes.Last.Time >= shortestLeak && m.verdict.Kind != diagnose.LimitTooLow
	if id != area.Metaspace || m.failed == "" || limit == 0 || !isLeak {
		return untold(classesUnknown(id))
	}
	d.kind = leak
	d.condition = "if class metadata keeps growing at this rate"
	d.show("Class metadata rose by %s, and filled its limit at %s.", hourly(classes.Rate), size(classes.Last.Bytes))
	committed := max(1, float64(limit)/classes.Last.Bytes)
	d.classes = gclog.Growth{Base: committed * classes.Base, Since: classes.Since, Rate: committed * classes.Rate}
	d.filled = interval{from: classes.Since, to: classes.Last.Time}
	d.untimed = false
	return d
}
