package sim

import (
	"slices"

	"whyoom/internal/jvm/plan"
	"whyoom/internal/jvm/sizing"
	"whyoom/internal/learn/sim/workload"
)

const (
	kib = 1 << 10
	mib = 1 << 20
)

// A baseline is the memory that a JVM uses when a small program's main method starts. The figures are measured.
type baseline struct {
	since int // the first JDK that it is for
	// heap is its reachable objects, and archived is the part of them that comes from the CDS archive.
	heap, archived int64
	classes        metadata
	code           int64
	// data and resident are the memory outside all areas: the JVM's own threads, tables, allocator and archive.
	data, resident int64
}

func baselineOf(jdk int, flags []string) baseline {
	const lastWithoutArchive = 11
	if slices.Contains(flags, "-Xshare:off") {
		jdk = min(jdk, lastWithoutArchive)
	}
	known := []baseline{
		{
			since:    6,
			heap:     240 * kib,
			archived: 0,
			classes:  metadata{class: 300 * kib, other: 2600 * kib},
			code:     380 * kib,
			data:     8 * mib,
			resident: 4 * mib,
		},
		{
			since:    8,
			heap:     245 * kib,
			archived: 0,
			classes:  metadata{class: 384 * kib, other: 4224 * kib},
			code:     1100 * kib,
			data:     10 * mib,
			resident: 6 * mib,
		},
		{
			since:    9,
			heap:     528 * kib,
			archived: 0,
			classes:  metadata{class: 640 * kib, other: 6240 * kib},
			code:     1230 * kib,
			data:     17 * mib,
			resident: 5 * mib,
		},
		{
			since:    12,
			heap:     490 * kib,
			archived: 0,
			classes:  metadata{class: 128 * kib, other: 1024 * kib},
			code:     1200 * kib,
			data:     29 * mib,
			resident: 15 * mib,
		},
		{
			since:    19,
			heap:     1148 * kib,
			archived: 1073 * kib,
			classes:  metadata{class: 128 * kib, other: 1088 * kib},
			code:     1380 * kib,
			data:     29 * mib,
			resident: 15 * mib,
		},
		{
			since:    24,
			heap:     1254 * kib,
			archived: 1156 * kib,
			classes:  metadata{class: 128 * kib, other: 1024 * kib},
			code:     1370 * kib,
			data:     30 * mib,
			resident: 15 * mib,
		},
	}
	var base baseline
	for _, each := range known {
		if each.since <= jdk {
			base = each
		}
	}
	return base
}

// OwnHeap is the bytes of the objects that a JDK has in the heap before the program makes any.
func OwnHeap(jdk int) float64 { return float64(baselineOf(jdk, nil).heap) }

// OwnMetadata is the same for its classes.
func OwnMetadata(jdk int) float64 { return float64(baselineOf(jdk, nil).classes.total()) }

// ClassSize is the bytes of metadata that an average class takes.
func ClassSize(jdk int) float64 {
	classes := newMethodArea(sizing.JVM{JDK: jdk}, metadata{})
	return float64(classes.sizeOf(workload.AverageClass).total())
}

const (
	ownThreads     = 12 // about how many threads a JVM has besides the program's
	ownJavaThreads = 6  // those of them whose stack size is -Xss
)

// overheads are the RAM that a running program costs beside its areas, as a plan estimates it.
type overheads struct {
	perThread, perClass int64
	perHeapByte         float64 // the collector's tables
	warm                int64   // the compilers' scratch memory, once they have warmed up
}

func overheadsOf(jvm sizing.JVM) overheads {
	// Metaspace is set to almost nothing, since methodArea accounts for it.
	with := func(classes, threads int) plan.Budget {
		return plan.Estimate(jvm, plan.Load{Classes: classes, Threads: threads, Metaspace: 1})
	}
	bare := with(0, 0)
	return overheads{
		perThread:   int64(with(0, 1).Total - bare.Total),
		perClass:    int64(with(1, 0).Total - bare.Total),
		perHeapByte: float64(bare.Of(plan.GC)) / float64(jvm.Heap.Limit),
		warm:        int64(bare.Of(plan.Runtime)),
	}
}
