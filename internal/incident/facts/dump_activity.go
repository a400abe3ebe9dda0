package facts

import (
	"slices"
	"strings"

	"whyoom/internal/base/lazy"
	"whyoom/internal/heap"
	"whyoom/internal/heap/refpath"
	"whyoom/internal/jvm/origin"
)

// An Activity is what a thread was doing when the dump was written.
type Activity struct {
	State ThreadState
	// Frame is the application's innermost frame, or else a library's. It is nil for an Idle thread.
	Frame *heap.Frame
	// Call is what that frame had called, or nil.
	Call *heap.Frame
}

// A ThreadState is what a thread waits for.
type ThreadState int

// The states.
const (
	Running ThreadState = iota
	Idle
	Sleeping
	AwaitsIO
	AwaitsMonitor
	AwaitsLock
	AwaitsResult
	Waiting
)

// isOwnFrame reports whether a frame is in the application's source.
func isOwnFrame(frame *heap.Frame) bool {
	return origin.IsOwnSource(frame.Class) && !strings.HasPrefix(frame.Method, "access$")
}

// waitHelper matches methods that only wrap a wait. Their caller is the one to look at.
var waitHelper = lazy.Regexp(`^(sleep|pause|nap|delay|await|backoff|backOff)(Quietly|Uninterruptibly|Millis|Ms)?$`)

// activityOf looks at a thread's frames as far out as one of them.
func activityOf(h *heap.Heap, thread *heap.Thread, outermost int) Activity {
	if len(thread.Frames) == 0 {
		return Activity{}
	}
	frames := thread.Frames[:outermost+1]
	if thread.Failed() && len(frames) > 1 {
		frames = frames[1:]
	}
	at := slices.IndexFunc(frames, func(f *heap.Frame) bool { return isOwnFrame(f) && !waitHelper().MatchString(f.Method) })
	if at < 0 {
		at = slices.IndexFunc(frames, isOwnFrame)
	}
	if at < 0 {
		at = max(0, slices.IndexFunc(frames, func(f *heap.Frame) bool { return !origin.IsPlatform(f.Class) }))
	}
	activity := Activity{State: stateOf(h, thread, frames[:at+1]), Frame: frames[at]}
	if at > 0 {
		activity.Call = frames[at-1]
	}
	return activity
}

var ioClass = lazy.Regexp(`^(sun\.nio\.ch\.|java\.net\.|java\.io\.(File|RandomAccess)|java\.lang\.(UNIX)?Process)`)

// stateOf goes by the innermost frames.
func stateOf(h *heap.Heap, thread *heap.Thread, frames []*heap.Frame) ThreadState {
	top := frames[0]
	isParked := top.Method == "park" || strings.HasPrefix(top.Method, "yield") && origin.IsPlatform(top.Class)
	has := func(is func(*heap.Frame) bool) bool { return slices.ContainsFunc(frames, is) }
	switch {
	case thread.Failed():
		return Running
	case h.PlatformStateOf(thread.Object) == heap.Blocked:
		return AwaitsMonitor
	case has(func(f *heap.Frame) bool { return f.Class == heap.ThreadClass && strings.HasPrefix(f.Method, "sleep") }):
		return Sleeping
	case isParked && has(acquiresLock):
		return AwaitsLock
	case (top.Native || isParked) && has(func(f *heap.Frame) bool { return ioClass().MatchString(f.Class) }):
		return AwaitsIO
	case isParked && has(awaitsResult):
		return AwaitsResult
	case isParked, top.Class == "java.lang.Object" && strings.HasPrefix(top.Method, "wait"):
		return Waiting
	}
	return Running
}

func acquiresLock(f *heap.Frame) bool {
	return strings.HasPrefix(f.Class, "java.util.concurrent.locks.Reentrant") && strings.Contains(strings.ToLower(f.Method), "lock")
}

func awaitsResult(f *heap.Frame) bool {
	isFuture := f.Class == "java.util.concurrent.FutureTask" || f.Class == "java.util.concurrent.CompletableFuture"
	return isFuture && slices.Contains([]string{"get", "join", "awaitDone", "waitingGet", "timedGet"}, f.Method)
}

// A LockOwner is the thread that has a lock.
type LockOwner struct {
	Thread refpath.Subject
	Activity
	// Ended says that the thread ended without unlocking.
	Ended bool
	// Guessed is true of a monitor, whose owner no dump records.
	Guessed bool
}

// lockOwner returns who a thread in that state waits for, or nil.
func lockOwner(h *heap.Heap, waiter *heap.Thread, state ThreadState) *LockOwner {
	o := heap.None
	switch state {
	case AwaitsLock:
		o = h.Follow(waiter.Object, "parkBlocker", "exclusiveOwnerThread")
	case AwaitsMonitor:
		o = monitorOwner(h, waiter)
	}
	if o == heap.None {
		return nil
	}
	owner := &LockOwner{Thread: refpath.SubjectOf(h, o), Guessed: state == AwaitsMonitor}
	if thread := h.ThreadOf(o); thread != nil {
		owner.Activity = activityOf(h, thread, len(thread.Frames)-1)
	} else {
		owner.Ended = !h.Incomplete()
	}
	return owner
}

// monitorOwner returns the one other thread that is inside the class in which a thread is blocked, or None.
// Of several, it takes the one that has an object of the blocked frame in hand there.
func monitorOwner(h *heap.Heap, waiter *heap.Thread) heap.Object {
	blocked := waiter.Frames[0]
	inHand := map[heap.Object]bool{}
	for _, local := range waiter.Locals {
		inHand[local.Object] = inHand[local.Object] || local.Frame == 0
	}
	inClass := func(f *heap.Frame) bool { return f.Class == blocked.Class && f.Method != "main" }
	var inside, sharing []heap.Object
	for _, thread := range h.Threads {
		at := slices.IndexFunc(thread.Frames, inClass)
		if at < 0 || thread.Object == heap.None {
			continue
		}
		// One that waits there has not got the monitor, or has let go of it.
		state := stateOf(h, thread, thread.Frames[:at+1])
		if state == AwaitsMonitor && at == 0 || at > 0 && thread.Frames[at-1].Method == "wait" {
			continue
		}
		inside = append(inside, thread.Object)
		if slices.ContainsFunc(thread.Locals, func(l heap.Local) bool {
			return l.Frame >= 0 && inHand[l.Object] && inClass(thread.Frames[l.Frame])
		}) {
			sharing = append(sharing, thread.Object)
		}
	}
	for _, candidates := range [][]heap.Object{sharing, inside} {
		if len(candidates) == 1 {
			return candidates[0]
		}
	}
	return heap.None
}
