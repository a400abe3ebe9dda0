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
	onEveryPath := mem.MakeHot[setID](g.arena, g.nodes)
	defer mem.Free(g.arena, onEveryPath)
	work, ahead := newWorklist(g), lookahead{graph: g}
	defer work.free()
	defer ahead.free()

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
	for waiting := work.waiting(); len(waiting) > 0; waiting = work.waiting() {
		ahead.forget()
		for i := range waiting {
			record := ahead.record(waiting, i)
			if (i-ahead.from)%warmedAtOnce == 0 {
				var warmed Word
				for soon := i; soon < min(i+warmedAtOnce, ahead.to); soon++ {
					edges := ahead.record(waiting, soon).edges()
					for _, target := range edges[:min(len(edges), warmAhead)] {
						warmed += Word(onEveryPath[target])
					}
				}
				keep(warmed)
			}
			onward := sets.withKind(onEveryPath[work.pop()], record.kind())
			offer(g.Kinds[record.kind()].Implied, onward)
			for _, target := range record.edges() {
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

// waiting returns the nodes that pop will give next, though maybe not all.
func (w *worklist) waiting() []Node {
	if w.tail < w.head {
		return w.ring[w.head:]
	}
	return w.ring[w.head:w.tail]
}

func (w *worklist) pop() Node {
	n := w.ring[w.head]
	w.queued.remove(n)
	w.head = w.after(w.head)
	return n
}

func (w *worklist) after(i int) int {
	if i+1 == len(w.ring) {
		return 0
	}
	return i + 1
}
