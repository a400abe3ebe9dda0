// Package parallel spreads independent tasks over the processor's cores.
package parallel

import (
	"sync"
	"sync/atomic"

	"whyoom/internal/base/mem"
)

// Past this many workers the passes wait for memory, and each worker's buffers
// still count against the memory target.
const maxWorkers = 8

// Workers is how many goroutines Each uses at most. It never changes.
var Workers = sync.OnceValue(func() int { return min(mem.Processors(), maxWorkers) })

// Each calls do for tasks 0 to n-1 and starts them in that order. Calls with
// the same worker, which is below Workers, never overlap. If a task is refused
// memory, no more are started, and the caller panics in the same way.
func Each(n int, do func(worker, task int)) {
	var next atomic.Int64
	var workers sync.WaitGroup
	var refused atomic.Pointer[mem.Exhausted]
	for worker := range min(Workers(), n) {
		workers.Go(func() {
			defer mem.OnExhausted(func(cause mem.Exhausted) {
				refused.Store(&cause)
				next.Store(int64(n))
			})
			for task := int(next.Add(1)) - 1; task < n; task = int(next.Add(1)) - 1 {
				do(worker, task)
			}
		})
	}
	workers.Wait()
	if refused.Load() != nil {
		panic(*refused.Load())
	}
}

// Piece is the length of a piece of Ranges. It is a multiple of 64, so pieces share no word of a bitmap.
const Piece = 1 << 16

// Ranges is Each over consecutive pieces of 0 to n-1.
func Ranges(n int, do func(worker, from, to int)) {
	Each((n+Piece-1)/Piece, func(worker, task int) {
		do(worker, task*Piece, min(n, (task+1)*Piece))
	})
}

// Do runs the functions concurrently.
func Do(tasks ...func()) {
	Each(len(tasks), func(_, task int) { tasks[task]() })
}

// DoIfRoom is Do for passes that each use all available memory. They run in turn when memory is short.
func DoIfRoom(passes ...func()) {
	if !mem.Short() {
		Do(passes...)
		return
	}
	for _, pass := range passes {
		pass()
	}
}
