package gclog

import (
	"cmp"
	"math"
	"slices"

	"whyoom/internal/evidence/parse"
)

// A Shape is how the live set moved at the end of a run.
type Shape string

// The shapes.
const (
	// Rising is a rise that collections of the old generation prove, and that goes on to the end.
	Rising Shape = "rising"
	// Flat is a live set that is level, perhaps after a start-up step or a cache that filled.
	Flat Shape = "flat"
	// Jump is a rise that took seconds, after a much longer time without one.
	Jump Shape = "jump"
	// Unproven is a rise that may be garbage, or may be over.
	Unproven Shape = "unproven"
)

// A Trend is the history of the live set, up to the end of a run or to where its heap was exhausted.
type Trend struct {
	Shape Shape `json:"shape"`
	// From, To and Seconds are of the last rise or jump or, for Flat, of the level part.
	From    uint64  `json:"from_bytes"`
	To      uint64  `json:"to_bytes"`
	Limit   uint64  `json:"limit_bytes"`
	Seconds float64 `json:"seconds"`
	Line    int     `json:"-"` // has To
	// PerHour is the slope at the end, and SecondsLeft follows from it. They are set for Rising.
	PerHour     uint64  `json:"bytes_per_hour,omitempty"`
	SecondsLeft float64 `json:"seconds_left,omitempty"`

	// Baseline is the live set after start-up, just before the last rise or jump. It had been level for LevelSeconds.
	Baseline     uint64  `json:"baseline_bytes"`
	LevelSeconds float64 `json:"level_seconds,omitempty"`
	// RiseUptime, RiseAt and RiseLine are where that rise or jump began. They are zero for Flat.
	// In a log without uptimes, seconds count from the first event.
	RiseUptime float64      `json:"rise_uptime_seconds,omitempty"`
	RiseAt     parse.Moment `json:"-"`
	RiseLine   int          `json:"-"` // has Baseline

	Phases []Phase `json:"phases"`
}

// A Phase is a part of a run in which the live set did one thing. Start and End are seconds, as RiseUptime is.
type Phase struct {
	Kind  PhaseKind `json:"kind"`
	Start float64   `json:"start_seconds"`
	End   float64   `json:"end_seconds"`
	From  uint64    `json:"from_bytes"`
	To    uint64    `json:"to_bytes"`
}

// A PhaseKind is what the live set did in a Phase.
type PhaseKind string

// The kinds of phase.
const (
	PhaseStartUp PhaseKind = "start-up"
	PhaseLevel   PhaseKind = "level"
	PhaseRise    PhaseKind = "rise"
	PhaseJump    PhaseKind = "jump"
)

// samples are those up to the end of the run, or to where its heap was exhausted.
func (s *Summary) samples() curve {
	return samplesOf(s.Run, cmp.Or(s.distress.fullUntil, len(s.Run.Events)))
}

func (s *Summary) fit(samples curve) (fit, bool) {
	if len(samples) < fewestEvents || samples.seconds() <= 0 {
		return fit{}, false
	}
	return fitTrend(samples, float64(s.Limit), s.distress.fullUntil > 0)
}

func (s *Summary) addTrend() {
	samples := s.samples()
	if len(samples) == 0 {
		s.addUntimedLive()
		return
	}
	live := liveAtEnd(samples, s.distress.fullUntil > 0)
	s.Live, s.LiveLine = uint64(live.bytes), s.cited.line(*live.event)
	if f, ok := s.fit(samples); ok {
		s.Trend = s.describe(f)
	}
}

// addUntimedLive is for a log without times, in which only the last size is known to be recent.
func (s *Summary) addUntimedLive() {
	for _, e := range slices.Backward(s.Run.Events[:cmp.Or(s.distress.fullUntil, len(s.Run.Events))]) {
		if e.After > 0 {
			s.Live, s.LiveLine = bytesOf(e.After), s.cited.line(e)
			return
		}
	}
}

// liveAtEnd returns the lowest recent size that no later proof contradicts.
func liveAtEnd(samples curve, endsFull bool) sample {
	if endsFull {
		return samples.last()
	}
	if proven, ok := recentlyProven(samples); ok {
		return samples[len(proven)-1:].lowest()
	}
	const recent = 0.02
	return samples[min(len(samples)-len(samples.tail(recent))+1, len(samples)-1):].lowest()
}

func (s *Summary) describe(f fit) *Trend {
	origin := s.Run.origin()
	from, to := f.final.first(), f.curve.last()
	t := &Trend{
		Shape:    f.shape,
		From:     uint64(from.bytes),
		To:       uint64(to.bytes),
		Limit:    s.Limit,
		Seconds:  rounded(f.final.seconds()),
		Line:     s.cited.line(*to.event),
		Baseline: uint64(from.bytes),
	}
	for _, p := range f.phases {
		t.Phases = append(t.Phases, Phase{
			Kind:  p.kind,
			Start: rounded(p.first().time - origin),
			End:   rounded(p.last().time - origin),
			From:  uint64(p.first().bytes),
			To:    uint64(p.last().bytes),
		})
	}
	t.LevelSeconds = rounded(f.levelSeconds)
	if f.shape == Flat {
		return t
	}
	t.RiseUptime = rounded(from.time - origin)
	t.RiseAt = s.Run.momentAt(from.time)
	t.RiseLine = s.cited.line(*from.event)
	if f.shape == Rising {
		t.PerHour = uint64(f.slope * 3600)
		t.SecondsLeft = math.Round(max(0, float64(s.Limit)-to.bytes) / f.slope)
	}
	return t
}
