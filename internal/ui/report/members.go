package report

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"whyoom/internal/base/humanize"
	"whyoom/internal/jvm/area"
)

// A member is a JSON object's key and value, or an array's element. It knows how to say both in plain words.
type member struct {
	key   string
	value json.RawMessage
	// isName says that the key is the JVM's or the kernel's own word, such as "Java Heap" or "NPROC".
	isName bool
	unit   unit
}

// A unit writes a number.
type unit func(float64) string

func inBytes(n float64) string {
	if n < 0 {
		return "-" + inBytes(-n)
	}
	return humanize.Bytes(uint64(n))
}

func inKiB(n float64) string          { return inBytes(n * 1024) }
func inMilliseconds(n float64) string { return humanize.Span(n / 1000) }
func inPercent(n float64) string      { return strconv.FormatFloat(n, 'f', 1, 64) + "%" }
func asShare(n float64) string        { return inPercent(100 * n) }
func asIdentifier(n float64) string   { return strconv.FormatFloat(n, 'f', -1, 64) }
func asCount(n float64) string        { return humanize.Count(int64(n)) }

// unitWords are the words of a key that give its unit, and that its label therefore leaves out.
var unitWords = map[string]unit{
	"bytes": inBytes, "kb": inKiB, "ms": inMilliseconds, "seconds": humanize.Span, "percent": inPercent,
}

// unitsByKey are for the keys that have no such word, and are not counts.
var unitsByKey = map[string]unit{
	"pid": asIdentifier, "victim_pid": asIdentifier, "line": asIdentifier, "pids_limit_line": asIdentifier,
	"status": asIdentifier, "exit_code": asIdentifier, "sequence": asIdentifier, "share": asShare,
	"used": inBytes, "committed": inBytes, "limit": inBytes, "per_hour": inBytes, "resident": inBytes, "free": inBytes,
	"unexplained": inBytes, "sockets": inBytes, "block_size": inBytes,
	// Resource limits.
	"AS": inBytes, "DATA": inBytes, "STACK": inBytes, "CORE": inBytes, "MEMLOCK": inBytes, "RSS": inBytes,
}

// namesAsKeys are the objects whose keys are data.
var namesAsKeys = []string{
	"rlimits", "states", "entries", "category_bytes", "committed_bytes", "committed_growth_bytes", "nmt_committed_bytes",
}

// plainWords replace the words of keys.
var plainWords = map[string]string{
	"gc": "GC", "gcs": "GCs", "jvm": "JVM", "vm": "VM", "pid": "process ID", "oom": "OOM", "nmt": "NMT",
	"rss": "resident", "kmem": "kernel memory", "max": "maximum", "p50": "median", "p95": "95th percentile",
	"p99": "99th percentile",
}

// plainKeys replace whole keys.
var plainKeys = map[string]string{
	"bytes": "size", "seconds": "duration", "seconds_left": "time left", "level_seconds": "level for",
	"rise_uptime_seconds": "rise began at uptime", "elapsed_seconds": "uptime", "xmx": "-Xmx",
	"physical_kb": "physical memory", "physical_free_kb": "free physical memory", "swap_free_kb": "free swap",
	"meminfo_total_kb": "system memory", "meminfo_available_kb": "available memory", "committed_kb": "committed by all",
	"failed_bytes": "refused request", "failed_for": "requested for", "rlimits": "resource limits",
	"heap_below_4g": "heap below 4 GiB", "32_bit": "32-bit JVM", "max_map_count": "limit of mappings",
	"max_pause_ms": "longest pause", "full_gc_seconds": "time in full GCs", "bytes_per_hour": "growth per hour",
	"per_hour": "growth per hour", "first_old_percent": "old generation at first", "last_old_percent": "old generation at last",
	"top": "largest classes", "stat": "statistics", "others_rss_bytes": "other processes",
	"largest_malloc_site_bytes": "its size", "pids_limit_line": "line with the limit of tasks",
	"failures_not_listed": "further failures, not listed", "category_bytes": "by category",
}

func (m member) isNested() bool { return m.value[0] == '{' || m.isList() }
func (m member) isList() bool   { return m.value[0] == '[' }
func (m member) isText() bool   { return m.value[0] == '"' }

func (m member) hasParts() bool { return slices.ContainsFunc(m.members(), member.isNested) }

func (m member) members() (all []member) {
	if !m.isNested() {
		return nil
	}
	decoder := json.NewDecoder(bytes.NewReader(m.value))
	decoder.Token() // the bracket
	for decoder.More() {
		inner := member{isName: slices.Contains(namesAsKeys, m.key)}
		if !m.isList() {
			key, _ := decoder.Token()
			inner.key = fmt.Sprint(key)
		}
		if decoder.Decode(&inner.value) != nil {
			break
		}
		inner.unit = m.unitOf(inner)
		all = append(all, inner)
	}
	// An area's figures are in that area's unit.
	if len(all) > 0 && all[0].key == "area" && all[0].text() == string(area.Threads) {
		for i := range all {
			all[i].unit = asCount
		}
	}
	return all
}

func (m member) unitOf(inner member) unit {
	switch {
	case m.key == "entries":
		return inBytes
	case unitsByKey[inner.key] != nil:
		return unitsByKey[inner.key]
	case inner.isName || m.isList():
		return m.unit
	}
	for word := range strings.SplitSeq(inner.key, "_") {
		if unit := unitWords[word]; unit != nil {
			return unit
		}
	}
	return asCount
}

func (m member) label() string {
	if m.isName {
		return m.key
	}
	var words []string
	for word := range strings.SplitSeq(m.key, "_") {
		if unitWords[word] == nil {
			words = append(words, cmp.Or(plainWords[word], word))
		}
	}
	return cmp.Or(plainKeys[m.key], strings.Join(words, " "))
}

func (m member) text() string {
	var value any
	json.Unmarshal(m.value, &value) // the decoder has checked it
	switch value := value.(type) {
	case float64:
		return m.unit(value)
	case bool:
		return map[bool]string{true: "yes", false: "no"}[value]
	case string:
		if moment, err := time.Parse(time.RFC3339, value); err == nil {
			return moment.Format(time.DateTime + " -0700")
		}
		return value
	}
	return "none"
}

func each[T, U any](list []T, change func(T) U) []U {
	changed := make([]U, len(list))
	for i, item := range list {
		changed[i] = change(item)
	}
	return changed
}
