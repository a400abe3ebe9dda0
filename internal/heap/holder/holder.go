// Package holder finds what holds a heap's memory, and names it as a
// programmer would look for it in the source.
//
// It goes down the dominator tree to the points where memory accumulates (explore.go), and sorts the
// objects that are large only together into groups (group.go). It finds a path to each point from a
// static field or a thread (locate.go, router.go), and divides each group among the collections that
// have its members (shared.go). Then it merges similar holders (suspect.go), and looks inside them (contents.go).
package holder

import (
	"slices"

	"whyoom/internal/base/parallel"
	"whyoom/internal/heap"
	"whyoom/internal/heap/graph"
	"whyoom/internal/heap/refpath"
)

// A Holder is a place in the program that keeps much of the heap alive.
type Holder struct {
	// Path leads to the collection, array or chain. Where there are Similar ones, to the largest.
	Path  refpath.Path `json:"path"`
	Bytes uint64       `json:"retained"`
	// Shared is the part of Bytes that something else refers to as well. It is an estimate.
	Shared uint64 `json:"shared"`
	// AlsoHeldBy leads to the other collection that has most of those objects, if there is one.
	AlsoHeldBy refpath.Path `json:"also_held_by,omitempty"`
	// FurtherHeldBy leads to a third such collection, and so on.
	FurtherHeldBy []refpath.Path `json:"further_held_by,omitempty"`
	// Similar counts the holders, this one included, that are reached through the same fields.
	Similar int `json:"similar"`
	// Largest is the bytes of the largest one of the Similar holders.
	Largest uint64 `json:"largest"`
	// Threads counts the threads that the Similar holders belong to. It is 0 unless Path starts at a thread.
	Threads int `json:"threads,omitempty"`
	// Scattered says that the Similar ones share only their class, and are reached in many ways.
	Scattered bool `json:"scattered,omitempty"`
	// Links counts the objects of its class, where the holder is the head of a chain or a tree.
	Links int `json:"links,omitempty"`
	// Nested says that those are collections, each inside the one before.
	Nested   bool      `json:"nested,omitempty"`
	Contents []Content `json:"contents"`
	Inner    *Inner    `json:"inner,omitempty"`
	// Inferred says that records were lost, and the holder is the best fit for what is left.
	Inferred bool `json:"inferred,omitempty"`
	// Candidates are the fields and locals that may lead to a holder whose referrer is lost.
	Candidates []string `json:"candidates,omitempty"`
}

// A Content is the objects of one class that a holder is full of, with all that they retain.
type Content struct {
	Class   string `json:"class"`
	Objects int    `json:"objects"`
	Bytes   uint64 `json:"retained"`
	// Reloaded says that several loaders have a class of that name.
	Reloaded bool `json:"reloaded,omitempty"`
	// Holding is what those objects are there for, if they are the JDK's or a library's.
	Holding *Content `json:"holding,omitempty"`
}

// Inner is a field of a holder's entries that has most of the memory.
type Inner struct {
	Path     refpath.Path `json:"path"` // from the holder to the largest
	Similar  int          `json:"similar"`
	Bytes    uint64       `json:"retained"`
	Contents []Content    `json:"contents"`
}

// An object is looked at from heavyShare of the heap on, and a group from groupShare.
const (
	heavyShare = 0.02
	groupShare = 0.01
)

type finder struct {
	*heap.Heap
	tree    *graph.Tree
	total   uint64
	classes []classInfo // by graph.Kind
	routers routers
}

// Find returns the largest holders, at most limit of them, or all if limit is 0.
func Find(h *heap.Heap, limit int) []Holder {
	f := &finder{Heap: h, tree: h.Tree(), classes: classify(h), routers: newRouters(h)}
	f.total = f.tree.Retained(graph.Top)

	points, groups := f.explore()
	referrers := f.sampleGroups(groups)
	for _, p := range points {
		f.routers.expect(f.tree.Node(p.pos))
	}
	list := newSuspectList()
	for _, p := range points {
		f.addPoint(list.at(f.pathToPoint(p)), p)
	}
	f.addGroups(list, groups, referrers)
	suspects := list.all
	if h.Incomplete() {
		suspects = f.adoptOrphans(suspects)
	}
	f.routers.free()

	suspects = mergeSimilar(suspects)
	if limit > 0 {
		suspects = suspects[:min(limit, len(suspects))]
	}
	holders := make([]Holder, len(suspects))
	parallel.Each(len(suspects), func(_, i int) {
		s := suspects[i]
		f.lookInside(s)
		s.nameSharers()
		s.Threads = f.countThreads(s)
		holders[i] = s.Holder
	})
	return holders
}

// share returns that fraction of the live heap, in bytes.
func (f *finder) share(fraction float64) uint64 { return max(1, uint64(fraction*float64(f.total))) }

// above returns the position of o if that is p or dominates p.
func (f *finder) above(p graph.Pos, o heap.Object) (graph.Pos, bool) {
	for p != graph.Top && f.tree.Node(p) != o {
		p = f.tree.Dominator(p)
	}
	return p, p != graph.Top
}

// AccumulationPoint returns the step that a fix would be about: the holder, or the collection inside its entries.
func (h Holder) AccumulationPoint() refpath.Step {
	if h.Inner != nil && h.Inner.Path.Last().Entries != nil {
		return h.Inner.Path.Last()
	}
	return h.Path.Last()
}

// Steps returns the path to the holder, and on into its entries where there is an Inner.
func (h Holder) Steps() refpath.Path {
	if h.Inner == nil {
		return h.Path
	}
	return slices.Concat(h.Path, h.Inner.Path)
}

// OtherPaths returns the paths to the other collections that have the same objects.
func (h Holder) OtherPaths() []refpath.Path {
	if h.AlsoHeldBy == nil {
		return nil
	}
	return append([]refpath.Path{h.AlsoHeldBy}, h.FurtherHeldBy...)
}
