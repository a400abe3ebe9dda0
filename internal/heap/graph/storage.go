package graph

import (
	"slices"

	"whyoom/internal/base/mem"
)

// Storage points to the variables that hold a graph or a tree, so that a caller can save them and set them again.
type Storage struct {
	Small  any // a pointer to what is not in the arrays
	Arrays []mem.Variable
}

// Storage returns the graph's variables, without its Kinds and Roots.
func (g *Graph) Storage() Storage {
	return Storage{
		Small:  &g.start.far.at,
		Arrays: []mem.Variable{mem.At(&g.words), mem.At(&g.start.distance), mem.At(&g.start.first)},
	}
}

// Storage returns the tree's variables.
func (t *Tree) Storage() Storage {
	arrays := []mem.Variable{mem.At(&t.nodes), mem.At(&t.kinds)}
	return Storage{Small: &t.huge, Arrays: slices.Concat(arrays, t.up.variables(), t.retained.variables())}
}

// Restore returns the graph that fill sets up, or nil if fill fails. The caller sets Kinds and Roots.
func Restore(arena *mem.Arena, fill func(Storage) bool) *Graph {
	g := &Graph{arena: arena, start: ascending{far: &farValues{}}}
	if !fill(g.Storage()) {
		return nil
	}
	g.nodes = len(g.start.distance) - 1
	return g
}

// RestoreTree returns the tree that fill sets up, or nil if fill fails. It must be of this graph and its roots.
func (g *Graph) RestoreTree(fill func(Storage) bool) *Tree {
	t := &Tree{graph: g}
	if !fill(t.Storage()) {
		return nil
	}
	return t
}
