package graph

import (
	"cmp"
	"math"
	"slices"
	"sort"

	"whyoom/internal/mem"
	"whyoom/internal/parallel"
)

// The tables here turn questions that read the whole graph into look-ups. They
// are for those who ask many, and last until the graph's arena is closed.

// lists is a list for each number, all in one array.
type lists[T ~uint32] struct {
	start []uint32
	items []T
}

// newLists returns empty lists, and where to count each one's items before seal.
func newLists[T ~uint32](arena *mem.Arena, n int) (l lists[T], counts []uint32) {
	l.start = mem.Make[uint32](arena, n+2)
	return l, l.start[2:]
}

// seal makes room for what was counted. Each list must then be filled by add.
func (l *lists[T]) seal(arena *mem.Arena) {
	for i := 1; i < len(l.start); i++ {
		l.start[i] += l.start[i-1]
	}
	l.items = mem.Make[T](arena, int(l.start[len(l.start)-1]))
}

func (l *lists[T]) add(owner, item T) {
	l.items[l.start[owner+1]] = item
	l.start[owner+1]++
}

func (l *lists[T]) of(owner T) []T { return l.items[l.start[owner]:l.start[owner+1]] }

// eachLong calls do with every list of several items.
func (l *lists[T]) eachLong(do func([]T)) {
	parallel.Ranges(len(l.start)-2, func(_, from, to int) {
		for owner := T(from); owner < T(to); owner++ {
			if list := l.of(owner); len(list) > 1 {
				do(list)
			}
		}
	})
}

// PositionTable returns each node's position, which is Top for one that no root reaches.
func (t *Tree) PositionTable() []Pos { return t.graph.positionsOf(t.nodes) }

func (g *Graph) positionsOf(order []Node) []Pos {
	positions := mem.MakeHot[Pos](g.arena, g.nodes)
	parallel.Ranges(len(order), func(_, from, to int) {
		for p := from; p < to; p++ {
			positions[order[p]] = Pos(p)
		}
	})
	return mem.Cool(g.arena, positions)
}

// Branches has the children of every position of a Tree.
type Branches struct{ children lists[Pos] }

// Branches lists the children.
func (t *Tree) Branches() *Branches {
	children, counts := newLists[Pos](t.graph.arena, len(t.cells))
	for _, c := range t.cells[1:] {
		counts[c.up]++
	}
	children.seal(t.graph.arena)
	for i, c := range t.cells[1:] {
		children.add(c.up, Pos(i+1))
	}
	children.eachLong(t.sortLargestFirst)
	return &Branches{children}
}

// Of returns the children of p, largest first. The caller must not change them.
func (b *Branches) Of(p Pos) []Pos { return b.children.of(p) }

// CompareRetained orders positions by what they retain, largest first, and equal ones as they come.
func (t *Tree) CompareRetained(a, b Pos) int {
	return cmp.Or(cmp.Compare(t.Retained(b), t.Retained(a)), cmp.Compare(a, b))
}

func (t *Tree) sortLargestFirst(list []Pos) {
	const fitsTheCache = 1 << 12
	if len(list) > fitsTheCache {
		// Each comparison would miss the cache, so the sizes go along. That leaves only overflowed ones unsorted.
		keys := mem.Make[uint64](t.graph.arena, len(list))
		defer mem.Free(t.graph.arena, keys)
		for i, p := range list {
			keys[i] = uint64(math.MaxUint32-t.cells[p].aux)<<32 | uint64(p)
		}
		slices.Sort(keys)
		for i, key := range keys {
			list[i] = Pos(key)
		}
		list = list[:sort.Search(len(list), func(i int) bool { return t.cells[list[i]].aux != overflowed })]
	}
	slices.SortFunc(list, t.CompareRetained)
}

// Backlinks has the stored edges of a graph, reversed.
type Backlinks struct{ sources lists[Node] }

// Backlinks reverses the edges.
func (g *Graph) Backlinks() *Backlinks {
	sources, counts := newLists[Node](g.arena, g.nodes)
	words := g.words[1 : len(g.words)-1]
	for _, w := range words {
		if w&headerBit == 0 && w != Root {
			counts[w]++
		}
	}
	sources.seal(g.arena)
	source := Root
	for _, w := range words {
		if w&headerBit != 0 {
			source++
		} else if w != Root {
			sources.add(w, source)
		}
	}
	sources.eachLong(func(list []Node) { clear(list[len(slices.Compact(list)):]) })
	return &Backlinks{sources}
}

// Of returns the nodes with a stored edge to n, in order and each once. The caller must not change them.
func (b *Backlinks) Of(n Node) []Node {
	list := b.sources.of(n)
	return list[:sort.Search(len(list), func(i int) bool { return list[i] == Root })]
}

// ByPosition returns zeroed working memory with an element for each position, and what frees it.
func ByPosition[T any](t *Tree) (array []T, free func()) {
	array = mem.Make[T](t.graph.arena, len(t.cells))
	return array, func() { mem.Free(t.graph.arena, array) }
}
