package facts

import (
	"cmp"
	"fmt"
	"slices"

	"whyoom/internal/base/align"
	"whyoom/internal/base/humanize"
	"whyoom/internal/jvm/area"
	"whyoom/internal/jvm/footprint"
	"whyoom/internal/jvm/plan"
	"whyoom/internal/jvm/sizing"
)

// PlanRequest returns the JVM's settings and load, for the model in jvm/plan. What the evidence does not tell is zero.
func (p *Process) PlanRequest() plan.Request {
	r := p.statedRequest()
	r.Load = p.withMeasuredLoad(r.Load)
	options, _ := sizing.Parse(r.Launch)
	if heap := p.measuredHeapLimit(); heap >= 1<<20 && !options.Has("MaxHeapSize") {
		r.Args = append(r.Args, heapFlag(heap))
	}
	r = p.withRoomForBuffers(r)
	if p.Exhausted != "" {
		r.Incident = &plan.Incident{Area: p.Exhausted, Launch: r.Launch}
	}
	return r
}

// withMeasuredLoad adds what a capture and an account show. The JVM's own figures for its areas come first.
func (p *Process) withMeasuredLoad(load plan.Load) plan.Load {
	load = load.Or(plan.Load{
		Direct:    p.CapturedArea(area.Direct).Used,
		Metaspace: p.CapturedArea(area.ForClasses(cmp.Or(p.JDK, sizing.DefaultJDK))).Used,
		Code:      p.CapturedArea(area.CodeCache).Used,
	})
	account := p.Native.Latest
	if account.Account == nil {
		return load
	}
	load.Threads = max(load.Threads, account.Threads)
	load.Direct = max(load.Direct, account.measured(footprint.DirectBuffers))
	return load.Or(plan.Load{Metaspace: account.measured(footprint.ClassMetadata), Code: account.measured(footprint.Code)})
}

// measured returns a part as a round size, or 0 if it is only estimated.
func (m Measured) measured(use footprint.Use) uint64 {
	const mib = 1 << 20
	if !m.IsSplit() || m.Parts.IsEstimated(use) {
		return 0
	}
	bytes := m.Parts.Of(use)
	if bytes < 4*mib {
		return bytes
	}
	return align.Down(bytes+mib/2, mib)
}

// measuredHeapLimit is what the running JVM told whyoom, or 0.
func (p *Process) measuredHeapLimit() uint64 {
	captured := p.CapturedArea(area.Heap).Limit
	if account := p.Native.Latest; account.From == FromWhyoom {
		return cmp.Or(account.Heap.Limit, captured)
	}
	return captured
}

// withRoomForBuffers adds a limit for buffers that have outgrown the default one, since the evidence then lacks a flag.
func (p *Process) withRoomForBuffers(r plan.Request) plan.Request {
	jvm, err := sizing.Size(r.Completed().Launch)
	if err != nil || p.Exhausted == area.Direct || jvm.Options.Has("MaxDirectMemorySize") {
		return r
	}
	if limit := jvm.Direct.Limit; r.Load.Direct <= limit+limit/16 {
		return r
	}
	flag := "-XX:MaxDirectMemorySize=" + plan.FlagSize(align.Up(max(r.Memory, r.Load.Direct), 1<<20))
	r.Args = append(r.Args, flag)
	r.Guessed = fmt.Sprintf("The incident's %s of direct buffers are more than the default allows, so %s is a guess.",
		humanize.Bytes(r.Load.Direct), flag)
	return r
}

// statedRequest leaves out captures and accounts. An account that has only totals is split by it.
func (p *Process) statedRequest() plan.Request {
	r := plan.Request{Launch: sizing.Launch{JDK: p.JDK, Args: p.Flags.Args()}}
	for _, text := range p.Texts {
		c := text.Container
		if c == nil || c.Sidecar {
			continue
		}
		r.Name = c.Name
		r.Unseen = []string{"what the container's description does not show, such as a ConfigMap or the image"}
		if c.BadLimit != "" {
			r.Assumed = append(r.Assumed, "The memory limit is left out: "+c.BadLimit+".")
		}
	}
	if crash := p.Crash.Value; crash != nil {
		r.HostMemory = crash.PhysicalKB << 10
		r.Load.Threads = crash.Threads
	}
	if dump := p.Threads.Value; dump != nil {
		r.Load.Threads = dump.Threads - dump.Virtual
	}
	limit, _ := p.MemoryLimit()
	r.Memory = cmp.Or(limit, r.HostMemory)
	if p.Dump != nil {
		r.Load.Classes = len(p.Dump.ClassNames)
		r.Load.Direct = p.Dump.Direct.Capacity
	}
	if p.GC != nil {
		r.Load.Metaspace = p.GC.Metaspace
	}
	if p.GC != nil && p.GC.Format != "unified" {
		r.JDK = cmp.Or(r.JDK, 8) // the last that writes such a log
	}
	tracking, isTracked := p.Tracking()
	if isTracked {
		r.Load = tracking.Load().Or(r.Load)
	}
	r.Args = append(r.Args, p.observedFlags(r.Args)...)

	// A heap that has outgrown its supposed limit shows that the evidence lacks a flag.
	committed := tracking.Budget(0).Of(plan.Heap)
	if atKill := p.Native.AtKill; atKill.HeapFrom == HeapMeasured {
		committed = max(committed, atKill.Parts.Of(footprint.JavaHeap))
	}
	if jvm, err := sizing.Size(r.Completed().Launch); err == nil && committed > jvm.Heap.Limit {
		r.Args = append(r.Args, heapFlag(committed))
	}
	return r
}

func heapFlag(bytes uint64) string { return fmt.Sprintf("-Xmx%dm", bytes>>20) }

// observedFlags gives as flags the heap and the collector that a GC log or a dump shows, where no flag sets them.
func (p *Process) observedFlags(given []string) (flags []string) {
	options, _ := sizing.Parse(sizing.Launch{Args: given})
	heap := p.MaxHeap
	if p.GC != nil {
		heap = cmp.Or(p.GC.MaxHeap, heap)
	} else if idle := idleGC(p).Value; idle != nil {
		heap = cmp.Or(idle.MaxHeap, heap)
	}
	if heap > 0 && !options.Has("MaxHeapSize") {
		flags = append(flags, heapFlag(heap))
	}
	isSet := func(name string) bool { return options.Bool(name, false) }
	if slices.ContainsFunc(sizing.CollectorFlags(), isSet) {
		return flags
	}
	if name := collectorOf(p).Flag(); name != "" {
		flags = append(flags, "-XX:+"+name)
	}
	return flags
}

// Tracking returns the native memory report as the model takes it, and whether there is one.
func (p *Process) Tracking() (plan.Tracking, bool) {
	report := p.NMT.Value
	if report == nil {
		return plan.Tracking{}, false
	}
	return plan.Tracking{
		Committed: report.Committed, Total: report.TotalCommitted, Threads: report.Threads, Classes: report.Classes,
	}, true
}
