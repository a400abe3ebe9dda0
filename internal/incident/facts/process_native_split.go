package facts

import (
	"cmp"
	"slices"

	"whyoom/internal/evidence"
	"whyoom/internal/evidence/gclog"
	"whyoom/internal/jvm/footprint"
	"whyoom/internal/jvm/plan"
	"whyoom/internal/jvm/sizing"
)

// totals are a process's resident bytes as the kernel sorts them.
type totals struct {
	resident, anonymous, shared, swapped uint64
	// heapInShmem is ZGC's heap. It is a part of shared, where it may count three times.
	heapInShmem uint64
	threads     int
}

func idleGC(p *Process) Found[gclog.Header] {
	return Find(p, func(t *evidence.Text) *gclog.Header { return t.IdleGC })
}

// collectorOf returns "" unless a GC log or a flag names it.
func collectorOf(p *Process) sizing.Collector {
	if p.GC != nil && p.GC.Collector != "" {
		return sizing.Collector(p.GC.Collector)
	}
	if idle := idleGC(p).Value; idle != nil {
		return sizing.Collector(idle.Collector)
	}
	for _, c := range []sizing.Collector{
		sizing.ZGC, sizing.G1, sizing.Parallel, sizing.Serial, sizing.Shenandoah, sizing.CMS,
	} {
		if slices.Contains(p.Flags.Args(), "-XX:+"+c.Flag()) {
			return c
		}
	}
	return ""
}

func usesZGC(p *Process) bool { return collectorOf(p) == sizing.ZGC }

// heapInShmem returns how much of a process's shared memory is its heap. virtual and stat may be unknown.
func heapInShmem(p *Process, t totals, virtual uint64, stat map[string]uint64) uint64 {
	// ZGC reserves 16 times its heap's limit.
	const reserve = 16
	heap := min(t.shared, cmp.Or(sharedIn(stat), t.shared))
	isMapped := heap > t.anonymous && virtual/reserve > heap
	// Up to JDK 23 it reserves that three times, and commits -Xms before it maps any of it.
	isStarting := t.anonymous < 8<<20 && sharedIn(stat) > t.resident && virtual/(reserve*5/2) > sharedIn(stat)
	mayBeZGC := p.GC == nil && collectorOf(p) == "" && (isMapped || isStarting)
	if !usesZGC(p) && !mayBeZGC {
		return 0
	}
	return committedInShmem(p, heap, stat)
}

// committedInShmem takes what is mapped of ZGC's heap. A cgroup is charged for all that is committed, mapped or not.
func committedInShmem(p *Process, mapped uint64, stat map[string]uint64) uint64 {
	heap := max(mapped, sharedIn(stat))
	if p.Heap.Limit == 0 || p.Heap.AtLeast {
		return heap
	}
	return min(heap, p.Heap.Limit)
}

// expectations are what the other files, or else the model of a usual application, say of the JVM's areas.
type expectations struct {
	// heapLimit and metaspace are 0 unless a file gives them.
	heapLimit, metaspace uint64
	heapSource           Source
	budget               plan.Budget
	// direct is 0 unless it was measured.
	direct uint64
}

func expectationsOf(p *Process, t totals) (e expectations) {
	request := p.statedRequest()
	request.JDK = cmp.Or(request.JDK, plan.LikelyJDK(request.Args))
	request.Load.Threads = cmp.Or(t.threads, request.Load.Threads)
	e.metaspace, e.direct = request.Load.Metaspace, request.Load.Direct
	if !p.Heap.AtLeast {
		e.heapLimit, e.heapSource = p.Heap.Limit, p.FlagSource("-Xmx")
	}
	if idle := idleGC(p); idle.Value != nil && e.heapLimit == 0 {
		e.heapLimit, e.heapSource = idle.Value.MaxHeap, idle.At(0)
	}
	// The code and the symbols go with the number of classes.
	if e.metaspace > 0 && request.Load.Classes == 0 {
		const metaspacePerClass = 6 << 10
		request.Load.Classes = int(min(e.metaspace/metaspacePerClass, 1_000_000))
	}
	// The usual load goes by the limit. Without one, the process's own size is the best guide.
	hasLimit := request.Memory > 0
	request.Load = request.Load.Or(plan.UsualLoad(min(cmp.Or(request.Memory, t.resident), 2*t.resident)))
	made, err := plan.Make(request.Completed())
	if err != nil {
		return e
	}
	e.budget = made.Budget
	if heap := made.Areas[0]; heap.SetBy != "" && hasLimit {
		e.heapLimit = cmp.Or(e.heapLimit, *heap.Limit)
	}
	return e
}

