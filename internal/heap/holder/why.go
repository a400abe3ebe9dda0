package holder

import (
	"whyoom/internal/heap"
	"whyoom/internal/heap/refpath"
)

// Why returns the paths that explain why objects are alive. Garbage has none.
// The objects are all class loaders, or none is.
func Why(h *heap.Heap, objects []heap.Object) map[heap.Object]refpath.Path {
	routers := newRouters(h)
	defer routers.free()
	r := routers.general
	if h.ClassOf(objects[0]).Extends(heap.LoaderClass) {
		r = routers.forClasses
	}
	routers.expect(objects...)
	paths := map[heap.Object]refpath.Path{}
	for _, o := range objects {
		if path := r.pathTo(o); path != nil {
			paths[o] = path
		}
	}
	return paths
}
