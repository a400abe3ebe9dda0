package cli_test

import (
	"strings"
	"testing"
)

func TestAFlagIsSpelledAlikeInEveryCommand(t *testing.T) {
	for _, command := range []string{"plan --memory 1g", "simulate heap-fill", "explain permgen", "lab show heap-fill"} {
		run(append(strings.Fields(command), "--jdk", "1.8.0_412")...).mustSay(t, 0, "JDK 8")
		run(append(strings.Fields(command), "--jdk", "new")...).mustSay(t, 2, "write a version")
	}
	for _, command := range []string{"plan --memory 1g", "simulate heap-fill"} {
		run(append(strings.Fields(command), "--cpus", "2500m")...).mustSay(t, 0, "3 CPUs")
		run(append(strings.Fields(command), "--cpus", "1e9")...).mustSay(t, 2, "write a number")
		run(append(strings.Fields(command), "--memory", "2,048m")...).mustSay(t, 2, "a comma can", "write 2048m")
		run(append(strings.Fields(command), "--", "java -Xmx64m -jar a.jar")...).mustSay(t, 0, "64.0 MiB")
		run(append(strings.Fields(command), "--", "-Xmx64m -XX:+UseG1GC")...).mustSay(t, 0, "G1 collector", "64.0 MiB")
		run(append(strings.Fields(command), "--", "java", "-Xmx64m", "-jar", "a.jar", "-Xmx1g")...).mustSay(t, 0, "64.0 MiB", "does not read")
	}
	for _, command := range []string{"plan", "simulate heap-fill", "run A.java"} {
		run(append(strings.Fields(command), "--memory", "512")...).mustSay(t, 2, "at least 1.00 MiB")
	}
	for _, command := range []string{"run Absent.java", "step Absent.java"} {
		run(append(strings.Fields(command), "--timeout", "-1s")...).mustSay(t, 2, "write a time")
		run(append(strings.Fields(command), "--timeout", "10min", "--java-home", t.TempDir())...).mustSay(t, 1, "is not a JDK")
	}
}

func TestWrongUsageSaysWhatToType(t *testing.T) {
	run("explain", "-Xss").mustSay(t, 2, "put -- before")
	run("run", "java", "-jar", "a.jar").mustSay(t, 2, "put -- before a command")
	run("simulate", "heap-fill", "tlab").mustSay(t, 2, "one scenario")
	run("plan", "--container", "app").mustSay(t, 2, "within a manifest")
	run("plan", "--threads", "-1").mustSay(t, 2, "0 to")
	run("plan", "--memory", "1g", "--direct", "512k").mustSay(t, 0, "~512 KiB")
}

func TestExplainTakesALongPaste(t *testing.T) {
	log := strings.Repeat("INFO an order was accepted\n", 20_000)
	runWithInput([]byte(log+"java.lang.OutOfMemoryError: Metaspace\n"), "explain", "-").mustSay(t, 0, "MaxMetaspaceSize")
	runWithInput([]byte(log), "explain", "-").mustSay(t, 1, "reads a whole log")
}
