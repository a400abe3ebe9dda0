package inspect

import (
	"cmp"
	"fmt"
	"slices"

	"whyoom/internal/base/mem"
	"whyoom/internal/heap"
	"whyoom/internal/heap/graph"
	"whyoom/internal/heap/refpath"
)

// Paths is how the roots reach an object, or the instances of a class.
type Paths struct {
	Target string `json:"target"`
	// Objects counts a class's instances that the paths were merged for.
	Objects int `json:"objects,omitempty"`
	// Weak says that there is no strong path, so these go through weak or soft references.
	Weak  bool   `json:"weak"`
	Paths []Path `json:"paths"`
}

// A Path leads to one object, or stands for all that go through the same fields.
type Path struct {
	// Holder marks the path to an object from the most lasting root, which a verdict would name.
	Holder  bool         `json:"holder,omitempty"`
	Objects int          `json:"objects,omitempty"` // instances reached this way
	Bytes   uint64       `json:"shallow,omitempty"` // their shallow size
	Steps   refpath.Path `json:"steps"`
}

// PathsTo returns the path from an object's lasting holder, and then the shortest through each of its referrers.
func PathsTo(h *heap.Heap, address heap.Address, options Options) (Paths, error) {
	found, err := find(h, address)
	if err != nil {
		return Paths{}, err
	}
	target := found[0]
	list := newPathList(refpath.NewDescriber(h), target, options.Top)
	search := pathSearch{referrers: h.Graph.Referrers(target)}
	if h.HasTree() {
		checked := Limited(search.referrers, maxCheckedReferrers)
		search.position = positionsOf(h, append([]heap.Object{target}, checked...))
		search.referrers = liveReferrers(h.Tree(), search.position, target, search.referrers)
	}
	list.search(search)
	if list.isEmpty() {
		list.searchWeak(search)
	}
	if list.isStrong() && !isPermanent(h, target) {
		routes := lastingRoutes(h, h.Graph.NodesOf(found), h.ClassOf(target))
		defer routes.Free()
		list.leadWithHolder(routes.To(target))
	}
	return list.Paths, nil
}

const maxCheckedReferrers = 1000

// liveReferrers leaves out those that are garbage, or that only the target keeps alive.
// A search would look everywhere for them. It checks none of very many.
func liveReferrers(
	tree *graph.Tree, position func(heap.Object) graph.Pos, target heap.Object, referrers []heap.Object,
) []heap.Object {
	const deepest = 1000
	if len(referrers) > maxCheckedReferrers {
		return referrers
	}
	return slices.DeleteFunc(slices.Clone(referrers), func(o heap.Object) bool {
		p := position(o)
		for steps := 0; p > position(target) && steps < deepest; steps++ {
			p = tree.Dominator(p)
		}
		return position(o) == graph.Top || p == position(target)
	})
}

// dominatorChain returns the objects that every path to p goes through, in order. Free it with mem.Free.
func dominatorChain(h *heap.Heap, p graph.Pos) []heap.Object {
	tree := h.Tree()
	depth := 0
	for above := tree.Dominator(p); above != graph.Top; above = tree.Dominator(above) {
		depth++
	}
	chain := mem.Make[heap.Object](h.Arena(), depth)
	for above := tree.Dominator(p); above != graph.Top; above = tree.Dominator(above) {
		depth--
		chain[depth] = tree.Node(above)
	}
	return chain
}

// A pathList collects the different paths to an object.
type pathList struct {
	Paths
	describer refpath.Describer
	target    heap.Object
	top       int
	seen      map[string]bool // by signature
	repeats   int
}

const (
	// Paths through this many referrers that look like an earlier one end the search for different ones.
	maxRepeats = 200
	// A path counts once more for each such stretch of it.
	longStretch = 20_000
)

func newPathList(describer refpath.Describer, target heap.Object, top int) *pathList {
	subject := describer.Subject(target)
	l := &pathList{
		Paths:     Paths{Target: fmt.Sprint(subject, " at ", subject.Address), Paths: []Path{}},
		describer: describer,
		target:    target,
		top:       top,
		seen:      map[string]bool{},
	}
	if slices.Contains(describer.Heap.Graph.Roots, target) {
		l.add([]heap.Object{target})
	}
	return l
}

func (l *pathList) isEmpty() bool { return len(l.Paths.Paths) == 0 }
func (l *pathList) isFull() bool {
	return l.repeats > maxRepeats || l.top > 0 && len(l.Paths.Paths) >= l.top
}

// add keeps a path unless it looks like an earlier one.
func (l *pathList) add(path []heap.Object) {
	sketch := l.describer.Sketch(path)
	signature := sketch.Signature()
	if l.seen[signature] {
		l.repeats += 1 + len(path)/longStretch
	} else if l.Weak || !sketch.Last().Weak {
		l.seen[signature] = true
		l.Paths.Paths = append(l.Paths.Paths, Path{Steps: l.describer.Describe(path)})
	}
}

// A pathSearch says where to look for the paths to an object.
type pathSearch struct {
	referrers []heap.Object
	// position is nil if there is no dominator tree, which spares the search most of the heap.
	position func(heap.Object) graph.Pos
	// within and mostVisits limit the search, if they are set.
	within     *graph.Nodes
	mostVisits int
}

// searchWeak is search for an object with no strong path.
func (l *pathList) searchWeak(s pathSearch) {
	l.Weak = true
	l.search(s)
	l.Weak = !l.isEmpty()
}

// search adds the paths through the referrers. It reports false if it ran out of visits.
func (l *pathList) search(s pathSearch) bool {
	h := l.describer.Heap
	search := h.Graph.NewPaths(l.Weak)
	defer search.Free()
	if s.within != nil {
		search.KeepWithin(*s.within)
	}
	search.Avoid(l.target)
	search.Start(h.Graph.Roots...)
	mostVisits := cmp.Or(s.mostVisits, h.Graph.Len())
	if s.position != nil {
		dominators := dominatorChain(h, s.position(l.target))
		defer mem.Free(h.Arena(), dominators)
		for _, dominator := range dominators {
			if !search.Pass(dominator, mostVisits) {
				return search.Len() <= mostVisits
			}
		}
	}
	wanted := h.Graph.NodesOf(s.referrers)
	search.Seek(wanted, h.Graph.WorthPruning())
	left := len(s.referrers)
	enough := func() bool { return left == 0 || l.isFull() }
	var next graph.Visit
	stopped := search.Run(func() bool {
		for ; int(next) < search.Len() && !enough(); next++ {
			if wanted.Has(search.Node(next)) {
				left--
				l.add(append(search.Path(next), l.target))
			}
		}
		return enough() || search.Len() > mostVisits
	})
	return enough() || !stopped
}
