package graph

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestPruningChangesNoPathToWhatIsLeft(t *testing.T) {
	pruned := 0
	for seed := range uint64(500) {
		size := 300
		if seed%50 == 0 {
			size = 200_000 // several pieces
		}
		s, r := randomSketch(seed, size), rand.New(rand.NewPCG(seed, 3))
		anyNode := func() Node { return Node(1 + r.IntN(len(s.kind)-1)) }
		s.kinds[1].WeakFirst = true
		for n, kind := range s.kind {
			if r.IntN(50) > 0 { // few cycles, and so many dead ends
				s.edges[n] = slices.DeleteFunc(s.edges[n], func(target Node) bool { return int(target) <= n })
			}
			if kind == 1 {
				s.edges[n] = slices.Insert(s.edges[n], 0, Node(r.IntN(20)/19)*anyNode())
			}
			if seed%3 != 1 {
				s.kinds[kind].Implied = Root
			}
		}
		g, later := s.build(t), anyNode()
		sought := g.NodesOf([]Node{anyNode(), anyNode(), later})
		search := func(after int) *Paths {
			p := g.NewPaths(seed%2 == 0)
			p.Seek(sought, after)
			p.Avoid(later)
			p.Start(s.roots[0])
			p.Run(func() bool { return false })
			p.Allow(later)
			p.Start(s.roots[1:]...)
			p.Run(func() bool { return false })
			return p
		}
		fast, slow := search(0), search(g.Len()*2)
		var next Visit
		for v := range Visit(slow.Len()) {
			n := slow.Node(v)
			if fast.Pruned(n) {
				if pruned++; sought.Has(n) {
					t.Fatalf("seed %d: %d is sought, and was pruned", seed, n)
				}
				continue
			}
			if fast.Node(next) != n || sought.Has(n) && !slices.Equal(fast.Path(next), slow.Path(v)) {
				t.Fatalf("seed %d: the searches differ at %d", seed, n)
			}
			next++
		}
		if int(next) != fast.Len() {
			t.Fatalf("seed %d: pruning made %d visits, want %d", seed, fast.Len(), next)
		}
	}
	if pruned < 100_000 {
		t.Errorf("only %d nodes were pruned", pruned)
	}
}
