package gclog

import (
	"cmp"
	"regexp"
	"strings"

	"whyoom/internal/base/lazy"
	"whyoom/internal/evidence/parse"
	"whyoom/internal/evidence/unwrap"
)

var (
	collectorLine = lazy.Regexp(
		`\] Using (G1|Serial|Parallel|Concurrent Mark Sweep|Shenandoah|The Z Garbage Collector)$` +
			`|\] Initializing (The Z Garbage Collector)$|^Using (G1|Serial|Parallel|Shenandoah)$`)
	versionLine = lazy.Regexp(
		`\] Version: (\d[\w.+-]{0,60}) \(` +
			`| VM \(\S+\) for \S+ JRE \((?:Zulu[^)]*\) \()?(\d[\w.+-]{0,60})\)`)
	maxHeapLine = lazy.Regexp(`(?:[\]:)] +|Heap )Max Capacity: (\d+[KMG])|Maximum heap (\d+)|-XX:MaxHeapSize=(\d+)`)
	refusedLine = lazy.Regexp(`failed\)?[.,] [Aa]llocation request: (\d+)|Failed to allocate Shared, (\d+[KMG])`)
	regionLine  = lazy.Regexp(`Heap [Rr]egion [Ss]ize: (\d+[KM])|-XX:G1HeapRegionSize=(\d+)|  region size (\d+K), `)
)

var collectorNames = map[string]string{"Concurrent Mark Sweep": "CMS", "The Z Garbage Collector": "ZGC"}

// captured returns the group that matched, of a pattern that has one in each alternative.
func captured(pattern *regexp.Regexp, text string) string {
	found := pattern.FindStringSubmatch(text)
	return strings.Join(found[min(1, len(found)):], "")
}

// VersionIn returns the Java version in a JVM's banner, or "".
func VersionIn(banner string) string { return captured(versionLine(), banner) }

// addHeader takes a line that is not a collection.
func (r *Reader) addHeader(line unwrap.Line) {
	h := &r.pending.Header
	switch text := line.Text; {
	case strings.Contains(text, "Allocation Stall ("):
		r.addStall(line)
	case strings.Contains(text, "Out Of Memory ("):
		r.addOutOfMemory(line)
	case strings.Contains(text, "request failed") || strings.Contains(text, "allocate Shared"): // G1 and Shenandoah
		run := r.threadsRun()
		run.Refused = max(run.Refused, parse.Size(captured(refusedLine(), text)))
	case strings.Contains(text, "Trigger") && strings.Contains(text, "(System.gc())"):
		r.explicit = true
	// ZGC says "Using" only once it has its first heap, and may be killed before that.
	case strings.Contains(text, "Using ") || strings.Contains(text, "Initializing The Z"):
		if name := captured(collectorLine(), text); name != "" {
			h.Collector = cmp.Or(collectorNames[name], name)
			r.pending.fromLaunch = true
		}
	case strings.Contains(text, "Version: ") || strings.Contains(text, " JRE ("):
		h.Version = cmp.Or(VersionIn(text), h.Version)
	case strings.Contains(text, "Max Capacity") || strings.Contains(text, "Maximum") || strings.Contains(text, "MaxHeap"):
		h.MaxHeap = cmp.Or(parse.Size(captured(maxHeapLine(), text)), h.MaxHeap)
	}
	if strings.Contains(line.Text, "  region size ") { // JDK 8 describes its heap at a collection, or at its exit
		h = &r.run().Header
	}
	if strings.Contains(line.Text, "egion") {
		h.RegionSize = cmp.Or(parse.Size(captured(regionLine(), line.Text)), h.RegionSize)
	}
}

// threadsRun returns the run of a line that one of the program's threads logged.
func (r *Reader) threadsRun() *Run {
	if r.pending.fromLaunch {
		return &r.pending
	}
	return r.run()
}

func (r *Reader) addStall(line unwrap.Line) {
	stamp, rest, _ := strings.Cut(line.Text, "Allocation Stall (")
	millis, _ := pauseIn(rest)
	run := r.threadsRun()
	run.Stalls = append(run.Stalls, Event{Time: decoratedTime(stamp), Pause: millis, Line: int32(line.Number)})
}

func (r *Reader) addOutOfMemory(line unwrap.Line) {
	stamp, _, _ := strings.Cut(line.Text, "Out Of Memory (")
	r.reportOutOfMemory(Event{Time: decoratedTime(stamp), Line: int32(line.Number)})
}

func (r *Reader) reportOutOfMemory(report Event) {
	run := r.threadsRun()
	run.OutOfMemory = append(run.OutOfMemory, report)
	if len(run.Events) > 0 {
		r.last().Traits |= RanOut
	}
}
