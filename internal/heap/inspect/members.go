package inspect

import (
	"whyoom/internal/heap"
	"whyoom/internal/heap/graph"
)

// Members are a part of a collection's entries.
type Members struct {
	Members []Member `json:"members"`
	Total   int      `json:"total"`
	IsMap   bool     `json:"is_map"`
}

// A Member is an entry. Only a map's has a Key, and nil stands for null.
type Member struct {
	Key   *Sized `json:"key,omitempty"`
	Value *Sized `json:"value"`
	// Shallow and Retained are those of the key and the value together.
	Shallow  uint64 `json:"shallow"`
	Retained uint64 `json:"retained"`
}

// firstMembers returns at most count of a collection's entries, and how many it has. A count of 0 means all.
func firstMembers(h *heap.Heap, collection heap.Object, entries *int, count int) (first []heap.Member, total int) {
	all, _ := h.Members(collection)
	for m := range all {
		if count > 0 && len(first) == count {
			total = count + 1
			if entries != nil {
				total = max(total, *entries)
			}
			return first, total
		}
		first = append(first, m)
	}
	return first, len(first)
}

func newMembers(
	h *heap.Heap, shown []heap.Member, total int, position func(heap.Object) graph.Pos, describe func(heap.Object) Sized,
) Members {
	result := Members{Members: make([]Member, len(shown)), Total: total}
	for i, m := range shown {
		member := &result.Members[i]
		if m.Value != heap.None {
			member.Value = new(describe(m.Value))
			member.Shallow = member.Value.Shallow
			member.Retained = member.Value.Retained
		}
		if m.Key == heap.None {
			continue
		}
		result.IsMap = true
		member.Key = new(describe(m.Key))
		if m.Key != m.Value {
			member.Shallow += member.Key.Shallow
			member.Retained = retainedByBoth(h, position(m.Key), position(m.Value))
		}
	}
	return result
}

// retainedByBoth counts once what one of two objects retains through the other.
func retainedByBoth(h *heap.Heap, a, b graph.Pos) uint64 {
	const deepest = 100
	outer, inner := min(a, b), max(a, b)
	above := inner
	for steps := 0; outer != graph.Top && above > outer && steps < deepest; steps++ {
		above = h.Tree().Dominator(above)
	}
	if above == outer {
		return retainedAt(h, outer)
	}
	return retainedAt(h, outer) + retainedAt(h, inner)
}
