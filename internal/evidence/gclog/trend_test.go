package gclog

import (
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"testing"
)

// A liveSet gives the live share of the heap at a share of the run.
type liveSet func(x float64) float64

// line joins points, which are pairs of a share of the run and a share of the heap.
func line(points ...float64) liveSet {
	return func(x float64) float64 {
		p := points
		for len(p) > 4 && x > p[2] {
			p = p[2:]
		}
		return p[1] + (p[3]-p[1])*(x-p[0])/(p[2]-p[0])
	}
}

const modelHeapKB = 1 << 20

// A model makes the events of a collector for a known live set.
type model struct {
	random  *rand.Rand
	run     *Run
	seconds float64
	garbage float64 // in the old generation, as a share of the heap
}

func (m *model) add(x, after float64, traits Traits) {
	m.run.Events = append(m.run.Events, Event{
		Time: rounded(x * m.seconds), Pause: 0.1, Line: int32(len(m.run.Events) + 1), Traits: Paused | traits,
		Before: modelHeapKB, After: uint32(after*modelHeapKB) &^ 1023, Capacity: modelHeapKB,
	})
}

var collectors = map[string]func(m *model, x, live float64){
	"full collections": func(m *model, x, live float64) {
		m.garbage += 0.012 * m.random.Float64()
		m.add(x, live+m.garbage+0.02*m.random.Float64(), 0)
		if live+m.garbage > 0.85 {
			m.garbage = 0.01 * m.random.Float64()
			m.add(x, live+m.garbage, Full|Thorough)
		}
	},
	"mixed collections": func(m *model, x, live float64) {
		m.garbage += 0.006 * m.random.Float64()
		m.add(x, live+m.garbage+0.03*m.random.Float64(), 0)
		for live+m.garbage > 0.45 && m.garbage > 0.1 {
			for range 3 {
				m.garbage /= 2.5
				m.add(x, live+m.garbage+0.03*m.random.Float64(), Thorough|Mixed)
			}
		}
	},
	"concurrent cycles": func(m *model, x, live float64) {
		m.add(x, live+0.02*m.random.ExpFloat64(), Thorough)
	},
}

func simulate(collector string, live liveSet, seconds float64, seed uint64) Summary {
	m := model{random: rand.New(rand.NewPCG(seed, 1)), run: &Run{}, seconds: seconds}
	events := 1500 + m.random.IntN(1000)
	for i := 1; i <= events; i++ {
		x := float64(i) / float64(events)
		collectors[collector](&m, x, live(x))
	}
	return m.run.summarize()
}

// eachModel checks every collector, for runs from ten seconds to a month.
func eachModel(t *testing.T, live liveSet, check func(trend Trend, seconds float64) bool) {
	t.Helper()
	const seeds = 20
	for collector := range collectors {
		for _, seconds := range []float64{10, 3600, 30 * 86400} {
			var wrong []string
			for seed := range uint64(seeds) {
				s := simulate(collector, live, seconds, seed)
				if s.Trend == nil || !check(*s.Trend, seconds) {
					wrong = append(wrong, fmt.Sprintf("seed %d: %+v", seed, s.Trend))
				} else if e := s.Run.Events[s.Trend.Line-1]; bytesOf(e.After) != s.Trend.To {
					t.Errorf("line %d does not have %d bytes", e.Line, s.Trend.To)
				}
			}
			if len(wrong) > 0 {
				t.Errorf("%s, %v s: %d wrong, such as %s", collector, seconds, len(wrong), wrong[0])
			}
		}
	}
}

func shareOfHeap(bytes uint64) float64 { return float64(bytes) / (modelHeapKB << 10) }

func TestARiseHasItsStartAndItsCurrentRate(t *testing.T) {
	for name, c := range map[string]struct {
		live            liveSet
		start, baseline float64
		rate            float64 // heaps in the length of the run
	}{
		"from the first moment": {live: line(0, 0.05, 1, 0.75), start: 0, baseline: 0.05, rate: 0.7},
		"after a step":          {live: line(0, 0, 0.02, 0.4, 1, 0.7), start: 0.02, baseline: 0.4, rate: 0.306},
		"after a level part":    {live: line(0, 0, 0.02, 0.3, 0.5, 0.3, 1, 0.7), start: 0.5, baseline: 0.3, rate: 0.8},
		"late":                  {live: line(0, 0.35, 0.8, 0.35, 1, 0.75), start: 0.8, baseline: 0.35, rate: 2},
		"faster than at first":  {live: line(0, 0.2, 0.6, 0.4, 1, 0.78), start: 0, baseline: 0.2, rate: 0.95},
	} {
		t.Run(name, func(t *testing.T) {
			eachModel(t, c.live, func(trend Trend, seconds float64) bool {
				rate := shareOfHeap(trend.PerHour) * seconds / 3600
				return trend.Shape == Rising &&
					math.Abs(rate/c.rate-1) < 0.25 &&
					math.Abs(trend.RiseUptime/seconds-c.start) < 0.12 &&
					math.Abs(shareOfHeap(trend.Baseline)-c.baseline) < 0.08
			})
		})
	}
}

