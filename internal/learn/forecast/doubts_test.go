package forecast_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"whyoom/internal/jvm/area"
	"whyoom/internal/learn/forecast"
	"whyoom/internal/learn/sim"
	"whyoom/internal/ui/report"
)

const logHead = "[0.004s][info][gc] Using Serial\n[0.004s][info][gc,init] Heap Max Capacity: 1G\n"

// collections writes one of a kind for each size, some seconds apart, from a time on.
func collections(kind string, from, every float64, count int, afterMiB func(i int) int) (log string) {
	for i := range count {
		after := afterMiB(i)
		log += fmt.Sprintf("[%.3fs][info][gc] GC(%d) Pause %s (Allocation Failure) %dM->%dM(990M) 9.000ms\n",
			from+every*float64(i), i+1, kind, min(after+250, 990), after)
	}
	return log
}

func always(size int) func(int) int { return func(int) int { return size } }

const heapError = "Exception in thread \"main\" java.lang.OutOfMemoryError: Java heap space\n\tat com.example.Shop.main(Shop.java:9)\n"

func TestHeadlinesOfWrittenLogs(t *testing.T) {
	level := logHead + collections("Full", 10, 10, 100, always(200))
	full := func(at float64) string { return collections("Full", at, 0.01, 4, always(989)) + heapError }
	rising := func(after func(int) int) string { return logHead + collections("Full", 30, 30, 100, after) }
	surgeThatPassed := level + collections("Full", 1005, 1, 1, always(600)) + collections("Full", 1010, 10, 100, always(200))
	young := logHead + collections("Young", 10, 10, 100, always(200))
	youngSurge := young + collections("Young", 1005, 1, 1, always(600)) + collections("Young", 1010, 10, 100, always(200))
	lastAttempt := func(afterMiB int) string {
		const line = "[%.3fs][info][gc] GC(101) Pause Full (Allocation Failure) %dM->%dM(990M) 9.000ms\n"
		return fmt.Sprintf(line, 1001.0, 300, 200) + fmt.Sprintf(line, 1001.009, 200, afterMiB)
	}
	explicit := strings.NewReplacer("Allocation Failure", "System.gc()").Replace
	for _, c := range []struct {
		name, log, flags string
		want             sim.Outcome
		says             string
	}{
		{"level", level, "-Xmx2g", sim.NoFailure, "no failure in 24 h, if the live set stays level"},
		{"level, in a smaller heap", level, "-Xmx400m", sim.NoFailure, "no brief surge needs more"},
		{"level, at the limit", level, "-Xmx215m", sim.CannotTell, "too close"},
		{"level, in a container that is too small", level, "-Xmx4g -Xms4g -XX:+AlwaysPreTouch", sim.Fails, "killed"},
		{"a surge that passed", surgeThatPassed, "-Xmx1g", sim.NoFailure, "no failure"},
		{"a surge that passed, in a smaller heap", surgeThatPassed, "-Xmx400m", sim.Fails, "out of memory (heap) after 17 min"},
		{"a surge that no full collection measured", youngSurge, "-Xmx400m", sim.CannotTell, "may not fit"},
		{"a surge that failed", level + full(1002), "-Xmx2g", sim.CannotTell, "cut a surge short"},
		{"a surge that failed, as it was", level + full(1002), "", sim.Fails, "out of memory (heap) after 16 min"},
		{"a surge that failed, with another collector", level + full(1002), "-XX:+UseG1GC", sim.CannotTell, "surge"},
		{"a slow creep", logHead + collections("Young", 10, 10, 100, func(i int) int { return 200 + i/2 }), "-Xmx2g", sim.CannotTell, "creeps"},
		{"a leak", rising(func(i int) int { return 99 + 9*i - 1 }) + full(3001), "-Xmx2g", sim.Fails, "if it keeps growing at this rate"},
		{"a rise that slows", rising(func(i int) int { return 700 - (99-i)*(199-i)/33 }), "-Xmx2g", sim.CannotTell, "not yet level"},
		{"a leak that the model fails much later", rising(func(i int) int { return 100 + 4*i }) + heapError, "-Xmx2g", sim.CannotTell, "does not reproduce"},
		{"an error that the log does not explain", young + heapError, "-Xmx2g", sim.CannotTell, "cannot tell"},
		{"threads", level + "java.lang.OutOfMemoryError: unable to create native thread\n\tat java.lang.Thread.start0(Native Method)\n", "-Xmx2g", sim.CannotTell, "(threads)"},
		{"an array that is too long", level + strings.Replace(heapError, "Java heap space", "Requested array size exceeds VM limit", 1), "-Xmx8g", sim.Fails, "out of memory (heap)"},
		{"System.gc() at the end", young + explicit(collections("Full", 1001, 1, 1, always(200))), "-Xmx2g", sim.CannotTell, "direct memory"},
		{"System.gc() all the time", explicit(level), "-Xmx2g", sim.NoFailure, "stays level"},
		{"System.gc() as Shenandoah logs it", young + "[1000.5s][info][gc] Trigger: Explicit GC request (System.gc())\n" +
			"[1001.0s][info][gc] GC(101) Concurrent cleanup 300M->200M(990M) 0.006ms\n", "-Xmx2g", sim.CannotTell, "direct memory"},
		{"a last attempt that frees a rounded MiB", young + lastAttempt(199), "-Xmx2g", sim.CannotTell, "size of the array"},
		{"a last attempt that frees soft references", young + lastAttempt(120), "-Xmx2g", sim.NoFailure, "stays level"},
		{"a high level that an old full collection proves", logHead + collections("Full", 1, 1, 5, always(600)) + collections("Young", 10, 10, 100, always(600)),
			"-Xmx2g", sim.NoFailure, "stays level"},
		{"a high level that may be garbage", logHead + collections("Young", 10, 10, 100, always(600)), "-Xmx2g", sim.CannotTell, "how the live set moves"},
		{"one collection", logHead + collections("Young", 10, 10, 1, always(200)), "-Xmx2g", sim.CannotTell, "how the live set moves"},
		{"flags that do not start", level + full(1002), "-Xss1k", sim.Fails, "does not start"},
	} {
		options := sim.Options{Flags: strings.Fields(c.flags), Memory: 4 << 30}
		if c.says != "killed" {
			options.Memory = 0
		}
		r, err := forecast.Run(t.Context(), readLog(t, c.log), forecast.Settings{Options: options})
		if err != nil {
			t.Fatal(c.name, err)
		}
		page := report.Simulation(r).Page()
		if r.Outcome != c.want || !strings.Contains(page.Title, c.says) || page.Alarm == (c.want == sim.NoFailure) {
			t.Errorf("%s: %s\n%s", c.name, page.Title, r.Reason)
		}
		hasNoAnswer := r.Area == area.Unknown && r.Error == "" && len(r.Timeline.Seconds) == 0 && len(r.Basis.WouldTell) > 0
		if hasNoAnswer != (c.want == sim.CannotTell) {
			t.Errorf("%s: area %s, error %q, and to tell: %q", c.name, r.Area, r.Error, r.Basis.WouldTell)
		}
	}
}

