package survey

import (
	"fmt"
	"slices"

	"whyoom/internal/graph"
	"whyoom/internal/heap"
	"whyoom/internal/trail"
)

// Dominators is one level of the dominator tree, largest first.
type Dominators struct {
	Parent  *Sized      `json:"parent"` // null for the top level
	Objects []Dominated `json:"objects"`
	Total   int         `json:"total"` // objects before the list was cut
	Bytes   uint64      `json:"bytes"` // of the whole heap
}

// A Dominated is an object that only its parent keeps alive.
type Dominated struct {
	Sized
	// Reference is the parent's field or local, where it refers to the object directly.
	Reference string `json:"reference,omitempty"`
}

// NewDominators lists what the object at an address retains directly, or the top level if that is nil.
func NewDominators(h *heap.Heap, address *heap.Address, options Options) (Dominators, error) {
	tree := h.Tree()
	result := Dominators{Objects: []Dominated{}, Bytes: tree.Retained(graph.Top)}
	parent, at := heap.None, graph.Top
	if address != nil {
		found, err := find(h, *address)
		if err != nil {
			return result, err
		}
		parent = found[0]
		if at = tree.Find(parent)[parent]; at == graph.Top {
			return result, errGarbage(*address)
		}
		result.Parent = new(sized(h, parent, at, options.ShowValues))
	}

	children := largest{tree: tree, top: options.Top}
	for child := range tree.Children(tree.NewSet(at)) {
		result.Total++
		children.offer(child)
	}
	for _, child := range children.sorted() {
		row := sized(h, tree.Node(child), child, options.ShowValues)
		result.Objects = append(result.Objects, Dominated{row, directReference(h, parent, row.Subject)})
	}
	return result, nil
}

// directReference names the parent's field or local that refers to a child, if one does.
func directReference(h *heap.Heap, parent heap.Object, child trail.Subject) string {
	if parent == heap.None || h.KindOf(parent).Elem != 0 || !slices.Contains(h.Graph.Edges(parent), child.Object) {
		return ""
	}
	return trail.StepBy(h.ReferenceTo(parent, child.Object), child).Reference()
}

func errGarbage(address heap.Address) error {
	return fmt.Errorf("the object at %s is garbage: no root reaches it, so it retains nothing", address)
}
