package verdict

import (
	"fmt"
	"slices"
	"strings"

	"whyoom/internal/base/humanize"
	"whyoom/internal/diagnose/rules"
	"whyoom/internal/evidence/gclog"
	"whyoom/internal/incident/facts"
	"whyoom/internal/jvm/area"
)

// TrendLabel is that of the evidence that describes the GC log's trend. A verdict that has no use for it has none.
const TrendLabel = "Trend"

// gcEvidence has an item for each claim, so that each cites its own line.
func gcEvidence(p *facts.Process, id area.ID) (evidence []Evidence) {
	if later := p.LaterGC; later != nil {
		unused := note("Unused", inFile(later.Run.Path),
			"this GC log starts after the failure, so it is of the restarted JVM")
		unused.NamesFile = true
		evidence = append(evidence, unused)
	}
	gc := p.GC
	isAboutHeap := id == area.Heap || id == area.None
	if gc == nil || !isAboutHeap && gc.Exhausted != string(id) && p.AreaFullInGCLog() != id {
		return evidence
	}
	lineOf := func(line int) facts.Source { return facts.Source{Path: gc.PathOf(line), Line: line} }
	if trend := gc.Trend; trend != nil && isAboutHeap && (trend.Shape != gclog.Flat || trend.Seconds >= 1) {
		line := trend.Line
		if trend.Shape == gclog.Rising || trend.Shape == gclog.Jump {
			line = trend.RiseLine
		}
		evidence = append(evidence, note(TrendLabel, lineOf(line), describeTrend(trend)))
	}
	if gc.Exhausted != "" {
		evidence = append(evidence, note("GC", lineOf(gc.Line), describeDistress(gc)...))
	} else if p.Heap.Pressure == facts.Overworked {
		line := fmt.Sprintf("pauses took %s of the last %s", percent(gc.Overhead.Share),
			humanize.Span(gc.Overhead.Seconds))
		evidence = append(evidence, note("GC", lineOf(gc.Overhead.Line), line))
	}
	if survivors, matter := rules.SurvivorsIn(p); matter {
		line := humanize.Bytes(survivors.Size) + " of " + humanize.Bytes(survivors.Limit) +
			" is in the two survivor spaces, of which long-lived data can use only a part"
		evidence = append(evidence, note("Wasted", survivors.Source, line))
	}
	if len(evidence) == 0 {
		line := fmt.Sprintf("%s up to here, the longest of %.0f ms", humanize.Plural(gc.Pauses, "pause"), gc.MaxPauseMS)
		evidence = append(evidence, note("GC", lineOf(gc.Line), line))
	}
	return evidence
}

func describeTrend(t *gclog.Trend) string {
	from, to, limit := humanize.Bytes(t.From), humanize.Bytes(t.To), humanize.Bytes(t.Limit)
	length := humanize.Span(t.Seconds)
	if level := levelAtEnd(t); t.Shape == gclog.Rising && level != nil {
		to = humanize.Bytes(level.From)
		length += ", and then stayed at " + rangeOf(level) + " for " + humanize.Span(level.End-level.Start)
	} else if t.Shape == gclog.Rising && t.Seconds >= 1 {
		length += "; lately by " + rate(t)
	}
	switch t.Shape {
	case gclog.Rising:
		if t.LevelSeconds > 0 {
			return fmt.Sprintf("the live set was level at %s until %s, then rose to %s of %s in %s",
				from, riseTime(t), to, limit, length)
		}
		return fmt.Sprintf("the live set rose from %s to %s of %s in %s", from, to, limit, length)
	case gclog.Jump:
		return fmt.Sprintf("the live set was level at %s until %s, and then jumped to %s of %s", from,
			riseTime(t), to, limit)
	case gclog.Unproven:
		return fmt.Sprintf("the heap after collections rose from %s to %s of %s in %s; "+
			"it takes more full collections to tell a leak from garbage", from, to, limit, length)
	}
	return fmt.Sprintf("the live set stayed near %s of %s for %s", to, limit, length)
}

// levelAtEnd returns the last phase if that is level and longer than the rise, as when a full heap thrashes. Else nil.
func levelAtEnd(t *gclog.Trend) *gclog.Phase {
	if len(t.Phases) == 0 {
		return nil
	}
	last := &t.Phases[len(t.Phases)-1]
	return facts.If(last.Kind == gclog.PhaseLevel && last.End-last.Start > max(1, t.Seconds), last)
}

func rangeOf(p *gclog.Phase) string {
	return strings.Join(slices.Compact([]string{humanize.Bytes(p.From), humanize.Bytes(p.To)}), " to ")
}

// riseTime is on the log's own clock, where it has one.
func riseTime(t *gclog.Trend) string {
	if t.RiseAt.IsZero() {
		return humanize.Span(t.RiseUptime) + " after the start"
	}
	return t.RiseAt.Format("2006-01-02 15:04:05")
}

// rate is given for a time that is not much longer than the rise.
func rate(t *gclog.Trend) string {
	switch {
	case t.Seconds < 30:
		return humanize.Bytes(t.PerHour/3600) + " a second"
	case t.Seconds < facts.LongRise:
		return humanize.Bytes(t.PerHour/60) + " a minute"
	}
	return humanize.Bytes(t.PerHour) + " an hour"
}

func describeDistress(gc *gclog.Summary) (lines []string) {
	futile := humanize.Plural(gc.Futile.Count, "full collection") + " in a row freed almost nothing"
	switch {
	case gc.Exhausted == string(area.PermGen):
		lines = append(lines, futile+" of a full PermGen")
	case gc.Exhausted != string(area.Heap):
		lines = append(lines, "a last full collection, to make room for class metadata")
	case gc.Futile.Count > 0:
		lines = append(lines, "from here, "+futile+", and left "+humanize.Bytes(gc.Futile.Left)+" of "+
			humanize.Bytes(gc.Limit))
	default:
		lines = append(lines, "the collector could not free enough for a thread")
	}
	if gc.Recovered > 0 {
		lines = append(lines, "later the heap fell back to "+humanize.Bytes(gc.Recovered))
	}
	return lines
}
