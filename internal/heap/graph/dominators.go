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
	parallel.Do(func() { t.setDominators(found.steps, joins) }, func() { t.sumRetained(found.steps, joins) })
	mem.Free(g.arena, found.steps)
	joins.free()
	return t
}
