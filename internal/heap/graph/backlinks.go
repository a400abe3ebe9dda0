package graph

import (
	"math"
	"slices"
	"sort"
	"sync"
	"sync/atomic"

	"whyoom/internal/base/mem"
	"whyoom/internal/base/parallel"
)

// Referrers returns in order the nodes with an edge to target, weak and implied ones included.
func (g *Graph) Referrers(target Node) []Node {
	listOf := map[Word]int{target: 0}
	for kind, traits := range g.Kinds {
		if traits.Implied == target {
			listOf[Header(Kind(kind))] = 0
		}
	}
	return g.nodesWith(listOf, 1)[0]
}

// nodesWith reads the graph once. It puts each node whose record has one of the words on that word's list, in order.
func (g *Graph) nodesWith(listOf map[Word]int, count int) [][]Node {
	var filter wordFilter
	for w := range listOf {
		filter[uint16(w)] = true
	}
	type match struct {
		list int32
		node Node
	}
	const piece = 1 << 14
	matches := make([][]match, (g.nodes+piece-1)/piece)
	parallel.Each(len(matches), func(_, i int) {
		first := max(1, i*piece)
		words := g.words[g.start.at(uint32(first)):g.start.at(uint32(min(g.nodes, (i+1)*piece)))]
		n := Node(first - 1)
		last := Root
		list, wanted := listOf[last]
		for len(words) > 0 {
			length, headers := filter.next(words)
			n += headers
			if w := words[length-1]; w != last {
				last = w
				list, wanted = listOf[w]
			}
			if wanted {
				matches[i] = mem.Append(g.arena, matches[i], match{list: int32(list), node: n})
			}
			words = words[length:]
		}
	})
	lists := make([][]Node, count)
	for _, some := range matches {
		for _, m := range some {
			if list := lists[m.list]; len(list) == 0 || list[len(list)-1] != m.node {
				lists[m.list] = append(list, m.node)
			}
		}
		mem.Free(g.arena, some)
	}
	return lists
}

// A wordFilter says by its lower half whether a word may be wanted. It fits the processor's nearest caches.
type wordFilter [1 << 16]bool

// next returns the length of the words up to the first that passes, or of all, and the headers among those.
//
//go:noinline
func (f *wordFilter) next(words []Word) (length int, headers Node) {
	for i, w := range words {
		headers += w >> 31
		if f[uint16(w)] {
			return i + 1, headers
		}
	}
	return len(words), headers
}

// Backlinks has the stored edges of a graph, reversed. It reads the graph for
// the first few questions, and then makes a table. It is safe for concurrent use.
type Backlinks struct {
	graph  *Graph
	passes atomic.Int64
	// read has the lists that came from those passes.
	read sync.Map // Node -> []Node
	// dominator, if it is set, stands in for the lists of the many nodes that have one referrer.
	dominator func(Node) Node
	table     func() *lists[Node]
}

// Making the table takes about as long as this many passes.
const passesBeforeTable = 24

// Backlinks returns at once. The work is done when it is needed.
func (g *Graph) Backlinks() *Backlinks {
	table := func() *lists[Node] { return g.reverse(newBitmap[Node](g.arena, g.nodes)) }
	return &Backlinks{graph: g, table: sync.OnceValue(table)}
}

// Backlinks is Graph.Backlinks with a much smaller table.
func (t *Tree) Backlinks(positions func() []Pos) *Backlinks {
	g := t.graph
	return &Backlinks{
		graph:     g,
		dominator: func(n Node) Node { return t.Node(t.Dominator(positions()[n])) },
		table: sync.OnceValue(func() *lists[Node] {
			dominated := newBitmap[Node](g.arena, g.nodes)
			for p, distance := range t.up.all {
				if p-Pos(distance) != Top {
					dominated.add(t.nodes[p])
				}
			}
			for _, traits := range g.Kinds {
				dominated.remove(traits.Implied)
			}
			return g.reverse(dominated)
		}),
	}
}

// reverse lists each node's referrers, except for a node in spared with only one edge to it. It frees spared.
func (g *Graph) reverse(spared bitmap[Node]) *lists[Node] {
	defer mem.Free(g.arena, spared)
	words := g.words[1 : len(g.words)-1]
	listed := newBitmap[Node](g.arena, g.nodes)
	for i := range listed {
		listed[i] = ^spared[i]
	}
	listed[g.nodes/64] &= 1<<(g.nodes%64) - 1
	for _, w := range words {
		target := w &^ Word(int32(w)>>31) // Root for a header, with no branch
		listed[target/64] |= ^spared[target/64] & (1 << (target % 64))
		spared.remove(target)
	}
	listed.remove(Root)
	sources := newLists(g.arena, listed, func(l *lists[Node]) {
		source := Root
		for _, w := range words {
			source += w >> 31
			if listed.has(w &^ Word(int32(w)>>31)) {
				l.add(w, source)
			}
		}
	})
	parallel.Ranges(g.nodes, func(_, from, to int) {
		for n := range listed.between(from, to) {
			list := sources.of(n)
			clear(list[len(slices.Compact(list)):])
		}
	})
	return &sources
}

// Prepare makes the table now. Questions that come meanwhile do not wait for it.
func (b *Backlinks) Prepare() {
	b.passes.Store(math.MinInt64)
	b.table()
	b.passes.Store(passesBeforeTable)
}

// Expect says that Of will be asked for these nodes, so that one pass can serve them all.
func (b *Backlinks) Expect(nodes ...Node) {
	listOf := map[Word]int{}
	for i, n := range nodes {
		if _, known := b.read.Load(n); !known && n != Root {
			listOf[n] = i
		}
	}
	cost := int64(1)
	if mem.Short() { // the graph is then read from its file each time
		cost = passesBeforeTable / 3
	}
	if len(listOf) == 0 || b.passes.Add(cost) > passesBeforeTable {
		return
	}
	lists := b.graph.nodesWith(listOf, len(nodes))
	for n, i := range listOf {
		b.read.Store(n, lists[i])
	}
}

// Of returns the nodes with a stored edge to n, in order and each once. The caller must not change them.
func (b *Backlinks) Of(n Node) []Node {
	if n == Root {
		return nil
	}
	if b.passes.Load() < passesBeforeTable {
		b.Expect(n)
	}
	if list, known := b.read.Load(n); known {
		return list.([]Node)
	}
	if table := b.table(); table.owners.has(n) {
		list := table.of(n)
		return list[:sort.Search(len(list), func(i int) bool { return list[i] == Root })]
	}
	return []Node{b.dominator(n)}
}
