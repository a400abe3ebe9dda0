package graph

import (
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"whyoom/internal/base/mem"
)

// A sketch is a graph in its obvious form. Node 0 is Root.
type sketch struct {
	kinds []Traits
	kind  []Kind
	edges [][]Node
	roots []Node
}

func (s sketch) build(t testing.TB) *Graph {
	arena := &mem.Arena{}
	t.Cleanup(arena.Close)
	var words []Word
	for n := 1; n < len(s.kind); n++ {
		words = append(append(words, Header(s.kind[n])), s.edges[n]...)
	}
	builder := NewBuilder(arena, len(words))
	builder.End(0, words, Node(len(s.kind)-1))
	g, err := builder.Finish()
	if err != nil {
		t.Fatal(err)
	}
	g.Kinds, g.Roots = s.kinds, s.roots
	return g
}

// randomSketch mixes chains, local edges and far ones, so that both deep
// dominator trees and flat ones come up.
func randomSketch(seed uint64, maxNodes int) sketch {
	r := rand.New(rand.NewPCG(seed, 1))
	n := 2 + r.IntN(maxNodes)
	anyNode := func() Node { return Node(1 + r.IntN(n-1)) }
	s := sketch{kinds: []Traits{{}}, kind: make([]Kind, n), edges: make([][]Node, n)}
	for range 1 + r.IntN(8) {
		traits := Traits{Size: 8 * r.Uint64N(5)}
		if r.IntN(3) == 0 {
			traits.Implied = anyNode()
		}
		s.kinds = append(s.kinds, traits)
	}
	extra, reach := r.Float64()*r.Float64()*3, 1+r.IntN(n)
	for v := 1; v < n; v++ {
		s.kind[v] = Kind(1 + r.IntN(len(s.kinds)-1))
		if owner := v - 1 - r.IntN(min(v, reach)); owner > 0 && r.IntN(40) > 0 {
			s.edges[owner] = append(s.edges[owner], Node(v))
		}
		for left := extra; r.Float64() < left; left-- {
			s.edges[v] = append(s.edges[v], Node(min(n-1, max(0, v+r.IntN(2*reach+1)-reach))))
		}
	}
	s.roots = []Node{1}
	for range r.IntN(4) {
		s.roots = append(s.roots, anyNode())
	}
	return s
}

// distances is a plain breadth-first search that does not enter blocked nodes. -1 is unreached.
func (s sketch) distances(roots []Node, blocked func(Node) bool) []int {
	distance := slices.Repeat([]int{-1}, len(s.kind))
	var queue []Node
	reach := func(n Node, d int) {
		if n != Root && distance[n] < 0 && !blocked(n) {
			distance[n], queue = d, append(queue, n)
		}
	}
	for _, root := range roots {
		reach(root, 0)
	}
	for ; len(queue) > 0; queue = queue[1:] {
		for _, target := range s.successors(queue[0]) {
			reach(target, distance[queue[0]]+1)
		}
	}
	return distance
}

func (s sketch) successors(n Node) []Node {
	return append(slices.Clone(s.edges[n]), s.kinds[s.kind[n]].Implied)
}

func nothing(Node) bool { return false }

// lostWithout returns the nodes that only paths through blocked ones reach, and their size.
func (s sketch) lostWithout(blocked func(Node) bool) (lost []Node, bytes uint64) {
	before, after := s.distances(s.roots, nothing), s.distances(s.roots, blocked)
	for n := range Node(len(s.kind)) {
		if before[n] >= 0 && after[n] < 0 {
			lost, bytes = append(lost, n), bytes+s.kinds[s.kind[n]].Size
		}
	}
	return lost, bytes
}

