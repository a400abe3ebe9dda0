package facts

import (
	"math"
	"slices"
	"strings"

	"whyoom/internal/heap"
	"whyoom/internal/heap/holder"
	"whyoom/internal/jvm/catalog"
	"whyoom/internal/jvm/origin"
)

// A Pattern is what the values in a holder show, and its path does not. The zero Pattern is none.
type Pattern struct {
	Kind PatternKind
	// Bound is the maximum of a cache or a BoundedQueue, or 0 if that is in the program's code.
	Bound int64
	// Held is what a BoundedCache counts against its Bound: its entries, or their weight. It is 0 if unknown.
	Held int64
	// Full says that a BoundedCache has reached its maximum, and so had stopped growing.
	Full bool
	// Cache is the catalog's entry for a library's cache.
	Cache *catalog.Cache
	// KeyClass is the class of EqualKeys.
	KeyClass string
	// Period is the number of different RepeatedEntries.
	Period int
}

// A PatternKind is a common mistake, or a bound.
type PatternKind int

// The kinds of pattern.
const (
	NoPattern PatternKind = iota
	UnboundedCache
	BoundedCache
	// OverfullCache has far more entries than its maximum, since it cannot evict them.
	OverfullCache
	BoundedQueue
	// CancelledTasks wait in an executor until their time, and CancelledTimerTasks in a Timer.
	CancelledTasks
	CancelledTimerTasks
	PeriodicTasks
	// WeakKeysKept is a WeakHashMap whose values refer to their own keys.
	WeakKeysKept
	// EqualKeys have the same content, but equals() tells them apart.
	EqualKeys
	// RepeatedEntries are the same records, again and again in the same order.
	RepeatedEntries
)

func patternOf(h *heap.Heap, found holder.Holder) Pattern {
	if h.IsPHD() { // where a maximum of 0 would only be one that it does not have
		return Pattern{}
	}
	point := found.AccumulationPoint()
	for _, step := range append(slices.Clip(found.Path), point) {
		if pattern := libraryCache(h, step.Object, found); pattern.Kind != NoPattern {
			return pattern
		}
	}
	if slots := found.Path.Last(); strings.Contains(slots.Owner, "disruptor.RingBuffer") && slots.Entries != nil {
		return Pattern{Kind: BoundedQueue, Bound: int64(*slots.Entries)}
	}
	if point.Object == heap.None {
		return Pattern{}
	}
	probes := []func(*heap.Heap, heap.Object) Pattern{scheduledTasks, queueBound, weakKeysKept, equalKeys, evictingMap}
	if found.Similar == 1 { // where each thread has such a list, their number or their lifetime says more
		probes = append(probes, repeatedEntries)
	}
	for _, probe := range probes {
		if pattern := probe(h, point.Object); pattern.Kind != NoPattern {
			return pattern
		}
	}
	// The memory may be in a map's values, and the mistake in its keys.
	if outer := found.Path.Last().Object; outer != point.Object && outer != heap.None {
		return equalKeys(h, outer)
	}
	return Pattern{}
}

func libraryCache(h *heap.Heap, o heap.Object, found holder.Holder) Pattern {
	cache := catalog.CacheOf(h.ClassOf(o).Lineage())
	if cache == nil {
		return Pattern{}
	}
	// A cache that never finds a key fills whatever its maximum is.
	if keys := equalKeys(h, h.Follow(o, "data")); keys.Kind != NoPattern {
		keys.Cache = cache
		return keys
	}
	maximum := h.Fields(o).Get(cache.Maximum).Int()
	if maximum <= 0 {
		return Pattern{Kind: UnboundedCache, Cache: cache}
	}
	const notEvictedYet = 100
	if held := found.AccumulationPoint(); held.Entries != nil && int64(*held.Entries)/2 > maximum+notEvictedYet {
		if catalog.CacheOf([]string{held.Owner}) == cache {
			return Pattern{Kind: OverfullCache, Bound: maximum, Cache: cache}
		}
	}
	entries := 0
	if len(found.Contents) > 0 {
		entries = found.Contents[0].Objects
	}
	if found.Inner != nil { // Guava's are in segments
		entries = max(entries, found.Inner.Similar)
	}
	// The maximum counts entries, or else it is a weight, which is usually in bytes.
	isFull := int64(entries) >= maximum/10*9 ||
		maximum >= IdleHeap && found.Bytes >= uint64(maximum) && entries < 100_000
	return Pattern{Kind: BoundedCache, Bound: maximum, Held: cacheWeight(h, o), Full: isFull, Cache: cache}
}

