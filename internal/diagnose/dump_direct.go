package diagnose

import (
	"cmp"
	"slices"

	"whyoom/internal/area"
	"whyoom/internal/graph"
	"whyoom/internal/heap"
	"whyoom/internal/holder"
	"whyoom/internal/trail"
	"whyoom/internal/words"
)

// Direct is the live direct buffers. Their bytes are outside the heap, so retained sizes miss them.
type Direct struct {
	Buffers  int
	Capacity uint64
	Limit    uint64      // 0 if unknown
	Owner    trail.Trail // of the largest share
	Share    float64     // an estimate, from a sample
}

// counterIn reads a static AtomicLong or long, whichever of the names a version has.
func counterIn(h *heap.Heap, class string, names ...string) uint64 {
	for _, name := range names {
		if value, ok := h.ClassNamed(class).Static(name); ok && value.Target != heap.None {
			return h.Fields(value.Target).Get("value").Bits
		} else if ok {
			return value.Bits
		}
	}
	return 0
}

// directBuffers skips the work where the JDK's and Netty's counters show little in use.
func directBuffers(h *heap.Heap, live uint64) (d Direct) {
	used := counterIn(h, "java.nio.Bits", "TOTAL_CAPACITY", "totalCapacity") + counterIn(h, "io.netty.util.internal.PlatformDependent", "DIRECT_MEMORY_COUNTER")
	if d.Limit = counterIn(h, "java.nio.Bits", "MAX_MEMORY", "maxMemory"); used < idleHeap || used < min(live/4, d.Limit/2) {
		return d
	}
	type buffer struct {
		object heap.Object
		upTo   uint64 // the capacity of this one and all before it
	}
	var buffers []buffer
	class, tree := h.ClassNamed("java.nio.DirectByteBuffer"), h.Tree()
	image, modules := h.ClassNamed("jdk.internal.jimage.ImageReader$SharedImageReader"), map[heap.Object]bool{}
	var candidates []heap.Object
	for p := graph.Top + 1; int(p) < tree.Len(); p++ {
		switch h.Kinds()[tree.Kind(p)].Class {
		case class:
			candidates = append(candidates, tree.Node(p))
		case image: // the JVM's own mapping of its modules looks like any other buffer
			modules[h.Follow(tree.Node(p), "memoryMap")], modules[h.Follow(tree.Node(p), "memoryMap", "att")] = true, true
		}
	}
	for _, o := range candidates {
		// A slice has its parent attached, and a mapped file a descriptor.
		if fields := h.Fields(o); !modules[o] && fields.Get("att").Bits == 0 && fields.Get("fd").Bits == 0 {
			d.Capacity += uint64(max(0, fields.Get("capacity").Int()))
			buffers = append(buffers, buffer{o, d.Capacity})
		}
	}
	if d.Buffers = len(buffers); d.Capacity == 0 {
		return Direct{}
	}
	// The sample is of bytes, so that one large buffer outweighs many small ones.
	const draws = 50
	var drawn []heap.Object
	for i := range uint64(draws) {
		at, _ := slices.BinarySearchFunc(buffers, 1+d.Capacity/draws*i, func(b buffer, n uint64) int { return cmp.Compare(b.upTo, n) })
		drawn = append(drawn, buffers[at].object)
	}
	trails, votes := holder.Why(h, slices.Compact(slices.Clone(drawn))), map[string]float64{}
	for _, o := range drawn {
		if t := trails[o]; t != nil {
			if votes[t.Signature()] += 1.0 / draws; votes[t.Signature()] > d.Share {
				d.Owner, d.Share = t, votes[t.Signature()]
			}
		}
	}
	return d
}

const releaseBuffers = "Release these buffers when they are finished with, or bound their number. Raise -XX:MaxDirectMemorySize only if all are needed at once."

// directFull applies to a dump that somebody asked for, since the JVM writes none when direct memory runs out.
func directFull(d Dump) (Verdict, bool) {
	if d.failed() || d.Direct.Limit == 0 || d.Direct.Capacity < d.Direct.Limit/100*95 {
		return Verdict{}, false
	}
	v := Verdict{
		Area: area.Direct, Kind: Unexplained, Confidence: Medium, Fix: releaseBuffers,
		Summary: "Direct memory is at its limit of " + words.Bytes(d.Direct.Limit), Next: []string{"whyoom", "explain", string(area.Direct)},
	}
	if d.Direct.Share >= 0.5 {
		v.Kind, v.Culprit = Leak, pinName(d.Direct.Owner)
	}
	return v, true
}

func (d Dump) directEvidence() Evidence {
	lines := []string{words.Plural(d.Direct.Buffers, "direct buffer") + " with " + words.Bytes(d.Direct.Capacity) + " outside the heap"}
	if d.Direct.Owner != nil {
		lines[0] += "; about " + words.Percent(uint64(d.Direct.Share*1000+0.5), 1000) + " of it is held like this:"
	}
	return Evidence{"Direct", append(lines, pinLines(d.Direct.Owner)...), d.Path, 0}
}
