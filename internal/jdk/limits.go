package jdk

import (
	"cmp"
	"io/fs"
	"path/filepath"
	"time"

	"github.com/shirou/gopsutil/v4/process"

	"whyoom/internal/words"
)

// Limits bound a process. A limit of 0 is none.
//
// A watchdog enforces Memory, Threads, Disk and Time on every system. Where
// Linux lets this user make a child cgroup, the kernel enforces the first two
// as well, and then with no delay.
type Limits struct {
	Memory  uint64        `json:"memory"` // resident
	Threads int           `json:"threads"`
	Disk    uint64        `json:"disk"`
	Time    time.Duration `json:"-"`

	// These are Linux's resource limits, which bind root too. A JVM meets them
	// as refused requests, and so with its own errors.
	Data         uint64 `json:"data"` // writable private memory, touched or not
	AddressSpace uint64 `json:"address_space"`
}

// With returns the limits with those that are set in asked instead.
func (l Limits) With(asked Limits) Limits {
	if asked.Memory > l.Memory {
		l.Data, l.AddressSpace = asked.Memory, l.AddressSpace+asked.Memory-l.Memory
	}
	l.Memory, l.Threads, l.Time = cmp.Or(asked.Memory, l.Memory), cmp.Or(asked.Threads, l.Threads), cmp.Or(asked.Time, l.Time)
	return l
}

const (
	watchInterval = 5 * time.Millisecond
	// Adding up files costs more than reading counters.
	diskEvery = 10
)

// watch returns the limit that a process passed, or "" once done is closed.
func (l Limits) watch(pid int, folder string, done <-chan struct{}) string {
	var deadline, tick <-chan time.Time
	if l.Time > 0 {
		deadline = time.After(l.Time)
	}
	if l.Memory > 0 || l.Threads > 0 || l.Disk > 0 {
		tick = time.Tick(watchInterval)
	}
	watched := &process.Process{Pid: int32(pid)}
	for round := 0; ; round++ {
		select {
		case <-done:
			return ""
		case <-deadline:
			return "it ran for " + l.Time.String()
		case <-tick:
		}
		if l.Memory > 0 && resident(watched) > l.Memory {
			return "it took more than " + words.Bytes(l.Memory) + " of memory"
		}
		if l.Threads > 0 && threads(watched) > l.Threads {
			return "it had more than " + words.Plural(l.Threads, "thread")
		}
		if l.Disk > 0 && round%diskEvery == 0 && written(watched, folder) > l.Disk {
			return "it wrote more than " + words.Bytes(l.Disk)
		}
	}
}

// A process that has just ended has no counters, and is within every limit.

func resident(p *process.Process) uint64 {
	if memory, err := p.MemoryInfo(); err == nil {
		return memory.RSS
	}
	return 0
}

func threads(p *process.Process) int {
	count, _ := p.NumThreads()
	return int(count)
}

// written is what a process has put in its folder, or on any disk where the system counts that.
func written(p *process.Process, folder string) (bytes uint64) {
	_ = filepath.WalkDir(folder, func(_ string, entry fs.DirEntry, err error) error {
		if err != nil {
			return nil // files come and go
		}
		if info, err := entry.Info(); err == nil {
			bytes += uint64(info.Size())
		}
		return nil
	})
	if counters, err := p.IOCounters(); err == nil {
		return max(bytes, counters.DiskWriteBytes)
	}
	return bytes
}
