package gclog_test

import (
	"fmt"
	"math"
	"strings"
	"testing"
	"time"

	"whyoom/internal/evidence/gclog"
)

var launch = time.Date(2026, 3, 1, 10, 0, 0, 0, time.FixedZone("", 2*3600))

// minutes has a full collection of JDK 8 for each minute of uptime, which leaves 100 MiB and 10 more each time.
func minutes(started time.Time, from, to int) string {
	var log strings.Builder
	for i := from; i <= to; i++ {
		date := started.Add(time.Duration(i) * time.Minute).Format("2006-01-02T15:04:05.000-0700")
		fmt.Fprintf(&log, "%s: %d.000: [Full GC (Ergonomics)  999999K->%dK(1048576K), 0.1 secs]\n", date, 60*i, (100+10*i)<<10)
	}
	return log.String()
}

func TestEachRunHasItsOwnHeader(t *testing.T) {
	// The second JVM's first collection comes at a higher uptime than the first JVM's last.
	summaries := logOf(t, "", `[0.004s][info][gc] Using G1
[0.005s][info][gc,init] Heap Region Size: 2M
[0.005s][info][gc,init] Heap Max Capacity: 64M
[2026-03-01T10:00:01.500+0200][1.500s][info][gc] GC(0) Pause Full (G1 Compaction Pause) 60M->30M(64M) 1.0ms
[0.004s][info][gc] Using Serial
[9.000s][info][gc] GC(0) Pause Full (System.gc()) 20M->3M(128M) 1.0ms
`).Summaries()
	if len(summaries) != 2 {
		t.Fatalf("there are %d runs", len(summaries))
	}
	first, second := summaries[0], summaries[1]
	if first.Collector != "G1" || first.Limit != 64<<20 || !first.LimitStated || first.RegionSize != 2<<20 || first.ForcedFullGCs != 1 {
		t.Errorf("the first is %+v", first)
	}
	if started := first.Started.Format(time.RFC3339Nano); started != "2026-03-01T10:00:00+02:00" || first.Ended.Sub(launch) != 1500*time.Millisecond {
		t.Errorf("the first ran from %s to %s", started, first.Ended)
	}
	if second.Collector != "Serial" || second.Limit != 128<<20 || second.LimitStated || second.RegionSize != 0 || second.ForcedFullGCs != 0 {
		t.Errorf("the second is %+v", second)
	}
	if !second.Started.IsZero() || second.Live != 3<<20 || second.LiveLine != 6 {
		t.Errorf("the second is %+v", second)
	}
}

func TestJoinTellsCopiesFromRotationAndRestarts(t *testing.T) {
	later := launch.Add(time.Hour)
	for name, c := range map[string]struct {
		a, b     string
		overlaps bool
		events   string // of each run
	}{
		"an earlier copy":   {a: minutes(launch, 1, 20), b: minutes(launch, 1, 12), overlaps: true, events: "[20]"},
		"a copy of the end": {a: minutes(launch, 1, 20), b: minutes(launch, 15, 30), overlaps: true, events: "[30]"},
		"rotation":          {a: minutes(launch, 1, 20), b: minutes(launch, 21, 30), events: "[30]"},
		"a lost file":       {a: minutes(launch, 1, 10), b: minutes(launch, 21, 30), events: "[20]"},
		"a restart":         {a: minutes(launch, 1, 20), b: minutes(later, 1, 5), events: "[20 5]"},
		"a later JVM's end": {a: minutes(launch, 1, 20), b: minutes(later, 21, 30), events: "[20 10]"},
		"a restart without dates": {
			a:      "[1.0s] GC(7) Pause Full (System.gc()) 9M->3M(64M) 1.0ms\n",
			b:      "[5.0s] GC(0) Pause Full (System.gc()) 9M->4M(64M) 1.0ms\n",
			events: "[1 1]",
		},
	} {
		a, b := logOf(t, "a", c.a), logOf(t, "b", c.b)
		for _, logs := range [][]gclog.Log{{a, b}, {b, a}} {
			var events []int
			for _, run := range gclog.Join(logs).Runs {
				events = append(events, len(run.Events))
			}
			if overlaps := logs[0].Overlaps(logs[1]); fmt.Sprint(events) != c.events || overlaps != c.overlaps {
				t.Errorf("%s: the runs have %v events, and Overlaps is %v", name, events, overlaps)
			}
		}
	}
}

