package diagnose

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"whyoom/internal/evidence/figures"
	"whyoom/internal/words"
)

// Outside the heap, a JVM needs about a fifth of a small container, and seldom over 1 GiB.
func roomOutsideHeap(limit uint64) uint64 { return min(limit/5, 1<<30) }

// heapLimit returns the largest that the heap may be in a container, and what says so.
func (s scene) heapLimit(container uint64) (uint64, string) {
	const percentage = "-XX:MaxRAMPercentage"
	switch {
	case s.flags["-Xmx"] != "":
		return figures.Size(s.flags["-Xmx"]), s.flags.Spell("-Xmx")
	case s.flags[percentage] != "":
		return uint64(float64(container) * min(figures.Number(s.flags[percentage]), 100) / 100), s.flags.Spell(percentage)
	case s.gc != nil && s.gc.MaxHeap > 0:
		return s.gc.MaxHeap, "a heap of " + words.Bytes(s.gc.MaxHeap)
	}
	return 0, ""
}

// accountFor sets a container's limit against what the JVM is known to use.
func (s scene) accountFor(k kill, v Verdict) Verdict {
	if k.limit == 0 || len(v.Evidence) == 0 {
		return v
	}
	lines := []string{"the container may use " + words.Bytes(k.limit)}
	heap, setting := s.heapLimit(k.limit)
	if heap > 0 {
		lines[0] += ", and the heap " + words.Bytes(heap) + " of that"
	}
	if heap > 0 && heap+roomOutsideHeap(k.limit) > k.limit {
		v.Kind, v.Culprit = LimitTooLow, setting+" leaves "+words.Bytes(k.limit-min(heap, k.limit))+" for all that is outside the heap"
		v.Fix = fmt.Sprintf("Lower the heap to -Xmx%dm, or raise the container's limit to %s.", k.limit*7/10>>20, words.Bytes(heap*10/7))
	}
	if report := s.nmt.facts; report != nil {
		used := cmp.Or(k.resident, k.limit)
		rest := used - min(used, report.TotalCommitted)
		lines = append(lines, "the JVM accounts for "+words.Bytes(report.TotalCommitted)+": "+strings.Join(largest(report.Committed, 6), ", "),
			words.Bytes(rest)+" is unexplained")
		if rest > k.limit/4 && v.Kind == Unexplained {
			v.Culprit = words.Bytes(rest) + " that the JVM does not track: native libraries, malloc's arenas, or growth since the report"
			v.Fix = "Look for unclosed Inflaters, Deflaters and other native resources, and try MALLOC_ARENA_MAX=2. A larger -Xmx makes it worse."
		}
	}
	v.Evidence = slices.Insert(v.Evidence, 0, Evidence{"Culprit", []string{v.Culprit}, v.Evidence[0].Source, 0})
	v.Evidence = append(v.Evidence, Evidence{"Budget", append(lines, s.nativeGrowth()...), cmp.Or(s.nmt.path, s.Texts[0].Path), 0})
	return v
}

// nativeGrowth says what grew in a native memory diff.
func (s scene) nativeGrowth() []string {
	if s.nmt.facts == nil {
		return nil
	}
	if grown := largest(s.nmt.facts.Growth, 3); len(grown) > 0 {
		return []string{"Growth since the baseline: " + strings.Join(grown, ", ") + "."}
	}
	return nil
}

func largest[T int64 | uint64](sizes map[string]T, n int) (parts []string) {
	names := slices.SortedFunc(maps.Keys(sizes), func(a, b string) int { return cmp.Or(cmp.Compare(sizes[b], sizes[a]), cmp.Compare(a, b)) })
	for _, name := range names[:min(len(names), n)] {
		if sizes[name] > 0 {
			parts = append(parts, name+" "+words.Bytes(uint64(sizes[name])))
		}
	}
	return parts
}
