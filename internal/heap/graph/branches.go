package graph

import (
	"cmp"
	"math"
	"slices"
	"sort"
	"sync"

	"whyoom/internal/base/mem"
	"whyoom/internal/base/parallel"
)

// Branches has the children of every position of a Tree. Most positions have
// all their children just after them, and only the others need a list.
type Branches struct {
	tree  *Tree
	lists lists[Pos]
	long  sync.Map // Pos -> *sorting
}

// A sorting is the state of a long list, which is in the order of the positions until it is sorted.
type sorting struct {
	sync.Mutex
	done bool
}

const (
	nearChild = 128
	// A longer list does not fit the processor's cache.
	longList = 1 << 12
)

// Branches lists the children.
func (t *Tree) Branches() *Branches {
	arena := t.graph.arena
	broad := newBitmap[Pos](arena, t.Len())
	for p, distance := range t.up.all {
		if distance > nearChild {
			broad.add(p - Pos(distance))
		}
	}
	return &Branches{tree: t, lists: newLists(arena, broad, func(l *lists[Pos]) {
		for p, distance := range t.up.all {
			if up := p - Pos(distance); p != Top && broad.has(up) {
				l.add(up, p)
			}
		}
	})}
}

// Count counts the children of p.
func (b *Branches) Count(p Pos) int { return len(b.unsorted(p)) }

func (b *Branches) unsorted(p Pos) (children []Pos) {
	if b.lists.owners.has(p) {
		return b.lists.of(p)
	}
	for child := p + 1; child <= p+nearChild && int(child) < b.tree.Len(); child++ {
		if Pos(b.tree.up.small[child]) == child-p {
			children = append(children, child)
		}
	}
	return children
}

// Of returns the children of p, largest first. The caller must not change them.
func (b *Branches) Of(p Pos) []Pos {
	children := b.unsorted(p)
	if len(children) <= longList {
		children = slices.Clone(children)
		b.tree.sortLargestFirst(children)
		return children
	}
	state := b.lockList(p)
	defer state.Unlock()
	if !state.done {
		b.tree.sortLargestFirst(children)
		state.done = true
	}
	return children
}

// First is Of for a caller that needs only the first n, which spares a long list its sorting.
func (b *Branches) First(p Pos, n int) []Pos {
	children := b.unsorted(p)
	if len(children) <= longList || n > longList || n <= 0 {
		return b.Of(p)
	}
	state := b.lockList(p)
	defer state.Unlock()
	if state.done {
		return children
	}
	return b.tree.largestOf(n, slices.Values(children))
}

func (b *Branches) lockList(p Pos) *sorting {
	known, _ := b.long.LoadOrStore(p, new(sorting))
	state := known.(*sorting)
	state.Lock()
	return state
}

// Prepare sorts the long lists now, so that Of is always quick.
func (b *Branches) Prepare() {
	parallel.Ranges(b.tree.Len(), func(_, from, to int) {
		for p := range b.lists.owners.between(from, to) {
			if b.Count(p) > longList {
				b.Of(p)
			}
		}
	})
}

// CompareRetained orders positions by what they retain, largest first, and equal ones as they come.
func (t *Tree) CompareRetained(a, b Pos) int {
	return cmp.Or(cmp.Compare(t.Retained(b), t.Retained(a)), cmp.Compare(a, b))
}

func (t *Tree) sortLargestFirst(list []Pos) {
	if len(list) > longList {
		// Each comparison would miss the cache, so the sizes are sorted with the positions.
		// Only those whose size overflowed are then left to sort.
		keys := mem.MakeHot[uint64](t.graph.arena, len(list))
		defer mem.Free(t.graph.arena, keys)
		for i, p := range list {
			keys[i] = uint64(math.MaxUint32-t.retained.at(p))<<32 | uint64(p)
		}
		slices.Sort(keys)
		for i, key := range keys {
			list[i] = Pos(key)
		}
		list = list[:sort.Search(len(list), func(i int) bool { return t.retained.at(list[i]) != overflowed })]
	}
	slices.SortFunc(list, t.CompareRetained)
}
