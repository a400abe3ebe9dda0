package inspect

import (
	"fmt"
	"slices"

	"whyoom/internal/heap"
	"whyoom/internal/heap/hprof"
	"whyoom/internal/heap/refpath"
)

// An Inspection is an object, and where it stands.
type Inspection struct {
	Object
	ClassAddress heap.Address `json:"class_address"`
	// Dominators are the nearest ones, outermost first.
	Dominators     []Sized `json:"dominators"`
	MoreDominators bool    `json:"more_dominators"`
	// Content is more of the Text, where values are shown.
	Content *Text `json:"content,omitempty"`
}

// Inspect describes the object at an address. Without values, a field has only its target.
func (x *Index) Inspect(address heap.Address, options Options) (Inspection, error) {
	o, err := x.find(address)
	if err != nil {
		return Inspection{}, err
	}
	p := x.position(o)
	result := Inspection{
		Object:       newObject(x.heap, x.sized(o, options.ShowValues), p),
		ClassAddress: x.heap.Address(x.heap.ClassOf(o).Object),
	}
	result.Dominators, result.MoreDominators = x.dominators(p)
	if options.ShowValues {
		result.Content = readText(x.heap, o, pageLength)
	}
	for _, v := range x.heap.Fields(o) {
		result.Fields = append(result.Fields, x.field(v, options))
	}
	return result, nil
}

func (x *Index) field(v heap.Value, options Options) Field {
	field := newField(v, options.ShowValues)
	if v.Target != heap.None {
		field.Target = new(x.sized(v.Target, options.ShowValues))
	}
	if v.Type == hprof.Object || options.ShowValues {
		field.Literal = literal(v)
	}
	return field
}

// Elements are a part of an array. Nulls are left out.
type Elements struct {
	Elements []Field `json:"elements"`
	Total    int     `json:"total"`
}

// Elements lists a part of the array at an address. Without values, a primitive array lists nothing.
func (x *Index) Elements(address heap.Address, w Window, options Options) (Elements, error) {
	o, err := x.find(address)
	if err != nil {
		return Elements{}, err
	}
	kind := x.heap.KindOf(o)
	result := Elements{Elements: []Field{}, Total: int(kind.Length)}
	add := func(index int, v heap.Value) {
		v.Name = elementName(x.heap, index)
		result.Elements = append(result.Elements, x.field(v, options))
	}
	switch {
	case kind.Elem == 0:
		return result, fmt.Errorf("the object at %s is not an array", address)
	case kind.Elem == hprof.Object:
		edges := x.heap.Graph.Edges(o)
		result.Total = len(edges)
		edges = within(edges, w)
		for i, index := range x.slots(o).indexes(w.From, len(edges)) {
			bits := uint64(x.heap.Address(edges[i]))
			add(index, heap.Value{Field: heap.Field{Type: hprof.Object}, Bits: bits, Target: edges[i]})
			if edges[i] == heap.None {
				result.Elements[i].Literal = "lost"
			}
		}
	case x.heap.IsPHD():
		result.Total = 0
	case options.ShowValues:
		for i, v := range x.heap.Primitives(o, w.From, w.Count) {
			add(w.From+i, v)
		}
	}
	return result, nil
}

// Referrers are a part of the objects that refer to one.
type Referrers struct {
	Referrers []Referrer `json:"referrers"`
	Total     int        `json:"total"`
}

// A Referrer is an object, and how it refers to another.
type Referrer struct {
	Sized
	Reference string `json:"reference"`
	Weak      bool   `json:"weak"`
}

// Referrers lists what refers to the object at an address, except a class's instances. Garbage retains 0.
func (x *Index) Referrers(address heap.Address, w Window) (Referrers, error) {
	o, err := x.find(address)
	if err != nil {
		return Referrers{}, err
	}
	sources := x.heap.Backlinks().Of(o)
	result := Referrers{Referrers: []Referrer{}, Total: len(sources)}
	for _, source := range within(sources, w) {
		step := refpath.StepBy(x.reference(source, o), refpath.Subject{})
		referrer := Referrer{Sized: x.sized(source, false), Reference: step.Reference(), Weak: step.Weak}
		result.Referrers = append(result.Referrers, referrer)
	}
	return result, nil
}

func (x *Index) reference(from, to heap.Object) heap.Reference {
	if g := x.largeCollection(from); g != nil && x.heap.KindOf(from).Elem != 0 && !x.heap.IsPHD() {
		if edge := slices.Index(x.heap.Graph.Edges(from), to); edge >= 0 {
			return heap.Reference{Via: heap.ViaElement, Index: append(g.slots.indexes(edge, 1), edge)[0]}
		}
	}
	return x.heap.ReferenceTo(from, to)
}
