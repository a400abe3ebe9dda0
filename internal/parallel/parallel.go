// Package parallel spreads independent tasks over the processor's cores.
package parallel

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// Past this many workers the passes wait for memory, and each worker's buffers
// still count against the memory target.
const maxWorkers = 8

// Workers is how many goroutines Each uses at most.
func Workers() int { return min(runtime.GOMAXPROCS(0), maxWorkers) }

// Each calls do for tasks 0 to n-1 and starts them in that order. Calls with
// the same worker, which is below Workers, never overlap.
func Each(n int, do func(worker, task int)) {
	var next atomic.Int64
	var workers sync.WaitGroup
	for worker := range min(Workers(), n) {
		workers.Go(func() {
			for task := int(next.Add(1)) - 1; task < n; task = int(next.Add(1)) - 1 {
				do(worker, task)
			}
		})
	}
	workers.Wait()
}

// Ranges is Each over consecutive pieces of 0 to n-1. Every piece starts at a
// multiple of 64, so pieces share no word of a bitmap.
func Ranges(n int, do func(worker, from, to int)) {
	const piece = 1 << 16
	Each((n+piece-1)/piece, func(worker, task int) {
		do(worker, task*piece, min(n, (task+1)*piece))
	})
}

// Do runs the functions side by side.
func Do(tasks ...func()) {
	Each(len(tasks), func(_, task int) { tasks[task]() })
}
