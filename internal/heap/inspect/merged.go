package inspect

import (
	"fmt"
	"slices"
	"strings"

	"whyoom/internal/heap"
	"whyoom/internal/heap/graph"
	"whyoom/internal/heap/refpath"
)

// MergedPaths returns the shortest paths to the instances of a class, merged
// where they go through the same fields, the most used first.
func MergedPaths(h *heap.Heap, class string, options Options) (Paths, error) {
	if h.ClassNamed(class) == nil {
		return Paths{}, unknownClass(h, class)
	}
	wanted := h.InstancesOf(func(c *heap.Class) bool { return c.Name == class })
	result := mergePaths(h, wanted, false, options.Top)
	if result.Objects == 0 {
		result = mergePaths(h, wanted, true, options.Top)
	}
	result.Target = class
	return result, nil
}

func unknownClass(h *heap.Heap, name string) error {
	for _, class := range h.Classes {
		if strings.HasSuffix(class.Name, "."+name) || strings.HasSuffix(class.Name, "$"+name) {
			return fmt.Errorf("the dump has no class %s; did you mean %s?", name, class.Name)
		}
	}
	return fmt.Errorf("the dump has no class %s; write it in full, as in java.util.HashMap$Node[]", name)
}

// Describing a route reads the file, and the rarest are of no interest.
const maxDescribed = 2000

func mergePaths(h *heap.Heap, wanted graph.Nodes, weak bool, top int) Paths {
	search := h.Graph.NewPaths(weak)
	defer search.Free()
	search.Seek(wanted, h.Graph.WorthPruning())
	search.Start(h.Graph.Roots...)
	left := wanted.Len()
	var next graph.Visit
	search.Run(func() bool {
		for ; int(next) < search.Len(); next++ {
			if wanted.Has(search.Node(next)) {
				left--
			}
		}
		return left == 0
	})

	isWanted := func(v graph.Visit) bool { return wanted.Has(search.Node(v)) }
	routes, objects := findRoutes(h, kindKeysOf(h), search, isWanted)
	describer := refpath.NewDescriber(h)
	paths := mergeRoutes(routes, top, maxDescribed,
		func(v graph.Visit) refpath.Path { return describer.Sketch(search.Path(v)) },
		func(v graph.Visit) refpath.Path { return describer.Describe(search.Path(v)) })
	return Paths{Objects: objects, Weak: weak && objects > 0, Paths: paths}
}

// mergeRoutes joins the routes that read alike. Unless top is 0, it sketches only the most used.
func mergeRoutes(routes []route, top, mostSketched int, sketch, describe func(graph.Visit) refpath.Path) []Path {
	routes = slices.DeleteFunc(routes, func(r route) bool { return r.objects == 0 })
	sortDescending(routes, func(r route) int { return r.objects })
	if top > 0 {
		routes = Limited(routes, mostSketched)
	}
	var merged []route
	bySignature := map[string]int{}
	for _, r := range routes {
		signature := sketch(r.example).Signature()
		if i, known := bySignature[signature]; known {
			merged[i].objects += r.objects
			merged[i].bytes += r.bytes
		} else {
			bySignature[signature] = len(merged)
			merged = append(merged, r)
		}
	}
	sortDescending(merged, func(r route) int { return r.objects })
	paths := []Path{}
	for _, r := range Limited(merged, top) {
		paths = append(paths, Path{Objects: r.objects, Bytes: r.bytes, Steps: describe(r.example)})
	}
	return paths
}
