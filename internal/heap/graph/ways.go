package graph

import (
	"iter"
	"math/bits"
	"slices"
	"sync"

	"whyoom/internal/base/mem"
	"whyoom/internal/base/parallel"
)

// Ways is a shortest-path tree from the roots to every node that they reach. It
// takes a weak edge only where no strong path leads. It is safe for concurrent use.
type Ways struct {
	search *Paths
	// The visits from strong on need a weak edge. The first of them come straight from weakHolders.
	strong      Visit
	weakHolders []Visit
	// pieceOf has the upper bits of each node's visit. The rest is found by looking through the search's queue.
	pieceOf   []uint16
	pieceBits int

	// milestones let To skip the middle of a path through millions of nodes. It sets them as it passes.
	mu          sync.Mutex
	milestones  map[Visit]place
	isMilestone bitmap[Visit]
}

// A place is how far down its path a node is.
type place struct {
	depth int
	head  Visit // the one on that path at wayEnds
}

const (
	wayEnds        = 64 // nodes that are given at either end of a long path, at least
	milestoneEvery = 256
)

// Ways searches the whole graph.
func (g *Graph) Ways() *Ways {
	search := g.NewPaths(false)
	search.Start(g.Roots...)
	search.Run(func() bool { return false })
	holders := search.weakHolders()
	w := newWays(search)
	w.weakHolders = holders[:0]
	for _, holder := range holders {
		if referent := g.Edges(search.Node(holder))[0]; !search.Found(referent) {
			search.add(referent)
			w.weakHolders = append(w.weakHolders, holder)
		}
	}
	search.noteFinder(int(w.strong), search.done)
	search.strong = false
	search.forgetStrides()
	search.Run(func() bool { return false })
	search.ahead.free()
	w.notePieces()
	return w
}

// Ways indexes a strong search that has ended. They have only the nodes that it visited, and last until it is freed.
func (p *Paths) Ways() *Ways {
	w := newWays(p)
	w.notePieces()
	return w
}

func newWays(search *Paths) *Ways {
	return &Ways{
		search:      search,
		strong:      Visit(search.Len()),
		milestones:  map[Visit]place{},
		isMilestone: newBitmap[Visit](search.arena, search.nodes),
	}
}

// Free releases the tables, but not the search that they are made from.
func (w *Ways) Free() {
	mem.Free(w.search.arena, w.pieceOf)
	mem.Free(w.search.arena, w.isMilestone)
}

// weakHolders returns the visits of the nodes that have a weak edge.
func (p *Paths) weakHolders() (holders []Visit) {
	isWeak := make([]bool, len(p.Kinds))
	for kind, traits := range p.Kinds {
		isWeak[kind] = traits.WeakFirst
	}
	weak := p.OfKinds(isWeak).bits
	for v := nextIn(weak, p.queue, 0); v < len(p.queue); v = nextIn(weak, p.queue, v+1) {
		holders = mem.Append(p.arena, holders, Visit(v))
	}
	return holders
}

func (w *Ways) notePieces() {
	g, queue := w.search.Graph, w.search.queue
	w.pieceBits = max(bits.Len(uint(len(queue)))-16, 3)
	pieceOf := mem.MakeHot[uint16](g.arena, g.nodes)
	parallel.Ranges(len(queue), func(_, from, to int) {
		for i, n := range queue[from:to] {
			pieceOf[n] = uint16((from + i) >> w.pieceBits)
		}
	})
	w.pieceOf = mem.Cool(g.arena, pieceOf)
}

// visit returns the visit of n, or false if no root reaches it.
func (w *Ways) visit(n Node) (Visit, bool) {
	if n == Root || !w.search.Found(n) {
		return 0, false
	}
	first := int(w.pieceOf[n]) << w.pieceBits
	piece := w.search.queue[first:min(first+1<<w.pieceBits, w.search.Len())]
	i := slices.Index(piece, n) // a node that was avoided counts as found, and has no visit
	return Visit(first + i), i >= 0
}

// StrongVisit returns the visit of n, or false if no path reaches it without a weak edge.
func (w *Ways) StrongVisit(n Node) (Visit, bool) {
	v, found := w.visit(n)
	return v, found && v < w.strong
}

// StrongVisits yields the strong visits of some nodes, in the order of the search.
func (w *Ways) StrongVisits(nodes []Node) iter.Seq[Visit] {
	if len(nodes)<<w.pieceBits > int(w.strong) {
		return w.scanFor(nodes)
	}
	var visits []Visit
	for _, n := range nodes {
		if v, found := w.StrongVisit(n); found {
			visits = append(visits, v)
		}
	}
	slices.Sort(visits)
	return slices.Values(visits)
}

func (w *Ways) scanFor(nodes []Node) iter.Seq[Visit] {
	wanted := w.search.NodesOf(nodes)
	return func(yield func(Visit) bool) {
		for v, n := range w.search.queue[:w.strong] {
			if wanted.Has(n) && !yield(Visit(v)) {
				return
			}
		}
	}
}

// Node returns the node of a visit.
func (w *Ways) Node(v Visit) Node { return w.search.Node(v) }

// before returns the visit before v on its path, or false for a root.
func (w *Ways) before(v Visit) (Visit, bool) {
	if v >= w.strong && int(v-w.strong) < len(w.weakHolders) {
		return w.weakHolders[v-w.strong], true
	}
	return w.search.Before(v)
}

// Path is Paths.Path for a strong visit. It reuses a buffer, which is nil or from the graph's arena.
func (w *Ways) Path(v Visit, buffer *[]Node) []Node { return w.search.pathIn(buffer, v) }

// A Way is a path from a root. A long one lacks its middle.
type Way struct {
	Head    []Node // empty unless nodes are left out
	Skipped int
	Tail    []Node
}

// To returns the path to n, which a root must reach.
func (w *Ways) To(n Node) (way Way) {
	v, _ := w.visit(n)
	var end place
	for more := true; more; v, more = w.before(v) {
		way.Tail = append(way.Tail, w.Node(v))
		if len(way.Tail) <= wayEnds {
			continue
		}
		if len(way.Tail) == wayEnds+1 {
			end = w.placeOf(v)
		}
		if depth := end.depth - (len(way.Tail) - wayEnds - 1); depth > 0 && depth%milestoneEvery == 0 {
			way.Head = w.To(w.Node(end.head)).Tail
			way.Skipped = depth - wayEnds - 1
			break
		}
	}
	slices.Reverse(way.Tail)
	return way
}

// placeOf climbs to a milestone or a root, and then again to set the milestones that were missing.
func (w *Ways) placeOf(v Visit) place {
	w.mu.Lock()
	defer w.mu.Unlock()
	top, steps := v, 0
	var recent [wayEnds + 1]Visit
	for !w.isMilestone.has(top) {
		recent[steps%len(recent)] = top
		before, more := w.before(top)
		if !more {
			break
		}
		top = before
		steps++
	}
	found, known := w.milestones[top]
	if !known {
		found.head = recent[(steps+1)%len(recent)]
	}
	found.depth += steps
	for depth := found.depth; depth > found.depth-steps; depth-- {
		if depth%milestoneEvery == 0 {
			w.milestones[v] = place{depth: depth, head: found.head}
			w.isMilestone.add(v)
		}
		v, _ = w.before(v)
	}
	return found
}
