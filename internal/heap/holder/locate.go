package holder

import (
	"slices"

	"whyoom/internal/heap"
	"whyoom/internal/heap/graph"
	"whyoom/internal/heap/refpath"
)

// routers are the searches that the whole heap shares.
type routers struct {
	everywhere sources
	general    *router
	// forClasses is for classes and loaders. It does not start from a class that
	// can be unloaded, because the question is what keeps such a class loaded.
	forClasses *router
	// forThread is that of the last thread that needed its own, or nil.
	forThread *router
	// unloadable has the position of each live class that can be unloaded and has no copy.
	unloadable map[heap.Object]graph.Pos
}

func newRouters(h *heap.Heap) routers {
	everywhere, unloadable := permanentSources(h)
	positions := h.Tree().Find(unloadable...)
	live := liveClasses(h, unloadable, func(class heap.Object) bool { return positions[class] != graph.Top })
	r := routers{everywhere: everywhere, forClasses: newRouter(h, everywhere), unloadable: map[heap.Object]graph.Pos{}}
	for _, class := range live {
		r.unloadable[class] = positions[class]
	}
	r.everywhere.classes = slices.Concat(everywhere.classes, live)
	r.general = newRouter(h, r.everywhere)
	return r
}

// permanentSources has only the classes that are never unloaded.
// It also returns the others that have static fields and no copy.
func permanentSources(h *heap.Heap) (from sources, unloadable []heap.Object) {
	from = sources{threads: h.Threads, roots: h.Graph.Roots}
	for _, class := range h.Classes {
		switch {
		case h.IsBuiltInLoader(class.Loader):
			from.classes = append(from.classes, class.Object)
			if !slices.Contains(from.loaders, class.Loader) {
				from.loaders = append(from.loaders, class.Loader)
			}
		case !class.Duplicated && len(class.Statics) > 0:
			unloadable = append(unloadable, class.Object)
		}
	}
	from.sought = h.Graph.NodesOf(from.loaders) // a later tier goes through them
	return from, unloadable
}

// liveClasses returns those that are reached, or that are running a method.
// That keeps a class alive, though no record in the dump says so.
func liveClasses(h *heap.Heap, classes []heap.Object, isReached func(heap.Object) bool) []heap.Object {
	running := map[string]bool{}
	for _, thread := range h.Threads {
		for _, frame := range thread.Frames {
			running[frame.Class] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(classes), func(class heap.Object) bool {
		return !isReached(class) && !running[h.KindOf(class).Mirror.Name]
	})
}

// expect says that the paths to some objects will be asked for, so that one search serves them all.
func (r routers) expect(objects ...heap.Object) {
	for _, o := range objects {
		r.everywhere.sought.Add(o)
	}
	r.general.paths.Watch(objects...)
	r.forClasses.paths.Watch(objects...)
}

func (r routers) free() {
	r.general.free()
	r.forClasses.free()
	r.forThread.free()
}

// topOf returns the top-level object that retains p, or None if that is far away.
func (f *finder) topOf(p graph.Pos) heap.Object {
	for range maxDepth {
		if f.tree.Dominator(p) == graph.Top {
			return f.tree.Node(p)
		}
		p = f.tree.Dominator(p)
	}
	return heap.None
}

// soleThread returns the thread that alone keeps the object at p alive, or nil.
func (f *finder) soleThread(p graph.Pos) *heap.Thread { return f.ThreadOf(f.topOf(p)) }

// routerFor returns the router for the object at p. It is valid until the next call.
func (f *finder) routerFor(p graph.Pos) *router {
	if f.infoAt(p).definesCode() {
		return f.routers.forClasses
	}
	thread := f.soleThread(p)
	if thread == nil {
		return f.routers.general
	}
	last := f.routers.forThread
	if last != nil && last.threads[0] == thread {
		return last
	}
	last.free()
	// What only one thread reaches needs no search of the whole heap first.
	from := sources{threads: []*heap.Thread{thread}, sought: f.routers.everywhere.sought}
	for class, at := range f.routers.unloadable {
		if at == graph.Top || f.topOf(at) == thread.Object {
			from.classes = append(from.classes, class)
		}
	}
	slices.Sort(from.classes)
	f.routers.forThread = newRouter(f.Heap, from)
	return f.routers.forThread
}

// pathTo returns the path to an object, or to the collection that it is a part of.
func (f *finder) pathTo(p graph.Pos) refpath.Path {
	o := f.tree.Node(p)
	if path := f.routerFor(p).pathTo(o); path != nil {
		return path
	}
	return refpath.Describe(f.Heap, []heap.Object{o}) // a thread
}