func TestDominatorsMatchTheDefinition(t *testing.T) {
	for seed := range uint64(1500) {
		maxNodes := 40
		if seed%100 == 0 {
			maxNodes = 1200 // several blocks of the semiMinStack
		}
		s := randomSketch(seed, maxNodes)
		retained := make([]uint64, len(s.kind))
		dominator := make([]Node, len(s.kind))
		smallest := make([]int, len(s.kind))
		reachable := 0
		for n := range Node(len(s.kind)) {
			lost, bytes := s.lostWithout(func(other Node) bool { return other == n })
			retained[n], reachable = bytes, reachable+min(len(lost), 1)
			for _, v := range lost {
				if v != n && (dominator[v] == Root || len(lost) < smallest[v]) {
					dominator[v], smallest[v] = n, len(lost)
				}
			}
		}

		// Small buckets are many, which only large graphs would otherwise have.
		for _, limits := range []struct{ sample, owner, bits int }{{0, 0, 16}, {1000, 2000, 16}, {0, 2000, 0}, {20, 10, 3}} {
			e := tuning{limits.sample, 1, limits.owner, limits.bits, (*search).walk}
			tree := s.build(t).dominators(e)
			e.walk = (*search).walkPacked
			if packed := s.build(t).dominators(e); !slices.Equal(packed.nodes, tree.nodes) || !reflect.DeepEqual(packed.up, tree.up) || !slices.Equal(packed.kinds, tree.kinds) {
				t.Fatalf("seed %d, %+v: the packed walk gives another tree", seed, limits)
			}
			if tree.Len()-1 != reachable {
				t.Fatalf("seed %d, %+v: %d reachable nodes, want %d", seed, limits, tree.Len()-1, reachable)
			}
			for p := Top + 1; int(p) < tree.Len(); p++ {
				n := tree.Node(p)
				if got := tree.Node(tree.Dominator(p)); got != dominator[n] || tree.Retained(p) != retained[n] {
					t.Fatalf("seed %d, %+v: node %d has dominator %d and retains %d, want %d and %d",
						seed, limits, n, got, tree.Retained(p), dominator[n], retained[n])
				}
			}
		}
	}
}

func TestRetainedByGroupMatchesTheDefinition(t *testing.T) {
	for seed := range uint64(1000) {
		s := randomSketch(seed, 80)
		if seed%25 == 0 {
			s = randomSketch(seed, 2000) // so that a worklist's sweep takes several batches
		}
		groupsOf := make([][]Group, len(s.kinds))
		for kind := 1; kind < len(s.kinds); kind++ {
			groupsOf[kind] = []Group{Group(kind % 6), Group(kind * int(seed) % 6)}
		}
		for group, got := range s.build(t).RetainedByGroup(6, groupsOf) {
			_, want := s.lostWithout(func(n Node) bool { return slices.Contains(groupsOf[s.kind[n]], Group(group)) })
			if got != want {
				t.Fatalf("seed %d: group %d retains %d, want %d", seed, group, got, want)
			}
		}
	}
}

func TestPathsAreShortest(t *testing.T) {
	for seed := range uint64(300) {
		s := randomSketch(seed, 120)
		paths := s.build(t).NewPaths(true)
		paths.Start(s.roots...)
		paths.Run(func() bool { return false })
		for n, distance := range s.distances(s.roots, nothing) {
			visits := paths.Visits(Node(n))
			if (len(visits) == 0) != (distance < 0) {
				t.Fatalf("seed %d: node %d at distance %d has visits %v", seed, n, distance, visits)
			}
			if distance < 0 {
				continue
			}
			path := paths.Path(visits[0])
			valid := len(path) == distance+1 && slices.Contains(s.roots, path[0]) && path[distance] == Node(n)
			for i := 1; i < len(path); i++ {
				valid = valid && slices.Contains(s.successors(path[i-1]), path[i])
			}
			if !valid {
				t.Fatalf("seed %d: path to node %d at distance %d is %v", seed, n, distance, path)
			}
		}
	}
}

func TestOrphansAreEnoughAndEachIsNeeded(t *testing.T) {
	for seed := range uint64(300) {
		s := randomSketch(seed, 60)
		g := s.build(t)
		g.AdoptOrphans()
		orphans := g.Roots[len(s.roots):]
		if slices.Contains(s.distances(slices.Concat(s.roots, orphans), nothing)[1:], -1) {
			t.Fatalf("seed %d: orphans %v leave a node unreached", seed, orphans)
		}
		for i, orphan := range orphans {
			if s.distances(slices.Concat(s.roots, orphans[:i], orphans[i+1:]), nothing)[orphan] >= 0 {
				t.Fatalf("seed %d: orphan %d is reached without being a root", seed, orphan)
			}
		}
	}
}