// heapCeiling returns the most of the heap that can have been resident at the end.
func heapCeiling(p *Process, known expectations) (uint64, HeapBasis, Source) {
	const fewestEvents = 8
	var events []gclog.Event
	run := killedRun(p)
	if run != nil {
		events = slices.DeleteFunc(slices.Clone(run.Events), func(e gclog.Event) bool { return e.Capacity == 0 })
	}
	if len(events) == 0 {
		if known.heapLimit == 0 {
			return 0, HeapUnknown, Source{}
		}
		return known.heapLimit, HeapAtMostLimit, known.heapSource
	}
	last := events[len(events)-1]
	source := Source{Path: run.PathOf(last), Line: int(last.Line)}
	committed := uint64(last.Capacity) << 10
	limit := cmp.Or(known.heapLimit, ^uint64(0))

	earlyPeak, peak := peakUse(events[:len(events)*3/4]), peakUse(events)
	isLevel := len(events) >= fewestEvents && peak <= earlyPeak+earlyPeak/10
	switch touched := peak + peak/4; {
	case isLevel && touched < committed && !slices.Contains(p.Flags.Args(), "-XX:+AlwaysPreTouch"):
		return touched, HeapAtPeak, source
	case isLevel:
		return committed, HeapAtPeak, source
	case len(events) < fewestEvents && known.heapLimit > 0:
		return limit, HeapAtMostLimit, source
	}
	// The kill may have come in the middle of a collection that enlarged it, which is never logged.
	return min(limit, 2*committed), HeapAtMostCommitted, source
}

// killedRun returns nil without a GC log. Where that has several runs and the kill has no time, the last may be
// the restart. The one that used most of the heap is then the safe bound.
func killedRun(p *Process) *gclog.Run {
	if p.GC == nil {
		return nil
	}
	largest := p.GC.Run
	if p.GC.Runs == 1 || p.Kill == nil || !p.FailedAt().IsZero() {
		return largest
	}
	peak := peakUse(largest.Events)
	for _, text := range p.Texts {
		if text.GC == nil {
			continue
		}
		for _, run := range text.GC.Runs {
			if use := peakUse(run.Events); use > peak {
				largest, peak = run, use
			}
		}
	}
	return largest
}

func peakUse(events []gclog.Event) (peak uint64) {
	for _, e := range events {
		peak = max(peak, uint64(max(e.Before, e.After))<<10)
	}
	return peak
}

// splitTotals divides the anonymous memory by what else is known. What is left over is a lower bound of the rest.
func splitTotals(p *Process, t totals) Measured {
	known := expectationsOf(p, t)
	ceiling, basis, source := heapCeiling(p, known)
	tally := footprint.Tally{"": t.anonymous}
	tally[footprint.MappedFiles] = t.resident - min(t.resident, t.anonymous+t.shared)
	switch {
	case t.heapInShmem > 0:
		basis, source = HeapMeasured, Source{}
		tally[footprint.JavaHeap] = t.heapInShmem
		tallyOutsideHeap(tally, known)
	case basis == HeapUnknown:
		tally[footprint.SharedMemory] = t.shared
	default:
		tally[footprint.SharedMemory] = t.shared
		tally.Move(min(ceiling, roomForHeap(p, t.anonymous, known)), "", footprint.JavaHeap)
		tallyOutsideHeap(tally, known)
	}

	a := tally.Account()
	for i, part := range a.Parts {
		a.Parts[i].Estimated = part.Name != footprint.MappedFiles && part.Name != footprint.SharedMemory
	}
	a.Threads, a.Heap.Limit = t.threads, known.heapLimit
	if p.GC != nil {
		a.Heap.Used = p.GC.Live
	}
	a.Gaps = []footprint.Gap{footprint.BlocksNotRead}
	if t.swapped > 0 {
		a.Gaps = append(a.Gaps, footprint.Swapped)
	}
	return Measured{Account: a, HeapFrom: basis, HeapSource: source}
}

// roomForHeap is what the JVM's other areas leave. Where the model makes those too large, the heap still had some.
func roomForHeap(p *Process, anonymous uint64, known expectations) uint64 {
	others := known.direct + footprint.CollectorTables(anonymous/2)
	for _, use := range []plan.Use{plan.Metadata, plan.Stacks, plan.Code, plan.Runtime} {
		others += known.budget.Of(use)
	}
	least := anonymous / 8
	if p.GC != nil {
		least = max(least, p.GC.Live)
	}
	return max(least, anonymous-min(anonymous, others))
}

func tallyOutsideHeap(tally footprint.Tally, known expectations) {
	tables := footprint.CollectorTables(tally[footprint.JavaHeap])
	parts := footprint.Parts{
		{Name: footprint.ClassMetadata, Bytes: known.budget.Of(plan.Metadata)},
		{Name: footprint.Code, Bytes: known.budget.Of(plan.Code)},
		{Name: footprint.Collector, Bytes: min(known.budget.Of(plan.GC), 2*tables)},
		{Name: footprint.Stacks, Bytes: known.budget.Of(plan.Stacks)},
		{Name: footprint.DirectBuffers, Bytes: known.direct},
	}
	room := tally[""]
	for _, part := range parts.LargestFirst() {
		tally.Move(scaled(part.Bytes, parts.Total(), room), "", part.Name)
	}
	tally.Move(tally[""], "", footprint.OtherAnonymous)
}
