package forecast

import (
	"cmp"

	"whyoom/internal/diagnose"
	"whyoom/internal/diagnose/rules"
	"whyoom/internal/evidence/gclog"
	"whyoom/internal/incident/facts"
	"whyoom/internal/jvm/area"
)

// shortestLeak is the seconds of growth under which nothing is taken for a leak.
const shortestLeak = 2

// readDemand chooses what to model, by the verdict and the facts that it rests on.
func (m *model) readDemand() demand {
	p, verdict := m.process, m.verdict
	troubled := m.failed
	if verdict.Status.IsTrouble() {
		troubled = cmp.Or(troubled, verdict.Area)
	}
	switch {
	case p.IsOpenJ9():
		return m.untold(notHotSpot())
	case troubled == area.Metaspace || troubled == area.ClassSpace:
		return m.classLeak(troubled)
	case troubled != "" && troubled != area.Heap:
		return m.untold(otherArea(troubled))
	case p.Error != nil && p.Error.Nature == area.TooLong:
		return tooLong()
	case m.heapLimit() == 0 || p.GC == nil && p.Dump == nil:
		return m.untold(noSizes())
	case troubled == "" && verdict.Status == diagnose.Inconclusive && verdict.Weight > 0 && !isEarlyRise(verdict):
		return m.untold(noAllClear())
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

// untold is a demand that is not simulated. Its workload has what is known, for the user to add to.
func (m *model) untold(why *doubt) demand {
	d := m.history()
	d.kind = unknown
	d.doubt = why
	d.shown = nil
	return d
}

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
	case kind == diagnose.LimitTooLow, m.mayBeFixedData, shape == gclog.Flat:
		return m.cutOff(d, bounded, dataCutShort())
	case shape == gclog.Rising && m.isBrief(d.log.Last):
		return m.cutOff(d, surge, briefRise(d.log.Last))
	case shape == gclog.Rising && d.log.Slowing:
		return m.cutOff(d, bounded, notLevelYet())
	case shape == gclog.Rising:
		return m.leaking(d)
	case m.hasTwoDumps():
		return m.leakBetweenDumps()
	}
	return m.cutOff(d, leak, noRate())
}

// isKnownMistake reports whether a dump shows a holder of a sort that never stops growing.
func (m *model) isKnownMistake() bool {
	cause, isHeld := m.verdict.Cause.(rules.Retained)
	return isHeld && cause.IsKnownMistake()
}

// isBrief reports whether one piece of work, or loading data, explains a rise as well as a leak does.
func (m *model) isBrief(rise gclog.Phase) bool {
	if m.isKnownMistake() {
		return false
	}
	seconds := rise.End - rise.Start
	return seconds < shortestLeak || seconds < facts.ShortRise && seconds < m.process.GC.Trend.LevelSeconds
}

// beforeFailure is the demand of a JVM whose heap has not run out.
func (m *model) beforeFailure() demand {
	p, d := m.process, m.history()
	shape := facts.ShapeOf(p.GC)
	isRising := (p.IsRising() || p.RiseIsInDump()) && p.Heap.Pressure != facts.NoPressure
	switch {
	case p.Dump != nil && p.Dump.SoftlyHeld > p.Dump.Live/2:
		return m.untold(softlyHeld())
	case d.log.EndsInExplicitGC && len(p.Texts) == len(p.GCLogs()):
		return m.untold(mayBeDirect())
	case isRising && d.log.Slowing:
		return m.untold(notLevelYet())
	case isRising:
		return m.leaking(d)
	case m.hasTwoDumps():
		return m.leakBetweenDumps()
	case shape == gclog.Flat && p.GC.Trend.Seconds >= max(1, p.GC.Seconds/10):
		return m.holdingLevel(d)
	case shape == gclog.Flat, shape == "":
		return m.untold(noTrend())
	}
	return m.untold(unprovenRise(p.GC.Trend))
}
