// Package inspect answers the plain questions about a heap: how large, which
// classes, which objects, which threads and loaders, and what leads to them.
// Its results are values, ready to be shown or written as JSON.
package inspect

import (
	"cmp"
	"fmt"

	"whyoom/internal/heap"
	"whyoom/internal/heap/graph"
	"whyoom/internal/heap/refpath"
)

// Options are common to the questions.
type Options struct {
	Top        int  // the length of lists; 0 means all
	ShowValues bool // show strings, primitives and the whole names of threads
	// StackEnd is how many frames to give at either end of a deep stack, and locals of a frame; 0 means all.
	StackEnd int
}

// A Sized is an object and its sizes.
type Sized struct {
	refpath.Subject
	Shallow  uint64  `json:"shallow"`
	Retained uint64  `json:"retained"`
	Text     *string `json:"text,omitempty"` // of a string, a builder or an array, where values are shown
	// TextLength is the length of the whole, if the Text is cut. A byte array's is in bytes.
	TextLength int `json:"text_length,omitempty"`
	// Value is a boxed primitive's, an enum constant's name, or the first fields of an application's object.
	Value string `json:"value,omitempty"`
	// HasMembers marks a collection whose entries can be listed. Only an Index gives these two.
	HasMembers bool `json:"has_members,omitempty"`
}

// sized describes o, which is at p, or unreachable if that is Top.
func sized(h *heap.Heap, o heap.Object, p graph.Pos, showValues bool) Sized {
	return withSizes(h, refpath.SubjectOf(h, o), p, showValues)
}

func withSizes(h *heap.Heap, subject refpath.Subject, p graph.Pos, showValues bool) Sized {
	s := Sized{Subject: subject, Shallow: h.Graph.Size(subject.Object), Retained: retainedAt(h, p)}
	if showValues {
		s.showText(h, previewLength)
		s.Name = cmp.Or(h.WholeNameOf(subject.Object), s.Name)
	}
	return s
}

// retainedAt is 0 for garbage, which is at Top.
func retainedAt(h *heap.Heap, p graph.Pos) uint64 {
	if p == graph.Top {
		return 0
	}
	return h.Tree().Retained(p)
}

// find returns the objects at the addresses, or an error for the first that has none.
func find(h *heap.Heap, addresses ...heap.Address) ([]heap.Object, error) {
	found := h.Find(addresses...)
	objects := make([]heap.Object, len(addresses))
	for i, address := range addresses {
		objects[i] = found[address]
		if objects[i] == heap.None {
			return nil, errNoObject(address)
		}
	}
	return objects, nil
}

// positionsOf returns a function that gives the positions of some objects in the tree.
func positionsOf(h *heap.Heap, objects []heap.Object) func(heap.Object) graph.Pos {
	const mapEntryCost = 100 // times that of a table's
	if len(objects) > h.Graph.Len()/mapEntryCost {
		table := h.Positions()
		return func(o heap.Object) graph.Pos { return table[o] }
	}
	at := h.Tree().Find(objects...)
	return func(o heap.Object) graph.Pos { return at[o] }
}

func errNoObject(address heap.Address) error {
	return fmt.Errorf("the dump has no object at %s; addresses differ from dump to dump", address)
}
