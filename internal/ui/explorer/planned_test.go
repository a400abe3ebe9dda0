package explorer

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"whyoom/internal/jvm/area"
	"whyoom/internal/jvm/plan"
	"whyoom/internal/jvm/sizing"
)

// accountWith is of a JVM in a container of 256 MiB. The sizes are MiB.
func accountWith(direct, malloc, tmpfs int) string {
	const text = `{
  "schema": 1,
  "pid": 77,
  "time": "2025-03-01T10:00:00Z",
  "resident": %[1]d,
  "limit": 268435456,
  "parts": [
    {"name": "Java heap", "bytes": 20971520},
    {"name": "class metadata", "bytes": 15728640},
    {"name": "code", "bytes": 5242880},
    {"name": "direct buffers", "bytes": %[2]d},
    {"name": "malloc in use", "bytes": %[3]d}
  ],
  "unexplained": 0,
  "heap": {"used": 4194304, "committed": 20971520, "limit": 100663296},
  "threads": 14,
  "malloc": {"allocator": "glibc", "used": %[3]d, "groups": [
    {"shape": "inflate", "count": %[6]d, "bytes": %[3]d, "resident": %[3]d}
  ]},
  "container": {"used": %[5]d, "parts": [
    {"name": "this JVM", "bytes": %[1]d},
    {"name": "files on a tmpfs", "bytes": %[4]d}
  ]}
}
`
	own := (40 + direct + malloc) << 20
	return fmt.Sprintf(text, own, direct<<20, malloc<<20, tmpfs<<20, own+tmpfs<<20, malloc*25)
}

const killedIn256 = "memory.max:268435456\nmemory.events:oom_kill 1\n"

func (s site) planned(settings ...string) planView {
	s.t.Helper()
	got := decode[struct{ Plan *planView }](s.t, s.get(keyOf("trial", settings...)))
	if got.Plan == nil {
		s.t.Fatalf("%q has no plan", settings)
	}
	return *got.Plan
}

func (s site) starts(settings ...string) map[string]string {
	starts := map[string]string{}
	for _, f := range decode[model](s.t, s.get(keyOf("model", settings...))).Fields {
		starts[f.Name] = f.Start + " " + string(f.Source)
	}
	return starts
}

func TestAnAccountStartsTheFormAndThePlan(t *testing.T) {
	s := serve(t, evidenceOf(t, "", accountWith(190, 1, 0), killedIn256))
	starts := s.starts()
	for name, want := range map[string]string{
		"direct": "190m measured", "threads": "14 measured", "metaspace": "15m measured", "code": "5m measured",
		"flags": "-Xmx96m -XX:MaxDirectMemorySize=256m guessed",
	} {
		if starts[name] != want {
			t.Errorf("%s starts as %q, not %q", name, starts[name], want)
		}
	}
	p := s.planned()
	advised, _ := sizing.Parse(sizing.Launch{Args: sizing.Fields(p.Advised)})
	if p.Budget.Of(plan.Buffers) != 190<<20 || p.Budget.Headroom >= 0 {
		t.Errorf("the budget is %+v", p.Budget)
	}
	if advised.Bytes("MaxHeapSize", 0) > 96<<20 || advised.Bytes("MaxDirectMemorySize", 0) < 190<<20 {
		t.Errorf("it advises %s", p.Advised)
	}
	if roomy := s.planned("memory", "2g"); roomy.Headline.Tone == good || !strings.Contains(roomy.OfIncident.Text, "blames direct buffers") {
		t.Errorf("with more memory: %+v, %+v", roomy.Headline, roomy.OfIncident)
	}
	if got := s.planned("metaspace", "40m").Load.Metaspace; got != 40<<20 {
		t.Errorf("the Metaspace that was typed is %d", got)
	}
	if got := s.starts("classes", "9000")["metaspace"]; got != " guessed" || s.planned("classes", "9000").Load.Metaspace != 0 {
		t.Errorf("with other classes, Metaspace is %q", got)
	}
	if got := serve(t, evidenceOf(t, "", accountWith(8, 1, 0))).starts()["flags"]; got != "-Xmx96m measured" {
		t.Errorf("with few buffers, the flags are %q", got)
	}
}

