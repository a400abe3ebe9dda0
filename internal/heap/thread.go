package heap

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"whyoom/internal/hprof"
	"whyoom/internal/origin"
)

// A Thread is a thread that was alive when the dump was written.
type Thread struct {
	Object Object   // None if its record was lost
	Frames []*Frame // innermost first
	Locals []Local
	// LostLocals has the index of each frame with a local whose object the dump has no record of.
	LostLocals []int
}

// A Frame is a line of a stack trace. Threads share equal ones.
type Frame struct {
	Class, Method, File string
	Line                int // 0 if unknown
	Native              bool
}

// String writes the frame as a Java stack trace does.
func (f *Frame) String() string {
	place := cmp.Or(f.File, "Unknown Source")
	if f.Native {
		place = "Native Method"
	} else if f.Line > 0 {
		place += ":" + strconv.Itoa(f.Line)
	}
	return f.Class + "." + f.Method + "(" + place + ")"
}

// MarshalText makes a frame one string in JSON.
func (f *Frame) MarshalText() ([]byte, error) { return []byte(f.String()), nil }

// Failed reports whether the dump was written because this thread ran out of
// memory. HotSpot marks that by an invented frame on top of its stack.
func (t *Thread) Failed() bool {
	return len(t.Frames) > 0 && t.Frames[0].Class == "java.lang.OutOfMemoryError" && t.Frames[0].Method == "<init>"
}

// A Local is an object that a thread's stack refers to.
type Local struct {
	Object Object
	Frame  int // an index into Thread.Frames, or -1
}

// A Place is where on a stack a local variable is.
type Place struct {
	Frame *Frame // nil if the dump does not say
	// Caller is the application's frame that called it, if Frame is not the application's.
	Caller *Frame
	// Lasting says that the method is the body of its thread or of a long task, and may never return.
	Lasting bool
}

// placeOf finds the frame that owns a local. An object is passed down from that
// frame, so it is the outermost one, and of those that have it the application's.
func (t *Thread) placeOf(o Object) (place Place, isLocal bool) {
	if t == nil {
		return Place{}, false
	}
	rank := func(frame int) int {
		if frame >= 0 && origin.IsApplication(t.Frames[frame].Class) {
			return frame + len(t.Frames)
		}
		return frame
	}
	best := -1
	for _, local := range t.Locals {
		if local.Object == o {
			if isLocal = true; rank(local.Frame) > rank(best) {
				best = local.Frame
			}
		}
	}
	if best < 0 {
		return Place{Lasting: true}, isLocal
	}
	place.Frame = t.Frames[best]
	own := best + max(0, slices.IndexFunc(t.Frames[best:], func(f *Frame) bool { return origin.IsApplication(f.Class) }))
	if own != best {
		place.Caller = t.Frames[own]
	}
	// A thread's body has only the thread's own frames, and a lambda's glue, beneath it.
	called := slices.ContainsFunc(t.Frames[own+1:], func(f *Frame) bool { return f.Class != ThreadClass && !strings.Contains(f.Class, "$$Lambda") })
	method := place.Frame.Method
	place.Lasting = !called && own == best || method == "main" || method == "run" || method == "runWorker"
	return place, true
}

func (t *Thread) addLocal(o Object, frame uint32) {
	local := Local{o, -1}
	if int64(frame) < int64(len(t.Frames)) {
		local.Frame = int(frame)
	}
	t.Locals = append(t.Locals, local)
}

// stacks hands out each stack trace once.
type stacks struct {
	frames []Frame
	traces map[uint32]hprof.Trace
}

func newStacks(names names) stacks {
	frames := make([]Frame, len(names.Frames))
	for i, f := range names.Frames {
		frames[i] = Frame{
			Class:  cmp.Or(hprof.SourceName(names.strings[f.Class]), "?"),
			Method: cmp.Or(names.strings[f.Method], "?"),
			File:   names.strings[f.File],
			Line:   int(max(f.Line, 0)),
			Native: f.Line == hprof.NativeLine,
		}
	}
	return stacks{frames, names.Traces}
}

func (s stacks) take(serial uint32) []*Frame {
	trace := s.traces[serial]
	delete(s.traces, serial)
	frames := make([]*Frame, len(trace.Frames))
	for i, frame := range trace.Frames {
		frames[i] = &s.frames[frame]
	}
	return frames
}
