package survey

import (
	"fmt"
	"slices"

	"whyoom/internal/graph"
	"whyoom/internal/heap"
	"whyoom/internal/trail"
)

// Paths is how the roots reach an object, or the instances of a class.
type Paths struct {
	Target string `json:"target"`
	// Objects counts a class's instances that the paths were merged for.
	Objects int `json:"objects,omitempty"`
	// Weak says that there is no strong path, so these go through weak or soft references.
	Weak  bool   `json:"weak"`
	Paths []Path `json:"paths"`
}

// A Path is a shortest one, or stands for all that go through the same fields.
type Path struct {
	Objects int         `json:"objects,omitempty"` // instances reached this way
	Bytes   uint64      `json:"shallow,omitempty"` // their shallow size
	Steps   trail.Trail `json:"steps"`
}

// PathsTo returns the shortest path through each of an object's referrers, shortest first.
func PathsTo(h *heap.Heap, address heap.Address, options Options) (Paths, error) {
	found, err := find(h, address)
	if err != nil {
		return Paths{}, err
	}
	target := found[0]
	result := Paths{Target: fmt.Sprint(trail.SubjectOf(h, target), " at ", address), Paths: []Path{}}
	if slices.Contains(h.Graph.Roots, target) {
		result.Paths = append(result.Paths, Path{Steps: trail.Describe(h, found)})
	}
	referrers := h.Graph.Referrers(target)
	result.addPaths(h, target, referrers, options.Top)
	if len(result.Paths) == 0 {
		result.Weak = true
		result.addPaths(h, target, referrers, options.Top)
		result.Weak = len(result.Paths) > 0
	}
	return result, nil
}

// Paths through this many referrers that look like an earlier one end the search for different ones.
const maxRepeats = 200

func (p *Paths) addPaths(h *heap.Heap, target heap.Object, referrers []heap.Object, top int) {
	search := h.Graph.NewPaths(p.Weak)
	defer search.Free()
	search.Avoid(target)
	search.Start(h.Graph.Roots...)
	seen, left, repeats, next := map[string]bool{}, len(referrers), 0, graph.Visit(0)
	enough := func() bool { return left == 0 || repeats > maxRepeats || top > 0 && len(p.Paths) >= top }
	search.Run(func() bool {
		for ; int(next) < search.Len() && !enough(); next++ {
			if _, refers := slices.BinarySearch(referrers, search.Node(next)); !refers {
				continue
			}
			left--
			steps := trail.Describe(h, append(search.Path(next), target))
			if signature := steps.Signature(); seen[signature] {
				repeats++
			} else if p.Weak || !steps.Last().Weak {
				seen[signature], p.Paths = true, append(p.Paths, Path{Steps: steps})
			}
		}
		return enough()
	})
}
