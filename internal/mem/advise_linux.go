package mem

import "golang.org/x/sys/unix"

// Advice is only a wish: a kernel that lacks it refuses, and nothing is lost.

// preferHugePages spares random access most of its TLB misses.
func preferHugePages(block []byte) { _ = unix.Madvise(block, unix.MADV_HUGEPAGE) }

func prefault(block []byte) { _ = unix.Madvise(block, unix.MADV_POPULATE_WRITE) }
