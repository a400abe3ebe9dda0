package plan

import (
	"fmt"
	"slices"
	"sort"
	"strings"

	"whyoom/internal/base/align"
	"whyoom/internal/jvm/sizing"
)

// A Recommendation is a set of flags with which each area gives a Java error before the kernel kills.
type Recommendation struct {
	// Flags are those that the model knows, after the Edits. They are not a whole command line.
	Flags []string `json:"flags"`
	Edits
	// Memory is the limit that they are for. It is the given one unless that is too small for any heap.
	Memory uint64 `json:"memory"`
	// Total and Headroom are estimates, for the heap, the classes, the code and the buffers all at their limits.
	Total    uint64 `json:"total"`
	Headroom uint64 `json:"headroom"`
	// MemoryForHeap is the limit that the given heap would need, if that is more than the recommended one.
	MemoryForHeap uint64 `json:"memory_for_given_heap,omitempty"`
	// Caveat is set if the flags do nothing for the failure that the program has had.
	Caveat string `json:"caveat,omitempty"`

	options sizing.Options // the Flags, parsed
}

const (
	step         = 8 * mib // recommended sizes are multiples of this
	smallestHeap = 16 * mib
)

// wantedHeadroom covers what no flag limits: more threads, native libraries, other processes,
// and errors in the estimates.
func wantedHeadroom(memory uint64) uint64 { return max(min(memory/12, gib+memory/64), 12*mib) }

// FlagSize writes a size as a flag takes it.
func FlagSize(size uint64) string {
	switch {
	case size%gib == 0:
		return fmt.Sprint(size/gib, "g")
	case size%mib == 0:
		return fmt.Sprint(size/mib, "m")
	case size%kib == 0:
		return fmt.Sprint(size/kib, "k")
	}
	return fmt.Sprint(size)
}

// limits are those of the areas outside the heap.
type limits struct{ classes, code, direct uint64 }

// offHeapLimits gives each area 1.5 times its likely need, and more where there is plenty of memory.
// A limit that was given stays if it is enough, and at most a quarter of the memory.
func (c configuration) offHeapLimits() limits {
	j := c.jvm
	choose := func(need, plenty, given uint64, flags ...string) uint64 {
		if j.Options.Has(flags...) && given >= max(need, mib) && given <= j.Memory/4 {
			return given
		}
		return align.Up(max(need/2*3, plenty), step)
	}
	classes := choose(c.load.metaspace(), min(j.Memory/16, 512*mib), classLimit(j), "MaxMetaspaceSize", "MaxPermSize")
	code := choose(c.load.code(j), min(j.Memory/32, 240*mib), j.CodeCache.Limit, "ReservedCodeCacheSize")
	direct := choose(c.load.Direct, min(j.Memory/32, gib), j.Direct.Limit, "MaxDirectMemorySize")
	return limits{
		classes: max(classes, 16*mib),
		code:    min(code, 2*gib),
		direct:  direct,
	}
}

// keptOptions are the given ones that do no harm, and that the recommendation does not set itself.
func (c configuration) keptOptions(heap uint64) sizing.Options {
	j := c.jvm
	replaced := slices.Concat(heapLimitFlags, []string{
		"InitialHeapSize", "MinHeapSize", "InitialRAMPercentage", "InitialRAMFraction", "SoftMaxHeapSize", "OldSize",
		"MaxMetaspaceSize", "MaxPermSize", "PermSize",
		"MaxDirectMemorySize", "DisableExplicitGC", "UseContainerSupport",
		"ReservedCodeCacheSize", "InitialCodeCacheSize",
		"NonNMethodCodeHeapSize", "ProfiledCodeHeapSize", "NonProfiledCodeHeapSize",
	})
	if j.Options.Bool("DisableExplicitGC", false) {
		replaced = append(replaced, "ExplicitGCInvokesConcurrent")
	}
	if j.Stack > hugeStack {
		replaced = append(replaced, "ThreadStackSize")
	}
	if max(j.Options.Bytes("NewSize", 0), j.Options.Bytes("MaxNewSize", 0)) > heap/2 {
		replaced = append(replaced, "NewSize", "MaxNewSize")
	}
	if j.Options.Bytes("CompressedClassSpaceSize", gib) < c.load.metaspace()/4 {
		replaced = append(replaced, "CompressedClassSpaceSize")
	}
	return slices.DeleteFunc(j.Options.Without(replaced...), func(option sizing.Option) bool {
		last, _ := j.Options.Get(option.Name)
		// An Unlock flag must stay in front of what it unlocks.
		overridden := option != last && !strings.HasPrefix(option.Name, "Unlock")
		return overridden || c.isOpaque(option)
	})
}

