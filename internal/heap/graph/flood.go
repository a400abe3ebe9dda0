package graph

import (
	"slices"

	"whyoom/internal/base/mem"
)

// A flood finds what some nodes reach, in whichever order is quickest.
type flood struct {
	*Graph
	seen    bitmap[Node]
	waiting *worklist
	strong  bool // leave weak edges out
	// long are the edges of long arrays, which wait until nothing else does.
	long [][]Node
}

const longArray = 1 << 14

func (g *Graph) newFlood() *flood {
	f := &flood{Graph: g, seen: newBitmap[Node](g.arena, g.nodes), waiting: g.newWorklist()}
	f.seen.add(Root)
	f.add(g.Roots)
	return f
}

func (f *flood) free() {
	mem.Free(f.arena, f.seen)
	f.waiting.free()
}

func (f *flood) add(nodes []Node) {
	for _, n := range nodes {
		if !f.seen.has(n) {
			f.seen.add(n)
			f.waiting.add(n)
		}
	}
}

// advance follows some more edges, and reports whether there were any.
func (f *flood) advance() bool {
	nodes, places := f.waiting.take()
	if len(places) == 0 {
		long := f.long
		f.long = nil
		for _, edges := range long {
			f.add(edges)
		}
		return len(long) > 0
	}
	for i, at := range places {
		f.visit(nodes[i], f.words[at.from:at.to])
	}
	return true
}

// visit follows the edges of n. New nodes that are stored nearby are in the processor's cache, so it goes on with some.
func (f *flood) visit(n Node, r record) {
	var next [nearbyAtOnce]Node
	for done, found := 0, 0; ; done++ {
		edges, implied := f.followed(r, f.strong)
		if !f.seen.has(implied) {
			f.add([]Node{implied})
		}
		if len(edges) > longArray {
			f.long, edges = append(f.long, edges), nil
		}
		for _, target := range edges {
			if f.seen.has(target) {
				continue
			}
			f.seen.add(target)
			if isNearby(n, target) && found < len(next) {
				next[found] = target
				found++
			} else {
				f.waiting.add(target)
			}
		}
		if done == found {
			return
		}
		n = next[done]
		r = f.record(n)
	}
}

// Reachable returns the nodes that the roots reach.
func (g *Graph) Reachable() Nodes {
	f := g.newFlood()
	defer f.free()
	for f.advance() {
	}
	f.seen.remove(Root)
	return Nodes{bits: slices.Clone(f.seen)}
}

// ReachableCensus counts by kind the nodes that the roots reach.
func (g *Graph) ReachableCensus() []int { return g.CensusOf(g.Reachable()) }

// StronglyReached returns those of the nodes that the roots reach with no weak edge. It stops once
// it has found all, and leaves long arrays for last, so nodes that are near a root cost little.
func (g *Graph) StronglyReached(nodes []Node) []Node {
	f := g.newFlood()
	defer f.free()
	f.strong = true
	for _, n := range nodes {
		for !f.seen.has(n) && f.advance() {
		}
	}
	return slices.DeleteFunc(slices.Clone(nodes), func(n Node) bool { return !f.seen.has(n) })
}
