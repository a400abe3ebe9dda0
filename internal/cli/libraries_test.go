package cli_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"whyoom/internal/testenv"
)

func TestUsualCausesAndTheirLookAlikes(t *testing.T) {
	classes, kit := t.TempDir(), testenv.FindJDK(t, 17)
	path := []string{classes}
	for debianPackage, jars := range map[string]string{
		"libguava-java": "guava", "libcaffeine-java": "caffeine", "libh2-java": "h2",
		"libnetty-java":             "netty-common netty-buffer netty-transport netty-resolver",
		"libjackson2-databind-java": "jackson-core jackson-databind jackson-annotations",
	} {
		for _, jar := range strings.Fields(jars) {
			path = append(path, testenv.File(t, "/usr/share/java/"+jar+".jar", debianPackage))
		}
	}
	classPath := strings.Join(path, string(filepath.ListSeparator))
	kit.Run("javac", "-nowarn", "-cp", classPath, "-d", classes, filepath.Join("testdata", "Libraries.java"))

	for name, want := range map[string]string{
		"guava":            `a leak; a cache with no maximum size(?s:.*)Libraries.prices`,
		"guava-bounded":    `maximum of 900,000 does not fit`,
		"caffeine":         `a leak; a cache with no maximum size(?s:.*)Libraries.prices`,
		"caffeine-bounded": `maximum of 900,000 does not fit`,
		"equal-keys":       `equal in content(?s:.*)Give Libraries.Key equals`,
		"distinct-keys":    `exhausted: a leak \(`,
		"finalizers":       `wait for their finalize(?s:.*)Libraries.Handle`,
		"listeners":        `listeners that are never removed`,
		"cancelled":        `setRemoveOnCancelPolicy`,
		"scheduled":        `exhausted: a backlog \(`,
		"slow-peer":        `writes wait for a slow peer`,
		"results":          `rows of a query(?s:.*)Libraries.results`,
		"jackson":          `Jackson goes round .*Team.players`,
		"regex":            `regular expression`,
		"unreleased":       `Direct memory exhausted: a leak(?s:.*)made in Libraries.copyFrame`,
		"direct":           `Direct memory exhausted(?s:.*)Culprit  static field Libraries.frames(?s:.*)Direct .*with 1\d.\d MiB`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			java := kit.Command("java", "-Xmx32m", "-XX:MaxDirectMemorySize=20m", "-XX:+UseSerialGC", "-XX:+HeapDumpOnOutOfMemoryError",
				"-XX:+ExitOnOutOfMemoryError", "-Dio.netty.leakDetection.level=paranoid", "-cp", classPath, "Libraries", name)
			java.Dir = t.TempDir()
			output, _ := java.CombinedOutput()
			if err := os.WriteFile(filepath.Join(java.Dir, "output"), output, 0o600); err != nil {
				t.Fatal(err)
			}
			if report := run(java.Dir).out; !regexp.MustCompile(want).MatchString(report) {
				t.Errorf("no match for %s in:\n%s\n%.600s", want, report, output)
			}
			if name == "direct" {
				run(filepath.Join(java.Dir, "asked.hprof")).mustSay(t, 0, "Direct memory is at its limit of 20.0 MiB", "Libraries.frames")
			}
		})
	}
}
