package graph

import (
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
	hasFarChild := t.setDominators(found.steps, joins)
	mem.Free(g.arena, found.steps)
	joins.free()
	t.sumRetained(hasFarChild)
	mem.Free(g.arena, hasFarChild)
	return t
}

// setDominators gives each position its parent in the walk, unless it is a join.
// It returns the positions that dominate one from isWide or more positions before.
func (t *Tree) setDominators(steps bitmap[uint32], joins *joinTree) (hasFarChild ranked[Pos]) {
	arena := t.graph.arena
	up := newNarrow(arena, t.Len())
	hasFarChild = newRanked[Pos](arena, t.Len())
	path := mem.Make[Pos](arena, t.Len())
	defer mem.Free(arena, path)
	semi := joins.semi[1:]
	p, depth, previous := Top, 0, -1
	for step := range steps.between(0, 2*t.Len()) {
		depth -= int(step) - previous - 1
		dominator := path[depth]
		p, depth, previous = p+1, depth+1, int(step)
		path[depth] = p
		if joins.at.bit(p) != 0 {
			dominator, semi = semi[0], semi[1:]
		}
		up.set(p, uint32(p-dominator))
		if p-dominator >= isWide {
			hasFarChild.add(dominator)
		}
	}
	up.finish()
	t.up = up
	return hasFarChild
}

// sumRetained goes from the last position to the first, and passes each total to its dominator.
func (t *Tree) sumRetained(hasFarChild ranked[Pos]) {
	arena := t.graph.arena
	// What their children retain, in sizeUnits. near is for the positions just before the present one.
	var near [isWide + 1]uint64
	far := mem.MakeHot[uint64](arena, hasFarChild.count())
	defer mem.Free(arena, far)
	retained := newNarrow(arena, t.Len())
	distances, farLeft := t.up.wide, len(far)
	for i := t.Len() - 1; i >= 0; i-- {
		p := Pos(i)
		total := near[uint8(p)] + t.graph.Kinds[t.Kind(p)].Size/sizeUnit
		near[uint8(p)] = 0
		if hasFarChild.bit(p) != 0 {
			farLeft--
			total += far[farLeft]
		}
		retained.set(p, uint32(min(total, overflowed)))
		if total >= overflowed {
			t.huge[p] = total * sizeUnit
		}
		if distance := t.up.small[p]; distance != isWide {
			near[uint8(p)-distance] += total
			continue
		}
		far[hasFarChild.rank(p-Pos(distances[len(distances)-1]))] += total
		distances = distances[:len(distances)-1]
	}
	retained.finishReversed()
	t.retained = retained
}
