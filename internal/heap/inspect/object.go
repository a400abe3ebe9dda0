package inspect

import (
	"math"
	"slices"
	"strconv"

	"whyoom/internal/heap"
	"whyoom/internal/heap/graph"
	"whyoom/internal/heap/hprof"
)

// Objects is the objects that were asked for.
type Objects struct {
	Objects []Object `json:"objects"`
}

// An Object is everything that the dump says of one object.
type Object struct {
	Sized
	Reachable bool          `json:"reachable"`
	Root      string        `json:"root,omitempty"`
	Dominator *heap.Address `json:"dominator"` // null at the top level
	// Fields are an instance's fields, a class's static fields, or an array's first elements.
	Fields []Field `json:"fields"`
	// Contents are the first entries of a collection. An Index gives them only when it is asked for the Members.
	Contents *Members `json:"contents,omitempty"`
}

// A Field is a value in an object.
type Field struct {
	Name  string `json:"name"`
	Owner string `json:"owner,omitempty"`
	Type  string `json:"type"`
	// Value is a number, a boolean, a character, an address or null. NaN and the infinities are strings.
	// Without values, a primitive's is "hidden".
	Value any `json:"value"`
	// Literal is the Value as text, which keeps all the digits of a long in a browser. Only an Index gives it.
	Literal string `json:"literal,omitempty"`
	Target  *Sized `json:"target,omitempty"`
}

// NewObjects describes the objects at the addresses.
func NewObjects(h *heap.Heap, addresses []heap.Address, options Options) (Objects, error) {
	objects, err := find(h, addresses...)
	if err != nil {
		return Objects{}, err
	}
	insides := make([]inside, len(objects))
	mentioned := slices.Clone(objects)
	for i, o := range objects {
		insides[i], err = readInside(h, o, options.Top)
		if err != nil {
			return Objects{}, err
		}
		mentioned = append(mentioned, insides[i].objects()...)
	}
	at := positionsOf(h, mentioned)
	describe := func(o heap.Object) Sized { return sized(h, o, at(o), options.ShowValues) }

	longestText := textLength
	if options.Top == 0 {
		longestText = math.MaxInt32
	}
	result := Objects{Objects: make([]Object, len(objects))}
	for i, o := range objects {
		object := newObject(h, describe(o), at(o))
		if options.ShowValues {
			object.showText(h, longestText)
		}
		for _, v := range insides[i].values {
			field := newField(v, options.ShowValues)
			if v.Target != heap.None {
				field.Target = new(describe(v.Target))
			}
			object.Fields = append(object.Fields, field)
		}
		if len(insides[i].members) > 0 {
			object.Contents = new(newMembers(h, insides[i].members, insides[i].entries, at, describe))
		}
		result.Objects[i] = object
	}
	return result, nil
}

// inside is what is listed of an object.
type inside struct {
	values  []heap.Value
	members []heap.Member
	entries int // all that it has
}

func readInside(h *heap.Heap, o heap.Object, top int) (in inside, err error) {
	elements := int(h.KindOf(o).Length)
	if h.KindOf(o).Elem == hprof.Object {
		elements = len(h.Graph.Edges(o))
	}
	if err := checkRoom(elements, top, "elements"); err != nil {
		return in, err
	}
	in.values = valuesOf(h, o, top)
	if h.KindOf(o).Elem != 0 || !h.ClassOf(o).HasMembers() {
		return in, nil
	}
	entries, _ := h.Entries(o)
	if err := checkRoom(entries, top, "entries"); err != nil {
		return in, err
	}
	in.members, in.entries = firstMembers(h, o, &entries, top)
	return in, nil
}

func (in inside) objects() (objects []heap.Object) {
	for _, v := range in.values {
		objects = append(objects, v.Target)
	}
	for _, m := range in.members {
		objects = append(objects, m.Key, m.Value)
	}
	return objects
}

// newObject leaves out the values.
func newObject(h *heap.Heap, s Sized, p graph.Pos) Object {
	object := Object{Sized: s, Reachable: p != graph.Top, Root: h.RootKind(s.Object), Fields: []Field{}}
	if above := h.Tree().Dominator(p); above != graph.Top {
		object.Dominator = new(h.Address(h.Tree().Node(above)))
	}
	return object
}

// newField leaves out the target.
func newField(v heap.Value, showValues bool) Field {
	field := Field{Name: v.Name, Type: v.Type.String(), Value: "hidden"}
	if v.Type == hprof.Object || showValues {
		field.Value = plain(v)
	}
	if v.Owner != nil {
		field.Owner = v.Owner.Name
	}
	return field
}

func valuesOf(h *heap.Heap, o heap.Object, top int) []heap.Value {
	values := h.Fields(o)
	for i, element := range h.Elements(o) {
		if top > 0 && len(values) == top {
			break
		}
		if element.Type != hprof.Object || element.Bits != 0 {
			element.Name = elementName(h, i)
			values = append(values, element)
		}
	}
	return values
}

func elementName(h *heap.Heap, index int) string {
	if h.IsPHD() {
		return "[?]"
	}
	return "[" + strconv.Itoa(index) + "]"
}

func plain(v heap.Value) any {
	switch v.Type {
	case hprof.Object:
		if v.Bits == 0 {
			return nil
		}
		return heap.Address(v.Bits)
	case hprof.Boolean:
		return v.Bits != 0
	case hprof.Char:
		return string(rune(v.Bits))
	case hprof.Float, hprof.Double:
		switch f := v.Float(); {
		case math.IsNaN(f) || math.IsInf(f, 0):
			return strconv.FormatFloat(f, 'g', -1, 64)
		case v.Type == hprof.Float:
			return float32(f)
		default:
			return f
		}
	}
	return v.Int()
}
