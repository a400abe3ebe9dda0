package record

import (
	"slices"
	"strings"

	"whyoom/internal/bytecode"
	"whyoom/internal/origin"
	"whyoom/internal/step"
)

// executed marks as stale all that a frame's instruction can have changed.
func (r *recorder) executed(f *frame) {
	switch in := f.instruction(); in.Effect {
	case bytecode.StoreLocal:
		f.locals[in.Slot].stored = true
	case bytecode.StoreStatic:
		for _, s := range r.statics {
			s.stale = s.stale || s.Name == in.Member.Name
		}
	case bytecode.StoreField, bytecode.StoreElement:
		if in.Slot != bytecode.NoSlot && f.locals[in.Slot].object != nil {
			r.spoil(func(o *object) bool { return o == f.locals[in.Slot].object })
		} else if in.Effect == bytecode.StoreElement {
			r.spoil(func(o *object) bool { return o.class.isArray() && in.CanStoreIn(o.class.name) })
		} else {
			named := func(field step.Field) bool { return field.Name == in.Member.Name }
			r.spoil(func(o *object) bool { return slices.ContainsFunc(o.class.fields, named) })
		}
	case bytecode.Invoke:
		if !f.direct {
			r.called(in.Member)
		}
		f.direct = false
	}
}

// called does the same for a call of a library's method.
func (r *recorder) called(m bytecode.Member) {
	switch {
	case isHarmless(m):
	case r.code.classes[m.Class] == nil && mayReflect(m.Class):
		r.spoilAll()
	default:
		if r.libraryRan(); m.Name == "setName" {
			r.askNames()
		}
	}
}

// libraryRan spares the fields of the program's classes, which a library can write only by reflection.
func (r *recorder) libraryRan() {
	r.spoil(func(o *object) bool { return o.class.exposed })
	r.readOutput()
}

func (r *recorder) spoilAll() {
	r.spoil(func(*object) bool { return true })
	for _, s := range r.statics {
		s.stale = true
	}
	r.readOutput()
}

func (r *recorder) spoil(changed func(*object) bool) {
	for _, o := range r.visible {
		if changed(o) {
			o.stale, r.spoilt = true, true
		}
	}
}

// isHarmless knows the commonest calls that change no object and print nothing.
func isHarmless(m bytecode.Member) bool {
	switch m.Class {
	case "java.lang.Object":
		return m.Name == "<init>"
	case "java.lang.Math", "java.lang.Record", "java.lang.invoke.LambdaMetafactory":
		return true
	case "java.lang.String", "java.lang.Integer", "java.lang.Long", "java.lang.Double", "java.lang.Character", "java.lang.Boolean",
		"java.lang.invoke.StringConcatFactory":
		// These can do nothing to primitives and strings.
		parameters, _ := bytecode.Signature(m.Descriptor)
		return !slices.ContainsFunc(parameters, func(p string) bool { return len(p) > 1 && p != "Ljava/lang/String;" })
	}
	return false
}

func mayReflect(class string) bool {
	return !origin.IsPlatform(class) || strings.HasPrefix(class, "java.lang.reflect.") || strings.HasPrefix(class, "java.io.Object") ||
		slices.ContainsFunc([]string{"Handle", "FieldUpdater", ".Unsafe"}, func(end string) bool { return strings.HasSuffix(class, end) })
}
