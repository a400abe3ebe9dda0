package graph

import (
	"slices"

	"whyoom/internal/base/mem"
)

// A bfs is a breadth-first search.
type bfs struct {
	*Graph
	seen   bitmap[Node]
	queue  []Node // every node found, in order
	done   int    // how many of them had their edges followed
	strong bool   // leave weak edges out
	ahead  lookahead
}

func (g *Graph) newBFS() *bfs {
	b := &bfs{
		Graph: g,
		seen:  newBitmap[Node](g.arena, g.nodes),
		queue: mem.Make[Node](g.arena, g.nodes)[:0],
		ahead: lookahead{graph: g},
	}
	b.seen.add(Root)
	return b
}

func (b *bfs) free() {
	mem.Free(b.arena, b.seen)
	mem.Free(b.arena, b.queue)
	b.ahead.free()
}

func (b *bfs) add(n Node) {
	if !b.seen.has(n) {
		b.seen.add(n)
		b.queue = append(b.queue, n)
	}
}

// next takes the next node from the queue.
func (b *bfs) next() (Node, record) {
	b.done++
	return b.queue[b.done-1], b.ahead.record(b.queue, b.done-1)
}

// step follows the edges of the next node in the queue.
func (b *bfs) step() {
	_, record := b.next()
	edges, implied := b.followed(record, b.strong)
	queue := b.queue[:cap(b.queue)]
	n := len(b.queue)
	for _, target := range edges {
		// This has no branch, since it is unpredictable whether a target is new.
		queue[n] = target
		n += int(1 - b.seen.bit(target))
		b.seen.add(target)
	}
	b.queue = queue[:n]
	b.add(implied)
}

// addReachable adds nodes and everything they reach.
func (b *bfs) addReachable(from ...Node) {
	for _, n := range from {
		b.add(n)
	}
	for s := (strider{bfs: b}); b.done < len(b.queue); {
		s.advance()
	}
}

// Nodes is a set of nodes.
type Nodes struct{ bits bitmap[Node] }

// NewNodes returns an empty set.
func (g *Graph) NewNodes() Nodes { return Nodes{bits: make(bitmap[Node], g.nodes/64+1)} }

// NodesOf returns a set with those members.
func (g *Graph) NodesOf(members []Node) Nodes {
	set := g.NewNodes()
	for _, n := range members {
		set.Add(n)
	}
	return set
}

// Add makes n a member.
func (s Nodes) Add(n Node) { s.bits.add(n) }

// Has reports whether n is a member.
func (s Nodes) Has(n Node) bool { return s.bits.has(n) }

// Walk visits from, and then once each node that a stored edge of an entered
// node leads to. visit says whether to enter it.
func (g *Graph) Walk(from Node, visit func(Node) (enter bool)) {
	// Most walks are short, and a bfs takes memory for the whole graph.
	short := max(128, g.nodes/256)
	queue := []Node{from}
	done := 0
	queued := map[Node]bool{Root: true, from: true}
	for ; done < len(queue) && len(queue)+len(g.Edges(queue[done])) <= short; done++ {
		if n := queue[done]; n != Root && visit(n) {
			for _, target := range g.Edges(n) {
				if !queued[target] {
					queue = append(queue, target)
					queued[target] = true
				}
			}
		}
	}
	if done == len(queue) {
		return
	}
	b := g.newBFS()
	defer b.free()
	for _, n := range queue {
		b.add(n)
	}
	for b.done = done; b.done < len(b.queue); {
		n, record := b.next()
		if visit(n) {
			for _, target := range record.edges() {
				b.add(target)
			}
		}
	}
}

// AdoptOrphans adds as few roots as possible to make every node reachable, and returns how many.
func (g *Graph) AdoptOrphans() int {
	b := g.newBFS()
	defer b.free()
	b.addReachable(g.Roots...)
	reached := len(b.queue)

	// A node that starts a search may be reached by a later one, but never by an
	// earlier one. So going through them again, backwards, leaves the true sources.
	starts := mem.Make[Node](g.arena, g.nodes-reached)[:0]
	defer mem.Free(g.arena, starts)
	for n := range Node(g.nodes) {
		if !b.seen.has(n) {
			starts = append(starts, n)
			b.addReachable(n)
		}
	}
	for _, n := range b.queue[reached:] {
		b.seen.remove(n)
	}
	b.queue, b.done = b.queue[:reached], reached
	b.ahead.forget()
	given := len(g.Roots)
	g.Roots = append(mem.Make[Node](g.arena, given+len(starts))[:0], g.Roots...)
	for _, n := range slices.Backward(starts) {
		if !b.seen.has(n) {
			g.Roots = append(g.Roots, n)
			b.addReachable(n)
		}
	}
	slices.Reverse(g.Roots[given:])
	return len(g.Roots) - given
}
