package sim

import (
	"fmt"
	"slices"

	"whyoom/internal/jvm/area"
	"whyoom/internal/jvm/plan"
	"whyoom/internal/learn/sim/workload"
)

// A plan and a simulation describe a program's classes, threads and buffers in different terms. This file translates.

const typicalBuffer = 64 * kib

// buffersFor divides direct memory into buffers of one size.
func buffersFor(bytes uint64) (count, size int64) {
	size = min(int64(bytes), typicalBuffer)
	return int64(bytes) / max(size, 1), size
}

// withLoad replaces what a program has from start to end by the parts of a load that are known. What grows stays.
func withLoad(activities []workload.Activity, load plan.Load) []workload.Activity {
	buffers, bufferSize := buffersFor(load.Direct)
	for _, given := range []workload.Activity{
		{Kind: workload.Classes, Name: "classes", Count: int64(load.Classes), Class: workload.AverageClass},
		{Kind: workload.Threads, Name: "threads", Count: int64(load.Threads)},
		{Kind: workload.Buffers, Name: "direct buffers", Count: buffers, Size: bufferSize},
	} {
		if given.Count == 0 {
			continue
		}
		given.Lifetime = workload.Forever
		activities = slices.DeleteFunc(slices.Clone(activities), func(a workload.Activity) bool {
			return a.Kind == given.Kind && a.Rate == 0 && a.Start == 0 && a.Lifetime == workload.Forever && len(a.Holds) == 0
		})
		activities = append(activities, given)
	}
	return activities
}

// Service returns the workload of the program that a plan describes: it has the plan's load, and fills its heap.
func Service(p plan.Plan) []byte {
	const (
		methodSize = 4 * kib
		text       = `# A service that fills its heap in time, and has a steady load besides.
version: %d
duration: 30d
activities:
  - {objects: leaked objects, size: 1k, rate: 1000/s, lifetime: forever}
  - {classes: classes, count: %d}
  - {threads: threads, count: %d}
  - {buffers: direct buffers, count: %d, size: %d}
  - {code: compiled methods, count: %d, size: %d}
`
	)
	buffers, bufferSize := buffersFor(max(p.Load.Direct, 1))
	methods := max(p.Budget.Of(plan.Code)/methodSize, 1)
	return fmt.Appendf(nil, text, workload.Version, p.Load.Classes, p.Load.Threads, buffers, bufferSize, methods, methodSize)
}

func (r Result) peakLoad() plan.Load {
	peak := func(id area.ID) uint64 {
		for _, series := range r.Timeline.Series {
			if series.Area == id {
				return uint64(slices.Max(series.Used))
			}
		}
		return 0
	}
	metaspace := peak(area.ForClasses(r.JDK))
	return plan.Load{
		Classes:   int(float64(metaspace) / ClassSize(r.JDK)),
		Threads:   max(int(peak(area.Threads))-ownThreads, 1),
		Direct:    peak(area.Direct),
		Metaspace: metaspace,
		Code:      peak(area.CodeCache),
	}
}

// MachineMemory returns the memory that a JVM with this heap is taken to have, if it has no limit.
func MachineMemory(heap uint64) uint64 { return max(machineMemory, 2*heap) }
