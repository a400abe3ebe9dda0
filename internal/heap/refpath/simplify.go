package refpath

import (
	"slices"
	"strings"

	"whyoom/internal/heap"
	"whyoom/internal/heap/hprof"
	"whyoom/internal/jvm/origin"
)

// Simplify keeps the steps that can be found in the program's source. The result starts
// at the last class whose static field is on the path. It goes from each collection straight
// to its element, and from a class loader straight to its class. A path that ends among a
// collection's nodes or in its array ends at the collection, and one that ends in a chain at its head.
func Simplify(h *heap.Heap, p Path) Path {
	p = fromLastOwner(h, p)
	var simple Path
	inside := false
	for i, step := range p {
		if inside && isInternal(h, p[i-1], step) {
			continue
		}
		if inside && !isOwnField(step) {
			step = Step{Via: ViaEntry, Weak: step.Weak, Subject: step.Subject}
			step.Owner, step.Field = threadLocalField(h, p[i-1].Object)
		}
		if n := len(simple); n > 0 && isClassList(simple[n-1]) && step.ClassOf != "" {
			simple = simple[:n-1]
			step.Via = heap.ViaClass
		}
		simple = append(simple, step)
		inside = h.ClassOf(step.Object).IsCollection()
	}
	for n := len(simple); n > 1 && isChainLink(simple[n-2], simple[n-1]); n-- {
		simple = simple[:n-1]
	}
	return simple
}

// isClassList reports whether a step leads to the list in which a class loader keeps its classes alive.
func isClassList(step Step) bool { return step.Owner == heap.LoaderClass && step.Field == "classes" }

func isChainLink(previous, step Step) bool {
	return step.Via == heap.ViaField && step.Class == previous.Class && step.Entries == nil
}

// ThreadLocals leads from a thread to the map of its thread-locals.
var ThreadLocals = Link{Via: heap.ViaField, Owner: heap.ThreadClass, Name: "threadLocals"}

func isUnnamedThreadLocals(h *heap.Heap, step Step) bool {
	return step.Via == heap.ViaField && step.Field == heap.UnnamedField &&
		step.Class == "java.lang.ThreadLocal$ThreadLocalMap" && h.ClassNamed(step.Owner).Extends(heap.ThreadClass)
}

// fromLastOwner drops the steps before a class or a thread. It keeps them if the question is what keeps
// a class alive: where the class is one of several copies, or the path leads to a loader.
func fromLastOwner(h *heap.Heap, p Path) Path {
	if h.ClassOf(p.Last().Object).Extends(heap.LoaderClass) {
		return p
	}
	for i, step := range slices.Backward(p) {
		if step.Skipped > 0 {
			continue
		}
		if step.Link() == ThreadLocals || isUnnamedThreadLocals(h, step) {
			return slices.Concat(Path{{Via: ViaRoot, Root: "thread", Subject: p[i-1].Subject}}, p[i:])
		}
		if step.Via == heap.ViaStatic && !h.KindOf(p[i-1].Object).Mirror.Duplicated {
			return slices.Concat(Path{{Via: ViaRoot, Root: "class", Subject: p[i-1].Subject}}, p[i:])
		}
	}
	return p
}

// isOwnField tells a field that an application's subclass adds to a collection from a way to its entries.
func isOwnField(step Step) bool {
	return step.Via == heap.ViaField && !origin.IsPlatform(step.Owner) && !strings.Contains(step.Owner, "$")
}

// The fields in which collections' nodes keep what users put in.
var entryFields = []string{"key", "value", "val", "item", "element", "referent"}

// isInternal reports whether step, which follows a collection or a part of
// one, is still a part of it rather than an entry.
func isInternal(h *heap.Heap, previous, step Step) bool {
	kind := h.KindOf(step.Object)
	isEntryField := step.Via == heap.ViaField && slices.Contains(entryFields, step.Field)
	switch {
	case step.Field == heap.UnnamedField && h.IsCollectionNode(h.ClassOf(previous.Object)):
		return h.IsCollectionNode(kind.Class)
	case isEntryField && !h.ClassOf(previous.Object).IsCollection():
		return false
	case step.Via == heap.ViaElement:
		return kind.Elem == 0 && h.IsCollectionNode(kind.Class)
	case step.Via != heap.ViaField:
		return false
	case kind.Elem == hprof.Object || kind.Class.IsCollection() && origin.IsPlatform(step.Owner):
		return true
	default:
		return kind.Elem != 0 && !isOwnField(step) || h.IsCollectionNode(kind.Class)
	}
}

// threadLocalField names the field with the ThreadLocal that an entry of a thread's map belongs to.
// That is a static field, or else a field of an object that is in one, as logging libraries have it.
func threadLocalField(h *heap.Heap, entry heap.Object) (owner, field string) {
	if h.ClassOf(entry).Name != "java.lang.ThreadLocal$ThreadLocalMap$Entry" {
		return "", ""
	}
	key := h.Follow(entry, "referent")
	if key == heap.None {
		return "", ""
	}
	var inSingleton heap.Value
	for _, class := range h.Classes {
		for _, static := range class.Statics {
			o := static.Target
			if o == key {
				return class.Name, static.Name
			}
			if inSingleton.Owner == nil && o != heap.None && hasInField(h, o, key) {
				inSingleton = h.ReferenceTo(o, key).Field
			}
		}
	}
	if inSingleton.Owner == nil {
		return "", ""
	}
	return inSingleton.Owner.Name, inSingleton.Name
}

func hasInField(h *heap.Heap, o, target heap.Object) bool {
	kind := h.KindOf(o)
	return kind.Elem == 0 && kind.Mirror == nil && slices.Contains(h.Graph.Edges(o), target)
}
