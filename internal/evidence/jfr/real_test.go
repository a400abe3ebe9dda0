package jfr_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"whyoom/internal/base/testenv"
	"whyoom/internal/evidence/input"
	"whyoom/internal/evidence/jfr"
	"whyoom/internal/heap"
	"whyoom/internal/heap/hprof"
	"whyoom/internal/incident/facts"
	"whyoom/internal/jvm/area"
	"whyoom/internal/jvm/codec"
	"whyoom/internal/ui/verdict"
)

const (
	secret  = "hunter2"
	leakAt  = "byte[] in Shop.accept(line 13)"
	garbage = "Pages.render"
)

// A shop runs Shop.java in a folder of its own.
type shop struct {
	testenv.JDK
	t            *testing.T
	classes, dir string
}

func onJDKs(t *testing.T, versions []int, test func(*testing.T, shop)) {
	classes := testenv.FindJDK(t, testenv.AtLeast(8)).Compile(filepath.Join("testdata", "Shop.java"))
	for _, version := range versions {
		t.Run(fmt.Sprint(version), func(t *testing.T) {
			t.Parallel()
			test(t, shop{testenv.FindJDK(t, version), t, classes, t.TempDir()})
		})
	}
}

// Small buffers of a fixed size make the JVM sample often, whatever the machine.
func (s shop) arguments(mode, recording string, flags ...string) []string {
	return append(flags, "-Xmx48m", "-XX:+UseSerialGC", "-XX:TLABSize=32k", "-XX:-ResizeTLAB", "-Dpassword="+secret,
		"-XX:FlightRecorderOptions=repository="+s.path("repository"), "-XX:StartFlightRecording=name=shop,"+recording, "-cp", s.classes, "Shop", mode, secret)
}

// run ignores the status, since most modes end badly.
func (s shop) run(mode, recording string, flags ...string) {
	java := s.Command("java", s.arguments(mode, recording, flags...)...)
	java.Dir, java.Env = s.dir, []string{"TOKEN=" + secret}
	output, _ := java.CombinedOutput()
	s.t.Logf("%s", output)
}

func (s shop) path(name string) string { return filepath.Join(s.dir, name) }

func (s shop) files(pattern string) (files [][]byte) {
	s.t.Helper()
	paths, _ := filepath.Glob(s.path(pattern))
	for _, path := range paths {
		if content, _ := os.ReadFile(path); len(content) > 0 {
			files = append(files, content)
		}
	}
	if len(files) == 0 {
		s.t.Fatalf("the JVM wrote no %s", pattern)
	}
	return files
}

func made(v verdict.Verdict) string {
	for _, e := range v.Evidence {
		if e.Label == "Made" {
			return strings.Join(e.Lines, "\n")
		}
	}
	return ""
}

func mustBlameTheLeak(t *testing.T, v verdict.Verdict, source string) {
	t.Helper()
	if text := made(v); !strings.HasPrefix(text, leakAt) || !strings.Contains(text, source) || strings.Contains(text+v.Culprit, garbage) {
		t.Errorf("want the leak's place by %s, and got %+v", source, v)
	}
}

func TestRunningJVMs(t *testing.T) {
	onJDKs(t, []int{8, 11, 17, 21, 25}, func(t *testing.T, s shop) {
		pid := s.Serve(s.arguments("grow", "settings=profile")...)
		s.Run("jcmd", pid, "JFR.dump", "name=shop", "path-to-gc-roots=true", "filename="+s.path("shop.jfr"))
		s.Run("jcmd", pid, "GC.heap_dump", s.path("shop.hprof"))
		file := s.files("shop.jfr")[0]
		r := read(t, file)
		if fmt.Sprint(r.PID) != pid || r.MaxHeap != 48<<20 || r.Collector != "Serial" || r.Version == "" || r.Flags["-Xmx"] != "48m" || r.Damage != "" {
			t.Errorf("got %+v, %q", r.JVM, r.Damage)
		}
		mustAgreeWithJDK(t, s.path("shop.jfr"), r)

		all := incidentOf(t, file)
		mustBlameTheLeak(t, judged(all).Verdict, "old-object samples in this holder")
		if text := said(all); strings.Contains(text, secret) || !strings.Contains(text, "static field Shop.orders -> HashMap") {
			t.Error(text)
		}
		all.Dumps = append(all.Dumps, examine(t, s.path("shop.hprof")))
		mustBlameTheLeak(t, judged(all).Verdict, "old-object samples in this holder")
	})
}

