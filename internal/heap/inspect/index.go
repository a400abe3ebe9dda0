package inspect

import (
	"sync"

	"whyoom/internal/heap"
	"whyoom/internal/heap/graph"
	"whyoom/internal/heap/holder"
)

// An Index answers question after question about one heap, each in a time that
// depends on the answer and not on the heap. It makes each of its tables when
// that is first needed, and is safe for concurrent use.
type Index struct {
	heap      *heap.Heap
	tree      *graph.Tree
	directory *heap.Directory

	// shown has the objects that answers have named, since those are the ones that are asked about next.
	shown sync.Map // heap.Address -> heap.Object
	// subjects are kept because reading one can take a walk through a large collection, or past all the classes.
	subjects sync.Map // heap.Object -> refpath.Subject
	classAt  func() map[heap.Address]heap.Object

	ways                 func() *graph.Ways
	routes, routesToCode func() *holder.Routes
	foreseen             map[heap.Object]graph.Way // see Foresee
	kindKeys             func() []kindKey
	largeCollections     sync.Map // heap.Object -> *largeCollection
	findLargeOnce        sync.Once
	notable              []heap.Object
	threads              func() []*heap.Thread
	instances            func() map[*heap.Class]*instances
}

// NewIndex does no work yet. It prepares for the notable objects as it does for those that retain much.
func NewIndex(h *heap.Heap, notable ...heap.Object) *Index {
	x := &Index{heap: h, tree: h.Tree(), directory: h.NewDirectory(), notable: notable}
	x.classAt = sync.OnceValue(func() map[heap.Address]heap.Object { return classesByAddress(h) })
	x.ways = sync.OnceValue(h.Graph.Ways)
	x.routes = sync.OnceValue(func() *holder.Routes { return holder.RoutesTo(h, nil) })
	x.routesToCode = sync.OnceValue(x.findRoutesToCode)
	x.kindKeys = sync.OnceValue(func() []kindKey { return kindKeysOf(h) })
	x.instances = sync.OnceValue(x.findInstances)
	x.threads = sync.OnceValue(func() []*heap.Thread { return sortedThreads(h, x.position) })
	return x
}

// Preparations make the tables ahead of the questions, the slowest first. Nearly every question
// needs those in first, and most paths need the searches. Those in later pay off only after many questions.
func (x *Index) Preparations() (searches, first, later []func()) {
	searches = []func(){
		func() { x.ways() },
		func() { x.routes().Prepare() },
	}
	first = []func(){
		func() { x.heap.Positions() },
		x.findLargeCollections,
		func() { x.heap.Branches() },
		func() { x.instances() },
		func() { x.kindKeys() },
	}
	later = []func(){
		func() { x.heap.Backlinks().Prepare() },
		func() { x.heap.Branches().Prepare() },
		x.directory.Prepare,
		func() { x.routesToCode().Prepare() },
	}
	return searches, first, later
}

// A Window is the part of a long list that is wanted.
type Window struct{ From, Count int }

func within[T any](list []T, w Window) []T {
	list = list[min(w.From, len(list)):]
	return list[:min(w.Count, len(list))]
}

func (x *Index) position(o heap.Object) graph.Pos { return x.heap.Positions()[o] }

func (x *Index) find(address heap.Address) (heap.Object, error) {
	if class, isClass := x.classAt()[address]; isClass {
		return class, nil
	}
	if o, known := x.shown.Load(address); known {
		return o.(heap.Object), nil
	}
	o := x.directory.Find(address)
	if o == heap.None {
		return o, errNoObject(address)
	}
	return o, nil
}

func classesByAddress(h *heap.Heap) map[heap.Address]heap.Object {
	classes := make(map[heap.Address]heap.Object, len(h.Classes))
	for _, class := range h.Classes {
		classes[h.Address(class.Object)] = class.Object
	}
	return classes
}

// Expect says that these objects will be asked about, so that one pass finds the referrers of all.
func (x *Index) Expect(objects ...heap.Object) {
	for _, o := range objects {
		if o != heap.None { // its address is also the boot loader's
			x.shown.Store(x.heap.Address(o), o)
		}
	}
	x.heap.Backlinks().Expect(objects...)
}

func (x *Index) sized(o heap.Object, showValues bool) Sized {
	return x.sizedAt(o, x.position(o), showValues)
}

func (x *Index) sizedAt(o heap.Object, p graph.Pos, showValues bool) Sized {
	s := withSizes(x.heap, x.subject(o), p, showValues)
	if x.heap.ClassOf(o).HasMembers() {
		_, s.HasMembers = x.heap.Members(o)
	}
	if showValues {
		s.Value = previewValue(x.heap, o)
	}
	return s
}
