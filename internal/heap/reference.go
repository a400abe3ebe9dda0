package heap

import (
	"slices"

	"whyoom/internal/hprof"
)

// A Via is the way in which one object refers to another.
type Via string

// The ways.
const (
	ViaField      Via = "field"
	ViaStatic     Via = "static"
	ViaElement    Via = "element"
	ViaLocal      Via = "local"
	ViaClass      Via = "class"
	ViaSuperclass Via = "superclass"
	ViaLoader     Via = "loader"
)

// A Reference explains an edge.
type Reference struct {
	Via   Via
	Field Value // ViaField and ViaStatic
	Index int   // ViaElement
	Place       // ViaLocal
	Weak  bool
}

// ReferenceTo explains the edge between two objects. Of several, it takes the
// one that a programmer would name: a strong field, or the application's outermost frame.
func (h *Heap) ReferenceTo(from, to Object) Reference {
	kind, edges := h.KindOf(from), h.Graph.Edges(from)
	if i := slices.Index(edges, to); kind.Elem == hprof.Object && i >= 0 {
		if len(edges) < int(kind.Length) { // nulls have no edge
			for index, element := range h.Elements(from) {
				if i = index; element.Target == to {
					break
				}
			}
		}
		return Reference{Via: ViaElement, Index: i}
	}

	best := Reference{Via: ViaClass}
	for _, field := range h.Fields(from) {
		switch {
		case field.Target != to:
		case kind.Mirror != nil:
			return Reference{Via: ViaStatic, Field: field}
		case field.IsReferent():
			best = Reference{Via: ViaField, Field: field, Weak: true}
		default:
			return Reference{Via: ViaField, Field: field}
		}
	}
	if place, isLocal := h.ThreadOf(from).placeOf(to); isLocal {
		return Reference{Via: ViaLocal, Place: place}
	}
	switch class := kind.Mirror; {
	case class != nil && class.Loader == to:
		return Reference{Via: ViaLoader}
	case class != nil && class.Super != nil && class.Super.Object == to:
		return Reference{Via: ViaSuperclass}
	}
	return best
}
