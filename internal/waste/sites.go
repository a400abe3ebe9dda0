package waste

import (
	"whyoom/internal/graph"
	"whyoom/internal/heap"
	"whyoom/internal/mem"
	"whyoom/internal/ownership"
)

// A Place is the field that is responsible for an object: the last on the way
// to it that is not the JDK's own, if there is such a one.
type Place struct {
	Field ownership.Link `json:"field"`
	// Inside says that the field refers to a collection or another of the JDK's objects, which holds the object.
	Inside bool `json:"inside"`
}

func (p Place) String() string {
	if p.Inside {
		return "inside " + p.Field.String()
	}
	return p.Field.String()
}

// A site is what a label says of its objects.
type site struct {
	Place
	// whole is the object's class, or that of the collection or string that it is a part of.
	whole *heap.Class
	part  bool
	// shell is the size of a collection and of those that wrap it.
	shell uint64
}

// sites labels the objects.
type sites struct {
	*ownership.Labels[site]
	labelOf []ownership.Label // 0 for garbage
	census  []int             // of live objects, by kind
}

func newSites(h *heap.Heap, arena *mem.Arena) *sites {
	return &sites{ownership.NewLabels[site](), mem.Make[ownership.Label](arena, h.Graph.Len()), make([]int, len(h.Kinds()))}
}

func (s *sites) Next(label ownership.Label, step ownership.Step) ownership.Label {
	const deepestShell = 1 << 10 // wrappers can be nested without end
	from, next := s.Values[label], site{Place: Place{Field: step.Link}, whole: step.Class}
	switch {
	case step.Part:
		next = site{Place: from.Place, whole: from.whole, part: true}
	case step.IsEntry() || !step.Starts() && step.IsPlatform() && !from.Field.IsPlatform():
		next.Place = Place{from.Field, true}
	}
	if step.Class.IsCollection() {
		if next.shell = step.Size; step.Part && from.shell < deepestShell {
			next.shell += from.shell
		}
	}
	return s.Of(next)
}

func (s *sites) Visit(o heap.Object, kind graph.Kind, label ownership.Label) {
	s.labelOf[o] = label
	s.census[kind]++
}

func (s *sites) siteOf(o heap.Object) *site { return &s.Values[s.labelOf[o]] }
