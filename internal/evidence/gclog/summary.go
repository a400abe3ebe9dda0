package gclog

import (
	"cmp"
	"math"
	"slices"
)

// A Summary is a log's figures. Pauses are counted over all its runs, and the rest is of the last.
type Summary struct {
	Format       string `json:"format"`
	Collector    string `json:"collector,omitempty"`
	Generational bool   `json:"generational,omitempty"`
	Version      string `json:"jvm_version,omitempty"`
	Runs         int    `json:"runs"`

	Pauses       int     `json:"pauses"`
	FullGCs      int     `json:"full_gcs"`
	TotalPauseMS float64 `json:"total_pause_ms"`
	MedianMS     float64 `json:"p50_pause_ms"`
	P95MS        float64 `json:"p95_pause_ms"`
	P99MS        float64 `json:"p99_pause_ms"`
	MaxPauseMS   float64 `json:"max_pause_ms"`

	LargestCapacityKB uint64 `json:"largest_heap_capacity_kb,omitempty"`
	MaxHeap           uint64 `json:"max_heap_bytes,omitempty"`
	Stalls            int    `json:"allocation_stalls"`
	OutOfMemoryLines  int    `json:"out_of_memory_lines"`

	Seconds        float64 `json:"seconds,omitempty"`
	Throughput     float64 `json:"throughput_percent,omitempty"`
	AllocationRate uint64  `json:"allocation_bytes_per_second,omitempty"`
	PromotionRate  uint64  `json:"promotion_bytes_per_second,omitempty"`
	Trend          *Trend  `json:"trend,omitempty"`
	// Exhausted is the area that the log shows to be full, if any.
	Exhausted string `json:"exhausted,omitempty"`
	Distress  string `json:"distress,omitempty"` // how it shows that
	// Recovered is the live set that a full heap fell back to by itself, or 0.
	Recovered   uint64 `json:"recovered_to_bytes,omitempty"`
	DistressRun *Run   `json:"-"`
	Line        int    `json:"-"`
	// Metaspace is its last size, in bytes.
	Metaspace uint64 `json:"metaspace_bytes,omitempty"`

	limitKB   uint64
	untilFull []Event // those that the Trend is of
}

func (r *Run) end() Event { return r.Events[len(r.Events)-1] }

// Summarize works out the figures of a log that has a run.
func (l Log) Summarize() Summary {
	s := Summary{
		Format: l.Format, Collector: l.Collector, Generational: l.Generational, Version: l.Version, Runs: len(l.Runs),
		MaxHeap: l.MaxHeap, Stalls: l.Stalls, OutOfMemoryLines: len(l.OutOfMemoryLines),
	}
	var pauses []float32
	for _, run := range l.Runs {
		for _, e := range run.Events {
			s.LargestCapacityKB = max(s.LargestCapacityKB, uint64(e.Capacity))
			if e.Traits&Paused != 0 {
				pauses, s.TotalPauseMS = append(pauses, e.Pause), s.TotalPauseMS+float64(e.Pause)
			}
			if e.Traits&Full != 0 {
				s.FullGCs++
			}
		}
	}
	slices.Sort(pauses)
	percentile := func(share float64) float64 {
		if len(pauses) == 0 {
			return 0
		}
		return rounded(float64(pauses[int(math.Ceil(share*float64(len(pauses))))-1]))
	}
	s.Pauses, s.TotalPauseMS = len(pauses), rounded(s.TotalPauseMS)
	s.MedianMS, s.P95MS, s.P99MS, s.MaxPauseMS = percentile(0.5), percentile(0.95), percentile(0.99), percentile(1)

	// A run that failed matters more than the restart after it.
	run := l.Runs[len(l.Runs)-1]
	limitKB, worst := cmp.Or(s.MaxHeap>>10, s.LargestCapacityKB, l.impliedKB), distress{}
	for _, earlier := range l.Runs {
		if d := l.distress(earlier, limitKB); d.area != "" {
			run, worst = earlier, d
		}
	}
	s.Exhausted, s.Distress, s.Line = worst.area, worst.how, worst.line
	untilFull := run.Events[:cmp.Or(worst.events, len(run.Events))]
	if worst.events > 0 {
		s.Recovered = recovery(run.Events[worst.events-1:])
	}
	s.DistressRun, s.Line = run, cmp.Or(s.Line, int(run.end().Line))
	s.addRates(run)
	s.Trend = trendOf(untilFull, limitKB, worst.area == "heap")
	s.limitKB, s.untilFull = limitKB, untilFull
	return s
}

func rounded(x float64) float64 { return math.Round(x*1000) / 1000 }

func (s *Summary) addRates(run *Run) {
	var paused, allocated, promoted float64
	var previous uint32
	for i, e := range run.Events {
		if s.Metaspace = cmp.Or(uint64(e.Metaspace)<<10, s.Metaspace); i > 0 {
			paused, promoted = paused+float64(e.Pause)/1000, promoted+float64(e.Promoted)
		}
		if previous > 0 && e.Before > previous {
			allocated += float64(e.Before - previous)
		}
		if e.Before > 0 {
			previous = max(e.After, 1)
		}
	}
	if seconds := run.end().Time - run.Events[0].Time; seconds > 0 && run.Events[0].Time != NoTime {
		s.Seconds, s.Throughput = rounded(seconds), rounded(max(0, 100-100*paused/seconds))
		s.AllocationRate, s.PromotionRate = uint64(allocated*1024/seconds), uint64(promoted*1024/seconds)
	}
}
