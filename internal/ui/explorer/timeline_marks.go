package explorer

import (
	"slices"
	"strings"

	"whyoom/internal/evidence/gclog"
	"whyoom/internal/incident/facts"
	"whyoom/internal/jvm/area"
	"whyoom/internal/ui/verdict"
)

// A gcMoment is a named place on the axis.
type gcMoment struct {
	Label string  `json:"label"`
	X     float64 `json:"x"`
}

// A gcTrend is the live set's trend as the verdict has it.
type gcTrend struct {
	Text   string       `json:"text"`
	Pieces []trendPiece `json:"pieces"`
}

type trendPiece struct {
	gclog.Phase
	// Unsure marks a rise that may be garbage, or is still to come.
	Unsure bool `json:"unsure,omitempty"`
}

// trendOf is nil unless the verdict rests on the run's trend.
func (e *Explorer) trendOf(run *gcRun) *gcTrend {
	evidence := e.Diagnosis.Verdict.Evidence
	said := slices.IndexFunc(evidence, func(item verdict.Evidence) bool { return item.Label == verdict.TrendLabel })
	if said < 0 || !e.isVerdicts(run) || len(run.Trend.Phases) == 0 || !run.axis.Timed {
		return nil
	}
	trend := &gcTrend{Text: strings.Join(evidence[said].Lines, "; ")}
	for _, phase := range run.Trend.Phases {
		isUnproven := run.Trend.Shape == gclog.Unproven && phase.Kind != gclog.PhaseLevel
		trend.Pieces = append(trend.Pieces, trendPiece{Phase: phase, Unsure: isUnproven})
	}
	if last := &trend.Pieces[len(trend.Pieces)-1]; run.Trend.Shape == gclog.Flat && last.Kind == gclog.PhaseLevel {
		last.From = last.To // the verdict names one size
	}
	if left := e.secondsLeft(run); left > 0 {
		last := trend.Pieces[len(trend.Pieces)-1]
		ahead := min(left, run.Seconds/2) // most of the chart should show what happened
		growth := uint64(ahead * float64(run.Trend.PerHour) / 3600)
		forecast := gclog.Phase{Kind: "forecast", Start: last.End, End: last.End + ahead, From: last.To, To: last.To + growth}
		trend.Pieces = append(trend.Pieces, trendPiece{Phase: forecast, Unsure: true})
	}
	return trend
}

// secondsLeft is the verdict's forecast, if that is from the run's trend, and otherwise 0.
func (e *Explorer) secondsLeft(run *gcRun) float64 {
	v := e.Diagnosis.Verdict
	if !e.isVerdicts(run) || v.Area != area.Heap || !run.process.IsRising() {
		return 0
	}
	return v.SecondsLeft
}

func (r *gcRun) fullArea() string {
	id := area.ID(r.Exhausted)
	if r.isJudged() {
		id = r.process.AreaFullInGCLog()
	}
	return area.Get(id).Name + " full"
}

// hasFailed reports whether other evidence says that the run ended in a failure.
func (r *gcRun) hasFailed() bool {
	p := r.process
	return r.isJudged() && (p.Error != nil || p.HasOOMDump() || p.Kill != nil)
}

// failure goes by the failure's own date, or else by what the log shows of it. It is nil if neither tells.
func (r *gcRun) failure() *gcMoment {
	p := r.process
	if x, found := r.datedFailure(); found {
		return &gcMoment{Label: "Failure", X: x}
	}
	inHeap := !r.hasFailed() || p.Exhausted == area.Heap
	if x, found := r.axis.GaveUp(*r.Summary); found && inHeap {
		return &gcMoment{Label: "Failure", X: x}
	}
	isSameArea := p.Exhausted == area.ID(r.Exhausted) || p.ClassesExhausted() && r.Exhausted != string(area.Heap)
	if _, x, found := r.axis.Distress(*r.Summary); found && r.hasFailed() && isSameArea {
		return &gcMoment{Label: "Failure, about here", X: x}
	}
	return nil
}

func (r *gcRun) datedFailure() (x float64, found bool) {
	const slack = 60
	start, end := r.axis.Start(), r.axis.End()
	failedAt, last := r.process.FailedAt(), r.axis.Date(end)
	if !r.hasFailed() || failedAt.IsZero() || last.IsZero() || failedAt.Zoned && !last.Zoned {
		return 0, false
	}
	x = end + facts.Since(last, failedAt).Seconds() - r.axis.Drift()
	// A date without a zone may be hours out, so it must agree with the trouble in the log.
	if from, to, isFull := r.axis.Distress(*r.Summary); isFull && !failedAt.Zoned {
		return x, x > from-10*slack && x < to+10*slack
	}
	// A failure long after the log's end is not in this run.
	return x, x > start-slack && x < end+max(slack, (end-start)/4)
}
