package inspect

import (
	"fmt"
	"slices"

	"whyoom/internal/heap"
)

// A Roster is all threads without their locals, in the order of Threads.
type Roster struct {
	Threads []BriefThread `json:"threads"`
	Total   int           `json:"total"`
	// Stacks and Frames are for a search. They have each different one once: a stack is indexes into the Frames.
	Stacks [][]int  `json:"stacks"`
	Frames []string `json:"frames"`
}

// A BriefThread is a line of a Roster.
type BriefThread struct {
	*Sized
	// Known is its name in a verdict, if values are shown and so the Name is longer.
	Known  string           `json:"known_as,omitempty"`
	Failed bool             `json:"failed,omitempty"`
	State  heap.ThreadState `json:"state,omitempty"`
	// At is its innermost frame of the application's, or else its innermost.
	At *heap.Frame `json:"at,omitempty"`
	// Stack is an index into the Roster's Stacks.
	Stack int `json:"stack"`
}

// Roster lists the threads.
func (x *Index) Roster(options Options) Roster {
	roster := Roster{Threads: make([]BriefThread, len(x.threads())), Total: len(x.threads())}
	stacks := stackTable{roster: &roster, frames: map[heap.Frame]int{}, stacks: map[string]int{}}
	for i, thread := range x.threads() {
		brief := &roster.Threads[i]
		brief.Failed = thread.Failed()
		brief.State = x.heap.StateOf(thread.Object)
		brief.At = heap.OwnFrame(thread.Frames)
		brief.Stack = stacks.add(thread.Frames)
		if thread.Object == heap.None {
			continue
		}
		brief.Sized = new(x.sized(thread.Object, options.ShowValues))
		if known := x.subject(thread.Object).Name; known != brief.Name {
			brief.Known = known
		}
	}
	return roster
}

// A stackTable fills a Roster's Stacks and Frames.
type stackTable struct {
	roster *Roster
	frames map[heap.Frame]int
	stacks map[string]int
}

// add returns the index of a stack. A frame that recurs is in it once.
func (t stackTable) add(frames []*heap.Frame) int {
	stack := make([]int, len(frames))
	for i, frame := range frames {
		if _, isKnown := t.frames[*frame]; !isKnown {
			t.frames[*frame] = len(t.roster.Frames)
			t.roster.Frames = append(t.roster.Frames, frame.String())
		}
		stack[i] = t.frames[*frame]
	}
	slices.Sort(stack)
	stack = slices.Compact(stack)
	key := fmt.Sprint(stack)
	if _, isKnown := t.stacks[key]; !isKnown {
		t.stacks[key] = len(t.roster.Stacks)
		t.roster.Stacks = append(t.roster.Stacks, stack)
	}
	return t.stacks[key]
}

// Thread describes the thread of that number in the Roster, from 0.
func (x *Index) Thread(number int, options Options) (Thread, error) {
	if number >= len(x.threads()) {
		return Thread{}, fmt.Errorf("the dump has no thread number %d", number)
	}
	return newThread(x.heap, x.threads()[number], x.position, x.sized, options), nil
}
