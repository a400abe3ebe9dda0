package heap

import (
	"cmp"
	"iter"
	"maps"
	"math"
	"slices"
	"sort"
	"strconv"

	"whyoom/internal/hprof"
	"whyoom/internal/parallel"
)

// A Value is the content of a field or of an array's element.
type Value struct {
	Field
	Owner  *Class // the class that declares the field
	Bits   uint64 // a primitive's bits, or a reference's address
	Target Object // of a reference
}

// Int returns the value of a field of an integer type.
func (v Value) Int() int64 {
	switch v.Type {
	case hprof.Byte:
		return int64(int8(v.Bits))
	case hprof.Short:
		return int64(int16(v.Bits))
	case hprof.Int:
		return int64(int32(v.Bits))
	}
	return int64(v.Bits)
}

// Float returns the value of a float or a double.
func (v Value) Float() float64 {
	if v.Type == hprof.Float {
		return float64(math.Float32frombits(uint32(v.Bits)))
	}
	return math.Float64frombits(v.Bits)
}

// Dangling reports whether v refers to an object that the dump has no record of.
func (v Value) Dangling() bool { return v.Type == hprof.Object && v.Bits != 0 && v.Target == None }

// read calls use with a scanner that stands at the record of o, if o has one.
func (h *Heap) read(o Object, use func(*hprof.Scanner)) {
	if o == None || o >= h.bootLoader {
		return
	}
	b := h.blocks[sort.Search(len(h.blocks), func(i int) bool { return h.blocks[i].first > o })-1]
	number := int(o - b.first)
	h.walk(hprof.Span{Start: b.marks[number/markEvery], End: b.span.End}, number%markEvery+1, func(i int, s *hprof.Scanner) {
		if i == number%markEvery {
			use(s)
		}
	})
}

// walk calls visit for the first n objects of a span.
func (h *Heap) walk(span hprof.Span, n int, visit func(i int, s *hprof.Scanner)) {
	s := h.scanners.Get().(*hprof.Scanner)
	defer h.scanners.Put(s)
	s.Reset(span)
	for i := 0; i < n; {
		if !s.Next() {
			h.readErr.set(cmp.Or(s.Err(), hprof.ErrChanged))
			return
		}
		if s.Tag == hprof.Instance || s.Tag == hprof.ObjectArray || s.Tag == hprof.PrimitiveArray {
			visit(i, s)
			i++
		}
	}
	h.readErr.set(s.Err())
}

// An Address is the ID that the dump gives an object. It is written in hexadecimal.
type Address hprof.ID

func (a Address) String() string { return "0x" + strconv.FormatUint(uint64(a), 16) }

// MarshalText makes an address a string in JSON, where a number would lose digits.
func (a Address) MarshalText() ([]byte, error) { return []byte(a.String()), nil }

// Address returns the address of o. The boot loader's is 0.
func (h *Heap) Address(o Object) (address Address) {
	if o > h.bootLoader {
		return Address(h.Classes[o-h.bootLoader-1].id)
	}
	h.read(o, func(s *hprof.Scanner) { address = Address(s.ID) })
	return address
}

// Find returns the objects at those addresses that have one. It may read the
// whole file, so ask for many at once.
func (h *Heap) Find(addresses ...Address) map[Address]Object {
	wanted := slices.Sorted(slices.Values(addresses))
	inBlock := make([]map[Address]Object, len(h.blocks))
	parallel.Each(len(h.blocks), func(_, i int) {
		b := h.blocks[i]
		if next, _ := slices.BinarySearch(wanted, Address(b.low)); next == len(wanted) || wanted[next] > Address(b.high) {
			return
		}
		inBlock[i] = map[Address]Object{}
		h.walk(b.span, b.objects, func(n int, s *hprof.Scanner) {
			if _, ok := slices.BinarySearch(wanted, Address(s.ID)); ok {
				inBlock[i][Address(s.ID)] = b.first + Object(n)
			}
		})
	})
	found := map[Address]Object{0: h.bootLoader}
	for _, objects := range slices.Backward(inBlock) {
		maps.Copy(found, objects)
	}
	for _, class := range h.Classes {
		if _, ok := slices.BinarySearch(wanted, Address(class.id)); ok {
			found[Address(class.id)] = class.Object
		}
	}
	return found
}

// Values are an object's fields.
type Values []Value

// Get returns the field of that name, or the zero Value. Where a subclass
// reuses the name, it is the superclass's field.
func (values Values) Get(name string) Value {
	for _, v := range slices.Backward(values) {
		if v.Name == name {
			return v
		}
	}
	return Value{}
}

// Fields returns an instance's fields, its own class's first, or a class object's static fields.
func (h *Heap) Fields(o Object) (values Values) {
	kind := h.KindOf(o)
	if kind.Mirror != nil {
		return kind.Mirror.Statics
	}
	if kind.Elem != 0 {
		return nil
	}
	h.read(o, func(s *hprof.Scanner) {
		record := s.Fields()
		if len(record) < kind.Class.fieldBytes || kind.Class.invented {
			return
		}
		targets := map[int]Object{}
		offsets, weakFirst := kind.Class.referenceOffsets(h.Header.IDSize)
		edges := h.Graph.Edges(o)
		for i, offset := range offsets {
			if len(edges) > 0 && (hprof.DecodeID(record[offset:], h.Header.IDSize) != 0 || i == 0 && weakFirst) {
				targets[offset], edges = edges[0], edges[1:]
			}
		}
		kind.Class.eachField(h.Header.IDSize, func(owner *Class, field Field, offset int) {
			bits := hprof.DecodeValue(record[offset:][:field.Type.Size(h.Header.IDSize)])
			values = append(values, Value{field, owner, bits, targets[offset]})
		})
	})
	return values
}

// Follow returns the object at the end of a chain of fields, or None.
func (h *Heap) Follow(o Object, fields ...string) Object {
	for _, name := range fields {
		o = h.Fields(o).Get(name).Target
	}
	return o
}

// Elements yields an array's elements with their indexes.
func (h *Heap) Elements(o Object) iter.Seq2[int, Value] {
	return func(yield func(int, Value) bool) {
		elem := h.KindOf(o).Elem
		if elem == 0 {
			return
		}
		h.read(o, func(s *hprof.Scanner) {
			size, edges, i := elem.Size(h.Header.IDSize), h.Graph.Edges(o), 0
			for b := s.Elements(); len(b) >= size; b = s.Elements() {
				for ; len(b) >= size; b, i = b[size:], i+1 {
					v := Value{Field: Field{Type: elem}, Bits: hprof.DecodeValue(b[:size])}
					if elem == hprof.Object && v.Bits != 0 && len(edges) > 0 {
						v.Target, edges = edges[0], edges[1:]
					}
					if !yield(i, v) {
						return
					}
				}
			}
		})
	}
}