func TestACopyIsFoundAmongManyFilesAndRuns(t *testing.T) {
	// Both JVMs collect at the same uptimes, so only the dates tell them apart.
	logs := []gclog.Log{logOf(t, "restart", minutes(launch.Add(24*time.Hour), 1, 3))}
	for i := range 50 {
		logs = append(logs, logOf(t, fmt.Sprint("gc.log.", i), minutes(launch, 4*i+1, 4*i+4)))
	}
	logs = append(logs, logOf(t, "copy", minutes(launch, 103, 110)))
	var events []int
	for _, run := range gclog.Join(logs).Runs {
		events = append(events, len(run.Events))
	}
	if fmt.Sprint(events) != "[200 3]" {
		t.Errorf("the runs have %v events", events)
	}
}

func TestACitedLineHasItsFigure(t *testing.T) {
	for _, split := range []int{20, 39} { // with 39, both figures are on a first line
		files := map[string]string{"gc.log.0": minutes(launch, 1, split), "gc.log": minutes(launch, split+1, 40)}
		s := gclog.Join([]gclog.Log{logOf(t, "gc.log", files["gc.log"]), logOf(t, "gc.log.0", files["gc.log.0"])}).Summarize()
		cited := map[uint64]int{s.Live: s.LiveLine, s.Trend.To: s.Trend.Line, s.Trend.Baseline: s.Trend.RiseLine}
		for bytes, line := range cited {
			if line == 0 && split == 39 && bytes == s.Trend.Baseline {
				continue
			}
			text := strings.Split(files[s.PathOf(line)], "\n")[line-1]
			if !strings.Contains(text, fmt.Sprintf("->%dK", bytes>>10)) {
				t.Errorf("%s:%d does not have %d KiB", s.PathOf(line), line, bytes>>10)
			}
		}
		if !s.Trend.RiseAt.Equal(launch.Add(time.Minute)) || s.Trend.PerHour>>20 < 599 || s.Trend.PerHour>>20 > 600 {
			t.Errorf("the trend is %+v", s.Trend)
		}
	}
}

// backToBack has pauses of 10 ms with nothing between them, in a heap of 64 MiB.
func backToBack(collector string, pauses ...string) string {
	log := "[0.001s] Using " + collector + "\n"
	for i, pause := range pauses {
		log += fmt.Sprintf("[%.3fs] GC(%d) Pause %s(64M) 10.0ms\n", 5+float64(i)/100, i, pause)
	}
	return log
}

func TestGivingUpIsToldFromThrashing(t *testing.T) {
	const (
		compaction = "Full (G1 Compaction Pause) 63M->63M"
		evacuation = "Young (Normal) (G1 Evacuation Pause) 63M->63M"
		ergonomic  = "Full (Ergonomics) 60M->60M"
		failure    = "Full (Allocation Failure) 60M->60M"
		released   = "Full (Allocation Failure) 60M->2M"
		roomy      = "Full (Allocation Failure) 5M->5M"
		young      = "Young (Allocation Failure) 5M->5M"
		legacy     = "%.3f: [Full GC (Allocation Failure)  %dK->63000K(63360K), 0.01 secs]\n"
	)
	for want, logs := range map[bool][]string{
		true: {
			backToBack("G1", evacuation, compaction, compaction),
			backToBack("Parallel", ergonomic, ergonomic, failure),
			backToBack("Parallel", roomy, young, roomy),
			fmt.Sprintf(legacy+legacy, 5.0, 63300, 5.01, 63000),
		},
		false: {
			backToBack("G1", evacuation, compaction, evacuation, compaction, evacuation, compaction),
			backToBack("G1", compaction, "Full (G1 Compaction Pause) 63M->9M"),
			backToBack("G1", "Full (System.gc()) 63M->63M", "Full (System.gc()) 63M->63M"),
			backToBack("Parallel", ergonomic, ergonomic, ergonomic),
			backToBack("Parallel", ergonomic, ergonomic, released, young),
			backToBack("Serial", failure, failure, failure),
			backToBack("Serial", "Full (Metadata GC Threshold) 5M->5M", "Full (Metadata GC Threshold) 5M->5M"),
			fmt.Sprintf(legacy+legacy, 5.0, 63300, 5.01, 63300),
		},
	} {
		for _, log := range logs {
			if s := logOf(t, "", log).Summarize(); s.GaveUp != want {
				t.Errorf("GaveUp is %v for:\n%s", s.GaveUp, log)
			}
		}
	}
}

