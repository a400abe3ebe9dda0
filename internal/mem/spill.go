package mem

import (
	"runtime"
	"sync"
	"time"
	"unsafe"

	"whyoom/internal/spool"
)

// spilled has every block that is in a file.
var spilled struct {
	sync.Mutex
	blocks   map[unsafe.Pointer][]byte
	watching bool
}

// spill returns a block that is in a nameless temporary file.
func spill(size int) ([]byte, error) {
	file, err := spool.Reserve(int64(size))
	if err != nil {
		return nil, err
	}
	defer file.Close()
	block, err := mapFile(file, size)
	if err == nil {
		track(block)
	}
	return block, err
}

func track(block []byte) {
	spilled.Lock()
	defer spilled.Unlock()
	if spilled.blocks == nil {
		spilled.blocks = map[unsafe.Pointer][]byte{}
	}
	spilled.blocks[startOf(block)] = block
	if _, strict := limit(); strict && !spilled.watching {
		spilled.watching = true
		go watch()
	}
}

// releaseAny releases a block of either sort.
func releaseAny(block []byte) {
	spilled.Lock()
	_, inFile := spilled.blocks[startOf(block)]
	delete(spilled.blocks, startOf(block))
	spilled.Unlock()
	if inFile {
		unmapFile(block)
	} else {
		inMemory.Add(-uint64(len(block)))
		release(block)
	}
}

// watch keeps the process within its limit for as long as any block is in a file. The
// pages that it lets go of stay in the system's cache if there is room, so they come back quickly.
func watch() {
	const every = time.Millisecond
	resident := newResidentMeter()
	defer resident.close()
	// With every processor busy, Go would get round to this only after 20 ms.
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(runtime.GOMAXPROCS(0) + 1))
	for range time.Tick(every) {
		spilled.Lock()
		if spilled.watching = len(spilled.blocks) > 0; !spilled.watching {
			spilled.Unlock()
			return
		}
		// The margin is for what comes in between two looks.
		if allowed, _ := limit(); resident.read() > allowed-min(allowed/2, 256<<20) {
			for _, block := range spilled.blocks {
				letGo(block)
			}
		}
		spilled.Unlock()
	}
}

func startOf[T any](array []T) unsafe.Pointer { return unsafe.Pointer(unsafe.SliceData(array)) }