// attempt returns the flags for a heap, and what they come to with every area at its limit.
func (c configuration) attempt(memory, heap uint64) Recommendation {
	j := c.jvm
	offHeap := c.offHeapLimits()
	flags := []string{"-Xmx" + FlagSize(heap)}
	if j.Heap.Initial == j.Heap.Limit && j.Options.Has("InitialHeapSize", "InitialRAMPercentage") {
		flags = append(flags, "-Xms"+FlagSize(heap))
	}
	flags = append(flags,
		c.classes.LimitFlag()+"="+FlagSize(offHeap.classes),
		"-XX:MaxDirectMemorySize="+FlagSize(offHeap.direct),
		"-XX:ReservedCodeCacheSize="+FlagSize(offHeap.code),
	)
	if j.Options.Bool("DisableExplicitGC", false) {
		flags = append(flags, "-XX:+ExplicitGCInvokesConcurrent")
	}

	launch := sizing.Launch{
		JDK:        j.JDK,
		CPUs:       c.launch.CPUs,
		Memory:     memory,
		HostMemory: c.launch.HostMemory,
		Args:       flags,
	}
	own, _ := sizing.Parse(launch)
	jvm, _, err := start(launch, append(own, c.keptOptions(heap)...))
	if err != nil || jvm.Heap.Limit < heap {
		return Recommendation{Memory: memory, Total: sizing.Unlimited}
	}
	full := Load{
		Classes:   c.load.Classes,
		Threads:   c.load.Threads,
		Direct:    offHeap.direct,
		Metaspace: offHeap.classes,
		Code:      offHeap.code,
	}
	budget := Estimate(jvm, full)
	return Recommendation{options: jvm.Options, Memory: memory, Total: budget.Total, Headroom: budget.spare()}
}

func (r Recommendation) fits() bool { return r.Headroom >= wantedHeadroom(r.Memory) }

// firstStep does a binary search, in steps from low to high, for the first size at which holds is true.
func firstStep(low, high uint64, holds func(size uint64) bool) uint64 {
	sizeAt := func(steps int) uint64 { return low + uint64(steps)*step }
	count := int(excess(high, low) / step)
	return sizeAt(sort.Search(count, func(steps int) bool { return holds(sizeAt(steps)) }))
}

// memoryFor returns a round memory limit in which the heap fits.
func (c configuration) memoryFor(heap uint64) uint64 {
	upperBound := 2*(heap+c.budget.Total) + 16*gib
	fits := func(memory uint64) bool { return c.attempt(memory, heap).fits() }
	memory := firstStep(align.Up(heap, step), upperBound, fits)
	unit := uint64(32 * mib) // so that three digits give it exactly
	if memory > 8*gib {
		unit = gib
	} else if memory > 992*mib {
		unit = 256 * mib
	}
	return align.Up(memory, unit)
}

// recommend keeps a heap that was chosen and fits, and else takes the largest that fits.
func (c configuration) recommend() Recommendation {
	j := c.jvm
	memory := j.Memory
	if !c.attempt(memory, smallestHeap).fits() {
		memory = c.memoryFor(2 * smallestHeap)
	}
	tooLarge := func(heap uint64) bool { return !c.attempt(memory, heap).fits() }
	heap := firstStep(smallestHeap, memory, tooLarge) - step
	if heap > 4*gib {
		heap = align.Down(heap, 256*mib)
	}
	chosen := HeapSetting(c.launch, j) != ""
	var memoryForHeap uint64
	if chosen && j.Heap.Limit <= heap {
		heap = j.Heap.Limit
	} else if chosen {
		memoryForHeap = c.memoryFor(j.Heap.Limit)
	}
	if c.wasKilled || c.blamed != nil { // a larger heap would only take room from what was short of it
		heap = min(heap, j.Heap.Limit)
	}
	if justPastOops(heap, j) {
		heap = min(heap, oopsHeap(j))
	}
	r := c.attempt(memory, heap)
	r.Flags = r.options.Shown()
	r.Edits = c.editsTo(r.options)
	r.MemoryForHeap = memoryForHeap
	return r
}
