package heap

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"sync"

	"whyoom/internal/base/mem"
	"whyoom/internal/heap/graph"
	"whyoom/internal/heap/hprof"
)

// Progress is told what is being done. total is 0 where it is unknown. It is
// called from several goroutines.
type Progress func(stage string, done, total int64)

// Options say how a dump is loaded.
type Options struct {
	// Progress may be nil.
	Progress Progress
	// InDepth says that much more will be worked out about each class and thread than a diagnosis needs.
	// A memory limit must then have room for that.
	InDepth bool
}

// Load reads a dump, whose file must stay open for as long as the Heap is asked about values.
func Load(dump *hprof.Dump, options Options) (*Heap, error) {
	h := &Heap{Header: dump.Header, dump: dump, progress: options.Progress}
	if h.progress == nil {
		h.progress = func(string, int64, int64) {}
	}
	h.tables = h.newTables()
	h.readers.New = func() any { return h.newReader() }
	h.nodeKinds = sync.OnceValue(h.findNodeKinds)
	isCached, err := h.loadCached(options)
	if !isCached && err == nil {
		err = h.loadFile(options)
	}
	if err != nil {
		h.Close()
		return nil, err
	}
	h.Version = h.readVersion()
	h.setSizes()
	if h.Incomplete() || h.IsPHD() {
		h.AssumeAllLive()
	}
	return h, nil
}

func (h *Heap) loadFile(options Options) error {
	var runArena, indexArena mem.Arena
	defer runArena.Close()
	defer indexArena.Close()

	runArena.Expect(int(segmentBytes(h.dump.Segments)) / 3) // where no two objects share a run
	found, err := scan(h.dump, &runArena, graph.MaxNodes-2*maxInvented, h.progress)
	if err != nil {
		return err
	}
	if err := h.reserve(found, options); err != nil {
		return err
	}
	resolve, err := h.define(found)
	if err != nil {
		return err
	}
	index := newIndex(&indexArena, h.blocks, h.Classes)
	runArena.Close()

	d := digest{Found: found}
	d.objects = mem.Make[Object](&h.arena, found.Classes.Count+found.Fields+found.Roots.Count)[:0]
	roots, err := resolve(func(address hprof.ID) Object {
		d.objects = append(d.objects, index.find(address))
		return d.objects[len(d.objects)-1]
	})
	if err != nil {
		return err
	}
	kinds := newKindTable(h)
	h.Graph, err = h.link(index, kinds, found.References)
	if err != nil {
		return err
	}
	h.Graph.Kinds = kinds.traits
	h.Graph.Roots = roots
	h.census = kinds.counts
	d.Signatures, d.Census = kinds.signatures, kinds.counts
	h.queueForCache(d)
	return nil
}

func (h *Heap) loadCached(options Options) (isCached bool, err error) {
	d, isCached := h.readDigest()
	if !isCached {
		return false, nil
	}
	if err := h.reserve(d.Found, options); err != nil {
		return false, err
	}
	if !h.restoreGraph(d) {
		return false, nil
	}
	resolve, err := h.define(d.Found)
	if err != nil {
		return false, err
	}
	h.Graph.Roots, err = resolve(func(hprof.ID) (o Object) {
		if len(d.objects) > 0 {
			o, d.objects = d.objects[0], d.objects[1:]
		}
		return o
	})
	if err != nil {
		return false, err
	}
	kinds := newKindTable(h)
	for _, s := range d.Signatures {
		kinds.plan(s)
	}
	h.classWords(kinds, nil)
	h.Graph.Kinds = kinds.traits
	h.census = d.Census
	return true, nil
}

// A finder returns the object at an address, or None.
type finder func(address hprof.ID) Object

// define creates the classes from what the first pass found.
// Once objects can be found by address, resolve does the rest and returns the roots.
func (h *Heap) define(found inventory) (resolve func(finder) ([]Object, error), err error) {
	h.blocks = found.blocks
	h.bootLoader = Object(found.Objects + 1)
	h.Damage = mergeDamage(h.dump.Damage, found.Damage)
	if found.Objects == 0 && found.Classes.Count == 0 {
		if len(h.Damage) > 0 {
			return nil, fmt.Errorf("no object could be read: %w", h.Damage[0])
		}
		return nil, errors.New("the dump holds no objects")
	}
	classes, err := found.Classes.asClasses(h.dump)
	if err != nil {
		return nil, err
	}
	names, err := readNames(h.dump, classes)
	if err != nil {
		return nil, err
	}
	classes = h.defineClasses(classes, found.Primitives, names)
	h.Layout = h.inferLayout(found)
	return func(find finder) ([]Object, error) {
		h.resolveClasses(classes, find)
		return h.resolveRoots(found.Roots, names, find)
	}, nil
}

// mergeDamage puts damage in file order. A cut shows both between and inside
// the segments, and is reported only once.
func mergeDamage(between, inside []hprof.Damage) []hprof.Damage {
	all := slices.Concat(inside, between)
	slices.SortStableFunc(all, func(a, b hprof.Damage) int { return cmp.Compare(a.Offset, b.Offset) })
	return slices.CompactFunc(all, func(a, b hprof.Damage) bool { return a.Offset == b.Offset && a.Lossy == b.Lossy })
}
