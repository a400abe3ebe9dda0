package mem

import (
	"fmt"
	"math"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync"
	"sync/atomic"
)

// The limit is the process's, as its memory is. It is divided between the program's code,
// Go's heap, the arrays that are in memory, and the pages of those that are in files.
var (
	askedLimit  atomic.Int64
	inMemory    atomic.Int64 // the bytes of all blocks that are not in files
	reserved    atomic.Int64 // on Go's heap, by all open arenas
	shortArenas atomic.Int32 // open ones that expect more than the limit allows
	freeAtStart = sync.OnceValue(available)
	processors  = runtime.GOMAXPROCS(0)
)

const (
	forCode = 22 << 20
	// Go's heap takes this much for buffers and the catalogue.
	leastForGo = 16 << 20
	// Each worker has buffers, and loads pages of files between two checks.
	forEachWorker = 96 << 20
)

// SetLimit says how much memory the process may take. Without it, that is most of what is free.
func SetLimit(bytes uint64) { askedLimit.Store(int64(min(bytes, math.MaxInt64))) }

// limit returns the memory limit. It is strict if the system would allow more, so that the process must enforce it.
func limit() (bytes int, strict bool) {
	asked := int(askedLimit.Load())
	free := int(freeAtStart())
	switch safe := free / 10 * 9; {
	case asked > 0:
		return asked, free == 0 || asked < safe
	case free > 0:
		return safe, false
	}
	return math.MaxInt, false
}

// Processors returns how many cores the limit has room to work on.
func Processors() int {
	if allowed, strict := limit(); strict {
		return min(processors, max(2, allowed/forEachWorker))
	}
	return processors
}

// A strict limit leaves this fraction of itself to the pages of files.
const partsForPages = 4

// usable returns what Go's heap and the arrays in memory may take together.
func usable() int {
	allowed, strict := limit()
	if strict {
		allowed -= min(allowed/partsForPages, 1<<30)
	}
	return allowed - forCode
}

// Room returns how many more bytes MakeHot would take from memory.
func Room() int { return usable() - int(inMemory.Load()) - neededByGo() }

func neededByGo() int {
	live := goMetric("/gc/heap/live:bytes")
	return max(leastForGo+int(reserved.Load()), leastForGo/2+live+live/4)
}

func goMetric(name string) int {
	sample := []metrics.Sample{{Name: name}}
	metrics.Read(sample)
	return int(sample[0].Value.Uint64())
}

// fitGoHeap makes Go's collector keep to what the arrays leave.
func fitGoHeap() {
	if _, strict := limit(); !strict && !Short() {
		if debug.SetMemoryLimit(-1) != usualGoLimit { // setting it stops every goroutine
			debug.SetMemoryLimit(usualGoLimit)
		}
		return
	}
	left := max(usable()-int(inMemory.Load()), neededByGo())
	debug.SetMemoryLimit(min(usualGoLimit, int64(left)))
	if goMetric("/memory/classes/total:bytes")-goMetric("/memory/classes/heap/released:bytes") > left {
		debug.FreeOSMemory()
	}
}

var usualGoLimit = debug.SetMemoryLimit(-1)

// Reserve says how much of Go's heap the arena's owner needs, which cannot go to files.
// It fails if a limit was set that has no room for that.
func (a *Arena) Reserve(bytes int) error {
	a.mu.Lock()
	defer a.mu.Unlock()
	needed := leastForGo + int(reserved.Add(int64(bytes-a.reserved)))
	a.reserved = bytes
	fitGoHeap()
	asked := askedLimit.Load()
	if asked == 0 || needed <= usable() {
		return nil
	}
	least := (forCode + needed) * partsForPages / (partsForPages - 1)
	return fmt.Errorf("it needs --max-memory %dm or more, and has %dm", least>>20+1, asked>>20)
}

// Expect says how much the arena's arrays will take at their peak.
// If that is too much, memory is Short until the arena is closed.
func (a *Arena) Expect(bytes int) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.setShort(bytes >= mappedFrom && bytes > Room())
}

func (a *Arena) setShort(short bool) {
	if short && !a.short {
		shortArenas.Add(1)
	} else if a.short && !short {
		shortArenas.Add(-1)
	}
	a.short = short
}

// Short reports whether memory is scarce, and so is reserved for the arrays that are used at random.
func Short() bool { return shortArenas.Load() > 0 }
