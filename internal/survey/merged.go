package survey

import (
	"fmt"
	"slices"

	"whyoom/internal/graph"
	"whyoom/internal/heap"
	"whyoom/internal/trail"
)

// MergedPaths returns the shortest paths to the instances of a class, merged
// where they go through the same fields, the most used first.
func MergedPaths(h *heap.Heap, class string, options Options) (Paths, error) {
	wanted, known := make([]bool, len(h.Kinds())), false
	for k, kind := range h.Kinds()[1:] {
		wanted[k+1] = kind.Class.Name == class
		known = known || kind.Mirror != nil && kind.Mirror.Name == class
	}
	if !known {
		return Paths{}, unknownClass(h, class)
	}
	result := mergePaths(h, wanted, false, options.Top)
	if result.Objects == 0 {
		result = mergePaths(h, wanted, true, options.Top)
	}
	result.Target = class
	return result, nil
}

func unknownClass(h *heap.Heap, name string) error {
	for _, class := range h.Classes {
		if rest := len(class.Name) - len(name) - 1; rest > 0 && (class.Name[rest:] == "."+name || class.Name[rest:] == "$"+name) {
			return fmt.Errorf("the dump has no class %s; did you mean %s?", name, class.Name)
		}
	}
	return fmt.Errorf("the dump has no class %s; write it in full, as in java.util.HashMap$Node[]", name)
}

// A route is all the paths that go through the same fields and classes.
type route struct {
	turn
	example graph.Visit // the first wanted object at its end
	objects int
	bytes   uint64
}

// A turn is how a route goes on from the one before.
type turn struct {
	before int32
	edge   int32 // which of an instance's edges; an array's are all alike
	class  *heap.Class
	mirror *heap.Class
}

// Describing a route reads the file, and the rarest are of no interest.
const maxRoutes = 2000

func mergePaths(h *heap.Heap, wanted []bool, weak bool, top int) Paths {
	search := h.Graph.NewPaths(weak)
	defer search.Free()
	search.Start(h.Graph.Roots...)
	search.Run(func() bool { return false })

	result := mergeRoutes(findRoutes(h, search, func(v graph.Visit) bool { return wanted[h.Graph.Kind(search.Node(v))] }), top, maxRoutes,
		func(v graph.Visit) trail.Trail { return trail.Describe(h, search.Path(v)) })
	result.Weak = weak && result.Objects > 0
	return result
}

// mergeRoutes joins the routes that read alike. Unless top is 0, it describes only the most used.
func mergeRoutes(routes []route, top, mostDescribed int, describe func(graph.Visit) trail.Trail) (result Paths) {
	routes = slices.DeleteFunc(routes, func(r route) bool { return r.objects == 0 })
	sortDescending(routes, func(r route) int { return r.objects })
	bySignature := map[string]int{}
	for i, r := range routes {
		if result.Objects += r.objects; top > 0 && i >= mostDescribed {
			continue
		}
		steps := describe(r.example)
		signature := steps.Signature()
		if _, known := bySignature[signature]; !known {
			bySignature[signature], result.Paths = len(result.Paths), append(result.Paths, Path{Steps: steps})
		}
		path := &result.Paths[bySignature[signature]]
		path.Objects, path.Bytes = path.Objects+r.objects, path.Bytes+r.bytes
	}
	sortDescending(result.Paths, func(p Path) int { return p.Objects })
	result.Paths = limited(result.Paths, top)
	return result
}

// A forest is paths from the roots, with each visit after the one before it.
type forest interface {
	Len() int
	Node(graph.Visit) heap.Object
	Before(graph.Visit) (graph.Visit, bool)
}

func findRoutes(h *heap.Heap, search forest, wanted func(graph.Visit) bool) []route {
	const needed = -1
	routeOf := make([]int32, search.Len()) // by visit; 0 is no route
	for v := search.Len() - 1; v >= 0; v-- {
		if routeOf[v] == needed || wanted(graph.Visit(v)) {
			routeOf[v] = needed
			if before, ok := search.Before(graph.Visit(v)); ok {
				routeOf[before] = needed
			}
		}
	}

	routes, known := []route{{}}, map[turn]int32{}
	for i := range routeOf {
		if routeOf[i] != needed {
			continue
		}
		v := graph.Visit(i)
		o := search.Node(v)
		t := turn{class: h.ClassOf(o), mirror: h.KindOf(o).Mirror}
		if before, ok := search.Before(v); ok {
			if t.before = routeOf[before]; h.KindOf(search.Node(before)).Elem == 0 {
				t.edge = int32(slices.Index(h.Graph.Edges(search.Node(before)), o))
			}
		}
		if routeOf[v] = known[t]; routeOf[v] == 0 {
			if routeOf[v] = loopBack(routes, t); routeOf[v] == 0 {
				routeOf[v], routes = int32(len(routes)), append(routes, route{turn: t})
			}
			known[t] = routeOf[v]
		}
		if r := &routes[routeOf[v]]; wanted(v) {
			if r.objects++; r.objects == 1 {
				r.example = v
			}
			r.bytes += h.Graph.Size(o)
		}
	}
	return routes
}

// loopBack returns the earlier route that a turn leads back to in a chain or a
// tree, or 0. Without it each link of a list would be a route of its own.
func loopBack(routes []route, t turn) int32 {
	const longestLoop = 8
	from := routes[t.before]
	if from.class == t.class && from.mirror == t.mirror && !t.class.IsArray() {
		return t.before
	}
	// Longer loops must have gone round once, lest a map inside a map be taken for one.
	for at, length := from.before, 2; at != 0 && length <= longestLoop; at, length = routes[at].before, length+1 {
		earlier := routes[at]
		if earlier.class == t.class && earlier.mirror == t.mirror && repeats(routes, t.before, earlier.before, length) {
			return at
		}
	}
	return 0
}

// repeats reports whether two routes end in the same n classes.
func repeats(routes []route, a, b int32, n int) bool {
	for ; n > 0 && b != 0 && routes[a].class == routes[b].class; n-- {
		a, b = routes[a].before, routes[b].before
	}
	return n == 0
}
