package heap

import (
	"sync"

	"whyoom/internal/graph"
	"whyoom/internal/hprof"
)

// A signature is all that a record says of its object's kind.
type signature struct {
	class  hprof.ID
	length uint32
	elem   hprof.Type
}

// A plan says how to link an object of one signature.
type plan struct {
	signature
	header     graph.Word
	references []int // offsets in an instance's record
	weakFirst  bool
}

// maxInvented bounds the classes made up for objects whose class has no
// record. Beyond it such objects share one class.
const maxInvented = 1 << 16

// A kindTable numbers the kinds as the linkers meet them.
type kindTable struct {
	mu        sync.Mutex
	heap      *Heap
	byAddress map[hprof.ID]*Class
	invented  int
	plans     map[signature]*plan
	traits    []graph.Traits
}

func newKindTable(h *Heap) *kindTable {
	t := &kindTable{heap: h, byAddress: map[hprof.ID]*Class{}, plans: map[signature]*plan{}, traits: []graph.Traits{{}}}
	h.kinds = []Kind{{}}
	for _, class := range h.Classes {
		t.byAddress[class.id] = class
	}
	return t
}

func (t *kindTable) add(kind Kind, weakFirst bool) graph.Word {
	t.heap.kinds = append(t.heap.kinds, kind)
	t.traits = append(t.traits, graph.Traits{Implied: kind.Class.Object, WeakFirst: weakFirst})
	return graph.Header(graph.Kind(len(t.traits) - 1))
}

func (t *kindTable) plan(s signature) *plan {
	t.mu.Lock()
	defer t.mu.Unlock()
	if p := t.plans[s]; p != nil {
		return p
	}
	p := &plan{signature: s}
	kind := Kind{Class: t.class(s), Elem: s.elem, Length: s.length}
	// A record shorter than its class's fields is taken as that many bytes with no references.
	if s.elem == 0 && !kind.Class.invented && int(s.length) >= kind.Class.fieldBytes {
		kind.Length = 0
		p.references, p.weakFirst = kind.Class.referenceOffsets(t.heap.Header.IDSize)
	}
	p.header = t.add(kind, p.weakFirst)
	t.plans[s] = p
	return p
}

func (t *kindTable) class(s signature) *Class {
	if s.elem != 0 && s.elem != hprof.Object {
		return t.heap.byName[s.elem.String()+"[]"]
	}
	if t.byAddress[s.class] == nil && t.invented >= maxInvented {
		s.class = 0
	}
	if t.byAddress[s.class] == nil {
		name := unknownClassName(s.class)
		if s.elem == hprof.Object {
			name += "[]"
		}
		t.byAddress[s.class] = t.heap.inventClass(name, s.class)
		t.invented++
	}
	return t.byAddress[s.class]
}

// A planCache keeps one linker away from the table's lock.
type planCache struct {
	table  *kindTable
	recent [1 << planCacheBits]plan
}

const planCacheBits = 12

func (c *planCache) plan(s signature) *plan {
	const golden = 0x9E3779B97F4A7C15
	p := &c.recent[(s.class+uint64(s.length)<<40+uint64(s.elem)<<36)*golden>>(64-planCacheBits)]
	if p.class != s.class || p.length != s.length || p.elem != s.elem || p.header == 0 {
		*p = *c.table.plan(s)
	}
	return p
}
