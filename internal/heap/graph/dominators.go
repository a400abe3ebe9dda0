package graph

import (
	"math/bits"
	"slices"
	"whyoom/internal/base/mem"
	"whyoom/internal/base/parallel"
)

// Most nodes have one referrer, which is therefore their dominator. Only the others, the joins, need a search.
//
// One core walks the graph depth-first (walk.go), and another follows its trail (survey.go). That numbers the
// nodes, and notes the edges between joins (crossings.go). Semi-NCA then runs on the joins alone
// (semidominators.go, immediate.go), and never reads the graph.

// tuning says how much time and memory the computation spends on being fast. It never changes a dominator.
type tuning struct {
	sampleEdges             int // see shortcuts
	ownerEdges, aroundOwner int // see findOwner
	bucketBits              int // see crossings
	walk                    func(*search, *trail)
}

// Dominators computes the tree.
func (g *Graph) Dominators() *Tree {
	e := tuning{
		sampleEdges: len(g.words) / 400,
		ownerEdges:  g.nodes / 64,
		aroundOwner: g.nodes / 8,
		bucketBits:  maxBucketBits,
		walk:        (*search).walk,
	}
	if mem.Short() {
		e.walk = (*search).walkPacked
	}
	return g.dominators(e)
}

func (g *Graph) dominators(tuning tuning) *Tree {
	s := &search{Graph: g}
	parallel.Do(
		func() { s.roots = [2][]Node{g.Roots, g.shortcuts(tuning.sampleEdges)} },
		func() { s.owner = g.findOwner(tuning.ownerEdges, tuning.aroundOwner) },
	)
	found := s.newSurvey(tuning.bucketBits)
	follow(func(t *trail) { tuning.walk(s, t) }, found.take)
	s.owner.free(g.arena)

	joins := found.finish()
	joins.findSemidominators(found.crossings)
	joins.findDominators()

	t := &Tree{graph: g, nodes: found.nodes, kinds: found.kinds, huge: map[Pos]uint64{}}
	parallel.Do(func() { t.setDominators(found.steps, joins) }, func() { t.sumRetained(found.steps, joins) })
	mem.Free(g.arena, found.steps)
	joins.free()
	return t
}

// depthAbove returns the depth of the parent of p, given the step that led down to p. All
// earlier steps either led down to an earlier position, or back up.
func depthAbove(p Pos, step int) int { return 2*int(p-1) - step }

// setDominators gives each position its parent in the walk, unless it is a join.
func (t *Tree) setDominators(steps bitmap[uint32], joins *joinTree) {
	t.up = newNarrow(t.graph.arena, t.Len())
	path := mem.Make[Pos](t.graph.arena, t.Len())
	defer mem.Free(t.graph.arena, path)
	small, isJoin, ofJoins := t.up.small, joins.at, joins.semi[1:]
	p := Top
	for i, word := range steps {
		for ; word != 0; word &= word - 1 {
			p++
			depth := depthAbove(p, 64*i+bits.TrailingZeros64(word))
			dominator := path[depth]
			path[depth+1] = p
			if isJoin.bit(p) != 0 {
				dominator, ofJoins = ofJoins[0], ofJoins[1:]
			}
			small[p] = uint8(p - dominator)
			if p-dominator >= isWide {
				t.up.setWide(p, uint32(p-dominator))
			}
		}
	}
	t.up.finish()
}

// sumRetained goes through the walk backwards, and passes each position's total to its dominator.
func (t *Tree) sumRetained(steps bitmap[uint32], joins *joinTree) {
	arena := t.graph.arena
	overJoins := newRanked[Pos](arena, t.Len())
	defer mem.Free(arena, overJoins)
	for _, dominator := range joins.semi {
		overJoins.add(dominator)
	}
	// What children retain, in sizeUnits: joins by their dominator's rank, and the others by its depth.
	inJoins := mem.MakeHot[uint64](arena, overJoins.count())
	inOthers := mem.Make[uint64](arena, t.Len())
	defer mem.Free(arena, inJoins)
	defer mem.Free(arena, inOthers)

	t.retained = newNarrow(arena, t.Len())
	p, join, overJoin := Pos(t.Len()-1), len(joins.semi)-1, len(inJoins)-1
	for i, word := range slices.Backward(steps) {
		for word = bits.Reverse64(word); word != 0; word &= word - 1 {
			depth := depthAbove(p, 64*i+63-bits.TrailingZeros64(word))
			total := t.graph.Kinds[t.Kind(p)].Size/sizeUnit + inOthers[depth+1]
			inOthers[depth+1] = 0
			if overJoins.bit(p) != 0 {
				total += inJoins[overJoin]
				overJoin--
			}
			if joins.at.bit(p) != 0 {
				inJoins[overJoins.rank(joins.semi[join])] += total
				join--
			} else {
				inOthers[depth] += total
			}
			t.retained.small[p] = uint8(total)
			if total >= isWide {
				t.setWideRetained(p, total)
			}
			p--
		}
	}
	t.setWideRetained(Top, inOthers[0]+inJoins[0])
	t.retained.finishReversed()
}

func (t *Tree) setWideRetained(p Pos, units uint64) {
	t.retained.setWide(p, uint32(min(units, overflowed)))
	if units >= overflowed {
		t.huge[p] = units * sizeUnit
	}
}