// mustAgreeWithJDK compares with what the JDK's own reader finds.
func mustAgreeWithJDK(t *testing.T, path string, r *jfr.Recording) {
	type class struct{ Name string }
	var printed struct {
		Recording struct {
			Events []struct {
				Type   string
				Values struct {
					Weight, TLABSize, AllocationSize, HeapUsed uint64
					When                                       string
					ObjectClass                                class
					Object                                     struct{ Type class }
					StackTrace                                 struct {
						Frames []struct {
							Method     struct{ Type class }
							LineNumber int
						}
					}
				}
			}
		}
	}
	const events = "OldObjectSample,ObjectAllocationSample,ObjectAllocationInNewTLAB,ObjectAllocationOutsideTLAB,GCHeapSummary"
	output, err := testenv.FindJDK(t, 25).Command("jfr", "print", "--json", "--stack-depth", "1", "--events", events, path).Output()
	if err != nil || json.Unmarshal(output, &printed) != nil {
		t.Fatalf("jfr print: %v", err)
	}
	want, got := map[string]uint64{}, map[string]uint64{}
	for _, e := range printed.Recording.Events {
		switch v := e.Values; e.Type {
		case "jdk.GCHeapSummary":
			want[v.When] += v.HeapUsed >> 10
		case "jdk.OldObjectSample":
			want["old "+codec.SourceName(v.Object.Type.Name)]++
		default:
			bytes := max(v.Weight, v.TLABSize, v.AllocationSize)
			if want[codec.SourceName(v.ObjectClass.Name)] += bytes; len(v.StackTrace.Frames) > 0 && v.StackTrace.Frames[0].Method.Type.Name == "Shop$Pages" {
				want[fmt.Sprint("line ", v.StackTrace.Frames[0].LineNumber)] += bytes
			}
		}
	}
	for _, e := range r.GC().Runs[0].Events {
		got["Before GC"], got["After GC"] = got["Before GC"]+uint64(e.Before), got["After GC"]+uint64(e.After)
	}
	for _, s := range r.Survivors {
		got["old "+s.Class]++
	}
	tallies, _ := r.Allocations()
	for _, each := range tallies {
		if got[each.Class] += each.Bytes; each.At.Class == "Shop$Pages" {
			got[fmt.Sprint("line ", each.At.Line)] += each.Bytes
		}
	}
	if !maps.Equal(got, want) {
		t.Errorf("got  %v\nwant %v", got, want)
	}
}

func TestEmergencyDumps(t *testing.T) {
	onJDKs(t, []int{8, 17, 25}, func(t *testing.T, s shop) {
		s.run("fail", "settings=default", "-XX:+CrashOnOutOfMemoryError", "-XX:-CreateCoredumpOnCrash", "-XX:+IgnoreUnrecognizedVMOptions")
		d := judged(incidentOf(t, append(s.files("hs_*.jfr"), s.files("repository/*/*")...)...))
		if v := d.Verdict; v.Area != area.Heap || !strings.HasPrefix(v.Summary, "Java heap exhausted") || strings.Contains(v.Culprit, garbage) || len(d.Findings) > 0 {
			t.Errorf("got %+v", d)
		}
	})
}

func TestOldObjectsWithoutPaths(t *testing.T) {
	onJDKs(t, []int{17}, func(t *testing.T, s shop) {
		all := s.grown("settings=profile")
		mustBlameTheLeak(t, judged(all).Verdict, "old-object samples in the whole heap")
		all.Dumps = append(all.Dumps, examine(t, s.path("shop.hprof")))
		mustBlameTheLeak(t, judged(all).Verdict, "old-object samples that fit its contents")
	})
}

// grown returns a plain recording of a shop that has leaked, and leaves a dump beside it.
func (s shop) grown(settings string) facts.Evidence {
	pid := s.Serve(s.arguments("grow", settings)...)
	s.Run("jcmd", pid, "JFR.dump", "name=shop", "filename="+s.path("shop.jfr"))
	s.Run("jcmd", pid, "GC.heap_dump", s.path("shop.hprof"))
	return incidentOf(s.t, s.files("shop.jfr")...)
}

// Without stacks for its old objects, a recording has ten times as much to say of the garbage.
func TestAllocationSamplesWithADump(t *testing.T) {
	onJDKs(t, []int{21}, func(t *testing.T, s shop) {
		all := s.grown("settings=default,+jdk.ObjectAllocationSample#throttle=off")
		if text := made(judged(all).Verdict); text != "" {
			t.Errorf("without the dump, got %s", text)
		}
		all.Dumps = append(all.Dumps, examine(t, s.path("shop.hprof")))
		mustBlameTheLeak(t, judged(all).Verdict, "allocation samples, which count garbage too")
	})
}

func TestOtherEndings(t *testing.T) {
	for mode, c := range map[string]struct {
		version       int
		setting, flag string
		want          area.ID
	}{
		"steady":  {21, "settings=profile", "-Xms48m", area.None},
		"halt":    {11, "settings=default", "-Xms48m", area.None}, // for which it writes "Out of Memory"
		"direct":  {21, "+jdk.JavaExceptionThrow#enabled=true", "-XX:MaxDirectMemorySize=8m", area.Direct},
		"classes": {17, "settings=default", "-XX:MaxMetaspaceSize=20m", area.Metaspace},
	} {
		t.Run(mode, func(t *testing.T) {
			onJDKs(t, []int{c.version}, func(t *testing.T, s shop) {
				s.run(mode, c.setting+",filename=shop.jfr", c.flag)
				if v := judged(incidentOf(t, s.files("*.jfr")...)).Verdict; v.Area != c.want {
					t.Errorf("got %+v", v)
				}
			})
		})
	}
}

func examine(t *testing.T, path string) (dump *facts.Dump) {
	walker := input.Walker{
		Failed: func(_ string, err error) { t.Fatal(err) },
		Dump: func(_ string, file *hprof.File) error {
			h, err := heap.Load(file.Dumps[0], heap.Options{})
			if err == nil {
				dump = facts.ExamineDump(facts.DumpFile{Path: path}, h)
				h.Close()
			}
			return err
		},
	}
	walker.Walk(path)
	return dump
}
