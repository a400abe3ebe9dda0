package forecast_test

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"whyoom/internal/base/testenv"
	"whyoom/internal/diagnose"
	"whyoom/internal/diagnose/rules"
	"whyoom/internal/evidence"
	"whyoom/internal/incident"
	"whyoom/internal/incident/facts"
	"whyoom/internal/jvm/area"
	"whyoom/internal/jvm/plan"
	"whyoom/internal/learn/forecast"
	"whyoom/internal/learn/sim"
)

func readLog(t *testing.T, text string) diagnose.Outcome {
	t.Helper()
	texts, err := evidence.Read("gc.log", strings.NewReader(text), nil)
	if err != nil || texts[0].GC == nil {
		t.Fatal("no GC log:", err)
	}
	return forecast.Subject(rules.Judge(incident.Assemble(facts.Evidence{Texts: texts})))
}

// logOf writes two hours of a program that allocates 100 MiB a second, and leaves garbage in the old generation.
func logOf(t *testing.T, fullEvery int, liveMiB func(hours float64) float64) diagnose.Outcome {
	log := "[0.004s][info][gc] Using Serial\n[0.004s][info][gc,init] Heap Max Capacity: 2G\n"
	var after, garbage float64
	for i := 1; i <= 1440; i++ {
		seconds, before, kind := float64(5*i), after+500, "Young"
		if garbage += 0.5; i%fullEvery == 0 {
			garbage, kind = 0, "Full"
		}
		after = liveMiB(seconds/3600) + garbage
		log += fmt.Sprintf("[%.3fs][info][gc] GC(%d) Pause %s (Allocation Failure) %.0fM->%.0fM(1979M) 9.000ms\n", seconds, i, kind, before, after)
	}
	return readLog(t, log)
}

func replay(t *testing.T, log diagnose.Outcome, flags ...string) (sim.Result, string) {
	t.Helper()
	r, err := forecast.Run(t.Context(), log, forecast.Settings{Options: sim.Options{Flags: flags}})
	if err != nil {
		t.Fatalf("%v\n%s", err, forecast.Workload(log, forecast.Settings{}))
	}
	return r, strings.Join(r.Basis.Assumptions, " ")
}

func TestALeakInALogFailsInTime(t *testing.T) {
	log := logOf(t, 100, func(hours float64) float64 { return 300 + 100*hours })
	for flags, usable := range map[string]float64{"-Xss1m": 1979, "-Xmx1g": 990, "-Xmx4g -XX:+UseG1GC": 4096, "-XX:MaxRAM=2g -XX:MaxRAMPercentage=50": 990} {
		r, _ := replay(t, log, strings.Fields(flags)...)
		if r.Area != area.Heap || r.Unit != "leaked objects" {
			t.Errorf("%s: got %s, %s", flags, r.Area, r.Unit)
		}
		if got, want := (r.Seconds-r.Collections.Paused)/3600, (usable-300)/100; math.Abs(got/want-1) > 0.02 {
			t.Errorf("%s: it fails after %.2f hours between the pauses, not %.2f", flags, got, want)
		}
	}
}

func TestASteadyProgramInALogFailsOnlyInTooSmallAHeap(t *testing.T) {
	warmingUp := logOf(t, 100, func(hours float64) float64 { return min(600, 50+1100*hours) })
	if r, notes := replay(t, warmingUp, "-Xmx1g"); r.Area != area.None || !strings.Contains(notes, "steady at 600 MiB") || !strings.Contains(notes, "100 MiB a second") {
		t.Errorf("%s: %s", r.Area, notes)
	}
	if small, _ := replay(t, warmingUp, "-Xmx512m"); !strings.Contains(small.Error, "Java heap space") {
		t.Errorf("%s: %s", small.Area, small.Reason)
	}
}

func TestAHeapCloseToTheLimitIsNotSaidToFitAnUnknownLoad(t *testing.T) {
	steady := logOf(t, 100, func(float64) float64 { return 600 })
	for _, c := range []struct {
		memory int64
		load   plan.Load
		want   sim.Outcome
	}{
		{memory: 2200 << 20, want: sim.CannotTell},
		{memory: 2200 << 20, load: plan.Load{Classes: 500, Threads: 10}, want: sim.NoFailure},
		{memory: 4 << 30, want: sim.NoFailure},
	} {
		options := sim.Options{Flags: []string{"-Xms2g", "-Xmx2g", "-XX:+AlwaysPreTouch"}, Memory: c.memory, Load: c.load}
		r, err := forecast.Run(t.Context(), steady, forecast.Settings{Options: options})
		if err != nil || r.Outcome != c.want {
			t.Errorf("%+v: %v, %s: %s", c, err, r.Outcome, r.Reason)
		}
	}
}

func TestTheEndOfAFullHeapIsNotTakenForHealth(t *testing.T) {
	const line = "[%.3fs][info][gc] GC(0) Pause Full (Allocation Failure) %dM->%dM(100M) 200.000ms\n"
	for _, futile := range []int{1, 300} {
		var log string
		for i := 1; i < 10; i++ {
			log += fmt.Sprintf(line, float64(i), 100, 10*i)
		}
		for i := range futile {
			log += fmt.Sprintf(line, 10+0.3*float64(i), 100, 99)
		}
		log += fmt.Sprintf(line, 10+0.3*float64(futile), 100, 1)
		if r, notes := replay(t, readLog(t, log), "-Xmx300m"); r.Outcome == sim.NoFailure {
			t.Errorf("after %d futile collections: %s; %s", futile, r.Area, notes)
		}
	}
}

func TestALogWithoutOldCollectionsCannotTell(t *testing.T) {
	if r, notes := replay(t, logOf(t, 9999, func(float64) float64 { return 100 })); r.Area != area.Unknown || !strings.Contains(r.Reason, "garbage") {
		t.Errorf("%s: %s", r.Area, notes)
	}
}

func TestEveryLogOfTheCorpusGivesAnAnswerOrAReason(t *testing.T) {
	paths, _ := filepath.Glob(filepath.Join(testenv.Corpus(t, "gc"), "*-*"))
	answered := 0
	for _, path := range paths {
		content, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		r, err := forecast.Run(t.Context(), readLog(t, string(content)), forecast.Settings{Options: sim.Options{Duration: 600}})
		if err != nil || r.Reason == "" || (r.Outcome == sim.CannotTell) != (r.Basis.Doubt != "") {
			t.Fatalf("%s: %v, %s, %q", path, err, r.Outcome, r.Reason)
		}
		if r.Outcome != sim.CannotTell {
			answered++
		}
	}
	if answered < len(paths)/3 { // half of these logs are short excerpts, or show no old collection
		t.Errorf("only %d of %d logs give an answer", answered, len(paths))
	}
}