func TestTheSizeOfARefusedArrayIsRead(t *testing.T) {
	for _, line := range []string{
		"[1001.0s][debug][gc,ergo,heap] Attempt heap expansion (allocation request failed). Allocation request: 1572864000B",
		" 1001.0: [G1Ergonomics (Heap Sizing) attempt heap expansion, reason: allocation request failed, allocation request: 1572864000 bytes]",
		"[1001.0s][info][gc] Failed to allocate Shared, 1500M",
	} {
		log := readLog(t, logHead+collections("Full", 10, 10, 100, always(200))+line+"\n"+heapError)
		for flags, want := range map[string]sim.Outcome{"-Xmx1400m": sim.Fails, "-Xmx4g": sim.NoFailure} {
			if r, shown := replay(t, log, flags); r.Outcome != want || !strings.Contains(shown, "One array of 1.46 GiB") {
				t.Errorf("%s with %s: %s; %s", line, flags, r.Outcome, shown)
			}
		}
	}
}

// A JVM that ran out of heap must never be forecast to do well with the same flags, whatever its log looks like.
func TestRandomLogsGiveAnAnswerThatAgreesWithTheirEnd(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		log, at := logHead, 1.0
		for range 1 + random.IntN(4) {
			kind := []string{"Young", "Full"}[random.IntN(2)]
			every := []float64{0, 0.005, 1, 30}[random.IntN(4)]
			count, from, to := 1+random.IntN(20), 1+random.IntN(989), 1+random.IntN(989)
			log += collections(kind, at, every, count, func(i int) int { return from + (to-from)*i/count })
			at += every * float64(count)
		}
		hasFailed := random.IntN(2) == 0
		if hasFailed {
			log += heapError
		}
		r, err := forecast.Run(t.Context(), readLog(t, log), forecast.Settings{Options: sim.Options{Duration: 9000}})
		if err != nil || hasFailed && r.Outcome == sim.NoFailure {
			t.Fatalf("%s, %v, from:\n%s", r.Outcome, err, log)
		}
	}
}
