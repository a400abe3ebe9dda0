package graph

import "whyoom/internal/mem"

// A group of nodes retains what the roots cannot reach without entering the
// group. That is more than its members retain one by one: an array shared by
// two strings belongs to neither, but it does belong to "all strings".
//
// One data-flow pass answers this for every group at once. For each node it
// finds the groups that lie on every path to it: those that all its
// predecessors have in common. Such sets are small and few, so they are interned.

// A Group is a number below the count given to RetainedByGroup.
type Group uint32

// RetainedByGroup returns the bytes that each group retains. groupsOf lists,
// for each Kind, the groups that its nodes are members of.
func (g *Graph) RetainedByGroup(count int, groupsOf [][]Group) []uint64 {
	sets := newGroupSets(count, groupsOf)
	onEveryPath := mem.Make[setID](g.arena, g.nodes)
	defer mem.Free(g.arena, onEveryPath)
	work := newWorklist(g)
	defer work.free()

	onEveryPath[Root] = emptySet
	for _, root := range g.Roots {
		onEveryPath[root] = emptySet
		work.push(root)
	}
	offer := func(target Node, offered setID) {
		known := onEveryPath[target]
		if known == emptySet || known == offered {
			return
		}
		if known != unreached {
			offered = sets.intersect(known, offered)
		}
		if offered != known {
			onEveryPath[target] = offered
			work.push(target)
		}
	}
	for batch := work.pop(); len(batch) > 0; batch = work.pop() {
		g.warm(batch)
		var warmed Word
		for _, n := range batch {
			for _, target := range g.Edges(n)[:min(len(g.Edges(n)), warmAhead)] {
				warmed += Word(onEveryPath[target])
			}
		}
		keep(warmed)
		for _, n := range batch {
			kind := g.Kind(n)
			onward := sets.withKind(onEveryPath[n], kind)
			offer(g.Kinds[kind].Implied, onward)
			for _, target := range g.Edges(n) {
				offer(target, onward)
			}
		}
	}

	bytes := map[setID]uint64{}
	var last setID
	var run uint64
	for n, set := range onEveryPath {
		if set != unreached {
			kind := g.Kind(Node(n))
			if set = sets.withKind(set, kind); set != last {
				bytes[last] += run
				last, run = set, 0
			}
			run += g.Kinds[kind].Size
		}
	}
	bytes[last] += run
	retained := make([]uint64, count)
	for set, size := range bytes {
		for ; set > emptySet; set = sets.all[set].rest {
			retained[sets.all[set].group] += size
		}
	}
	return retained
}

// A worklist is a queue that holds each node at most once.
type worklist struct {
	arena      *mem.Arena
	ring       []Node
	head, tail int
	queued     bitmap[Node]
	batch      [4 * warmAhead]Node
}

func newWorklist(g *Graph) *worklist {
	return &worklist{arena: g.arena, ring: mem.Make[Node](g.arena, g.nodes+1), queued: newBitmap[Node](g.arena, g.nodes)}
}

func (w *worklist) free() {
	mem.Free(w.arena, w.ring)
	mem.Free(w.arena, w.queued)
}

func (w *worklist) push(n Node) {
	if !w.queued.has(n) {
		w.queued.add(n)
		w.ring[w.tail], w.tail = n, w.after(w.tail)
	}
}

// pop returns the next few nodes, which are valid until the next pop.
func (w *worklist) pop() []Node {
	batch := w.batch[:0]
	for ; w.head != w.tail && len(batch) < cap(batch); w.head = w.after(w.head) {
		w.queued.remove(w.ring[w.head])
		batch = append(batch, w.ring[w.head])
	}
	return batch
}

func (w *worklist) after(i int) int {
	if i+1 == len(w.ring) {
		return 0
	}
	return i + 1
}
