package survey

import (
	"cmp"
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
			return result, fmt.Errorf("the object at %s is garbage: no root reaches it, so it retains nothing", address)
		}
		result.Parent = new(sized(h, parent, at, options.ShowValues))
	}

	var children []graph.Pos
	keepLargest := func() {
		slices.SortFunc(children, func(a, b graph.Pos) int {
			return cmp.Or(cmp.Compare(tree.Retained(b), tree.Retained(a)), cmp.Compare(a, b))
		})
		children = limited(children, options.Top)
	}
	var toBeat uint64
	for child := range tree.Children(tree.NewSet(at)) {
		if result.Total++; tree.Retained(child) < toBeat {
			continue
		}
		if children = append(children, child); options.Top > 0 && len(children)/2 > options.Top {
			keepLargest()
			toBeat = tree.Retained(children[len(children)-1]) + 1
		}
	}
	keepLargest()

	named := parent != heap.None && h.KindOf(parent).Elem == 0
	for _, child := range children {
		row := Dominated{Sized: sized(h, tree.Node(child), child, options.ShowValues)}
		if named && slices.Contains(h.Graph.Edges(parent), row.Object) {
			row.Reference = trail.StepTo(h, parent, row.Object).Reference()
		}
		result.Objects = append(result.Objects, row)
	}
	return result, nil
}
