package forecast

import (
	"whyoom/internal/base/humanize"
	"whyoom/internal/diagnose/rules"
	"whyoom/internal/incident/facts"
)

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
		return m.untold(unknownBound(what))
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
