package inspect

import (
	"fmt"
	"slices"
	"strings"

	"whyoom/internal/heap"
	"whyoom/internal/heap/graph"
	"whyoom/internal/heap/refpath"
)

// MergedPaths returns the paths from the lasting holders of a class's instances, merged
// where they go through the same fields, the most used first.
func MergedPaths(h *heap.Heap, class string, options Options) (Paths, error) {
	return MergedPathsIn(h, class, nil, options)
}

// MergedPathsIn is MergedPaths for the class of the loader at an address, or of any loader if that is nil.
func MergedPathsIn(h *heap.Heap, class string, loader *heap.Address, options Options) (Paths, error) {
	if h.ClassNamed(class) == nil {
		return Paths{}, unknownClass(h, class)
	}
	isMeant := func(c *heap.Class) bool { return c.Name == class && (loader == nil || h.Address(c.Loader) == *loader) }
	if !slices.ContainsFunc(h.Classes, isMeant) {
		return Paths{}, fmt.Errorf("no loader at %s defines %s; `heap loaders` lists the loaders", loader, class)
	}
	wanted := h.InstancesOf(isMeant)
	routes := lastingRoutes(h, wanted, h.ClassNamed(class))
	result := mergePaths(h, routes, routes.Path, wanted, options.Top)
	routes.Free()
	if result.Objects == 0 {
		result = weakPaths(h, wanted, options.Top)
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

func weakPaths(h *heap.Heap, wanted graph.Nodes, top int) Paths {
	search := h.Graph.NewPaths(true)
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
	paths := mergePaths(h, search, search.Path, wanted, top)
	paths.Weak = paths.Objects > 0
	return paths
}

func mergePaths(h *heap.Heap, search forest, path func(graph.Visit) []heap.Object, wanted graph.Nodes, top int) Paths {
	isWanted := func(v graph.Visit) bool { return wanted.Has(search.Node(v)) }
	routes, objects := findRoutes(h, kindKeysOf(h), search, isWanted)
	describer := refpath.NewDescriber(h)
	paths := mergeRoutes(routes, top, maxDescribed,
		func(v graph.Visit) refpath.Path { return describer.Sketch(path(v)) },
		func(v graph.Visit) refpath.Path { return describer.Describe(path(v)) })
	return Paths{Objects: objects, Paths: paths}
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
