package sim

import (
	"slices"

	"whyoom/internal/jvm/area"
)

// A Timeline is the areas at up to MaxPoints moments, from the start to the end. All its lists are of one length.
type Timeline struct {
	Seconds []float64 `json:"seconds"`
	Reached []int64   `json:"reached"`
	Series  []Series  `json:"series"`
}

func emptyTimeline() Timeline {
	return Timeline{Seconds: []float64{}, Reached: []int64{}, Series: []Series{}}
}

// A Series is an area's usage over time. It is in bytes, except that area.Threads is a count.
type Series struct {
	Area area.ID `json:"area"`
	// Limit is 0 if there is none, or if it varies.
	Limit int64   `json:"limit"`
	Used  []int64 `json:"used"`
	// Only the heap has these: the part of Used that is not garbage, and the committed size.
	Reachable []int64 `json:"reachable,omitempty"`
	Committed []int64 `json:"committed,omitempty"`
}

// MaxPoints is the most moments that a Timeline has.
const MaxPoints = 256

const firstInterval = 50e-6

// samples are spread evenly over a run of unknown length. When there are too many, every second one is dropped.
type samples struct {
	all      []sample
	interval float64
}

type sample struct {
	uptime, paused       float64
	reachable, committed int64
	used                 map[area.ID]int64
	reached              []int64 // by each activity
}

func (s *samples) last() sample { return s.all[len(s.all)-1] }

func (s *samples) next() float64 { return s.last().uptime + s.interval }

func (s *samples) add(latest sample) {
	if len(s.all) == MaxPoints {
		for i := range MaxPoints / 2 {
			s.all[i] = s.all[2*i]
		}
		s.all = s.all[:MaxPoints/2]
		s.interval = latest.uptime / (MaxPoints / 2)
	}
	s.all = append(s.all, latest)
}

// thrashingSince returns the uptime from which pauses took nearly all the time until the end, or 0.
// Long pauses do not count as thrashing while less than half of the heap is reachable.
func (s *samples) thrashingSince(heapLimit int64) float64 {
	const (
		share      = 0.9
		noticeable = 10 // seconds
	)
	last := s.last()
	since := last
	for _, earlier := range slices.Backward(s.all) {
		if since.paused-earlier.paused < share*(since.uptime-earlier.uptime) {
			break
		}
		since = earlier
	}
	if last.uptime-since.uptime < noticeable || last.reachable < heapLimit/2 {
		return 0
	}
	return max(since.uptime, firstInterval)
}

func (p *program) sample() {
	heap := p.heap.Usage()
	classes := p.classes.committed()
	s := sample{
		uptime:    p.uptime(),
		paused:    p.heap.Paused,
		reachable: p.base.heap,
		committed: heap.Committed,
		used: map[area.ID]int64{
			area.Heap:          heap.Used(),
			area.Eden:          heap.Eden,
			area.Survivors:     heap.Survivors,
			area.OldGeneration: heap.Old + heap.Humongous,
			p.classes.id:       classes.total(),
			area.ClassSpace:    classes.class,
			area.CodeCache:     p.taken.code,
			area.Stack:         p.deepest,
			area.Threads:       p.taken.threads,
			area.Direct:        p.taken.direct,
			area.Native:        p.taken.native,
			area.Container:     p.resident(),
		},
	}
	for _, a := range p.activities {
		s.reached = append(s.reached, a.reached())
		s.reachable += a.summary().Bytes[area.Heap]
	}
	s.reachable = min(s.reachable, heap.Used())
	p.samples.add(s)
}

// timeline returns the samples by area. The RAM limit is left out unless limited is set:
// next to a large limit that was only assumed, the usage would look like zero.
func (p *program) timeline(culprit int, limited bool) Timeline {
	column := func(value func(sample) int64) (values []int64) {
		for _, s := range p.samples.all {
			values = append(values, value(s))
		}
		return values
	}
	t := Timeline{Reached: column(func(s sample) int64 { return s.reached[culprit] })}
	for _, s := range p.samples.all {
		t.Seconds = append(t.Seconds, s.uptime)
	}
	for _, series := range p.areas() {
		series.Used = column(func(s sample) int64 { return s.used[series.Area] })
		if series.Area == area.Container && !limited {
			series.Limit = 0
		}
		if series.Area == area.Heap {
			series.Reachable = column(func(s sample) int64 { return s.reachable })
			series.Committed = column(func(s sample) int64 { return s.committed })
		}
		if slices.Max(series.Used) > 0 {
			t.Series = append(t.Series, series)
		}
	}
	return t
}

// areas returns those that this JVM has, with their limits.
func (m *machine) areas() []Series {
	limits := m.jvm.Limits()
	limits[area.Threads] = uint64(m.system.Threads)
	limits[area.Container] = uint64(m.system.Memory)
	limits[area.Stack] = uint64(m.deepestLimit)
	if m.jvm.Collector.FixedGenerations() {
		limits[area.Eden] = m.jvm.Eden.Limit
		limits[area.Survivors] = m.jvm.Survivor.Limit
		limits[area.OldGeneration] = m.jvm.Old.Limit
	} else if m.heap.Young > 0 || m.heap.Usage().Eden > 0 {
		limits[area.Eden] = 0
		limits[area.Survivors] = 0
		limits[area.OldGeneration] = 0
	}
	var all []Series
	for _, id := range []area.ID{
		area.Heap, area.Eden, area.Survivors, area.OldGeneration, area.PermGen, area.Metaspace, area.ClassSpace,
		area.CodeCache, area.Stack, area.Threads, area.Direct, area.Native, area.Container,
	} {
		if limit, has := limits[id]; has {
			all = append(all, Series{Area: id, Limit: bounded(limit) % unlimited})
		}
	}
	return all
}
