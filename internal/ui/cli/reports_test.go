package cli_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"whyoom/internal/base/testenv"
	"whyoom/internal/jvm/area"
)

func TestARealGCLogAloneShowsTheFullHeap(t *testing.T) {
	classes := compileIncidents(t)
	// JDK 17's Shenandoah thrashes for minutes before it throws.
	for version, collectors := range map[int]string{
		7: "Serial Parallel ConcMarkSweep", 8: "Parallel ConcMarkSweep G1", 11: "Serial G1", 17: "Parallel G1 Z", 25: "Serial G1 Z Shenandoah",
	} {
		for _, collector := range strings.Fields(collectors) {
			t.Run(fmt.Sprint(version, " ", collector), func(t *testing.T) {
				t.Parallel()
				log := filepath.Join(t.TempDir(), "gc.log")
				args := append(area.GCLogFlags(version, log, false), "-Xmx64m", "-XX:+Use"+collector+"GC", "-cp", classes, "Incidents", "linked-list")
				output, _ := testenv.FindJDK(t, version).Command("java", args...).CombinedOutput()
				content, err := os.ReadFile(log)
				if err != nil || !strings.Contains(string(output), "OutOfMemoryError") {
					t.Fatalf("%v\n%s", err, output)
				}
				facts := decode[expected](t, "inspect", log).Facts
				if got := verdictOn(t, log); got.Area != "heap" || facts["pauses"] == 0.0 {
					t.Errorf("%+v from %v\n%s", got, facts, content[max(0, len(content)-1500):])
				}
			})
		}
	}
}

func TestRealReportsOfARunningJVM(t *testing.T) {
	classes := testenv.FindJDK(t, testenv.AtLeast(7)).Compile(filepath.Join("testdata", "Idle.java"))
	for _, version := range []int{8, 17, 25} {
		t.Run(fmt.Sprint(version), func(t *testing.T) {
			t.Parallel()
			kit := testenv.FindJDK(t, version)
			pid := kit.Serve("-XX:NativeMemoryTracking=detail", "-Xmx64m", "-cp", classes, "Idle")
			kit.Run("jcmd", pid, "VM.native_memory", "baseline")
			all := ""
			for command, want := range map[string]string{
				"jcmd PID Thread.print": " 30       30 ", "jcmd PID GC.class_histogram": ": histo", "jstat -gcutil PID 10 3": ": jstat", "jstat -gc PID": ": jstat",
				"jcmd PID VM.native_memory summary": "Java Heap  ", "jcmd PID VM.native_memory detail": "largest malloc site", "jcmd PID VM.native_memory summary.diff": "Committed growth",
			} {
				words := strings.Fields(strings.Replace(command, "PID", pid, 1))
				output := kit.Run(words[0], words[1:]...)
				runWithInput([]byte(output), "inspect", "-").mustSay(t, 0, want)
				all += output
			}
			runWithInput([]byte(all), "-").mustSay(t, 0, "No failure yet", "in 30 pools")

			dump := filepath.Join(t.TempDir(), "dump")
			kit.Run("jcmd", pid, "GC.heap_dump", dump)
			runWithInput([]byte(threadError), "-", dump).mustSay(t, 0, "refused another thread", "in 30 pools")
		})
	}
}
