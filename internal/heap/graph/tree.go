package graph

import (
	"iter"
	"math"
	"sync"

	"whyoom/internal/base/mem"
)

// A Pos is a reachable node's position in depth-first order. Top, the
// position of Root, comes first, and a node comes after all its dominators.
type Pos uint32

// Top is the position of Root.
const Top Pos = 0

// A Tree is the dominator tree of the nodes that the roots reach. A node
// retains its subtree: that is the memory that would be freed without it.
type Tree struct {
	graph    *Graph
	nodes    []Node   // by Pos
	kinds    []uint16 // by Pos, since going through nodes would miss the cache; or rareKind
	up       narrow   // how far before each position its dominator is
	retained narrow   // in sizeUnits
	// huge has the sizes that do not fit in retained, which then holds overflowed.
	huge map[Pos]uint64

	empty      []Pos // see retainingNothing
	foundEmpty sync.Once
}

const (
	sizeUnit   = 8
	overflowed = math.MaxUint32
	rareKind   = math.MaxUint16
)

// Free releases the tree's memory.
func (t *Tree) Free() {
	mem.Free(t.graph.arena, t.nodes)
	mem.Free(t.graph.arena, t.kinds)
	t.up.free(t.graph.arena)
	t.retained.free(t.graph.arena)
}

// Len counts the positions, Top included.
func (t *Tree) Len() int { return len(t.nodes) }

// Node returns the node at p.
func (t *Tree) Node(p Pos) Node { return t.nodes[p] }

// Dominator returns the immediate dominator of p, which is Top for a root and
// for a node that no single other node keeps alive.
func (t *Tree) Dominator(p Pos) Pos { return p - Pos(t.up.at(p)) }

// Retained returns the bytes in the subtree of p.
func (t *Tree) Retained(p Pos) uint64 {
	if units := t.retained.at(p); units != overflowed {
		return uint64(units) * sizeUnit
	}
	return t.huge[p]
}

// Retaining yields, in order, the positions after Top that retain at least that many bytes.
func (t *Tree) Retaining(bytes uint64) iter.Seq[Pos] {
	least := uint32(min(bytes/sizeUnit, overflowed))
	candidates := t.retained.all
	if least >= isWide {
		candidates = t.retained.allWide
	}
	return func(yield func(Pos) bool) {
		for p, units := range candidates {
			if units >= least && p != Top && t.Retained(p) >= bytes && !yield(p) {
				return
			}
		}
	}
}

// Find returns the positions of those nodes that are reachable. It reads the
// whole tree, so ask for many at once.
func (t *Tree) Find(nodes ...Node) map[Node]Pos {
	if len(nodes) == 0 {
		return map[Node]Pos{}
	}
	wanted := newBitmap[Node](t.graph.arena, t.graph.nodes)
	defer mem.Free(t.graph.arena, wanted)
	for _, n := range nodes {
		wanted.add(n)
	}
	wanted.remove(Root)
	found := make(map[Node]Pos, len(nodes))
	for p, n := range t.nodes {
		if wanted.has(n) {
			found[n] = Pos(p)
		}
	}
	return found
}

// Kind returns the kind of the node at p.
func (t *Tree) Kind(p Pos) Kind {
	if kind := t.kinds[p]; kind != rareKind {
		return Kind(kind)
	}
	return t.kindInGraph(p)
}

// kindInGraph is apart from Kind, so that the compiler inlines that.
//
//go:noinline
func (t *Tree) kindInGraph(p Pos) Kind { return t.graph.Kind(t.nodes[p]) }

// Census counts the nodes in the tree by kind.
func (t *Tree) Census() []int {
	return t.graph.census(len(t.nodes), func(from, to int, counts []int) {
		for p := from; p < to; p++ {
			counts[t.Kind(Pos(p))]++
		}
	})
}
