package facts

import (
	"slices"
	"strings"

	"whyoom/internal/heap"
	"whyoom/internal/heap/refpath"
)

const (
	concurrent = "java.util.concurrent."
	threadPool = concurrent + "ThreadPoolExecutor"
	executors  = concurrent + "Executors."
)

// submitMethods are those through which a program adds to the queue of any executor.
var submitMethods = []string{
	concurrent + "Executor.execute", concurrent + "ExecutorService.submit", concurrent + "ExecutorService.execute",
	concurrent + "CompletableFuture.runAsync", concurrent + "CompletableFuture.supplyAsync",
}

// poolOnPath returns the ThreadPoolExecutor whose queue a path leads through, or None.
func poolOnPath(path refpath.Path) heap.Object {
	i := slices.IndexFunc(path, func(step refpath.Step) bool { return step.Owner == threadPool && step.Field == "workQueue" })
	if i <= 0 {
		return heap.None
	}
	return path[i-1].Object
}

// factoriesOf returns the classes of a pool's thread factory. A library's wrapper of a pool is often that too,
// and the path to the queue need not lead through it.
func factoriesOf(h *heap.Heap, pool heap.Object) []string {
	factory := h.Follow(pool, "threadFactory")
	if factory == heap.None {
		return nil
	}
	return h.ClassOf(factory).Lineage()
}

// A ThreadStarter is a sort of object that has threads of its own.
type ThreadStarter struct {
	Name string
	// MadeBy are the calls that make one, and Stop is the method that ends its threads.
	MadeBy []string
	Stop   string

	// frame is a class that such a thread runs in.
	frame string
}

// A thread of a scheduled executor has the frames of any pool too, so that comes first.
var threadStarters = []ThreadStarter{
	{
		Name: "scheduled executor", Stop: "shutdownNow()", frame: concurrent + "ScheduledThreadPoolExecutor",
		MadeBy: []string{
			executors + "newSingleThreadScheduledExecutor", executors + "newScheduledThreadPool",
			concurrent + "ScheduledThreadPoolExecutor.<init>",
		},
	},
	{
		Name: "executor", Stop: "shutdownNow()", frame: threadPool,
		MadeBy: []string{
			executors + "newSingleThreadExecutor", executors + "newFixedThreadPool", executors + "newCachedThreadPool",
			threadPool + ".<init>",
		},
	},
	{Name: "Timer", Stop: "cancel()", frame: "java.util.TimerThread", MadeBy: []string{"java.util.Timer.<init>"}},
}

// starterOf returns what has the thread at the start of a path, or nil.
func starterOf(h *heap.Heap, path refpath.Path) *ThreadStarter {
	thread := h.ThreadOf(path[0].Object)
	if thread == nil {
		return nil
	}
	for i, starter := range threadStarters {
		if slices.ContainsFunc(thread.Frames, func(f *heap.Frame) bool { return strings.HasPrefix(f.Class, starter.frame) }) {
			return &threadStarters[i]
		}
	}
	return nil
}
