package heap

import "whyoom/internal/heap/hprof"

// A ThreadState is named as in java.lang.Thread.State. It is empty where the dump does not tell.
type ThreadState string

// The states.
const (
	Runnable     ThreadState = "RUNNABLE"
	Blocked      ThreadState = "BLOCKED"
	Waiting      ThreadState = "WAITING"
	TimedWaiting ThreadState = "TIMED_WAITING"
	Terminated   ThreadState = "TERMINATED"
)

// statusBits are JVMTI's, in the order in which they decide.
var statusBits = []struct {
	bit   uint64
	state ThreadState
}{{0x4, Runnable}, {0x400, Blocked}, {0x10, Waiting}, {0x20, TimedWaiting}, {0x2, Terminated}}

// virtualStates are the constants of java.lang.VirtualThread. Their numbers differ between JDKs.
var virtualStates = map[string]ThreadState{
	"STARTED": Runnable, "RUNNABLE": Runnable, "RUNNING": Runnable, "UNPARKED": Runnable, "UNBLOCKED": Runnable,
	"YIELDING": Runnable, "YIELDED": Runnable, "PARKING": Runnable, "TIMED_PARKING": Runnable,
	"PARKED": Waiting, "PINNED": Waiting, "WAIT": Waiting,
	"TIMED_PARKED": TimedWaiting, "TIMED_PINNED": TimedWaiting, "TIMED_WAIT": TimedWaiting,
	"BLOCKING": Blocked, "BLOCKED": Blocked,
	"TERMINATED": Terminated,
}

// StateOf returns the state of a thread's object.
func (h *Heap) StateOf(thread Object) ThreadState {
	if thread == None {
		return ""
	}
	class := h.ClassOf(thread)
	if class.Name != "java.lang.VirtualThread" {
		return h.PlatformStateOf(thread)
	}
	number := h.Field(thread, "state").Bits
	for _, constant := range class.Statics {
		state, isState := virtualStates[constant.Name]
		if isState && constant.Type == hprof.Int && constant.Bits == number && number != 0 { // a redacted dump has zeros
			return state
		}
	}
	return ""
}

// PlatformStateOf is StateOf for any but a virtual thread.
func (h *Heap) PlatformStateOf(thread Object) ThreadState {
	// The field is in the holder from JDK 19 on.
	status := h.Field(thread, "threadStatus").Bits | h.Field(h.Follow(thread, "holder"), "threadStatus").Bits
	for _, known := range statusBits {
		if status&known.bit != 0 {
			return known.state
		}
	}
	return ""
}
