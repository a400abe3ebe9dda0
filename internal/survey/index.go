package survey

import (
	"slices"
	"sync"

	"whyoom/internal/graph"
	"whyoom/internal/heap"
	"whyoom/internal/hprof"
	"whyoom/internal/parallel"
	"whyoom/internal/trail"
)

// An Index answers question after question about one heap, each in a time that
// depends on the answer and not on the heap. It makes each of its tables when
// that is first needed, and is safe for concurrent use.
type Index struct {
	heap      *heap.Heap
	tree      *graph.Tree
	directory *heap.Directory

	ways      func() *graph.Ways
	giants    func() map[heap.Object]*giant
	threads   func() []*heap.Thread
	instances func() map[*heap.Class]*instances
}

// NewIndex does no work yet.
func NewIndex(h *heap.Heap) *Index {
	x := &Index{heap: h, tree: h.Tree(), directory: h.NewDirectory()}
	x.ways = sync.OnceValue(h.Graph.Ways)
	x.giants, x.instances = sync.OnceValue(x.findGiants), sync.OnceValue(x.findInstances)
	x.threads = sync.OnceValue(func() []*heap.Thread { return sortedThreads(h, x.position) })
	return x
}

// Preparations make the tables ahead of the questions, those first that most questions need.
func (x *Index) Preparations() []func() {
	return []func(){
		func() { x.heap.Positions() }, func() { x.giants() }, func() { x.heap.Branches() },
		x.directory.Prepare, func() { x.ways() }, func() { x.heap.Backlinks() }, func() { x.instances() },
	}
}

// A Window is the part of a long list that is wanted.
type Window struct{ From, Count int }

func within[T any](list []T, w Window) []T {
	list = list[min(w.From, len(list)):]
	return list[:min(w.Count, len(list))]
}

func (x *Index) position(o heap.Object) graph.Pos { return x.heap.Positions()[o] }

func (x *Index) find(address heap.Address) (heap.Object, error) {
	o := x.directory.Find(address)
	if o == heap.None {
		return o, errNoObject(address)
	}
	return o, nil
}

// A giant is a collection or an array so long that to count it, or to find an element's index, must not be done twice.
type giant struct {
	subject trail.Subject
	slots   slots                // of an object array
	members func() []heap.Member // of a collection
}

const (
	giantLength   = 1 << 15
	giantRetained = giantLength * 16
)

func (x *Index) findGiants() map[heap.Object]*giant {
	kinds := x.heap.Kinds()
	long, collection := make([]bool, len(kinds)), make([]bool, len(kinds))
	for k, kind := range kinds[1:] {
		long[k+1] = kind.Elem == hprof.Object && kind.Length >= giantLength
		collection[k+1] = kind.Elem == 0 && kind.Class.IsCollection()
	}
	var candidates []heap.Object
	for p := range x.tree.Retaining(giantLength * 4) {
		if k := x.tree.Kind(p); long[k] || collection[k] && x.tree.Retained(p) >= giantRetained {
			candidates = append(candidates, x.tree.Node(p))
		}
	}
	// Beyond this they are nested in one another, and so not large in themselves.
	candidates = limited(candidates, int(4*x.tree.Retained(graph.Top)/giantRetained)+1)
	found := make([]giant, len(candidates))
	parallel.Each(len(candidates), func(_, i int) {
		o := candidates[i]
		found[i] = giant{trail.SubjectOf(x.heap, o), slotsOf(x.heap, o), sync.OnceValue(func() []heap.Member { return slices.Collect(x.heap.Members(o)) })}
	})
	giants := map[heap.Object]*giant{}
	for i, g := range found {
		if g.subject.Length != nil || g.subject.Entries != nil && *g.subject.Entries >= giantLength/4 {
			giants[candidates[i]] = &found[i]
		}
	}
	return giants
}

func (x *Index) subject(o heap.Object) trail.Subject {
	if g := x.giants()[o]; g != nil {
		return g.subject
	}
	return trail.SubjectOf(x.heap, o)
}

func (x *Index) sized(o heap.Object, showValues bool) Sized {
	s := withSizes(x.heap, x.subject(o), x.position(o), showValues)
	if s.HasMembers = x.heap.ClassOf(o).HasMembers(); showValues {
		s.Value = glance(x.heap, o)
	}
	return s
}