func TestFlagsAreNoCureForWhatNoneLimits(t *testing.T) {
	for what, texts := range map[string][]string{
		"native memory":    {accountWith(1, 200, 0), killedIn256},
		"files on a tmpfs": {accountWith(1, 1, 200)},
	} {
		s := serve(t, evidenceOf(t, "", texts...))
		for _, memory := range []string{"256m", "2g"} {
			p := s.planned("memory", memory)
			if p.OfIncident == nil || !strings.Contains(p.OfIncident.Text, what+". No JVM flag limits that") {
				t.Errorf("%s: of the incident, it says %+v", what, p.OfIncident)
			}
			claimsRoom := p.Rest == "headroom" || strings.Contains(p.Headline.Text, "leaves") || len(p.IfItGrows) > 0
			if p.Advised != "" || claimsRoom || p.Headline.Tone == good {
				t.Errorf("%s: %+v", what, p)
			}
		}
		if p := s.planned("program", usualService); p.OfIncident != nil || p.Advised == "" {
			t.Errorf("%s, for another program: %+v", what, p)
		}
	}
}

func TestTheAdviceKeepsOtherFlags(t *testing.T) {
	s := serve(t, Evidence{})
	p := s.planned("memory", "256m", "flags", `java -Xmx232m "-Dname=a b" -XX:HeapDumpPath=/dumps -XX:+UseG1GC -jar a.jar`)
	args := sizing.Fields(p.Advised)
	kept := []string{"-Dname=a b", "-XX:HeapDumpPath=/dumps", "-XX:+UseG1GC"}
	if !slices.Equal(args[1:4], kept) || !strings.HasSuffix(p.Advised, "m -jar a.jar") || slices.Contains(args, "-Xmx232m") {
		t.Errorf("it advises %s", p.Advised)
	}
	// The lab's own flags are written out too.
	p = s.planned("program", "heap-fill", "memory", "4g", "flags", "-Xmx64m")
	alone, err := sizing.Size(sizing.Launch{JDK: p.JDK, CPUs: p.CPUs, Memory: p.Memory, Args: sizing.Fields(p.Advised)})
	if err != nil || alone.Collector != p.Collector {
		t.Errorf("%s gives %s, not %s (%v)", p.Advised, alone.Collector, p.Collector, err)
	}
}

func TestOnlyTheIncidentsProgramIsSetAgainstIt(t *testing.T) {
	s := serve(t, evidenceOf(t, "", "Picked up JAVA_TOOL_OPTIONS: -Xmx512m\n"+leakLog()))
	for _, program := range []string{"threads", "unsafe", "map-failed", "native-malloc", usualService} {
		if p := s.planned("program", program); p.OfIncident != nil || p.Incident != nil || p.Recommended.Caveat != "" {
			t.Errorf("%s: %+v, %q", program, p.OfIncident, p.Recommended.Caveat)
		}
	}
	if p := s.planned(); p.OfIncident == nil {
		t.Error("nothing is said of the incident's own program")
	}
}

func TestAJVMThatDoesNotStartHasNoFigures(t *testing.T) {
	s := serve(t, evidenceOf(t, "", "Picked up JAVA_TOOL_OPTIONS: -Xmx512m\n"+leakLog()))
	p := s.planned("memory", "512m", "flags", "java -Xmx2,048m -jar a.jar")
	hasFigures := p.OfIncident != nil || p.Budget.Total > 0 || len(p.Limits) > 0 || p.Advised != ""
	if hasFigures || len(p.Warnings) != 1 || !strings.Contains(p.Headline.Text, "does not start") {
		t.Errorf("%+v", p)
	}
	if p := s.planned("memory", "512m", "flags", "java -Xmx2048m -jar a.jar"); p.Limits[area.Heap] == nil {
		t.Errorf("without the comma: %+v", p)
	}
}

func TestAForecastSaysWhatItsTimesCount(t *testing.T) {
	said := serve(t, evidenceOf(t, "", leakLog())).try().Workload
	if !strings.Contains(said, ", not counting pauses.") || !strings.Contains(said, "of the log, counting pauses.") {
		t.Error(said)
	}
}
