package facts

import (
	"slices"
	"strings"

	"whyoom/internal/heap"
	"whyoom/internal/heap/holder"
	"whyoom/internal/heap/refpath"
	"whyoom/internal/jvm/catalog"
	"whyoom/internal/jvm/collections"
)

// A WholeCache is a library's cache, seen as the one collection that it is to a programmer.
type WholeCache struct {
	// Step is the index in the holder's Path of the object that the program refers to.
	Step    int
	Entries int
}

// wholeCache returns nil unless the holder is a part of a cache, and not something in one of its values.
func wholeCache(h *heap.Heap, found holder.Holder) *WholeCache {
	path := found.Path
	at := slices.IndexFunc(path, func(step refpath.Step) bool {
		return step.Object != heap.None && catalog.CacheOf(h.ClassOf(step.Object).Lineage()) != nil
	})
	if at < 0 || slices.ContainsFunc(path[at+1:], leadsToValue) {
		return nil
	}
	entries, isCounted := cacheEntries(h, path[at].Object)
	if !isCounted {
		return nil
	}
	// The program has a facade, which is nested in the cache's class or in a superclass.
	for at > 0 && slices.Contains(h.ClassOf(path[at].Object).Lineage(), outerClass(path[at-1].Class)) {
		at--
	}
	return &WholeCache{Step: at, Entries: entries}
}

func leadsToValue(step refpath.Step) bool {
	return step.Via == refpath.ViaEntry || step.Field == collections.Value || step.Field == collections.Referent
}

// cacheEntries counts Caffeine's map, or Guava's segments.
func cacheEntries(h *heap.Heap, cache heap.Object) (entries int, isCounted bool) {
	if data := h.Follow(cache, "data"); data != heap.None {
		return h.Entries(data)
	}
	segments := h.Follow(cache, collections.Segments)
	if segments == heap.None {
		return 0, false
	}
	for _, segment := range h.Graph.Edges(segments) {
		entries += int(h.Field(segment, "count").Int())
	}
	return entries, entries > 0
}

// cacheWeight is Caffeine's own count, or that of Guava's segments. Without a weigher, each entry weighs 1.
func cacheWeight(h *heap.Heap, cache heap.Object) (weight int64) {
	segments := h.Follow(cache, collections.Segments)
	if segments == heap.None {
		return h.Field(cache, "weightedSize").Int()
	}
	for _, segment := range h.Graph.Edges(segments) {
		weight += h.Field(segment, "totalWeight").Int()
	}
	return weight
}

func outerClass(name string) string {
	outer, _, _ := strings.Cut(name, "$")
	return outer
}
