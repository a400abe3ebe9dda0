package inspect

import (
	"slices"

	"whyoom/internal/heap"
	"whyoom/internal/heap/graph"
	"whyoom/internal/heap/holder"
	"whyoom/internal/heap/refpath"
)

// The shortest path to an object is often a thread's passing reference.
// So a list of paths starts with the one that a verdict would name.

// definesCode reports whether the instances of c are classes or class loaders.
func definesCode(c *heap.Class) bool { return c.Name == heap.ClassClass || c.Extends(heap.LoaderClass) }

// lastingRoutes searches for some instances of a class.
func lastingRoutes(h *heap.Heap, wanted graph.Nodes, class *heap.Class) *holder.Routes {
	if definesCode(class) {
		return holder.RoutesToCode(h, wanted)
	}
	return holder.RoutesTo(h, &wanted)
}

// isPermanent is true for the JDK's own loaders and their classes, which no holder keeps.
func isPermanent(h *heap.Heap, o heap.Object) bool {
	if class := h.KindOf(o).Mirror; class != nil {
		o = class.Loader
	}
	return h.IsBuiltInLoader(o)
}

// lastingWay uses searches that are kept, so that a click needs none.
func (x *Index) lastingWay(o heap.Object) (way graph.Way, found bool) {
	if way, isForeseen := x.foreseen[o]; isForeseen {
		return way, way.Tail != nil
	}
	if !definesCode(x.heap.ClassOf(o)) {
		return x.routes().To(o)
	}
	if isPermanent(x.heap, o) {
		return way, false
	}
	return x.routesToCode().To(o)
}

// findRoutesToCode stops early in most heaps, since it leaves out what it would find last or never.
func (x *Index) findRoutesToCode() *holder.Routes {
	wanted := x.heap.Graph.NewNodes()
	for o := range x.heap.InstancesOf(definesCode).All() {
		if x.position(o) != graph.Top && !isPermanent(x.heap, o) {
			wanted.Add(o)
		}
	}
	return holder.RoutesToCode(x.heap, wanted)
}

// Foresee finds the lasting paths to some objects, and to the sampled instances of some classes. It then frees its
// searches, which spares a caller that will ask about nothing else their memory. No question may run meanwhile.
func (x *Index) Foresee(objects []heap.Object, classes []heap.Address) {
	objects = slices.Clone(objects)
	for _, address := range classes {
		if all := x.instances()[x.heap.KindOf(x.classAt()[address]).Mirror]; all != nil {
			for _, p := range all.sample {
				objects = append(objects, x.tree.Node(p))
			}
		}
	}
	var data, code []heap.Object
	for _, o := range objects {
		switch {
		case x.position(o) == graph.Top:
		case !definesCode(x.heap.ClassOf(o)):
			data = append(data, o)
		case !isPermanent(x.heap, o):
			code = append(code, o)
		}
	}
	x.foreseen = map[heap.Object]graph.Way{}
	x.foresee(data)
	x.foresee(code)
}

// foresee takes objects that are all classes or loaders, or none.
func (x *Index) foresee(objects []heap.Object) {
	if len(objects) == 0 {
		return
	}
	routes := lastingRoutes(x.heap, x.heap.Graph.NodesOf(objects), x.heap.ClassOf(objects[0]))
	defer routes.Free()
	for _, o := range objects {
		x.foreseen[o], _ = routes.To(o)
	}
}

func (l *pathList) isStrong() bool { return !l.isEmpty() && !l.Weak }

// leadWithHolder puts the lasting path first, in place of any that says the same.
func (l *pathList) leadWithHolder(way graph.Way, found bool) {
	if !found || len(way.Tail) < 2 {
		return
	}
	lasting := describeWay(l.describer, way)
	others := slices.DeleteFunc(l.Paths.Paths, func(p Path) bool { return repeats(l.describer.Heap, p.Steps, lasting) })
	l.Paths.Paths = Limited(slices.Insert(others, 0, Path{Holder: true, Steps: lasting}), l.top)
}

// repeats reports whether a path is the lasting one again, perhaps after the steps that lead to its class.
func repeats(h *heap.Heap, path, lasting refpath.Path) bool {
	start := slices.IndexFunc(path, func(step refpath.Step) bool { return step.Object == lasting[0].Object })
	if start < 0 || start == len(path)-1 {
		return false
	}
	if class := h.KindOf(lasting[0].Object).Mirror; start > 0 && class != nil && !h.IsBuiltInLoader(class.Loader) {
		return false // those steps say what keeps the class loaded
	}
	// Two descriptions of a long chain leave out different parts of it.
	sameEnds := path[start+1].Object == lasting[1].Object && path[len(path)-2].Object == lasting[len(lasting)-2].Object
	return sameEnds || path[start+1:].Signature() == lasting[1:].Signature()
}

// describeWay explains a way, which lacks its middle if it is long.
func describeWay(describer refpath.Describer, way graph.Way) refpath.Path {
	tail := describer.Describe(way.Tail)
	if way.Head == nil {
		return tail
	}
	tail[1].Skipped += way.Skipped + 1
	steps := append(describer.Describe(way.Head), tail[1:]...)
	// The gap is mostly within one chain, which should read as one.
	for i := len(steps) - 2; i > 0; i-- {
		if steps[i].Skipped > 0 && steps[i+1].Skipped > 0 && steps[i].Class == steps[i+1].Class {
			steps[i+1].Skipped += steps[i].Skipped + 1
			steps = slices.Delete(steps, i, i+1)
		}
	}
	return steps
}
