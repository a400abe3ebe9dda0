// Package cgroup reads a cgroup's memory files, of version 1 or 2. They may be
// printed with their names, as `grep . memory.*` does.
package cgroup

import (
	"regexp"
	"strconv"
)

// Facts are what the files say.
type Facts struct {
	Limit, Peak uint64 // 0 if not given
	Kills       uint64 // of processes, by the kernel, for memory
	KillsLine   int    // 0 if the count is not given
}

// Files are the files that Add understands, in either version.
var Files = []string{"memory.max", "memory.peak", "memory.events", "memory.limit_in_bytes", "memory.max_usage_in_bytes", "memory.oom_control"}

var pattern = regexp.MustCompile(`^(?:\S*/)?(?:memory\.(max|limit_in_bytes|peak|max_usage_in_bytes):|(?:memory\.\w+:)?(oom_kill) )(\d+)\s*$`)

// Add takes a line, and reports whether it is one of these files'.
func (f *Facts) Add(number int, line string) bool {
	found := pattern.FindStringSubmatch(line)
	if found == nil {
		return false
	}
	value, _ := strconv.ParseUint(found[3], 10, 64)
	switch found[1] + found[2] {
	case "max", "limit_in_bytes":
		if value < 1<<62 { // version 1 writes "no limit" as a huge number
			f.Limit = value
		}
	case "peak", "max_usage_in_bytes":
		f.Peak = value
	default:
		f.Kills, f.KillsLine = value, number
	}
	return true
}
