package graph

import (
	"slices"
	"sync/atomic"

	"whyoom/internal/base/mem"
	"whyoom/internal/base/parallel"
)

// In many heaps, most nodes lead to nothing that a search is for. A sweep through the graph, in its stored order,
// finds such dead ends at a small part of the cost of visiting them. Leaving them out changes no other node's path.

// A trial sweep reads one piece of the graph in this many.
const trialStride = 16

// WorthPruning is the number of visits after which a search is likely to go on for long.
func (g *Graph) WorthPruning() int { return max(g.nodes/10, 1<<18) }

// Seek says that only the paths to the nodes of a set matter. The set may still grow.
// After so many visits, the search avoids the dead ends, if a quarter of the nodes are that.
func (p *Paths) Seek(sought Nodes, after int) { p.sought, p.pruneAfter = sought, after }

// Pruned reports whether n was avoided as a dead end. Only a new search can find it.
func (p *Paths) Pruned(n Node) bool { return p.pruned != nil && p.pruned.has(n) }

// pruneIfLong takes the number of visits that the next step may add.
func (p *Paths) pruneIfLong(coming int) {
	if p.sought.bits == nil || p.triedPruning || len(p.queue)+coming <= p.pruneAfter {
		return
	}
	p.triedPruning = true
	s := p.newSweep()
	defer mem.Free(p.arena, s.known)
	if swept := s.run(trialStride); 4*s.count() <= swept {
		mem.Free(p.arena, s.found)
		return
	}
	s.run(1)
	for i, word := range p.seen {
		s.found[i] &^= word
		p.seen[i] |= s.found[i]
	}
	p.pruned = s.found
}

// A sweep finds the nodes whose edges all lead to dead ends.
type sweep struct {
	*Graph
	sought bitmap[Node]
	// known are the dead ends before the sweep: nodes that the search has seen will never be followed to again.
	known, found bitmap[Node]
	byKind       []sweptKind
}

// A sweptKind has 1 for yes and 0 for no.
type sweptKind struct{ impliesDeadEnd, skipsFirst uint32 }

func (p *Paths) newSweep() *sweep {
	s := &sweep{
		Graph:  p.Graph,
		sought: p.sought.bits,
		known:  newBitmap[Node](p.arena, p.nodes),
		found:  newBitmap[Node](p.arena, p.nodes),
		byKind: make([]sweptKind, len(p.Kinds)),
	}
	for i, word := range p.seen {
		s.known[i] = word &^ s.sought[i]
	}
	for kind, traits := range p.Kinds {
		s.byKind[kind].impliesDeadEnd = s.known.bit(traits.Implied)
		if p.strong && traits.WeakFirst {
			s.byKind[kind].skipsFirst = 1
		}
	}
	return s
}

func (s *sweep) count() int { return Nodes{bits: s.found}.Len() }

// run sweeps every stride'th piece, and returns how many nodes those have.
func (s *sweep) run(stride int) int {
	var swept atomic.Int64
	parallel.Ranges(s.nodes, func(_, from, to int) {
		if from/parallel.Piece%stride == 0 {
			s.piece(Node(from), Node(to))
			swept.Add(int64(to - from))
		}
	})
	return int(swept.Load())
}

// piece uses no other piece's findings, so that the result does not depend on the cores' timing.
// It goes backwards, since a collector tends to store an object before those that it refers to.
func (s *sweep) piece(from, to Node) {
	var found [parallel.Piece]uint8
	words, known, byKind := s.words[s.start.at(uint32(from)):s.start.at(uint32(to))], s.known, s.byKind
	// Whether all of the node's edges so far lead to dead ends, and all but the last that was read.
	all, allButFirst := uint32(1), uint32(1)
	n := to
	for _, w := range slices.Backward(words) {
		if w&headerBit == 0 {
			isDeadEnd := known.bit(w)
			if w-from < parallel.Piece {
				isDeadEnd |= uint32(found[w-from])
			}
			all, allButFirst = all&isDeadEnd, all
			continue
		}
		n--
		kind := byKind[KindIn(w)]
		found[n-from] = uint8((all | allButFirst&kind.skipsFirst) & kind.impliesDeadEnd &^ s.sought.bit(n))
		all, allButFirst = 1, 1
	}
	for i := Node(0); i < to-from; i += 64 {
		var word uint64
		for bit, isDeadEnd := range (*[64]uint8)(found[i:]) {
			word |= uint64(isDeadEnd) << bit
		}
		s.found[(from+i)/64] = word
	}
}