// eachSecond repeats lines, in which TIME is the uptime.
func eachSecond(from, to int, lines string) (log string) {
	for i := from; i <= to; i++ {
		log += strings.ReplaceAll(lines, "TIME", fmt.Sprintf("[%d.000s]", i)) + "\n"
	}
	return log
}

func TestOverheadIsOfTheEndOfARun(t *testing.T) {
	const (
		quiet = "TIME GC(1) Pause Young (Normal) 50M->9M(64M) 10.0ms"
		full  = "TIME GC(1) Pause Full (G1 Compaction Pause) 63M->50M(64M) 600.0ms"
		zgc   = "TIME GC(1) Garbage Collection (Allocation Stall) 60M(94%)->50M(78%)\n" +
			"TIME Allocation Stall (a) 400.0ms\nTIME Allocation Stall (b) 300.0ms"
	)
	for name, c := range map[string]struct {
		log   string
		share float64
	}{
		"thrashing at the end": {log: eachSecond(1, 3000, quiet) + eachSecond(3001, 3400, full), share: 0.6},
		"a short run":          {log: eachSecond(1, 20, full), share: 0.6},
		"stalls that overlap":  {log: eachSecond(1, 100, zgc), share: 0.4},
		"thrashing long ago":   {log: eachSecond(1, 400, full) + eachSecond(401, 3400, quiet), share: 0.01},
		"too short":            {log: eachSecond(1, 4, full)},
		"a start-up burst":     {log: eachSecond(1, 20, strings.Replace(quiet, "10.0ms", "600.0ms", 1))},
		"requested":            {log: eachSecond(1, 100, strings.Replace(full, "G1 Compaction Pause", "System.gc()", 1))},
	} {
		if got := logOf(t, "", c.log).Summarize().Overhead; math.Abs(got.Share-c.share) > 0.005 {
			t.Errorf("%s: the overhead is %+v, want %v", name, got, c.share)
		}
	}
}

func TestG1sMarkingProvesARiseWithoutMixedCollections(t *testing.T) {
	const young = "Pause Young (Normal) (G1 Evacuation Pause) 990M->SIZEM(1024M) 9.0ms"
	const cleanup = "Pause Cleanup 990M->990M(1024M) 1.0ms"
	for want, log := range map[gclog.Shape]string{
		gclog.Rising:   hours(100, 30, cleanup, young),
		gclog.Unproven: hours(100, 30, young),
	} {
		if trend := logOf(t, "", log).Summarize().Trend; trend.Shape != want {
			t.Errorf("the trend is %+v, want it %s", trend, want)
		}
	}
}

func TestTheRegionSizeIsInJDK8sLastLines(t *testing.T) {
	const pause = "1.0: [GC pause (G1 Evacuation Pause) (young) 9M->2M(64M), 0.01 secs]\n"
	const atExit = "Heap\n garbage-first heap   total 65536K, used 9000K\n  region size 2048K, 3 young (6144K), 1 survivors (2048K)\n"
	if size := logOf(t, "", pause+atExit).Summarize().RegionSize; size != 2<<20 {
		t.Errorf("the region size is %d", size)
	}
}
