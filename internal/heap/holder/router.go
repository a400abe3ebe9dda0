package holder

import (
	"slices"

	"whyoom/internal/base/mem"
	"whyoom/internal/heap"
	"whyoom/internal/heap/graph"
	"whyoom/internal/heap/refpath"
)

// A router finds the path that explains why an object is alive, which is often not the shortest.
// A thread that fails while it adds to a static map has the map and its table in local variables.
// So the router starts from each refpath.Tier in turn, and goes only as far as it is asked to.
type router struct {
	heap *heap.Heap
	sources
	paths     *graph.Paths
	describer refpath.Describer
	// tiers and locals are what is left to start from.
	tiers  []refpath.Tier
	locals refpath.RankedLocals
	// allLocals is the memory of locals.
	allLocals refpath.RankedLocals
	threadOf  map[heap.Object]heap.Object // of each source that a thread refers to
	isWeak    bool
	restarts  int
	fallback  *router // nil until weak is called
}

// sources are where a router starts.
type sources struct {
	classes []heap.Object
	loaders []heap.Object // the JDK's own
	threads []*heap.Thread
	roots   []heap.Object
	// sought has all that any router was asked for, or is likely to be. A long search leaves out what leads to none.
	sought graph.Nodes
}

// newRouter returns a router that follows strong references only.
func newRouter(h *heap.Heap, from sources) *router { return startRouter(h, from, false, 0) }

func startRouter(h *heap.Heap, from sources, weak bool, restarts int) *router {
	r := &router{
		heap:      h,
		sources:   from,
		paths:     h.Graph.NewPaths(weak),
		describer: refpath.NewDescriber(h),
		tiers:     refpath.Tiers(),
		threadOf:  map[heap.Object]heap.Object{},
		isWeak:    weak,
		restarts:  restarts,
	}
	// A path starts at a class or a thread, and does not go through one that has its turn later.
	for _, thread := range h.Threads {
		r.paths.Avoid(thread.Object)
	}
	for _, class := range from.classes {
		r.paths.Avoid(class)
	}
	if weak {
		return r
	}
	// The JDK's cleaner refers to what each registered object needs to be cleaned up. That is not why it is alive.
	r.paths.Avoid(commonCleaner(h))
	// Every class leads to its loader, but what the JDK's loaders have is not the application's.
	for _, loader := range from.loaders {
		r.paths.Avoid(loader)
	}
	return r
}

func commonCleaner(h *heap.Heap) heap.Object {
	cleaner, _ := h.ClassNamed("jdk.internal.ref.CleanerFactory").Static("commonCleaner")
	return h.Follow(cleaner.Target, "impl")
}

// restart forgets all that r has found.
func (r *router) restart() {
	fallback := r.fallback
	r.fallback = nil
	r.free()
	*r = *startRouter(r.heap, r.sources, r.isWeak, r.restarts+1)
	r.fallback = fallback
}

// weak returns the router for what r cannot reach. It follows every kind of reference.
func (r *router) weak() *router {
	if r.fallback == nil {
		r.fallback = startRouter(r.heap, r.sources, true, 0)
	}
	return r.fallback
}

func (r *router) free() {
	if r == nil {
		return
	}
	r.paths.Free()
	mem.Free(r.heap.Arena(), r.allLocals)
	r.fallback.free()
}

// search goes on until enough says so, or there is nothing left to start from.
func (r *router) search(enough func() bool) {
	for !r.paths.Run(enough) && !r.isExhausted() {
		if len(r.locals) > 0 {
			r.startLocals()
		} else {
			r.startTier()
		}
	}
}

// isExhausted reports whether the search has found all that it can.
func (r *router) isExhausted() bool { return len(r.tiers) == 0 }

func (r *router) startTier() {
	tier := r.tiers[0]
	r.tiers = r.tiers[1:]
	switch tier {
	case refpath.ApplicationStatics, refpath.PlatformStatics:
		r.startStatics(tier)
	case refpath.ThreadFields:
		r.startThreadFields()
	case refpath.Locals:
		r.allLocals = refpath.RankLocals(r.heap.Arena(), r.threads, r.paths.Found)
		r.locals = r.allLocals
	case refpath.OtherRoots:
		r.paths.Start(r.roots...)
	case refpath.WeakReferences: // these take a search of their own: see weak
	}
}

func (r *router) startStatics(tier refpath.Tier) {
	if tier == refpath.PlatformStatics && !r.isWeak {
		r.paths.Allow(r.loaders...)
	}
	classes := refpath.ClassesIn(r.heap, tier, r.classes)
	r.paths.Allow(classes...)
	r.paths.Start(classes...)
}

