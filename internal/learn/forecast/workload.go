package forecast

import (
	"bytes"
	"cmp"
	"fmt"
	"math"
	"strings"

	"whyoom/internal/jvm/plan"
	"whyoom/internal/learn/sim"
	"whyoom/internal/learn/sim/workload"
)

const (
	// A GC log counts bytes, not objects, so every object is taken to have this size.
	typicalObject = 64
	// A workload's counts and rates are at most this.
	mostItems = 1e12
)

// A file is a workload that is being written.
type file struct{ bytes.Buffer }

func (f *file) line(format string, args ...any) { fmt.Fprintf(f, format+"\n", args...) }

// workload writes a demand as a workload file, with the incident's settings where the given ones leave them.
func (m *model) workload(d demand, settings Settings, comments ...string) []byte {
	var f file
	for _, comment := range comments {
		f.line("# %s", comment)
	}
	jdk := cmp.Or(settings.JDK, m.jdk)
	f.line("version: %d", workload.Version)
	f.line("jdk: %d", jdk)
	if flags := m.keptFlags(settings); len(flags) > 0 {
		f.line("flags: %s", strings.Join(flags, " "))
	}
	if m.memory >= 1<<20 && m.memory < 1<<50 {
		f.line("system: {memory: %dm}", m.memory>>20)
	}
	f.line("duration: %s", durationOf(d))
	f.line("activities:")
	f.heap(d, jdk)
	f.outsideHeap(d, m.load, jdk)
	return f.Bytes()
}

func durationOf(d demand) string {
	const day = 24 * 60 * 60
	if d.grows() {
		return "90d"
	}
	return fmt.Sprintf("%.0fd", math.Ceil(d.settled()/day))
}

func (f *file) heap(d demand, jdk int) {
	base := d.base - sim.OwnHeap(jdk)
	var kept float64
	if d.kind == leak {
		kept = max(d.log.Rate, 0)
	}
	// Objects that were promoted and did not stay survived some collections, so they are part of the live set.
	promoted := max(min(d.log.Promotion, d.log.Allocation)-kept, 0)
	if d.kind != level && d.kind != leak || base <= 0 {
		promoted = 0
	}
	if promoted > 0 {
		const oldestAge = 16
		lifetime := min(oldestAge*d.log.Interval, base/2/promoted)
		f.objects("promoted objects", "rate: "+perSecond(promoted/typicalObject), "lifetime: "+seconds(lifetime))
		base -= promoted * lifetime
	}
	shortLived := max(d.log.Allocation-kept-promoted, 1)
	f.objects("short-lived objects", "rate: "+perSecond(shortLived/typicalObject), "lifetime: 0")
	if base >= typicalObject {
		f.objects("lasting objects", "count: "+count(base/typicalObject))
	}
	for _, s := range d.steps {
		f.step(s)
	}
}

func (f *file) objects(name string, keys ...string) {
	f.line("  - {objects: %s, size: %d, %s}", name, typicalObject, strings.Join(keys, ", "))
}

func (f *file) step(s step) {
	start := "start: " + seconds(s.start)
	if s.isArray {
		f.line("  - {objects: %s, shape: %q, count: 1, %s}", s.name, arrayOf(s.bytes), start)
		return
	}
	keys := []string{start}
	if s.bytes > 0 {
		keys = append(keys, "count: "+count(s.bytes/typicalObject))
	}
	if s.rate > 0 {
		keys = append(keys, "rate: "+perSecond(s.rate/typicalObject))
	}
	if s.lifetime > 0 {
		f.objects(s.name, append(keys, "lifetime: "+seconds(s.lifetime))...)
		return
	}
	f.objects(s.name, append(keys, "lifetime: forever")...)
}

// arrayOf returns the shape of an array of that size. One that is too large for any gets a length that no JVM allows.
func arrayOf(bytes float64) string {
	const long = 8
	return fmt.Sprintf("long[%.0f]", min(bytes/long, math.MaxInt32))
}

func (f *file) outsideHeap(d demand, load plan.Load, jdk int) {
	class := sim.ClassSize(jdk)
	classes := (d.classes.Base - sim.OwnMetadata(jdk)) / class
	if d.classes.Base+d.classes.Rate == 0 {
		classes = float64(load.Classes)
	}
	if classes >= 1 {
		f.line("  - {classes: classes, count: %s}", count(classes))
	}
	if grown := d.classes; grown.Rate > 0 {
		f.line("  - {classes: leaked classes, rate: %s, start: %s}", perSecond(grown.Rate/class), seconds(grown.Since))
	}
	if d.kind == "" { // only the JVM is started
		return
	}
	if load.Threads > 0 {
		f.line("  - {threads: threads, count: %d}", load.Threads)
	}
	if mebibytes := load.Direct >> 20; mebibytes > 0 {
		f.line("  - {buffers: direct buffers, size: 1m, count: %s}", count(float64(mebibytes)))
	}
}

func count(items float64) string { return fmt.Sprintf("%.0f", min(max(items, 1), mostItems)) }

func seconds(time float64) string { return fmt.Sprintf("%.6fs", min(max(time, 0), workload.Longest)) }

func perSecond(items float64) string {
	if items < 1000 {
		return fmt.Sprintf("%.4g/s", items)
	}
	return count(items) + "/s"
}
