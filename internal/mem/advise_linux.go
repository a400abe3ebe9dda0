package mem

import (
	"fmt"
	"os"

	"golang.org/x/sys/unix"
)

// Advice is only a wish: a kernel that lacks it refuses, and nothing is lost.

// preferHugePages spares random access most of its TLB misses.
func preferHugePages(block []byte) { _ = unix.Madvise(block, unix.MADV_HUGEPAGE) }

func prefault(block []byte) { _ = unix.Madvise(block, unix.MADV_POPULATE_WRITE) }

// letGo takes a file's pages out of the process. Their content stays.
func letGo(block []byte) { _ = unix.Madvise(block, unix.MADV_DONTNEED) }

type residentMeter struct{ statm *os.File }

func newResidentMeter() residentMeter {
	statm, _ := os.Open("/proc/self/statm") // without it, the meter reads 0
	return residentMeter{statm}
}

func (m residentMeter) read() uint64 {
	var text [64]byte
	var size, resident uint64
	n, _ := m.statm.ReadAt(text[:], 0)
	_, _ = fmt.Sscan(string(text[:n]), &size, &resident)
	return resident * uint64(os.Getpagesize())
}

func (m residentMeter) close() { m.statm.Close() }
