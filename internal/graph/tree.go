package graph

import (
	"iter"
	"math"

	"whyoom/internal/mem"
	"whyoom/internal/parallel"
)

// A Tree is the dominator tree of the nodes that the roots reach. A node
// retains its subtree: that is the memory that would be freed without it.
type Tree struct {
	graph *Graph
	nodes []Node   // by Pos
	kinds []uint16 // by Pos, since going through nodes would miss the cache; or rareKind
	cells []cell   // by Pos: the dominator, and the retained size in sizeUnits
	// huge has the retained sizes that do not fit a cell, which then holds overflowed.
	huge map[Pos]uint64
}

const (
	sizeUnit   = 8
	overflowed = math.MaxUint32
	rareKind   = math.MaxUint16
)

// effort is how much time and memory the computation spends on being fast. It never changes the result.
type effort struct {
	glanceEdges             int // see shortcuts
	ownerEdges, aroundOwner int // see findOwner
	batchBytes              func(joins int) int
}

// Dominators computes the tree.
func (g *Graph) Dominators() *Tree {
	return g.dominators(effort{
		glanceEdges: len(g.words) / 400,
		ownerEdges:  g.nodes / 64,
		aroundOwner: g.nodes / 8,
		// What the other arrays leave of 24 bytes a node, and a share of the allowance for everything else.
		batchBytes: func(joins int) int { return 4*g.nodes - 4*joins + 28<<20 },
	})
}

func (g *Graph) dominators(effort effort) *Tree {
	s := g.newSearch(g.shortcuts(effort.glanceEdges), g.findOwner(effort.ownerEdges, effort.aroundOwner))
	var reached int
	var incoming []uint32
	parallel.Do(func() { reached = s.run() }, func() {
		incoming = s.countIncoming()
		mem.Prefault(g.arena, s.cells)
		mem.Prefault(g.arena, s.pos)
	})
	s.cells = s.cells[:reached]
	joins, edges := s.noteJoins(incoming)
	mem.Free(g.arena, incoming)
	s.owner.free(g.arena)

	found := s.semidominators(joins, edges, effort.batchBytes(joins))
	s.restoreParents()
	s.immediateDominators(found)
	mem.Free(g.arena, s.steps)
	mem.Free(g.arena, found.bypassed)
	mem.Free(g.arena, found.values)

	t := s.tree()
	mem.Free(g.arena, s.pos)
	t.weigh()
	t.sumRetained()
	return t
}

// tree returns the tree with each node's kind in place of its retained size.
func (s *search) tree() *Tree {
	t := &Tree{graph: s.Graph, nodes: mem.Make[Node](s.arena, len(s.cells)), cells: s.cells, huge: map[Pos]uint64{}}
	parallel.Ranges(s.nodes, func(_, from, to int) {
		for n := Node(from); n < Node(to); n++ {
			if p := s.pos[n]; p != Top {
				t.nodes[p] = n
				t.cells[p].aux = uint32(s.Kind(n))
			}
		}
	})
	return t
}

// weigh moves the kinds to their own array, and leaves each node's own size.
func (t *Tree) weigh() {
	t.kinds = mem.Make[uint16](t.graph.arena, len(t.cells))
	parallel.Ranges(len(t.cells), func(_, from, to int) {
		for p := from; p < to; p++ {
			kind := t.cells[p].aux
			t.kinds[p] = uint16(min(kind, rareKind))
			t.cells[p].aux = uint32(min(t.graph.Kinds[kind].Size/sizeUnit, overflowed))
		}
	})
}

func (t *Tree) sumRetained() {
	cells := t.cells
	for p := Pos(len(cells) - 1); p > Top; p-- {
		c := cells[p]
		if sum := uint64(cells[c.up].aux) + uint64(c.aux); sum < overflowed {
			cells[c.up].aux = uint32(sum)
		} else {
			t.huge[c.up] = t.Retained(c.up) + t.Retained(p)
			cells[c.up].aux = overflowed
		}
	}
}

// Free releases the tree's memory.
func (t *Tree) Free() {
	mem.Free(t.graph.arena, t.nodes)
	mem.Free(t.graph.arena, t.kinds)
	mem.Free(t.graph.arena, t.cells)
}

// Len counts the positions, Top included.
func (t *Tree) Len() int { return len(t.cells) }

// Node returns the node at p.
func (t *Tree) Node(p Pos) Node { return t.nodes[p] }

// Dominator returns the immediate dominator of p, which is Top for a root and
// for a node that no single other node keeps alive.
func (t *Tree) Dominator(p Pos) Pos { return t.cells[p].up }

// Retained returns the bytes in the subtree of p.
func (t *Tree) Retained(p Pos) uint64 {
	if units := t.cells[p].aux; units != overflowed {
		return uint64(units) * sizeUnit
	}
	return max(t.huge[p], t.graph.Size(t.nodes[p]))
}

// Retaining yields, in order, the positions after Top that retain at least that many bytes.
func (t *Tree) Retaining(bytes uint64) iter.Seq[Pos] {
	return func(yield func(Pos) bool) {
		units := uint32(min(bytes/sizeUnit, overflowed))
		for i, c := range t.cells[1:] {
			if p := Pos(i + 1); c.aux >= units && t.Retained(p) >= bytes && !yield(p) {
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
	return t.graph.Kind(t.nodes[p])
}
