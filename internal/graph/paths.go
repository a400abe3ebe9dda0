package graph

import (
	"cmp"
	"slices"
	"sort"

	"whyoom/internal/mem"
)

// Paths finds shortest paths. It goes only as far as it is asked to, and
// sources can be added in turns, so that earlier ones are preferred.
type Paths struct {
	*flood
	from    ascending // Visit -> the Visit that found it
	sources []visits
}

// A Visit numbers the nodes in the order that Paths finds them.
type Visit uint32

type visits struct{ from, to Visit }

// NewPaths returns a search with no sources yet. Free it when done.
func (g *Graph) NewPaths(followWeak bool) *Paths {
	p := &Paths{flood: g.newFlood(), from: newAscending(g.arena, g.nodes)}
	p.strong = !followWeak
	return p
}

// Free releases the search's memory.
func (p *Paths) Free() {
	p.free()
	p.from.free(p.arena)
}

// Avoid keeps paths from leading to or through n, unless it is found already.
func (p *Paths) Avoid(n Node) { p.seen.add(n) }

// Start makes sources of those nodes that are not found yet.
func (p *Paths) Start(nodes ...Node) {
	first := len(p.queue)
	for _, n := range nodes {
		p.add(n)
	}
	p.noteFinder(first, p.done)
	p.sources = append(p.sources, visits{Visit(first), Visit(len(p.queue))})
}

func (p *Paths) noteFinder(first, finder int) {
	for v := first; v < len(p.queue); v++ {
		p.from.set(uint32(v), uint32(finder))
	}
}

// Run searches until enough returns true, which it is asked now and then, or
// until nothing is left. It returns enough's last answer.
func (p *Paths) Run(enough func() bool) bool {
	const askEvery = 1024
	for p.done < len(p.queue) {
		if p.done%askEvery == 0 && enough() {
			return true
		}
		first := len(p.queue)
		p.step()
		p.noteFinder(first, p.done-1)
	}
	return enough()
}

// Found reports whether n is found, or avoided.
func (p *Paths) Found(n Node) bool { return p.seen.has(n) }

// Len counts the visits so far.
func (p *Paths) Len() int { return len(p.queue) }

// Node returns the node of a visit.
func (p *Paths) Node(v Visit) Node { return p.queue[v] }

// Before returns the visit before v on its path, or false for a source.
func (p *Paths) Before(v Visit) (Visit, bool) {
	i := sort.Search(len(p.sources), func(i int) bool { return p.sources[i].to > v })
	return Visit(p.from.at(uint32(v))), i == len(p.sources) || v < p.sources[i].from
}

// Visits returns the visits of those nodes that have one, in order.
func (p *Paths) Visits(nodes ...Node) (found []Visit) {
	wanted := newBitmap[Node](p.arena, p.nodes)
	defer mem.Free(p.arena, wanted)
	left := 0
	for _, n := range nodes {
		if p.Found(n) && !wanted.has(n) {
			wanted.add(n)
			left++
		}
	}
	for v := 0; v < len(p.queue) && len(found) < left; v++ {
		if wanted.has(p.queue[v]) {
			found = append(found, Visit(v))
		}
	}
	return found
}

// Path returns the nodes from a source to the node of v.
func (p *Paths) Path(v Visit) []Node {
	var path []Node
	for more := true; more; v, more = p.Before(v) {
		path = append(path, p.queue[v])
	}
	slices.Reverse(path)
	return path
}

// Meet returns the last visit that the paths of at least quorum of the targets
// go through, with how many do, or 0 of them if there is none.
func (p *Paths) Meet(targets []Visit, quorum int) (at Visit, count int) {
	// All climb together, the latest first, so shared stretches are climbed once.
	type party struct {
		at    Visit
		count int
	}
	var parties []party // in order
	join := func(v Visit, count int) {
		i, met := slices.BinarySearchFunc(parties, v, func(a party, v Visit) int { return cmp.Compare(a.at, v) })
		if !met {
			parties = slices.Insert(parties, i, party{at: v})
		}
		parties[i].count += count
	}
	for _, v := range targets {
		join(v, 1)
	}
	for len(parties) > 0 {
		last := parties[len(parties)-1]
		if parties = parties[:len(parties)-1]; last.count >= quorum {
			return last.at, last.count
		}
		if before, ok := p.Before(last.at); ok {
			join(before, last.count)
		}
	}
	return 0, 0
}

// Referrers returns the nodes with an edge to target, weak ones included.
func (g *Graph) Referrers(target Node) (sources []Node) {
	wanted := targets(mem.Make[targetGroup](g.arena, g.nodes/groupSize+1))
	defer mem.Free(g.arena, wanted)
	wanted[target/groupSize].bits = 1 << (target % groupSize)
	g.sweep(wanted, func(edges []edge) bool {
		for _, e := range edges {
			if len(sources) == 0 || sources[len(sources)-1] != e.source {
				sources = append(sources, e.source)
			}
		}
		return true
	})
	return sources
}