// evictingMap finds the usual home-made cache: a subclass of LinkedHashMap, made to override removeEldestEntry.
func evictingMap(h *heap.Heap, o heap.Object) Pattern {
	o = unwrapped(h, o)
	class := h.ClassOf(o)
	if !class.Extends("java.util.LinkedHashMap") || !origin.IsApplication(class.Name) {
		return Pattern{}
	}
	if h.Fields(o).Get("accessOrder").Bits == 0 {
		return Pattern{}
	}
	return Pattern{Kind: BoundedCache}
}

// unwrapped returns the map inside a set or a synchronized view.
func unwrapped(h *heap.Heap, o heap.Object) heap.Object {
	const deepest = 3
	for range deepest {
		inner := max(h.Follow(o, "m"), h.Follow(o, "map"), h.Follow(o, "c"))
		if inner == heap.None || !origin.IsPlatform(h.ClassOf(o).Name) {
			break
		}
		o = inner
	}
	return o
}

// sample returns about that many evenly spaced elements of an array.
func sample(h *heap.Heap, array heap.Object, wanted int) []heap.Object {
	if array == heap.None {
		return nil
	}
	return evenly(h.Graph.Edges(array), wanted)
}

func evenly(all []heap.Object, wanted int) (some []heap.Object) {
	for i := 0; i < len(all); i += max(1, len(all)/wanted) {
		some = append(some, all[i])
	}
	return some
}

// majority reports whether more than half of an array's elements are so.
func majority(h *heap.Heap, array heap.Object, isSo func(heap.Values) bool) bool {
	const sampled = 1000
	elements := sample(h, array, sampled)
	count := 0
	for _, element := range elements {
		if isSo(h.Fields(element)) {
			count++
		}
	}
	return count > len(elements)/2
}

// scheduledTasks tells the tasks that will never leave an executor's or a Timer's queue from those
// that wait their turn.
func scheduledTasks(h *heap.Heap, queue heap.Object) Pattern {
	const timerTaskCancelled, futureTaskCancelled = 3, 4
	var tasks heap.Object
	var cancelledFrom int64
	var cancelled PatternKind
	switch name := h.ClassOf(queue).Name; {
	case strings.HasSuffix(name, "$DelayedWorkQueue"):
		tasks, cancelledFrom, cancelled = h.Follow(queue, "queue"), futureTaskCancelled, CancelledTasks
	case name == "java.util.TimerTask[]":
		tasks, cancelledFrom, cancelled = queue, timerTaskCancelled, CancelledTimerTasks
	default:
		return Pattern{}
	}
	if majority(h, tasks, func(task heap.Values) bool { return task.Get("state").Int() >= cancelledFrom }) {
		return Pattern{Kind: cancelled}
	}
	if majority(h, tasks, func(task heap.Values) bool { return task.Get("period").Int() != 0 }) {
		return Pattern{Kind: PeriodicTasks}
	}
	return Pattern{}
}

func queueBound(h *heap.Heap, queue heap.Object) Pattern {
	var capacity int64
	switch class := h.ClassOf(queue); {
	case class.Extends(concurrent + "ArrayBlockingQueue"):
		capacity = int64(h.KindOf(h.Follow(queue, "items")).Length)
	case class.Extends(concurrent + "LinkedBlockingQueue"), class.Extends(concurrent + "LinkedBlockingDeque"):
		capacity = h.Fields(queue).Get("capacity").Int()
	}
	if capacity <= 0 || capacity == math.MaxInt32 {
		return Pattern{}
	}
	return Pattern{Kind: BoundedQueue, Bound: capacity}
}

func weakKeysKept(h *heap.Heap, o heap.Object) Pattern {
	o = unwrapped(h, o)
	if !h.ClassOf(o).Extends("java.util.WeakHashMap") {
		return Pattern{}
	}
	keepsItsKey := func(entry heap.Values) bool {
		return leadsTo(h, entry.Get("value").Target, entry.Get("referent").Target)
	}
	if !majority(h, h.Follow(o, "table"), keepsItsKey) {
		return Pattern{}
	}
	return Pattern{Kind: WeakKeysKept}
}

// leadsTo reports whether an object is among the nearest that another refers to.
func leadsTo(h *heap.Heap, from, to heap.Object) bool {
	const nearest = 200
	queue := []heap.Object{from}
	for i := 0; i < min(len(queue), nearest) && to != heap.None; i++ {
		if queue[i] == to {
			return true
		}
		if queue[i] != heap.None && h.KindOf(queue[i]).Mirror == nil {
			edges := h.Graph.Edges(queue[i])
			queue = append(queue, edges[:min(len(edges), nearest)]...)
		}
	}
	return false
}
