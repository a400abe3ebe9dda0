package inspect

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"whyoom/internal/heap"
	"whyoom/internal/heap/graph"
	"whyoom/internal/heap/refpath"
)

// instances are what is kept of a class's reachable instances.
type instances struct {
	largest
	count   int
	shallow uint64
	sample  []graph.Pos
}

const (
	largestInstances = 200
	sampledInstances = 400
)

func (x *Index) findInstances() map[*heap.Class]*instances {
	byClass := map[*heap.Class]*instances{}
	byKind := make([]*instances, len(x.heap.Kinds()))
	for k, kind := range x.heap.Kinds() {
		if byClass[kind.Class] == nil {
			byClass[kind.Class] = &instances{largest: largest{tree: x.tree, top: largestInstances}}
		}
		byKind[k] = byClass[kind.Class]
	}
	// Every nth instance would not do: instances come in patterns.
	random := rand.New(rand.NewPCG(1, 1))
	for p := graph.Top + 1; int(p) < x.tree.Len(); p++ {
		kind := x.tree.Kind(p)
		all := byKind[kind]
		if x.tree.Retained(p) >= all.toBeat {
			all.offer(p)
		}
		all.count++
		all.shallow += x.heap.Graph.Kinds[kind].Size
		if all.count <= sampledInstances {
			all.sample = append(all.sample, p)
		} else if i := random.IntN(all.count); i < sampledInstances {
			all.sample[i] = p
		}
	}
	for _, all := range byClass {
		all.sorted()
	}
	return byClass
}

// A Class is a class, its largest instances, and what keeps its instances alive.
type Class struct {
	Sized        // of the class object
	Loader Sized `json:"loader"`
	// Duplicated says that another loader has a class of this name.
	Duplicated bool    `json:"duplicated"`
	Supers     []Sized `json:"superclasses"`
	Objects    int     `json:"objects"`
	Bytes      uint64  `json:"instance_bytes"`
	Largest    []Sized `json:"largest"`
	// Paths are merged for Paths.Objects of the instances, taken at random.
	Paths Paths `json:"paths"`
}

// Class describes the class at an address.
func (x *Index) Class(address heap.Address, options Options) (Class, error) {
	o, err := x.find(address)
	if err != nil {
		return Class{}, err
	}
	class := x.heap.KindOf(o).Mirror
	if class == nil {
		return Class{}, fmt.Errorf("the object at %s is not a class", address)
	}
	result := Class{
		Sized:      x.sized(o, false),
		Loader:     x.sized(class.Loader, false),
		Duplicated: class.Duplicated,
		Supers:     []Sized{},
		Largest:    []Sized{},
		Paths:      Paths{Paths: []Path{}},
	}
	for super := class.Super; super != nil; super = super.Super {
		result.Supers = append(result.Supers, x.sized(super.Object, false))
	}
	if all := x.instances()[class]; all != nil {
		result.Objects = all.count
		result.Bytes = all.shallow
		result.Paths = x.mergedPaths(all.sample)
		for _, p := range Limited(all.kept, options.Top) {
			result.Largest = append(result.Largest, x.sized(x.tree.Node(p), options.ShowValues))
		}
	}
	result.Paths.Target = class.Name
	return result, nil
}

func (x *Index) mergedPaths(sample []graph.Pos) Paths {
	const shown, described = 5, 12
	var paths separatePaths
	ends := map[graph.Visit]graph.Way{}
	for _, p := range sample {
		o := x.tree.Node(p)
		way, isStrong := x.lastingWay(o)
		if !isStrong {
			way = x.ways().To(o)
		}
		paths.add(slices.Concat(way.Head, way.Tail))
		ends[graph.Visit(paths.Len()-1)] = way
	}
	routes, objects := findRoutes(x.heap, x.kindKeys(), paths, func(v graph.Visit) bool { return paths[v].last })
	describe := func(v graph.Visit) refpath.Path { return describeWay(x.describer(), ends[v]) }
	return Paths{Objects: objects, Paths: mergeRoutes(routes, shown, described, describe, describe)}
}

// separatePaths are a forest of paths that share nothing.
type separatePaths []pathStep

type pathStep struct {
	object heap.Object
	last   bool
}

func (l *separatePaths) add(path []heap.Object) {
	for i, o := range path {
		*l = append(*l, pathStep{object: o, last: i == len(path)-1})
	}
}

func (l separatePaths) Len() int                       { return len(l) }
func (l separatePaths) Node(v graph.Visit) heap.Object { return l[v].object }

func (l separatePaths) Before(v graph.Visit) (graph.Visit, bool) { return v - 1, v > 0 && !l[v-1].last }