// A queue whose elements are also in an array. A quadratic climb would take
// minutes here, and the array is too long for the short form of ascending.
func TestLadder(t *testing.T) {
	const rungs = 500_000
	s := sketch{kinds: []Traits{{}, {Size: 8}}, kind: slices.Repeat([]Kind{1}, 3+2*rungs), edges: make([][]Node, 3+2*rungs), roots: []Node{1}}
	s.edges[1] = []Node{3, 2}
	for link := Node(3); link < 3+2*rungs; link += 2 {
		s.edges[link] = []Node{(link + 2) % (3 + 2*rungs), link + 1}
		s.edges[2] = append(s.edges[2], link+1)
	}
	tree := s.build(t).Dominators()
	at := tree.Find(1, 2, 3, 2+2*rungs)
	if got := tree.Retained(at[3]); got != 8*rungs {
		t.Errorf("the queue retains %d, want %d", got, 8*rungs)
	}
	if got := tree.Retained(at[2]); got != 8 {
		t.Errorf("the array retains %d, want 8", got)
	}
	if tree.Dominator(at[2+2*rungs]) != at[1] {
		t.Errorf("the last element is not dominated by the common owner")
	}
}

func TestRetainedSizesPast32GiB(t *testing.T) {
	const size = 24 << 30
	s := sketch{
		kinds: []Traits{{}, {Size: size}, {Size: 2 * size}},
		kind:  []Kind{0, 1, 1, 2, 1},
		edges: [][]Node{nil, {2}, {3, 4}, nil, nil},
		roots: []Node{1},
	}
	tree := s.build(t).Dominators()
	at := tree.Find(1, 2, 3, 4)
	for n, want := range map[Node]uint64{Root: 5 * size, 1: 5 * size, 2: 4 * size, 3: 2 * size, 4: size} {
		if got := tree.Retained(at[n]); got != want {
			t.Errorf("node %d retains %d, want %d", n, got, want)
		}
	}
}

// Only a large graph has arrays in files, and levels so wide that they are copied out.
func TestShortMemoryChangesNothing(t *testing.T) {
	const nodes = 1_200_000
	r := rand.New(rand.NewPCG(1, 1))
	s := sketch{kinds: []Traits{{}, {Size: 8}, {Size: 24, Implied: 9}, {Size: 16}}, kind: make([]Kind, nodes), edges: make([][]Node, nodes), roots: []Node{1}}
	for n := 1; n < nodes; n++ {
		s.kind[n] = Kind(1 + r.IntN(3))
		for _, source := range []int{r.IntN(n), r.IntN(nodes) * (n % 2), 5 * (n % 200 / 199)} {
			s.edges[source] = append(s.edges[source], Node(n))
		}
	}
	s.edges[1] = append(s.edges[1], s.edges[0][:20]...)
	answers := func() []any {
		g := s.build(t)
		tree, paths := g.Dominators(), g.NewPaths(true)
		paths.Start(s.roots...)
		paths.Run(func() bool { return false })
		return []any{tree.nodes, tree.up, tree.retained, tree.kinds, paths.queue, g.RetainedByGroup(2, [][]Group{nil, {0}, {1}, {1}})}
	}
	usual := answers()
	mem.SetLimit(1)
	defer mem.SetLimit(0)
	var short mem.Arena
	defer short.Close()
	if short.Expect(1 << 30); !mem.Short() || !reflect.DeepEqual(answers(), usual) {
		t.Error("the answers differ, or memory was not short")
	}
}

func TestABuilderRefusesAsSoonAsItIsFull(t *testing.T) {
	b := NewBuilder(&mem.Arena{}, 3)
	if b.End(0, []Word{Header(1), 1}, 1); b.Err() != nil {
		t.Fatal(b.Err())
	}
	b.End(1, []Word{Header(1), 1}, 2)
	if _, err := b.Finish(); b.Err() != ErrTooLarge || err != ErrTooLarge {
		t.Errorf("it says %v, and %v at the end", b.Err(), err)
	}
}
