package survey

import (
	"slices"

	"whyoom/internal/graph"
	"whyoom/internal/heap"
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
	Failed bool    `json:"failed"`
	Frames []Frame `json:"frames"`
	// Other are objects on its stack that belong to no frame.
	Other []Sized `json:"other_locals,omitempty"`
}

// A Frame is a method that is running.
type Frame struct {
	Frame *heap.Frame `json:"frame"`
	// Retained is what its locals retain, where only this thread keeps them alive.
	Retained uint64  `json:"retained"`
	Locals   []Sized `json:"locals"`
}

// NewThreads lists the threads. One that failed comes first.
func NewThreads(h *heap.Heap, options Options) Threads {
	var objects []heap.Object
	for _, thread := range h.Threads {
		objects = append(objects, thread.Object)
		for _, local := range thread.Locals {
			objects = append(objects, local.Object)
		}
	}
	at := h.Tree().Find(objects...)
	position := func(o heap.Object) graph.Pos { return at[o] }
	describe := func(o heap.Object, showValues bool) Sized { return sized(h, o, at[o], showValues) }

	result := Threads{Threads: []Thread{}, Total: len(h.Threads)}
	for _, thread := range limited(sortedThreads(h, position), options.Top) {
		result.Threads = append(result.Threads, newThread(h, thread, position, describe, options))
	}
	return result
}

func sortedThreads(h *heap.Heap, position func(heap.Object) graph.Pos) []*heap.Thread {
	threads := slices.Clone(h.Threads)
	sortDescending(threads, func(t *heap.Thread) uint64 {
		switch {
		case t.Failed():
			return 1 << 63
		case t.Object == heap.None:
			return 0
		}
		return h.Tree().Retained(position(t.Object))
	})
	return threads
}

func newThread(h *heap.Heap, thread *heap.Thread, position func(heap.Object) graph.Pos, describe func(heap.Object, bool) Sized, options Options) Thread {
	t := Thread{Failed: thread.Failed(), Frames: make([]Frame, len(thread.Frames))}
	if thread.Object != heap.None {
		t.Sized = new(describe(thread.Object, false))
	}
	for i, frame := range thread.Frames {
		t.Frames[i] = Frame{Frame: frame, Locals: []Sized{}}
	}
	listed := map[heap.Local]bool{}
	for _, local := range thread.Locals {
		if listed[local] {
			continue
		}
		listed[local] = true
		object := describe(local.Object, options.ShowValues)
		if local.Frame < 0 {
			t.Other = append(t.Other, object)
			continue
		}
		frame := &t.Frames[local.Frame]
		frame.Locals = append(frame.Locals, object)
		if t.Sized != nil && h.Tree().Dominator(position(local.Object)) == position(thread.Object) {
			frame.Retained += object.Retained
		}
	}
	for _, frame := range t.Frames {
		sortDescending(frame.Locals, func(s Sized) uint64 { return s.Retained })
	}
	return t
}
