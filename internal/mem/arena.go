// Package mem hands out large pointer-free arrays that live outside Go's heap.
//
// Go's collector returns memory late, so arrays of successive passes would
// pile up. These go back to the system the moment they are freed, and cost
// nothing until they are touched.
package mem

import (
	"fmt"
	"sync"
	"unsafe"
)

// Arrays below this size come from Go's heap, where they cost no system call.
const mappedFrom = 1 << 20

// An Arena owns the arrays made from it. The zero value is ready, and it is
// safe for concurrent use.
type Arena struct {
	mu     sync.Mutex
	mapped map[unsafe.Pointer][]byte
	spills bool
}

// Exhausted is the value Make panics with when the system refuses memory or disk space.
type Exhausted struct{ error }

// OnExhausted, when it is deferred, ends a panic of that sort and calls handle. It lets any other go on.
func OnExhausted(handle func(Exhausted)) {
	switch cause := recover().(type) {
	case nil:
	case Exhausted:
		handle(cause)
	default:
		panic(cause)
	}
}

// Make returns n zeroed elements. T must hold no pointers, and the slice must
// not be used after Free or Close.
func Make[T any](a *Arena, n int) []T {
	size := n * int(unsafe.Sizeof(*new(T)))
	if size < mappedFrom {
		return make([]T, n)
	}
	block, err := a.newBlock(size)
	if err != nil {
		panic(Exhausted{err})
	}
	return unsafe.Slice((*T)(a.own(block)), n)
}

func (a *Arena) newBlock(size int) ([]byte, error) {
	if size >= spilledFrom && a.Spills() {
		return spill(size)
	}
	block, err := reserve(size)
	if err != nil {
		return nil, fmt.Errorf("the system refused %d MiB more memory: %w; with --max-memory, whyoom works in files past a limit", size>>20, err)
	}
	preferHugePages(block)
	inMemory.Add(uint64(size))
	return block, nil
}

func (a *Arena) own(block []byte) unsafe.Pointer {
	start := startOf(block)
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.mapped == nil {
		a.mapped = map[unsafe.Pointer][]byte{}
	}
	a.mapped[start] = block
	return start
}

// Free releases an array that Make returned.
func Free[T any](a *Arena, array []T) {
	start := startOf(array)
	a.mu.Lock()
	block, ok := a.mapped[start]
	delete(a.mapped, start)
	a.mu.Unlock()
	if ok {
		releaseAny(block)
	}
}

// Close releases every array that is left.
func (a *Arena) Close() {
	a.mu.Lock()
	defer a.mu.Unlock()
	for _, block := range a.mapped {
		releaseAny(block)
	}
	a.mapped = nil
}

// Prefault asks the system for an array's memory now, so that an idle core
// can pay for page faults that would stall a busy one. It changes no element,
// and starts at the end, to meet a core that fills the array from the front.
func Prefault[T any](a *Arena, array []T) {
	const piece = 4 << 20
	if a.Spills() {
		return
	}
	size := len(array) * int(unsafe.Sizeof(*new(T)))
	block := unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(array))), size)
	for start := size / piece * piece; start > 0; start -= piece {
		prefault(block[start:min(start+piece, size)])
	}
}
