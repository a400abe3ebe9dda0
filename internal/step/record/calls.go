package record

import (
	"slices"
	"strings"

	"whyoom/internal/bytecode"
	"whyoom/internal/origin"
)

// called marks as stale what a library's method can have changed. Knowing the
// commonest ones saves reading hundreds of objects again at each line.
// What they call back in the program's own code is seen there.
func (r *recorder) called(m bytecode.Member) {
	switch class := bytecode.SimpleName(m.Class); {
	case r.code.classes[m.Class] == nil && mayReflect(m.Class):
		r.spoilAll()
	case m.Name == "setName":
		r.libraryRan()
		r.askNames()
	case !origin.IsPlatform(m.Class):
		r.libraryRan()
	case class == "LambdaMetafactory", class == "PrintStream", class == "StringConcatFactory":
		r.readOutput()
	case !takesOnlyValues(m):
		r.libraryRan()
	case slices.Contains(pureClasses, class), m.Name == "<init>" && (class == "Object" || class == "Record"):
	case class == "StringBuilder":
		r.spoil(func(o *object) bool { return o.class.name == m.Class })
	case slices.Contains(collections, class):
		r.usedCollection(m.Name)
	default:
		r.libraryRan()
	}
}

var (
	pureClasses = []string{"Math", "String", "Integer", "Long", "Double", "Character", "Boolean"}
	collections = []string{
		"Collection", "List", "ArrayList", "LinkedList", "Set", "HashSet", "TreeSet", "Map", "HashMap", "TreeMap", "Map$Entry",
		"Queue", "Deque", "ArrayDeque", "PriorityQueue", "Stack",
	}
	queries = []string{"size", "isEmpty", "get", "getOrDefault", "contains", "containsKey", "peek", "getKey", "getValue"}
)

func (r *recorder) usedCollection(method string) {
	// These two change when they are only read.
	restless := func(o *object) bool {
		return o.class.base == "java.util.LinkedHashMap" || o.class.base == "java.util.WeakHashMap"
	}
	if slices.Contains(queries, method) && !slices.ContainsFunc(r.visible, restless) {
		return
	}
	// A collection writes to its own arrays, and not to those that are its elements.
	backing := map[*object]bool{}
	for _, o := range r.visible {
		for i, field := range o.now.Fields {
			backing[o.parts[i].object] = backing[o.parts[i].object] || field.Library
		}
	}
	r.spoil(func(o *object) bool { return o.class.exposed && (!o.class.isArray() || backing[o]) })
}

// takesOnlyValues reports whether a method is given no array or buffer to fill, and no function to call.
func takesOnlyValues(m bytecode.Member) bool {
	parameters, _ := bytecode.Signature(m.Descriptor)
	return !slices.ContainsFunc(parameters, func(p string) bool {
		return len(p) > 1 && p != "Ljava/lang/String;" && p != "Ljava/lang/Object;"
	})
}

func mayReflect(class string) bool {
	return !origin.IsPlatform(class) || strings.HasPrefix(class, "java.lang.reflect.") || strings.HasPrefix(class, "java.io.Object") ||
		slices.ContainsFunc([]string{"Handle", "FieldUpdater", ".Unsafe"}, func(end string) bool { return strings.HasSuffix(class, end) })
}
