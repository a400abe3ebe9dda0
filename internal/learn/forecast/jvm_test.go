package forecast_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"whyoom/internal/base/testenv"
	"whyoom/internal/diagnose"
	"whyoom/internal/diagnose/rules"
	"whyoom/internal/incident"
	"whyoom/internal/jvm/area"
	"whyoom/internal/learn/forecast"
	"whyoom/internal/learn/sim"
	"whyoom/internal/ui/report"
)

// An experiment runs a program with the incident's flags, forecasts for the other flags, and runs it with those too.
type experiment struct {
	name, program string
	own, other    string
	// then is the error of the run with the other flags, or "" if that finishes.
	then string
	want sim.Outcome
	// says is a part of the headline.
	says string
}

const (
	// A JVM with a full heap may have no room to print the message.
	heapSpace = "OutOfMemoryError"
	g1        = "-XX:+UseG1GC -Xmx32m"
	serial    = "-XX:+UseSerialGC -Xmx32m"
	withSizes = g1 + " -Xlog:gc+ergo+heap=debug:gc.log"
	withDump  = " -XX:+HeapDumpOnOutOfMemoryError"
)

var experiments = []experiment{
	{"a leak", "leak 9", serial, "-Xmx64m", heapSpace, sim.Fails, "if it keeps growing at this rate"},
	{"a surge that fits", "surge 36", g1, "-Xmx64m", "", sim.CannotTell, "cannot tell"},
	{"a surge in a smaller heap", "surge 36", g1, "-Xmx24m", heapSpace, sim.Fails, "out of memory (heap)"},
	{"a cache that levelled", "cache 12", serial, "-Xmx64m", "", sim.NoFailure, "if the live set stays level"},
	{"a cache in a smaller heap", "cache 12", serial, "-Xmx14m", heapSpace, sim.Fails, "out of memory (heap)"},
	{"a cache that had not levelled", "cache 36", g1, "-Xmx64m", "", sim.CannotTell, "cannot tell"},
	{"a bound that fits", "queue 36", g1 + withDump, "-Xmx64m", "", sim.NoFailure, "fills to its maximum"},
	{"a bound that does not fit", "queue 80", g1 + withDump, "-Xmx64m", heapSpace, sim.Fails, "fills to its maximum"},
	{"an array of unknown size", "array 80", g1, "-Xmx64m", heapSpace, sim.CannotTell, "size of the array"},
	{"an array that fits", "array 40", withSizes, "-Xmx64m", "", sim.NoFailure, "if that array is the largest"},
	{"an array that does not fit", "array 80", withSizes, "-Xmx64m", heapSpace, sim.Fails, "out of memory (heap)"},
	{"direct memory", "direct 80", g1, "-Xmx64m", "direct buffer memory", sim.CannotTell, "outside the heap (direct)"},
}

func TestForecastsAgreeWithRealRuns(t *testing.T) {
	classes := testenv.FindJDK(t, testenv.AtLeast(17)).Compile("testdata/Demands.java")
	tryAll(t, classes, "Demands", experiments)
}

func TestForecastsAgreeWithRealRunsOfLibraryCaches(t *testing.T) {
	jars := testenv.File(t, "/usr/share/java/caffeine.jar", "libcaffeine-java") + ":" +
		testenv.File(t, "/usr/share/java/guava.jar", "libguava-java")
	classes := testenv.FindJDK(t, testenv.AtLeast(17)).Compile("-cp", jars, "testdata/Caches.java")
	tryAll(t, classes+":"+jars, "Caches", []experiment{
		{"entries that fit", "caffeine 44", serial + withDump, "-Xmx64m", "", sim.NoFailure, "cache fills to its maximum"},
		{"a weight that does not", "guava 90", serial + withDump, "-Xmx64m", heapSpace, sim.Fails, "cache fills to its maximum"},
	})
}

func tryAll(t *testing.T, classes, mainClass string, experiments []experiment) {
	for _, e := range experiments {
		e.program = mainClass + " " + e.program
		t.Run(e.name, func(t *testing.T) {
			t.Parallel()
			jdk := testenv.FindJDK(t, testenv.AtLeast(17))
			folder, awaitIncident := start(t, jdk, classes, e.own, e.program)
			otherFolder, awaitOther := start(t, jdk, classes, e.own+" "+e.other+" -XX:-HeapDumpOnOutOfMemoryError", e.program)
			awaitIncident()
			if said := awaitOther(); !strings.Contains(said, e.then) || e.then == "" && said != "" {
				t.Fatalf("the real run ends with %q", said)
			}
			r := forecastFrom(t, folder, e.other)
			headline := report.Simulation(r).Page().Title
			areas := map[sim.Outcome]area.ID{sim.Fails: area.Heap, sim.NoFailure: area.None, sim.CannotTell: area.Unknown}
			if r.Outcome != e.want || r.Area != areas[e.want] || !strings.Contains(headline, e.says) {
				log, _ := os.ReadFile(filepath.Join(folder, "gc.log"))
				t.Errorf("%s\n%s\n%q\n%s", headline, r.Reason, r.Basis.Assumptions, pausesIn(string(log)))
			}
			if r.Basis.Demand == "leak" && r.Outcome == sim.Fails {
				wantSameWork(t, r, otherFolder)
			}
		})
	}
}

// start starts the program in a folder of its own. await leaves its output there as a log, and returns it.
func start(t *testing.T, jdk testenv.JDK, classes, flags, program string) (folder string, await func() string) {
	args := append([]string{"-cp", classes, "-XX:TieredStopAtLevel=1", "-Xlog:gc*:gc.log"}, strings.Fields(flags+" "+program)...)
	java := jdk.Command("java", args...)
	java.Dir = t.TempDir()
	var output strings.Builder
	java.Stdout, java.Stderr = &output, &output
	if err := java.Start(); err != nil {
		t.Fatal(err)
	}
	return java.Dir, func() string {
		java.Wait()
		if output.Len() == 0 {
			return ""
		}
		if err := os.WriteFile(filepath.Join(java.Dir, "app.log"), []byte(output.String()), 0o600); err != nil {
			t.Fatal(err)
		}
		return output.String()
	}
}

// wantSameWork compares the bytes allocated up to the failure. The time itself depends on the machine's load.
func wantSameWork(t *testing.T, r sim.Result, folder string) {
	real := subjectIn(t, folder).Process.GC
	if ratio := float64(r.Collections.Allocated) / (float64(real.AllocationRate) * real.Seconds); ratio < 0.7 || ratio > 1.4 {
		t.Errorf("the forecast does %.2f times the work of the real run before it fails", ratio)
	}
}

func subjectIn(t *testing.T, folder string) diagnose.Outcome {
	loaded, err := incident.Load(t.Context(), []string{folder}, incident.Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer loaded.Close()
	return forecast.Subject(rules.Judge(loaded.Incident))
}

func forecastFrom(t *testing.T, folder, flags string) sim.Result {
	settings := forecast.Settings{Options: sim.Options{Flags: strings.Fields(flags), Duration: 600}}
	r, err := forecast.Run(t.Context(), subjectIn(t, folder), settings)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func pausesIn(log string) (pauses string) {
	for line := range strings.Lines(log) {
		if strings.Contains(line, " Pause ") && strings.Contains(line, "->") {
			pauses += line
		}
	}
	return pauses
}
