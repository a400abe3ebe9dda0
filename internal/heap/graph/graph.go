// Package graph stores a large directed graph in flat arrays and answers who
// keeps what alive: dominators, retained sizes and shortest paths. It knows
// nothing of Java or of files.
package graph

import (
	"whyoom/internal/base/mem"
	"whyoom/internal/base/parallel"
)

// A Node is an object. Nodes are numbered in the order they were added.
type Node uint32

// Root is the invented node that points to every real root. As the target of
// an edge it means "nowhere".
const Root Node = 0

// A Kind is an index into Graph.Kinds.
type Kind uint32

// Traits are what all nodes of a Kind share.
type Traits struct {
	Size uint64 // in bytes, a multiple of 8
	// Implied is the target of an edge that every such node has, and that is
	// therefore not stored: an object's edge to its class.
	Implied Node
	// WeakFirst says that the first stored edge is a weak one.
	WeakFirst bool
}

// A Word is a unit of the stored graph. Each node is one Header followed by
// the targets of its edges, so one cache miss brings both.
type Word = Node

const headerBit Word = 1 << 31

// Header is the word that starts a node of kind k.
func Header(k Kind) Word { return headerBit | Word(k) }

// KindIn returns the kind in a Header.
func KindIn(header Word) Kind { return Kind(header &^ headerBit) }

// The limits that follow from 32-bit words.
const (
	MaxNodes = 1<<31 - 1
	MaxWords = 1<<32 - 2 // nodes and edges together
)

// A Graph is read-only, and so safe for concurrent use, once Kinds and Roots
// are set.
type Graph struct {
	Kinds []Traits
	Roots []Node

	arena *mem.Arena
	nodes int
	words []Word    // every node, then one more header that ends the last
	start ascending // Node -> index in words
}

// Len counts the nodes, Root included.
func (g *Graph) Len() int { return g.nodes }

// EdgeCount counts the stored edges.
func (g *Graph) EdgeCount() int { return len(g.words) - g.nodes - 1 }

// Kind returns the kind of n.
func (g *Graph) Kind(n Node) Kind { return Kind(g.words[g.start.at(uint32(n))] &^ headerBit) }

// Size returns the size of n alone.
func (g *Graph) Size(n Node) uint64 { return g.Kinds[g.Kind(n)].Size }

// Edges returns the stored edges of n, in the order they were added. The
// caller must not change them.
func (g *Graph) Edges(n Node) []Node {
	return g.words[g.start.at(uint32(n))+1 : g.start.at(uint32(n)+1)]
}

// A record is a node's header and its stored edges.
type record []Word

func (g *Graph) record(n Node) record { return g.words[g.start.at(uint32(n)):g.start.at(uint32(n)+1)] }
func (r record) kind() Kind           { return Kind(r[0] &^ headerBit) }
func (r record) edges() []Node        { return r[1:] }

// followed returns the stored edges that a search takes, and the implied one.
func (g *Graph) followed(r record, strong bool) (edges []Node, implied Node) {
	traits := &g.Kinds[r.kind()]
	if strong && traits.WeakFirst {
		return r[2:], traits.Implied
	}
	return r[1:], traits.Implied
}

// census adds up what count finds in the pieces of 0 to n-1.
func (g *Graph) census(n int, count func(from, to int, counts []int)) []int {
	byWorker := make([][]int, parallel.Workers())
	for i := range byWorker {
		byWorker[i] = make([]int, len(g.Kinds))
	}
	parallel.Ranges(n, func(worker, from, to int) { count(from, to, byWorker[worker]) })
	total := byWorker[0]
	for _, counts := range byWorker[1:] {
		for kind, n := range counts {
			total[kind] += n
		}
	}
	total[g.Kind(Root)] = 0
	return total
}

// warmAhead is how many loads a pass issues before it needs their values. Go
// has no prefetch instruction, but cache misses of independent loads overlap
// just as well.
const warmAhead = 32

// keepLoads stops the compiler from dropping loads made only to warm the cache.
//
//go:noinline
func keepLoads(Word) {}
