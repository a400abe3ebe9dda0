package gclog_test

import (
	"fmt"
	"strings"
	"testing"

	"whyoom/internal/evidence"
	"whyoom/internal/evidence/gclog"
)

func logOf(t *testing.T, path, text string) gclog.Log {
	t.Helper()
	texts, err := evidence.Read(path, strings.NewReader(text), nil)
	if err != nil || texts[0].GC == nil {
		t.Fatalf("no GC log, and %v", err)
	}
	return *texts[0].GC
}

// hours has lines every ten minutes, in which SIZE rises by a step.
func hours(from, step int, lines ...string) (log string) {
	for i := range 24 {
		for _, line := range lines {
			log += fmt.Sprintf("[%d.000s][info][gc] GC(%d) %s\n", 600*(i+1), i, strings.ReplaceAll(line, "SIZE", fmt.Sprint(from+i*step)))
		}
	}
	return log
}

func TestARiseIsProvenOnlyByTheOldGeneration(t *testing.T) {
	const young, cmsYoung = "Concurrent cleanup (Young) 990M->SIZEM(1024M) 0.1ms", "Pause Young (Allocation Failure) 990M->SIZEM(1024M) 9.0ms"
	for want, logs := range map[gclog.Shape][]string{
		gclog.Unproven: {hours(100, 30, young), hours(100, 30, cmsYoung)},
		gclog.Rising: {
			hours(100, 30, "Concurrent cleanup (unload classes) 990M->SIZEM(1024M) 0.1ms"),
			hours(100, 30, "Concurrent cleanup (Global) 990M->SIZEM(1024M) 0.1ms"),
			hours(100, 30, "Concurrent cleanup (Old) 990M->980M(1024M) 0.1ms", young),
			hours(100, 30, "Concurrent Reset 0.059ms", cmsYoung),
		},
	} {
		for _, log := range logs {
			if trend := logOf(t, "", log).Summarize().Trend; trend == nil || trend.Shape != want {
				t.Errorf("the trend is %+v, want it %s, in:\n%.200s", trend, want, log)
			}
		}
	}
}

func TestTheRunThatRanOutIsJudged(t *testing.T) {
	const cycle = "Garbage Collection (Allocation Rate) 1000M(98%)->SIZEM(50%)"
	log := hours(100, 38, cycle) + "[14401.000s][info][gc] Out Of Memory (main)\n" + hours(100, 0, cycle)
	if s := logOf(t, "", log).Summarize(); s.Runs != 2 || s.Exhausted != "heap" || s.Line != 25 || s.Trend.Shape != gclog.Rising {
		t.Errorf("the summary is %+v, with %+v", s, s.Trend)
	}
}

func TestAHostsNameIsNoUptime(t *testing.T) {
	const line = "[2026-03-01T%d:00:00.000+0000][4f2-pods] GC(1) Pause Young (Normal) 9M->2M(30M) 1.0ms\n"
	if s := logOf(t, "", fmt.Sprintf(line, 10)+fmt.Sprintf(line, 11)).Summarize(); s.Seconds != 3600 {
		t.Errorf("it lasts %v seconds", s.Seconds)
	}
}

func TestJoiningLeavesItsLogsAlone(t *testing.T) {
	var logs []gclog.Log
	for i, line := range strings.SplitAfter(hours(100, 1, "Pause Full (System.gc()) 990M->SIZEM(1024M) 9.0ms"), "\n")[:24] {
		logs = append(logs, logOf(t, fmt.Sprint("gc.log.", i), line))
	}
	for range 2 {
		if runs := gclog.Join(logs).Runs; len(runs) != 1 || len(runs[0].Events) != 24 || len(logs[0].Runs[0].Events) != 1 {
			t.Fatalf("there are %d runs, the first with %d events", len(runs), len(runs[0].Events))
		}
	}
}