func (r *router) startThreadFields() {
	var starts []heap.Object
	for _, thread := range r.threads {
		if thread.Object == heap.None {
			continue
		}
		edges := r.heap.Graph.Edges(thread.Object)
		fields := edges[:max(0, len(edges)-len(thread.Locals))] // the locals are last
		awaited := r.heap.Follow(thread.Object, "parkBlocker")
		for _, o := range fields {
			if o != awaited || r.isWeak {
				starts = r.addThreadRef(starts, thread, o)
			}
		}
		starts = r.addThreadRef(starts, thread, r.heap.ClassOf(thread.Object).Object)
	}
	r.paths.Start(starts...)
}

// startLocals starts from the locals of the next rank.
func (r *router) startLocals() {
	var next refpath.RankedLocals
	next, r.locals = r.locals.Next()
	var starts []heap.Object
	for _, local := range next {
		if thread := r.threads[local.Thread]; thread.Object != heap.None {
			starts = r.addThreadRef(starts, thread, local.Object)
		}
	}
	r.paths.Start(starts...)
}

// startLeftovers starts from what the tiers pass over in the threads: the JDK's cleaner, and what a thread waits for.
func (r *router) startLeftovers() {
	if cleaner := commonCleaner(r.heap); cleaner != heap.None {
		r.paths.Allow(cleaner)
	}
	var starts []heap.Object
	for _, thread := range r.threads {
		if thread.Object == heap.None {
			continue
		}
		for _, o := range r.heap.Graph.Edges(thread.Object) {
			starts = r.addThreadRef(starts, thread, o)
		}
	}
	r.paths.Start(starts...)
}

// addThreadRef adds an object that a thread refers to, unless it has a path already.
func (r *router) addThreadRef(starts []heap.Object, thread *heap.Thread, o heap.Object) []heap.Object {
	if _, known := r.threadOf[o]; known || r.paths.Found(o) {
		return starts
	}
	r.threadOf[o] = thread.Object
	return append(starts, o)
}

// A search of this many objects takes no time to speak of.
const cheapSearch = 1_000_000

// reach searches for samples. Once the search is no longer cheap, it may miss those of so many bytes.
func (r *router) reach(samples []sample, tolerance uint64) {
	missing := slices.Clone(samples)
	if slices.ContainsFunc(samples, func(s sample) bool { return r.paths.Pruned(s.object) }) {
		r.restart()
	}
	for _, s := range samples {
		r.sought.Add(s.object)
		r.paths.Watch(s.object)
	}
	// Each restart puts the pruning off, so there are few of them.
	r.paths.Seek(r.sought, r.heap.Graph.WorthPruning()<<r.restarts)
	r.search(func() bool {
		missing = slices.DeleteFunc(missing, func(s sample) bool { return r.hasReached(s.object) })
		return len(missing) == 0 || r.paths.Len() > cheapSearch && bytesOf(missing) <= tolerance
	})
}

// hasReached reports whether the search has found o, or never will. A class or a loader may be waiting for its tier.
func (r *router) hasReached(o heap.Object) bool {
	if !r.paths.Found(o) {
		return false
	}
	someWait := len(r.tiers) > 0 && r.tiers[0] <= refpath.PlatformStatics
	mayWait := someWait && (r.heap.KindOf(o).Mirror != nil || slices.Contains(r.loaders, o))
	return !mayWait || len(r.paths.Visits(o)) > 0
}

// pathTo returns the path to o, which is weak only if there is no other, or nil.
func (r *router) pathTo(o heap.Object) refpath.Path {
	r.reach([]sample{{object: o, bytes: 1}}, 0)
	if visits := r.paths.Visits(o); len(visits) > 0 {
		return r.path(visits[0])
	}
	if r.isWeak || r.heap.ThreadOf(o) != nil {
		return nil
	}
	return r.weak().pathTo(o)
}

func (r *router) path(v graph.Visit) refpath.Path {
	return refpath.Simplify(r.heap, r.describer.Describe(r.withThread(r.paths.Path(v))))
}

// withThread puts the thread before a path that starts at one of its fields or locals.
func (r *router) withThread(objects []heap.Object) []heap.Object {
	if thread, ok := r.threadOf[objects[0]]; ok {
		return slices.Insert(objects, 0, thread) // Path leaves room for this
	}
	return objects
}
