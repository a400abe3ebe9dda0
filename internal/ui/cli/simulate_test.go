package cli_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

type simulation struct {
	Simulation  bool
	Area, Error string
	Reached     int
}

func TestSimulateAScenario(t *testing.T) {
	got := decode[simulation](t, "simulate", "direct-buffer", "--jdk", "11")
	if want := (simulation{true, "direct", "java.lang.OutOfMemoryError: Direct buffer memory", 10}); got != want {
		t.Errorf("got %+v", got)
	}
	run("simulate", "heap-fill", "--jdk", "17", "--", "-Xmx30m").mustSay(t, 0, "Simulation of heap-fill", "Java heap space", "1,215,487 objects", "Old generation", "No JVM ran")
	run("simulate", "stack-mutual").mustSay(t, 0, "StackOverflowError", "Order.toString", "-Xint")
	run("simulate", "threads", "--", "-Xss64k").mustSay(t, 0, "does not start", "Specify at least")
	run("simulate", "heap-fil").mustSay(t, 2, "no scenario", "heap-fill")
	run("simulate", "heap-fill", "--jdk", "5").mustSay(t, 2, "6 to 99")
	run("simulate", "heap-fill", "--duration", "soon").mustSay(t, 2, "is not a time")
}

func TestSimulateAFile(t *testing.T) {
	save := func(name, text string) string {
		path := filepath.Join(t.TempDir(), name)
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		return path
	}
	const text = "version: 1\nflags: -Xmx1g -XX:MaxDirectMemorySize=23m\nactivities:\n  - {buffers: pages, size: 1m, count: 99}\n"
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	for _, path := range []string{save("a.yaml", text), save("wide.txt", wide)} {
		if got := decode[simulation](t, "simulate", path); got.Area != "direct" || got.Reached != 23 {
			t.Errorf("%s: got %+v", path, got)
		}
	}
	runWithInput([]byte(text), "simulate", "-", "--", "-XX:MaxDirectMemorySize=1g").mustSay(t, 0, "no failure", "99 pages")
	run("simulate", save("bad.yaml", text+"  - {threads: x, cont: 1}\n")).mustSay(t, 1, "bad.yaml: line 5", `"cont"`)
	run("simulate", save("notes.txt", "nothing of the kind\n")).mustSay(t, 1, "line 1", "not a GC log")
	run("simulate", "direct-buffer", "--", "@"+save("options", "-XX:MaxDirectMemorySize=7m\n")).mustSay(t, 0, "7 buffers")
	run("simulate", "tlab", "--show").mustSay(t, 0, "version: 1", "objects: arrays")

	var log string
	for i := 1; i <= 60; i++ {
		log += fmt.Sprintf("[%d.000s][info][gc] GC(%d) Pause Full (Allocation Failure) %dM->%dM(500M) 20.000ms\n", 60*i, i, 300+i, 100+i)
	}
	run("simulate", save("gc.log", log), "--", "-Xmx200m").mustSay(t, 0, "Java heap space", "rose by 60.0 MiB an hour", "-Xmx200m")
	run("simulate", save("gc.log", log), "--show").mustSay(t, 0, "leaked objects", "-Xmx500m")

	const direct = "java.lang.OutOfMemoryError: Direct buffer memory\n\tat java.nio.Bits.reserveMemory(Bits.java:175)\n"
	both := []string{"simulate", save("gc.log", log), save("app.log", direct)}
	run(both...).mustSay(t, 0, "cannot tell", "(direct)", "To tell")
	if got := decode[simulation](t, both...); got.Area != "unknown" || got.Error != "" {
		t.Errorf("a failure of direct memory gives %+v", got)
	}
}
