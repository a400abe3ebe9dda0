package holder

import (
	"slices"
	"sync"

	"whyoom/internal/heap"
	"whyoom/internal/heap/graph"
)

// Routes are the strong paths that Why would give, for any number of objects, and with no step left out.
// They are a forest whose first visits are the threads. They are safe for concurrent use, except for Path.
type Routes struct {
	router  *router
	threads []heap.Object
	visitOf map[heap.Object]graph.Visit // of each thread

	prepared sync.Once
	ways     *graph.Ways
}

// RoutesTo searches until it has reached the wanted objects, or the whole heap if that is nil. Free the result.
func RoutesTo(h *heap.Heap, wanted *graph.Nodes) *Routes {
	from, unloadable := permanentSources(h)
	if len(unloadable) > 0 {
		from.classes = append(from.classes, liveClasses(h, unloadable, reachedAmong(h, unloadable))...)
	}
	return findRoutes(newRouter(h, from), wanted)
}

// RoutesToCode is RoutesTo for classes and loaders. It starts from no class that can be unloaded.
func RoutesToCode(h *heap.Heap, wanted graph.Nodes) *Routes {
	from, _ := permanentSources(h)
	return findRoutes(newRouter(h, from), &wanted)
}

// reachedAmong returns a test for those of the objects that a root reaches. It makes no dominator tree.
func reachedAmong(h *heap.Heap, objects []heap.Object) func(heap.Object) bool {
	if !h.HasTree() {
		return h.Graph.Reachable().Has
	}
	positions := h.Tree().Find(objects...)
	return func(o heap.Object) bool { return positions[o] != graph.Top }
}

func findRoutes(r *router, wanted *graph.Nodes) *Routes {
	routes := &Routes{router: r, visitOf: map[heap.Object]graph.Visit{}}
	for _, thread := range r.threads {
		if thread.Object != heap.None {
			routes.visitOf[thread.Object] = graph.Visit(len(routes.threads))
			routes.threads = append(routes.threads, thread.Object)
		}
	}
	enough := func() bool { return false }
	if wanted != nil {
		for o := range wanted.All() {
			r.sought.Add(o)
		}
		r.paths.Seek(r.sought, r.heap.Graph.WorthPruning())
		enough = routes.hasAll(*wanted)
	}
	r.search(enough)
	if !enough() {
		r.startLeftovers()
		r.search(enough)
	}
	return routes
}

// hasAll returns a test of whether the search has reached all of a set. It looks at each visit only once.
func (r *Routes) hasAll(wanted graph.Nodes) func() bool {
	left, next := wanted.Len(), 0
	return func() bool {
		for ; next < r.Len(); next++ {
			if wanted.Has(r.Node(graph.Visit(next))) {
				left--
			}
		}
		return left <= 0
	}
}

// Free releases the search's memory.
func (r *Routes) Free() {
	if r.ways != nil {
		r.ways.Free()
	}
	r.router.free()
}

// Prepare makes the table that To needs.
func (r *Routes) Prepare() {
	r.prepared.Do(func() { r.ways = r.router.paths.Ways() })
}

// To returns the path to o, or false if the search did not reach it.
func (r *Routes) To(o heap.Object) (graph.Way, bool) {
	if _, isThread := r.visitOf[o]; isThread {
		return graph.Way{Tail: []heap.Object{o}}, true
	}
	r.Prepare()
	if _, found := r.ways.StrongVisit(o); !found {
		return graph.Way{}, false
	}
	way := r.ways.To(o)
	if way.Head != nil {
		way.Head = r.router.withThread(way.Head)
	} else {
		way.Tail = r.router.withThread(way.Tail)
	}
	return way, true
}

// Len counts the visits.
func (r *Routes) Len() int { return len(r.threads) + r.router.paths.Len() }

// Node returns the object of a visit.
func (r *Routes) Node(v graph.Visit) heap.Object {
	if v < r.first() {
		return r.threads[v]
	}
	return r.router.paths.Node(v - r.first())
}

// first is the visit after those of the threads.
func (r *Routes) first() graph.Visit { return graph.Visit(len(r.threads)) }

// Before returns the visit before v on its path, or false where a path starts.
func (r *Routes) Before(v graph.Visit) (graph.Visit, bool) {
	if v < r.first() {
		return 0, false
	}
	if before, exists := r.router.paths.Before(v - r.first()); exists {
		return before + r.first(), true
	}
	thread, isOfThread := r.router.threadOf[r.Node(v)]
	return r.visitOf[thread], isOfThread
}

// Path returns the objects on the way to a visit. It is valid until the next call.
func (r *Routes) Path(v graph.Visit) []heap.Object {
	if v < r.first() {
		return slices.Clone(r.threads[v : v+1])
	}
	return r.router.withThread(r.router.paths.Path(v - r.first()))
}
