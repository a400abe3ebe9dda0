package graph

import (
	"slices"

	"whyoom/internal/mem"
)

// Ways has a shortest path from the roots to every node that they reach. It
// takes a weak edge only where no strong path leads.
type Ways struct {
	before []Node
	// milestones let a path through a chain of millions be told without climbing it.
	milestones map[Node]place
}

// A place is how far down its path a node is.
type place struct {
	depth uint32
	head  Node // the node on that path at wayEnds, or the last before it
}

const (
	wayEnds        = 64 // nodes that are given at either end of a long path, at least
	milestoneEvery = 256
)

// Ways searches the whole graph.
func (g *Graph) Ways() *Ways {
	w := &Ways{before: mem.Make[Node](g.arena, g.nodes), milestones: map[Node]place{}}
	f := g.newFlood()
	defer f.free()
	places := mem.Make[place](g.arena, g.nodes) // by the flood's queue
	defer mem.Free(g.arena, places)
	note := func(finder, first int) {
		for i, n := range f.queue[first:] {
			at := place{places[finder].depth + 1, places[finder].head}
			if at.depth <= wayEnds {
				at.head = n
			} else if at.depth%milestoneEvery == 0 {
				w.milestones[n] = at
			}
			w.before[n], places[first+i] = f.queue[finder], at
		}
	}
	var weakHolders []int
	spread := func() {
		for f.done < len(f.queue) {
			finder, first := f.done, len(f.queue)
			if f.step().WeakFirst && f.strong {
				weakHolders = append(weakHolders, finder)
			}
			note(finder, first)
		}
	}

	for _, root := range g.Roots {
		f.add(root)
	}
	f.strong = true
	spread()
	for _, finder := range weakHolders {
		first := len(f.queue)
		f.add(g.Edges(f.queue[finder])[0])
		note(finder, first)
	}
	f.strong = false
	spread()
	return w
}

// A Way is a path from a root. A long one lacks its middle.
type Way struct {
	Head    []Node // empty unless nodes are left out
	Skipped int
	Tail    []Node
}

// To returns the path to n, which a root must reach.
func (w *Ways) To(n Node) (way Way) {
	for ; n != Root; n = w.before[n] {
		if way.Tail = append(way.Tail, n); len(way.Tail) <= wayEnds {
			continue
		}
		if at, ok := w.milestones[n]; ok {
			way.Head, way.Skipped = w.To(at.head).Tail, int(at.depth)-wayEnds-1
			break
		}
	}
	slices.Reverse(way.Tail)
	return way
}

// Len counts the nodes, those left out too.
func (w Way) Len() int { return len(w.Head) + w.Skipped + len(w.Tail) }

// At returns the node after i edges, or false if that is left out.
func (w Way) At(i int) (Node, bool) {
	if i < len(w.Head) {
		return w.Head[i], true
	}
	if i -= len(w.Head) + w.Skipped; i >= 0 {
		return w.Tail[i], true
	}
	return Root, false
}
