package inspect

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"whyoom/internal/base/parallel"
	"whyoom/internal/heap"
	"whyoom/internal/heap/graph"
)

// Threads is the threads, those that retain most first.
type Threads struct {
	Threads []Thread `json:"threads"`
	Total   int      `json:"total"` // before the list was cut
}

// A Thread is a thread and its stack.
type Thread struct {
	// Sized is nil in an incomplete dump that has only the thread's stack.
	*Sized
	// Failed says that the dump was written because this thread ran out of memory.
	Failed bool             `json:"failed"`
	State  heap.ThreadState `json:"state,omitempty"`
	Frames []Frame          `json:"frames"`
	// Other are objects on its stack that belong to no frame.
	Other []Sized `json:"other_locals,omitempty"`
	// MoreOther counts the smaller ones that Options.StackEnd left out.
	MoreOther int `json:"more_other_locals,omitempty"`
}

// A Frame is a method that is running.
type Frame struct {
	Frame *heap.Frame `json:"frame"`
	// Retained is what its locals retain, where only this thread keeps them alive.
	Retained uint64  `json:"retained"`
	Locals   []Sized `json:"locals"`
	// Skipped and MoreLocals count the frames before this one, and its smaller locals, that Options.StackEnd left out.
	Skipped    int `json:"skipped,omitempty"`
	MoreLocals int `json:"more_locals,omitempty"`
}

// NewThreads lists the threads. One that failed comes first.
func NewThreads(h *heap.Heap, options Options) Threads { return MatchingThreads(h, "", options) }

// MatchingThreads lists the threads that have a text in their name, their state or any frame, in any case.
func MatchingThreads(h *heap.Heap, match string, options Options) Threads {
	objects := make([]heap.Object, len(h.Threads))
	for i, thread := range h.Threads {
		objects[i] = thread.Object
	}
	matching := sortedThreads(h, positionsOf(h, objects))
	if match != "" {
		matching = slices.DeleteFunc(matching, lacks(h, match, options.ShowValues))
	}
	threads := Limited(matching, options.Top)
	objects = objects[:0]
	for _, thread := range threads {
		objects = append(objects, thread.Object)
		for _, local := range thread.Locals {
			objects = append(objects, local.Object)
		}
	}
	position := positionsOf(h, objects)
	describe := func(o heap.Object, showValues bool) Sized { return sized(h, o, position(o), showValues) }

	result := Threads{Threads: make([]Thread, len(threads)), Total: len(matching)}
	parallel.Each(len(threads), func(_, i int) {
		result.Threads[i] = newThread(h, threads[i], position, describe, options)
	})
	return result
}

// lacks returns a test for the threads that do not match a text.
func lacks(h *heap.Heap, match string, showValues bool) func(*heap.Thread) bool {
	match = strings.ToLower(match)
	matches := func(text string) bool { return strings.Contains(strings.ToLower(text), match) }
	nameOf := h.NameOf
	if showValues {
		nameOf = h.WholeNameOf
	}
	known := map[*heap.Frame]bool{}
	frameMatches := func(frame *heap.Frame) bool {
		if _, isKnown := known[frame]; !isKnown {
			known[frame] = matches(frame.String())
		}
		return known[frame]
	}
	return func(t *heap.Thread) bool {
		return !matches(nameOf(t.Object)) && !matches(string(h.StateOf(t.Object))) && !slices.ContainsFunc(t.Frames, frameMatches)
	}
}

func sortedThreads(h *heap.Heap, position func(heap.Object) graph.Pos) []*heap.Thread {
	type weightedThread struct {
		*heap.Thread
		weight uint64
	}
	all := make([]weightedThread, len(h.Threads))
	for i, t := range h.Threads {
		all[i].Thread = t
		if t.Failed() {
			all[i].weight = math.MaxUint64
		} else if t.Object != heap.None {
			all[i].weight = h.Tree().Retained(position(t.Object))
		}
	}
	sortDescending(all, func(w weightedThread) uint64 { return w.weight })
	threads := make([]*heap.Thread, len(all))
	for i, w := range all {
		threads[i] = w.Thread
	}
	return threads
}

func newThread(
	h *heap.Heap,
	thread *heap.Thread,
	position func(heap.Object) graph.Pos,
	describe func(heap.Object, bool) Sized,
	options Options,
) Thread {
	t := Thread{Failed: thread.Failed(), State: h.StateOf(thread.Object), Frames: []Frame{}}
	tree := h.Tree()
	if thread.Object != heap.None {
		t.Sized = new(describe(thread.Object, options.ShowValues))
	}
	byFrame := localsByFrame(thread)
	retained := make([]uint64, len(thread.Frames))
	for i := range retained {
		for _, o := range byFrame(i) {
			if p := position(o); t.Sized != nil && p != graph.Top && tree.Dominator(p) == position(thread.Object) {
				retained[i] += tree.Retained(p)
			}
		}
	}
	largest := func(frame int) (locals []Sized, more int) {
		objects := byFrame(frame)
		sortDescending(objects, func(o heap.Object) uint64 { return retainedAt(h, position(o)) })
		locals = []Sized{}
		for _, o := range Limited(objects, options.StackEnd) {
			locals = append(locals, describe(o, options.ShowValues))
		}
		return locals, len(objects) - len(locals)
	}
	next := 0
	for _, i := range FramesToShow(retained, options.StackEnd) {
		frame := Frame{Frame: thread.Frames[i], Retained: retained[i], Skipped: i - next}
		frame.Locals, frame.MoreLocals = largest(i)
		t.Frames = append(t.Frames, frame)
		next = i + 1
	}
	t.Other, t.MoreOther = largest(-1)
	return t
}

// localsByFrame returns a function that lists each of a frame's objects once. Those of no frame are at -1.
func localsByFrame(thread *heap.Thread) func(frame int) []heap.Object {
	locals := slices.Clone(thread.Locals)
	slices.SortFunc(locals, func(a, b heap.Local) int {
		return cmp.Or(cmp.Compare(a.Frame, b.Frame), cmp.Compare(a.Object, b.Object))
	})
	locals = slices.Compact(locals)
	objects := make([]heap.Object, len(locals))
	starts := make([]int, len(thread.Frames)+2)
	for i, local := range locals {
		objects[i] = local.Object
		starts[local.Frame+2]++
	}
	for i := 1; i < len(starts); i++ {
		starts[i] += starts[i-1]
	}
	return func(frame int) []heap.Object { return objects[starts[frame+1]:starts[frame+2]] }
}

// FramesToShow chooses from a stack, given its frames' weights: so many at either end, and at most
// as many between them that weigh something, the heaviest. It keeps all if end is 0.
func FramesToShow(weights []uint64, end int) []int {
	frames := make([]int, len(weights))
	for i := range frames {
		frames[i] = i
	}
	if end == 0 || len(frames) <= 2*end {
		return frames
	}
	outermost := frames[len(frames)-end:]
	middle := slices.DeleteFunc(frames[end:len(frames)-end], func(i int) bool { return weights[i] == 0 })
	slices.SortFunc(middle, func(a, b int) int {
		return cmp.Or(cmp.Compare(weights[b], weights[a]), cmp.Compare(a, b))
	})
	middle = Limited(middle, end)
	slices.Sort(middle)
	return slices.Concat(frames[:end], middle, outermost)
}
