package facts

import (
	"cmp"
	"fmt"
	"slices"

	"whyoom/internal/jvm/footprint"
	"whyoom/internal/jvm/plan"
	"whyoom/internal/jvm/sizing"
)

// PlanRequest returns the JVM's settings and load, for the model in jvm/plan. What the evidence does not tell is zero.
func (p *Process) PlanRequest() plan.Request {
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
	if p.Exhausted != "" {
		r.Incident = &plan.Incident{Area: p.Exhausted, Launch: r.Launch}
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
