package graph

import (
	"slices"
	"sort"

	"whyoom/internal/base/mem"
)

// Paths finds shortest paths, breadth-first. It goes only as far as it is asked to, and
// sources can be added in turns, so that earlier ones are preferred.
type Paths struct {
	strider
	from    ascending // Visit -> the Visit that found it
	sources []visits
	// watched are nodes whose visits are noted, as far as the queue is checked.
	watched bitmap[Node]
	visitOf map[Node]Visit
	checked int
	path    []Node // the buffer that Path reuses

	// See Seek.
	sought       Nodes
	pruneAfter   int
	triedPruning bool
	pruned       bitmap[Node] // nil unless it was worth it
}

// A Visit numbers the nodes in the order that Paths finds them.
type Visit uint32

type visits struct{ from, to Visit }

// NewPaths returns a search with no sources yet. Free it when done.
func (g *Graph) NewPaths(followWeak bool) *Paths {
	p := &Paths{
		strider: strider{bfs: g.newBFS()},
		from:    newAscending(g.arena, g.nodes),
		watched: newBitmap[Node](g.arena, g.nodes),
		visitOf: map[Node]Visit{},
	}
	p.strong = !followWeak
	return p
}

// Free releases the search's memory.
func (p *Paths) Free() {
	p.free()
	p.from.free(p.arena)
	mem.Free(p.arena, p.watched)
	mem.Free(p.arena, p.path)
	mem.Free(p.arena, p.pruned)
}

// Avoid keeps paths from leading to or through n, unless it is found already.
func (p *Paths) Avoid(n Node) { p.seen.add(n) }

// KeepWithin avoids all nodes but those of a set.
func (p *Paths) KeepWithin(set Nodes) {
	for i, word := range set.bits {
		p.seen[i] |= ^word
	}
}

// Allow undoes Avoid, for nodes that were not found before that.
func (p *Paths) Allow(nodes ...Node) {
	for _, n := range nodes {
		p.seen.remove(n)
	}
	p.forgetStrides()
}

// Start makes sources of those nodes that are not found yet.
func (p *Paths) Start(nodes ...Node) {
	first := len(p.queue)
	for _, n := range nodes {
		p.add(n)
	}
	p.noteFinder(first, p.done)
	p.sources = append(p.sources, visits{from: Visit(first), to: Visit(len(p.queue))})
}

func (p *Paths) noteFinder(first, finder int) {
	for v := first; v < len(p.queue); v++ {
		p.from.set(uint32(v), uint32(finder))
	}
}

// Run searches until enough returns true, which it is asked now and then, or
// until nothing is left. It returns enough's last answer.
func (p *Paths) Run(enough func() bool) bool {
	for p.done < len(p.queue) {
		if coming := len(p.ahead.record(p.queue, p.done).edges()); p.done%strideNodes == 0 || coming > strideNodes {
			if enough() {
				return true
			}
			p.pruneIfLong(coming)
		}
		first := len(p.queue)
		followed, ok := p.stride()
		for i, edge := range followed {
			p.from.set(uint32(first+i), edge.source)
		}
		if !ok {
			p.stepAndNote()
		}
	}
	return enough()
}

// stepAndNote follows the edges of the next node, and returns the first visit that this may have added.
func (p *Paths) stepAndNote() (first int) {
	first = len(p.queue)
	p.step()
	p.noteFinder(first, p.done-1)
	return first
}

// Pass searches until it finds a node that all further paths must go through, such as a dominator
// of what is sought. It then forgets what else was waiting. It reports whether the node was found,
// and gives up once it has made more than mostVisits.
func (p *Paths) Pass(gate Node, mostVisits int) bool {
	newest := p.done
	for !p.seen.has(gate) && p.done < len(p.queue) && len(p.queue) <= mostVisits {
		newest = p.stepAndNote()
	}
	i := slices.Index(p.queue[newest:], gate)
	if i >= 0 {
		p.done = newest + i
		p.done = p.stepAndNote()
	}
	return i >= 0
}

// Found reports whether n is found, or avoided.
func (p *Paths) Found(n Node) bool { return p.seen.has(n) }

// Len counts the visits so far.
func (p *Paths) Len() int { return len(p.queue) }

// Node returns the node of a visit.
func (p *Paths) Node(v Visit) Node { return p.queue[v] }

// Before returns the visit before v on its path, or false for a source.
func (p *Paths) Before(v Visit) (Visit, bool) {
	if v >= p.sources[len(p.sources)-1].to {
		return Visit(p.from.at(uint32(v))), true
	}
	i := sort.Search(len(p.sources), func(i int) bool { return p.sources[i].to > v })
	return Visit(p.from.at(uint32(v))), v < p.sources[i].from
}

// Watch says that Visits will be asked for these nodes. Watching all before
// the first such call lets one pass over the search serve them all.
func (p *Paths) Watch(nodes ...Node) {
	for _, n := range nodes {
		if !p.watched.has(n) && p.Found(n) {
			p.checked = 0
		}
		p.watched.add(n)
	}
}

// Visits returns the visits of those nodes that have one.
func (p *Paths) Visits(nodes ...Node) (found []Visit) {
	p.Watch(nodes...)
	for _, n := range nodes {
		v, known := p.visitOf[n]
		for !known && p.Found(n) && p.checked < len(p.queue) {
			p.checked = nextIn(p.watched, p.queue, p.checked)
			if p.checked < len(p.queue) {
				v, known = Visit(p.checked), p.queue[p.checked] == n
				p.visitOf[p.queue[p.checked]] = v
				p.checked++
			}
		}
		if known {
			found = append(found, v)
		}
	}
	return found
}

// Path returns the nodes from a source to the node of v, and has room for one more. It is valid until the next call.
func (p *Paths) Path(v Visit) []Node { return p.pathIn(&p.path, v) }

func (p *Paths) pathIn(buffer *[]Node, v Visit) []Node {
	path := (*buffer)[:0]
	for more := true; more; v, more = p.Before(v) {
		path = mem.Append(p.arena, path, p.queue[v])
	}
	*buffer = mem.Append(p.arena, path, Root)
	path = (*buffer)[:len(path)]
	slices.Reverse(path)
	return path
}
