package forecast

import (
	"whyoom/internal/base/humanize"
	"whyoom/internal/diagnose"
	"whyoom/internal/evidence/gclog"
	"whyoom/internal/jvm/area"
)

// classLeak is for a failure of Metaspace. The log gives what is used, and the limit counts what is committed.
func (m *model) classLeak(id area.ID) demand {
	d := m.history()
	classes := d.log.Metaspace
	limit, _ := humanize.ParseSize(m.process.Flags[area.Get(area.Metaspace).LimitFlag()])
	isLeak := classes.Rate > 0 && classes.Last.Time >= shortestLeak && m.verdict.Kind != diagnose.LimitTooLow
	if id != area.Metaspace || m.failed == "" || limit == 0 || !isLeak {
		return m.untold(classesUnknown(id))
	}
	d.kind = leak
	d.condition = classesKeepGrowing
	d.show("Class metadata rose by %s, and filled its limit at %s.", hourly(classes.Rate), size(classes.Last.Bytes))
	committed := max(1, float64(limit)/classes.Last.Bytes)
	d.classes = gclog.Growth{Base: committed * classes.Base, Since: classes.Since, Rate: committed * classes.Rate}
	d.filled = interval{from: classes.Since, to: classes.Last.Time}
	d.untimed = false
	return d
}
