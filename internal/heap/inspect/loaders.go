package inspect

import (
	"cmp"
	"slices"

	"whyoom/internal/heap"
	"whyoom/internal/heap/graph"
)

// Loaders is the reachable class loaders, those with most classes first.
type Loaders struct {
	Loaders []Loader `json:"loaders"`
	Total   int      `json:"total"` // before the list was cut
	// Duplicates are the class names that several loaders define, the most defined first.
	Duplicates []Duplicate `json:"duplicate_classes"`
}

// A Loader is a class loader and what it has defined.
type Loader struct {
	Sized
	Parent        *heap.Address `json:"parent"`
	Classes       int           `json:"classes"`
	Instances     int           `json:"instances"`
	InstanceBytes uint64        `json:"instance_bytes"`
	Traits
}

// A Duplicate is a class that is loaded more than once.
type Duplicate struct {
	Class  string `json:"class"`
	Copies int    `json:"copies"`
}

// NewLoaders lists the loaders.
func NewLoaders(h *heap.Heap, options Options) Loaders {
	tree := h.Tree()
	counts := make([]int, len(h.Kinds()))
	loaderKind := make([]bool, len(h.Kinds()))
	for k, kind := range h.Kinds() {
		loaderKind[k] = isLoader(kind)
	}
	byObject := map[heap.Object]*Loader{}
	var loaders []*Loader
	loader := func(o heap.Object) *Loader {
		if byObject[o] == nil {
			byObject[o] = &Loader{}
			byObject[o].Object = o
			loaders = append(loaders, byObject[o])
		}
		return byObject[o]
	}
	at := map[heap.Object]graph.Pos{}
	for p := graph.Top + 1; int(p) < tree.Len(); p++ {
		k := tree.Kind(p)
		counts[k]++
		if loaderKind[k] {
			loader(tree.Node(p)).Retained = tree.Retained(p)
			at[tree.Node(p)] = p
		}
	}

	copies := map[string]int{}
	for k, kind := range h.Kinds() {
		if counts[k] == 0 {
			continue
		}
		definer := loader(kind.Class.Loader)
		definer.Instances += counts[k]
		definer.InstanceBytes += uint64(counts[k]) * h.Graph.Kinds[k].Size
		if kind.Mirror != nil {
			loader(kind.Mirror.Loader).Classes++
			copies[kind.Mirror.Name]++
		}
	}

	nameCopies(h, byObject, copies)
	slices.SortStableFunc(loaders, func(a, b *Loader) int {
		return cmp.Or(
			cmp.Compare(b.Classes, a.Classes),
			cmp.Compare(b.Retained, a.Retained),
			cmp.Compare(b.Copy, a.Copy),
			cmp.Compare(a.Object, b.Object),
		)
	})
	result := Loaders{Total: len(loaders), Duplicates: Limited(duplicates(copies), options.Top)}
	for _, l := range Limited(loaders, options.Top) {
		l.Sized = sized(h, l.Object, at[l.Object], false)
		if parent := h.Follow(l.Object, "parent"); parent != heap.None {
			l.Parent = new(h.Address(parent))
		}
		result.Loaders = append(result.Loaders, *l)
	}
	explainLoaders(h, result.Loaders)
	return result
}

func duplicates(copies map[string]int) (list []Duplicate) {
	for class, n := range copies {
		if n > 1 {
			list = append(list, Duplicate{Class: class, Copies: n})
		}
	}
	slices.SortFunc(list, func(a, b Duplicate) int {
		return cmp.Or(cmp.Compare(b.Copies, a.Copies), cmp.Compare(a.Class, b.Class))
	})
	return list
}
