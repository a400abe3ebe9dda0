package diagnose

import (
	"regexp"
	"slices"
	"strings"
	"time"

	"whyoom/internal/area"
	"whyoom/internal/evidence/threads"
	"whyoom/internal/graph"
	"whyoom/internal/heap"
	"whyoom/internal/holder"
	"whyoom/internal/origin"
	"whyoom/internal/survey"
	"whyoom/internal/trail"
)

// A Dump is what the rules know of a heap dump. It outlives the heap.
type Dump struct {
	Path       string
	Argument   string // what opens it again, where that is not Path
	Number     int    // among the dumps in its file, from 1
	Condition  survey.Condition
	Incomplete bool
	Time       time.Time
	Version    string
	JDK        int

	Objects     int
	Live        uint64
	Unreachable uint64 // counted only for a failure in a heap that looks empty
	Limit       uint64 // 0 if unknown
	Holders     []holder.Holder
	Failure     *Failure // nil if no thread ran out of memory

	// Failed is the area that a log names, or "".
	Failed area.ID

	Classes int
	// Family is the most numerous set of classes whose names differ only in a counter.
	Family   Family
	Virtual  VirtualThreads
	Stopped  Stopped
	Pools    []threads.Pool
	Direct   Direct
	HeapPool Pool
	// habit is what the values in the largest holder show, if anything.
	habit knownHolder
}

// A Failure is the thread that ran out of memory.
type Failure struct {
	Thread string        // "" if the dump does not have it
	Frames []*heap.Frame // innermost first, without the error's constructor
	// Bystander says that its stack has nothing to do with the largest holder.
	Bystander bool
	// Growing says that it may have been replacing that holder's array with a larger one.
	Growing bool
}

const (
	maxHolders = 3
	// Where none stands out, several may still fill the heap between them.
	maxSmallHolders = 10
)

// Examine gathers the facts from a heap, whose roots it may add to.
func Examine(path string, number int, h *heap.Heap) Dump {
	d := examine(path, number, h)
	if fullness, known := d.fullness(); d.Failure == nil || !known || fullness > nearlyEmpty {
		return d
	}
	if d.Unreachable = totalBytes(h) - d.Live; d.Unreachable < d.Limit/2 {
		return d
	}
	// The JVM collected just before it failed, so what is left should be alive.
	// Some roots are in no dump, such as a class that only a running method keeps.
	h.AssumeAllLive()
	if all := examine(path, number, h); all.share() >= 0.5 && len(all.Holders[0].Contents) > 0 && all.Holders[0].Similar == 1 {
		return all
	}
	return d
}

func totalBytes(h *heap.Heap) (all uint64) {
	for k, count := range h.Graph.Census() {
		all += uint64(count) * h.Graph.Kinds[k].Size
	}
	return all
}

func examine(path string, number int, h *heap.Heap) Dump {
	tree := h.Tree()
	d := Dump{
		Path: path, Number: number, Condition: survey.ConditionOf(h), Incomplete: h.Incomplete(), Time: h.Header.Time, Version: h.Version, JDK: h.JDK(),
		Objects: tree.Len() - 1, Live: tree.Retained(graph.Top), Limit: h.MaxHeap(),
		Holders: holder.Find(h, maxHolders), Classes: len(h.Classes),
	}
	if d.Live > d.Limit+d.Limit/8 { // so the estimate was wrong
		d.Limit = 0
	}
	d.Stopped, d.Direct = stoppedLoaders(h), directBuffers(h, d.Live)
	if thread := d.failingThread(h); thread != nil {
		d.Failure, d.Family = &Failure{Frames: thread.Frames[min(1, len(thread.Frames)):]}, largestFamily(h)
		if thread.Object != heap.None {
			d.Failure.Thread = trail.SubjectOf(h, thread.Object).ThreadName()
			d.Failure.Bystander = len(d.Holders) > 0 && !d.Incomplete && !touches(thread, d.Holders[0])
		}
		d.Failure.Growing = len(d.Holders) > 0 && !d.Failure.Bystander && grows(thread, d.Holders[0])
		if d.Virtual, d.HeapPool = virtualThreads(h), nettyPool(h, false); d.share() < dominantShare {
			d.Holders = holder.Find(h, maxSmallHolders)
		} else {
			d.habit = habitOf(h, d.Holders[0])
		}
		if fullness, _ := d.fullness(); d.multiplied() && d.Family.Loaders > 1 && fullness < nearlyFull {
			d.Family.Pin = holder.Why(h, []heap.Object{d.Family.loader})[d.Family.loader]
		}
	} else {
		d.Pools = poolsIn(h) // the JVM writes no dump for want of a thread
	}
	return d
}

// failingThread returns nil if none failed. The JVM leaves its compiler threads
// out of a dump, so a full heap in a dump that nobody asked for means one of those.
func (d Dump) failingThread(h *heap.Heap) *heap.Thread {
	if i := slices.IndexFunc(h.Threads, (*heap.Thread).Failed); i >= 0 {
		return h.Threads[i]
	}
	asks := func(t *heap.Thread) bool {
		return t.Object != heap.None && h.NameOf(t.Object) == "Attach Listener" ||
			slices.ContainsFunc(t.Frames, func(f *heap.Frame) bool { return strings.HasPrefix(f.Method, "dumpHeap") })
	}
	if fullness, known := d.fullness(); known && fullness >= nearlyFull && !slices.ContainsFunc(h.Threads, asks) {
		return &heap.Thread{Object: heap.None}
	}
	return nil
}

// touches reports whether a thread was running the holder's code, or had a part of it in hand.
func touches(thread *heap.Thread, h holder.Holder) bool {
	return slices.ContainsFunc(h.Steps(), func(step trail.Step) bool {
		owner := step.Owner
		if step.Frame != nil {
			owner = step.Frame.Class
		}
		return step.Object == thread.Object ||
			slices.ContainsFunc(thread.Locals, func(l heap.Local) bool { return l.Object == step.Object }) ||
			!origin.IsPlatform(owner) && slices.ContainsFunc(thread.Frames, func(f *heap.Frame) bool { return f.Class == owner })
	})
}

var growthMethod = regexp.MustCompile(`^(copyOf|copyOfRange|grow|resize|rehash|transfer|doubleCapacity|inflate)$`)

func grows(thread *heap.Thread, h holder.Holder) bool {
	return slices.ContainsFunc(thread.Frames[:min(len(thread.Frames), 4)], func(f *heap.Frame) bool { return growthMethod.MatchString(f.Method) }) ||
		slices.ContainsFunc(thread.Locals, func(l heap.Local) bool { return l.Object == h.Main().Object && h.Main().Length != nil })
}

// fullness is the live heap's share of the limit, and false if that is unknown.
func (d Dump) fullness() (float64, bool) {
	return float64(d.Live) / float64(max(d.Limit, 1)), d.Limit > 0 && !d.Incomplete
}

// share is the largest holder's share of the live heap.
func (d Dump) share() float64 {
	if len(d.Holders) == 0 || d.Holders[0].Scattered {
		return 0
	}
	return float64(d.Holders[0].Bytes) / float64(d.Live)
}

// ownFrame returns the failing thread's innermost frame of the application's, or nil.
func (f *Failure) ownFrame() *heap.Frame {
	if len(f.Frames) == 0 {
		return nil
	}
	classes := make([]string, len(f.Frames))
	for i, frame := range f.Frames {
		classes[i] = frame.Class
	}
	return f.Frames[origin.OwnFrame(classes)]
}
