package mem

import (
	"sync"
	"sync/atomic"
)

// The limit is the process's, as its memory is.
var askedLimit atomic.Uint64

// SetLimit says how much memory the process may take. Without it, that is most of what is free.
func SetLimit(bytes uint64) { askedLimit.Store(bytes) }

var freeAtStart = sync.OnceValue(available)

// limit returns 0 for none. It is strict where the system would allow more, so that the process has to keep to it by itself.
func limit() (bytes uint64, strict bool) {
	asked, free := askedLimit.Load(), freeAtStart()
	if asked == 0 {
		return free / 10 * 8, false
	}
	return asked, free == 0 || asked < free/10*9
}

const (
	// The program, its buffers and a dump's classes take about this much beside the arrays.
	besideArrays = 48 << 20
	// Smaller arrays are mostly bitmaps, which are in use all the time.
	spilledFrom = 8 << 20
)

// Expect says how much the arena's arrays will take at their peak, together with any others. If that
// is too much, all its large ones are made in temporary files, so that the system keeps what is in use.
func (a *Arena) Expect(bytes uint64) {
	if bytes < spilledFrom {
		return
	}
	allowed, _ := limit()
	a.mu.Lock()
	defer a.mu.Unlock()
	a.spills = allowed > 0 && bytes+besideArrays+inMemory.Load() > allowed
}

// inMemory counts the bytes of all blocks that are not in files, such as those of another heap that is still open.
var inMemory atomic.Uint64

// Spills reports whether the arena's large arrays are in files.
func (a *Arena) Spills() bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.spills
}