func TestALeakInStepsIsRising(t *testing.T) {
	stairs := func(x float64) float64 { return 0.3 + 0.05*math.Floor(x*9.5) }
	eachModel(t, stairs, func(trend Trend, seconds float64) bool {
		return trend.Shape == Rising && shareOfHeap(trend.Baseline) < 0.5
	})
}

func TestWhatHasLevelledOffIsFlat(t *testing.T) {
	for name, live := range map[string]liveSet{
		"level":            line(0, 0.3, 1, 0.3),
		"a start-up step":  line(0, 0, 0.03, 0.55, 1, 0.55),
		"a cache":          line(0, 0.1, 0.55, 0.6, 1, 0.6),
		"an earlier jump":  line(0, 0.2, 0.4, 0.2, 0.401, 0.6, 1, 0.6),
		"an earlier spike": line(0, 0.3, 0.4, 0.3, 0.42, 0.7, 0.44, 0.3, 1, 0.3),
	} {
		t.Run(name, func(t *testing.T) {
			eachModel(t, live, func(trend Trend, seconds float64) bool {
				return trend.Shape == Flat && math.Abs(shareOfHeap(trend.To)-live(1)) < 0.1 && trend.Seconds > seconds/5
			})
		})
	}
}

func TestLookAlikesAreNotRising(t *testing.T) {
	for name, live := range map[string]liveSet{
		"a cache that is nearly full": func(x float64) float64 { return 0.65 - 0.55*math.Exp(-5*x) },
		"daily load":                  func(x float64) float64 { return 0.5 - 0.15*math.Cos(2*math.Pi*3.4*x) },
		"batches":                     func(x float64) float64 { return 0.35 + 0.35*math.Mod(3.95*x, 1) },
	} {
		t.Run(name, func(t *testing.T) {
			eachModel(t, live, func(trend Trend, _ float64) bool { return trend.Shape != Rising })
		})
	}
}

func TestGarbageThatFillsTheOldGenerationIsNotRising(t *testing.T) {
	for fulls := range 4 {
		m := model{run: &Run{}, seconds: 36000}
		m.add(0.0001, 0.02, Full|Thorough|ForClasses)
		m.add(0.0002, 0.05, Full|Thorough|ForClasses)
		for i := 1; i < 200*fulls+190; i++ {
			x := float64(i) / 1000
			m.add(x, 0.2+0.003*float64(i%200), 0)
			if i%200 == 0 {
				m.add(x, 0.2, Full|Thorough)
			}
		}
		if trend := m.run.summarize().Trend; trend.Shape == Rising || trend.Shape == Jump {
			t.Errorf("with %d full collections the trend is %+v", fulls, trend)
		}
	}
}

func TestAJumpTakesSeconds(t *testing.T) {
	// An idle hour has few collections, and the first in the rise already finds a part of it.
	rise := func(seconds float64) Trend {
		m := model{run: &Run{}, seconds: 1}
		for at := 10.0; at < 3600; at += 400 {
			m.add(at, 0.2, 0)
		}
		for i := 1.0; i <= 8; i++ {
			m.add(3600+seconds*i/8, 0.2+0.099*i, Full|Thorough)
		}
		for range 4 {
			m.add(3600+seconds, 0.992, Full|Thorough)
		}
		return *m.run.summarize().Trend
	}
	jump := rise(4)
	if jump.Shape != Jump || jump.Baseline>>20 != 204 || math.Abs(jump.RiseUptime-3600) > 1 || jump.LevelSeconds < 3500 {
		t.Errorf("a rise of four seconds is %+v", jump)
	}
	climb := rise(400)
	if perSecond := shareOfHeap(climb.PerHour) / 3600; climb.Shape != Rising || math.Abs(perSecond*400-0.792) > 0.1 {
		t.Errorf("a rise of 400 seconds is %+v", climb)
	}
}

func TestALiveSetThatFellWasLevelOnlySinceThen(t *testing.T) {
	trend := simulate("concurrent cycles", line(0, 0.7, 0.9, 0.7, 0.901, 0.1, 1, 0.1), 1000, 1).Trend
	if trend.Shape != Flat || math.Abs(trend.Seconds-100) > 5 {
		t.Errorf("the trend is %+v", trend)
	}
}

// JSON refuses infinities and NaN.
func TestAnyEventsCanBeSummarized(t *testing.T) {
	for seed := range uint64(10_000) {
		random := rand.New(rand.NewPCG(seed, 2))
		m := model{run: &Run{}, seconds: 1}
		at, size := 0.0, 0.1
		for range 1 + random.IntN(25) {
			at += []float64{0, 0, 0.001, 1, 500, -0.5}[random.IntN(6)]
			size = min(1, max(0, size+[]float64{0, 0, 0.01, 0.1, 0.5, -0.3}[random.IntN(6)]))
			m.add(max(0, at), size, []Traits{0, Thorough, Thorough | Mixed, Full | Thorough, Full | Thorough}[random.IntN(5)])
		}
		s := m.run.summarize()
		axis := m.run.Axis()
		full, fullest, _ := axis.Distress(s)
		gaveUp, _ := axis.GaveUp(s)
		points := axis.Points(Window{From: axis.Start(), To: axis.End(), Points: 5})
		if _, err := json.Marshal([]any{s, points, full, fullest, gaveUp}); err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
	}
}
