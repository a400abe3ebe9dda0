package graph

import (
	"whyoom/internal/base/mem"
	"whyoom/internal/base/parallel"
)

// A strider takes many steps of a breadth-first search at once, with the same result. All cores read the edges of
// the waiting nodes, which is where the cache misses are. One core then queues the new targets, in their order.
type strider struct {
	*bfs
	strides  []stride
	from, to int // the part of the queue that strides are for
}

// A stride has the edges of strideNodes consecutive nodes of the queue, without those to nodes that were seen by then.
type stride struct {
	edges []queuedEdge
	// isWide says that the nodes have too many edges, and so are left to single steps.
	isWide bool
}

type queuedEdge struct {
	target Node
	source uint32 // in the queue
}

const (
	strideNodes = 1024
	// A stride has at most this many edges, and of each node at most strideNodes.
	strideEdges  = 8 * strideNodes
	stridesAhead = 64
)

// forgetStrides must be called when a node is no longer seen.
func (s *strider) forgetStrides() { s.to = 0 }

// advance takes a stride if it can, and otherwise a step.
func (s *strider) advance() {
	if _, ok := s.stride(); !ok {
		s.step()
	}
}

// stride follows the edges of the next strideNodes nodes, and returns those that led to new nodes.
// It does nothing unless the search is at a multiple of strideNodes, and that many are waiting.
func (s *strider) stride() (followed []queuedEdge, ok bool) {
	if s.done%strideNodes != 0 || len(s.queue) < s.done+strideNodes || mem.Short() {
		return nil, false
	}
	if s.done >= s.to {
		s.prepare()
	}
	next := &s.strides[(s.done-s.from)/strideNodes]
	if next.isWide {
		return nil, false
	}
	edges, seen := next.edges, s.seen
	n := 0
	for _, edge := range edges {
		edges[n] = edge
		n += int(1 - seen.bit(edge.target))
		seen.add(edge.target)
	}
	for _, edge := range edges[:n] {
		s.queue = append(s.queue, edge.target)
	}
	s.done += strideNodes
	return edges[:n], true
}

func (s *strider) prepare() {
	const worthACore = 4
	count := min((len(s.queue)-s.done)/strideNodes, stridesAhead)
	s.from, s.to = s.done, s.done+count*strideNodes
	s.strides = append(s.strides, make([]stride, max(0, count-len(s.strides)))...)
	read := func(_, i int) { s.read(&s.strides[i], s.from+i*strideNodes) }
	if count >= worthACore {
		parallel.Each(count, read)
		return
	}
	for i := range count {
		read(0, i)
	}
}

func (s *strider) read(into *stride, first int) {
	var room [warmedAtOnce]span
	*into = stride{edges: into.edges[:0]}
	for from := first; from < first+strideNodes; from += len(room) {
		kept := len(into.edges)
		for i, at := range s.locate(s.queue[from:], &room) {
			r := record(s.words[at.from:at.to])
			if len(r.edges()) > strideNodes || len(into.edges)+len(r) > strideEdges {
				into.isWide = true
				return
			}
			into.edges = s.appendEdges(into.edges, r, uint32(from+i))
		}
		into.edges = into.edges[:kept+keepUnseen(into.edges[kept:], s.seen)]
	}
}

func (s *strider) appendEdges(edges []queuedEdge, r record, source uint32) []queuedEdge {
	targets, implied := s.followed(r, s.strong)
	for _, target := range targets {
		edges = append(edges, queuedEdge{target: target, source: source})
	}
	return append(edges, queuedEdge{target: implied, source: source})
}

// keepUnseen moves the edges to unseen nodes to the front, with no branch, and returns their number.
//
//go:noinline
func keepUnseen(edges []queuedEdge, seen bitmap[Node]) (n int) {
	for _, edge := range edges {
		edges[n] = edge
		n += int(1 - seen.bit(edge.target))
	}
	return n
}
