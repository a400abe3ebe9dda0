package graph

import (
	"slices"

	"whyoom/internal/base/mem"
	"whyoom/internal/base/parallel"
)

// In many heaps, most nodes lead to nothing that a search is for. A sweep through the graph, in its stored order,
// finds such dead ends at about a quarter of the cost of visiting them. Leaving them out changes no other node's path.
const (
	sweptPerVisit = 4
	// A trial sweep reads one piece of the graph in this many.
	trialStride = 16
)

// WorthPruning is the number of visits after which a search is likely to go on for long.
func (g *Graph) WorthPruning() int { return max(g.nodes/24, 1<<18) }

// Seek says that only the paths to the nodes of a set matter. The set may still grow.
// After so many visits, the search avoids the dead ends, if most nodes are that.
func (p *Paths) Seek(sought Nodes, after int) { p.sought, p.pruneAfter = sought, after }

// Pruned reports whether n was avoided as a dead end. Only a new search can find it.
func (p *Paths) Pruned(n Node) bool { return p.pruned != nil && p.pruned.has(n) }

// pruneIfLong takes the number of visits that the next step may add.
func (p *Paths) pruneIfLong(coming int) {
	if p.sought.bits == nil || p.triedPruning || len(p.queue)+coming <= p.pruneAfter {
		return
	}
	p.triedPruning = true
	dead := newBitmap[Node](p.arena, p.nodes)
	for i, word := range p.seen {
		dead[i] = word &^ p.sought.bits[i]
	}
	found, left := p.sweep(dead, trialStride)
	if found <= left {
		mem.Free(p.arena, dead)
		return
	}
	for found*sweptPerVisit > left {
		found, left = p.sweep(dead, 1)
	}
	for i, word := range p.seen {
		dead[i] &^= word
		p.seen[i] |= dead[i]
	}
	p.pruned = dead
}

// sweep adds the nodes whose edges all lead to dead ends, in every stride'th piece. It counts them and the others.
func (p *Paths) sweep(dead bitmap[Node], stride int) (found, left int) {
	before := newBitmap[Node](p.arena, p.nodes)
	defer mem.Free(p.arena, before)
	copy(before, dead)
	pieces := make([]struct{ found, left int }, p.nodes/parallel.Piece+1)
	parallel.Ranges(p.nodes, func(_, from, to int) {
		if i := from / parallel.Piece; i%stride == 0 {
			pieces[i].found, pieces[i].left = p.sweepPiece(before, dead, Node(from), Node(to))
		}
	})
	for _, piece := range pieces {
		found, left = found+piece.found, left+piece.left
	}
	return found, left
}

// sweepPiece reads only its own part of dead, so that the result does not depend on the other cores' timing.
func (p *Paths) sweepPiece(before, dead bitmap[Node], from, to Node) (found, left int) {
	isAlive := func(n Node) bool {
		if n-from < to-from {
			return !dead.has(n)
		}
		return !before.has(n)
	}
	// It goes backwards, since a collector tends to store an object before those that it refers to.
	for n := to - 1; n != from-1; n-- {
		if dead.has(n) {
			continue
		}
		edges, implied := p.followed(p.record(n), p.strong)
		if p.sought.Has(n) || isAlive(implied) || slices.ContainsFunc(edges, isAlive) {
			left++
			continue
		}
		dead.add(n)
		found++
	}
	return found, left
}
