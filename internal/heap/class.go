package heap

import (
	"slices"
	"strings"
	"sync/atomic"

	"whyoom/internal/heap/hprof"
)

// A Class is a loaded class. Two loaders can each have one of the same name.
type Class struct {
	Name    string // as in Java source
	Object  Object
	Super   *Class
	Loader  Object
	Fields  []Field // those it declares itself
	Statics []Value
	// Duplicated says that another loader has a class of this name.
	Duplicated bool

	id           hprof.ID
	fieldBytes   int                              // of an instance record, inherited fields included
	instanceSize uint32                           // as a PHD states it
	weak         bool                             // it is a java.lang.ref.Reference
	invented     bool                             // the dump has no record of it
	collection   atomic.Pointer[collectionLayout] // nil until it is first needed
}

// A Field is an instance field's declaration.
type Field struct {
	Name string
	Type hprof.Type
}

// Names of classes that the rules for edges and sizes depend on.
const (
	ObjectClass    = "java.lang.Object"
	ClassClass     = "java.lang.Class"
	LoaderClass    = "java.lang.ClassLoader"
	ReferenceClass = "java.lang.ref.Reference"
	ThreadClass    = "java.lang.Thread"
	StringClass    = "java.lang.String"
)

// IsArray reports whether c is an array class.
func (c *Class) IsArray() bool { return strings.HasSuffix(c.Name, "[]") }

// Extends reports whether c or one of its superclasses has that name.
func (c *Class) Extends(name string) bool {
	for ; c != nil; c = c.Super {
		if c.Name == name {
			return true
		}
	}
	return false
}

// Lineage returns the names of c and of its superclasses.
func (c *Class) Lineage() (names []string) {
	for ; c != nil; c = c.Super {
		names = append(names, c.Name)
	}
	return names
}

// Static returns the static field of that name. c may be nil.
func (c *Class) Static(name string) (Value, bool) {
	if c != nil {
		for _, static := range c.Statics {
			if static.Name == name {
				return static, true
			}
		}
	}
	return Value{}, false
}

func (c *Class) declares(name string) bool {
	return c != nil && slices.ContainsFunc(c.Fields, func(f Field) bool { return f.Name == name })
}

// ClassNamed returns the class of that name, the boot loader's if there are several, or nil.
func (h *Heap) ClassNamed(name string) *Class { return h.byName[name] }

// defineClasses makes a Class of each record, and invents those that every
// heap needs. It returns the records in the order of h.Classes.
func (h *Heap) defineClasses(found []*hprof.Class, primitives uint16, names names) []*hprof.Class {
	h.byName = make(map[string]*Class, len(found))
	byAddress := make(map[hprof.ID]*Class, len(found))
	var records []*hprof.Class
	for _, record := range found {
		if byAddress[record.ID] != nil {
			continue
		}
		class := h.addClass(names.class(record.ID), record.ID)
		class.instanceSize = record.InstanceSize
		class.Fields = make([]Field, len(record.Fields))
		for i, field := range record.Fields {
			class.Fields[i] = Field{Name: names.field(field.Name), Type: field.Type}
		}
		class.Statics = make([]Value, len(record.Statics))
		for i, static := range record.Statics {
			field := Field{Name: names.field(static.Name), Type: static.Type}
			class.Statics[i] = Value{Field: field, Owner: class, Bits: static.Bits}
		}
		if other := h.byName[class.Name]; other != nil {
			other.Duplicated, class.Duplicated = true, true
		}
		if h.byName[class.Name] == nil || record.Loader == 0 {
			h.byName[class.Name] = class
		}
		byAddress[record.ID] = class
		records = append(records, record)
	}
	for i, record := range records {
		if record.Super != 0 {
			h.Classes[i].Super = byAddress[record.Super]
		}
	}
	h.inherit()

	needed := []string{ClassClass, LoaderClass}
	for elem := hprof.Boolean; elem <= hprof.Long; elem++ {
		if primitives&(1<<elem) != 0 {
			needed = append(needed, elem.String()+"[]")
		}
	}
	address := hprof.ID(0)
	for _, name := range needed {
		if h.byName[name] == nil {
			for address += 8; byAddress[address] != nil; address += 8 {
			}
			h.byName[name] = h.inventClass(name, address)
		}
	}
	return records
}

func (h *Heap) addClass(name string, address hprof.ID) *Class {
	class := &Class{Name: name, id: address, Object: h.bootLoader + 1 + Object(len(h.Classes)), Loader: h.bootLoader}
	h.Classes = append(h.Classes, class)
	return class
}

func (h *Heap) inventClass(name string, address hprof.ID) *Class {
	class := h.addClass(name, address)
	class.Super, class.invented = h.byName[ObjectClass], true
	return class
}

// No JVM can load a hierarchy this deep, so a deeper one is damage, or a cycle.
const maxInheritance = 2000

// inherit works out what each class takes from its superclasses.
func (h *Heap) inherit() {
	depth := make(map[*Class]int, len(h.Classes)) // 0 while a class waits for its superclasses
	var waiting []*Class
	for _, class := range h.Classes {
		for c := class; c != nil; c = c.Super {
			if _, met := depth[c]; met {
				break
			}
			depth[c] = 0
			waiting = append(waiting, c)
		}
		for _, c := range slices.Backward(waiting) {
			if depth[c.Super] == 0 || depth[c.Super] >= maxInheritance {
				c.Super = nil
			} else {
				c.fieldBytes, c.weak = c.Super.fieldBytes, c.Super.weak
			}
			depth[c] = depth[c.Super] + 1
			c.weak = c.weak || c.Name == ReferenceClass && c.declares(referent)
			for _, field := range c.Fields {
				c.fieldBytes += field.Type.Size(h.Header.IDSize)
			}
		}
		waiting = waiting[:0]
	}
}

const referent = "referent"

// EachField calls do for each field of an instance, with its offset in the record.
func (c *Class) EachField(idSize int, do func(owner *Class, field Field, offset int)) {
	offset := 0
	for ; c != nil && c.fieldBytes > 0; c = c.Super {
		for _, field := range c.Fields {
			do(c, field, offset)
			offset += field.Type.Size(idSize)
		}
	}
}

// referenceOffsets lists an instance's reference fields in the order of its
// edges. A Reference's referent comes first, and has an edge even when null.
func (c *Class) referenceOffsets(idSize int) (offsets []int, weakFirst bool) {
	c.EachField(idSize, func(owner *Class, field Field, offset int) {
		switch {
		case field.Type != hprof.Object:
		case c.weak && !weakFirst && owner.Name == ReferenceClass && field.Name == referent:
			offsets = slices.Insert(offsets, 0, offset)
			weakFirst = true
		default:
			offsets = append(offsets, offset)
		}
	})
	return offsets, weakFirst
}

// resolveClasses finds the objects that the classes refer to.
func (h *Heap) resolveClasses(records []*hprof.Class, find finder) {
	for i, record := range records {
		class := h.Classes[i]
		if loader := find(record.Loader); loader != None {
			class.Loader = loader
		}
		for j, static := range class.Statics {
			if static.Type == hprof.Object {
				class.Statics[j].Target = find(static.Bits)
			}
		}
	}
}
