package cgroupfs

import "cmp"

// MemoryLimit is Tightest for memory.
func (g Group) MemoryLimit() (limited Group, limit uint64) {
	return g.Tightest("memory.max", "memory.limit_in_bytes")
}

// MemoryHeld is what a group's processes use, without the page cache, which the kernel frees before it kills.
func (g Group) MemoryHeld() uint64 {
	used := g.Entries("memory.stat")
	return used["anon"] + used["total_rss"] + cmp.Or(used["total_shmem"], used["shmem"])
}
