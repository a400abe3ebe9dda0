// Package hserr reads the JVM's fatal error log, hs_err_pid.log.
package hserr

import (
	"cmp"
	"strings"

	"whyoom/internal/base/lazy"
	"whyoom/internal/evidence/jvmflags"
	"whyoom/internal/evidence/parse"
	"whyoom/internal/evidence/threads"
	"whyoom/internal/evidence/unwrap"
)

// A Crash is what the log says. Environment variables and system properties are never read.
type Crash struct {
	Line          int    `json:"-"`
	MemoryFailure bool   `json:"memory_failure"`
	Allocator     string `json:"allocator,omitempty"`
	FailedBytes   uint64 `json:"failed_bytes,omitempty"`
	FailedFor     string `json:"failed_for,omitempty"`
	Signal        string `json:"signal,omitempty"`
	Frame         string `json:"problematic_frame,omitempty"`

	// File is the name of the whole log, where this is the head that the console gets.
	File string `json:"-"`

	Version        string  `json:"jvm_version,omitempty"`
	PID            int     `json:"pid,omitempty"`
	Xmx            string  `json:"xmx,omitempty"`
	ElapsedSeconds float64 `json:"elapsed_seconds"`
	HasTime        bool    `json:"-"`
	CurrentThread  string  `json:"current_thread,omitempty"`

	PhysicalKB     uint64  `json:"physical_kb,omitempty"`
	PhysicalFreeKB uint64  `json:"physical_free_kb"`
	SwapKB         uint64  `json:"swap_kb"`
	SwapFreeKB     uint64  `json:"swap_free_kb"`
	MemTotalKB     uint64  `json:"meminfo_total_kb,omitempty"`
	MemAvailableKB uint64  `json:"meminfo_available_kb,omitempty"`
	CommitLimitKB  uint64  `json:"commit_limit_kb,omitempty"`
	CommittedKB    uint64  `json:"committed_kb,omitempty"`
	PageFileFreeKB *uint64 `json:"page_file_free_kb,omitempty"`
	// PageFileKB is all that Windows can commit, and OwnCommitKB the JVM's part of that.
	PageFileKB  uint64 `json:"page_file_kb,omitempty"`
	OwnCommitKB uint64 `json:"own_commit_kb,omitempty"`

	// Limits are the process's finite soft limits on AS and DATA, in bytes, and NPROC.
	Limits   map[string]uint64 `json:"rlimits,omitempty"`
	MapLimit int               `json:"max_map_count,omitempty"`
	Mappings int               `json:"mappings,omitempty"`
	// LowHeap says that compressed references put the heap in the first 4 GB, right above the C heap.
	LowHeap bool           `json:"heap_below_4g,omitempty"`
	Bits32  bool           `json:"32_bit,omitempty"`
	Threads int            `json:"java_threads,omitempty"`
	Pools   []threads.Pool `json:"thread_pools,omitempty"`

	windows bool
}

// A Reader takes a file's lines.
type Reader struct {
	crash   *Crash
	pools   threads.Pools
	section string
	ended   bool
	quiet   int // lines since the last line of the head
}

// Triggers are the texts with which the log starts.
var Triggers = []string{"A fatal error has been detected by the Java", "insufficient memory for the Java Runtime"}

var (
	limitPattern  = lazy.Regexp(`\b(AS|DATA|NPROC) (\d+k?)`)
	threadPattern = lazy.Regexp(`^(?:=>|  )0x\w+ JavaThread "([^"]*)"`)
)

// The console gets only the head, and no more of the log follows it.
const headEndsAfter = 12

// Add takes a line, and reports whether the next one is needed whatever it has.
func (r *Reader) Add(line unwrap.Line) bool {
	text := line.Text
	isMemory := strings.Contains(text, Triggers[1])
	startsLog := isMemory || strings.Contains(text, Triggers[0])
	if startsLog && (r.crash == nil || r.section == "") {
		r.crash = &Crash{Line: line.Number, MemoryFailure: isMemory}
		r.ended = false
		r.quiet = 0
	}
	c := r.crash
	if c == nil || r.ended {
		return false
	}
	r.quiet++
	if strings.HasPrefix(text, "#") {
		r.quiet = 0
	}
	var thread []string
	if strings.Contains(text, " JavaThread ") {
		thread = threadPattern().FindStringSubmatch(text)
	}
	switch {
	case strings.HasPrefix(text, "-------"), strings.HasPrefix(text, "Dynamic libraries"),
		strings.HasPrefix(text, "Environment Variables"):
		r.section = text
	case strings.TrimSpace(text) == "" && r.section != "":
		r.section = "between"
	case strings.HasPrefix(r.section, "Environment"):
	case strings.HasPrefix(r.section, "Dynamic"):
		if addresses, _, _ := strings.Cut(text, " "); strings.Contains(addresses, "-") {
			c.Mappings++
		}
	case thread != nil:
		c.Threads++
		r.pools.Add(thread[1], nil)
	case strings.HasPrefix(text, "jvm_args:"), strings.HasPrefix(text, "Command Line:"):
		c.Xmx = cmp.Or(jvmflags.Find(text)["-Xmx"], c.Xmx)
	case strings.HasPrefix(text, "rlimit"):
		c.Limits = map[string]uint64{}
		for _, found := range limitPattern().FindAllStringSubmatch(text, -1) {
			c.Limits[found[1]] = parse.Size(found[2])
		}
	default:
		c.read(text)
	}
	isLastLine := text == "END." || strings.HasPrefix(text, "vm_info:") && c.ElapsedSeconds > 0
	hadOnlyHead := r.section == "" && r.quiet > headEndsAfter
	r.ended = isLastLine || hadOnlyHead
	return !r.ended
}

// Crash returns what was read, or nil.
func (r *Reader) Crash() *Crash {
	if r.crash != nil {
		r.crash.Pools = r.pools.Largest()
	}
	return r.crash
}
