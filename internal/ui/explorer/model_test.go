package explorer

import (
	"fmt"
	"strings"
	"testing"

	"whyoom/internal/jvm/area"
	"whyoom/internal/learn/forecast"
	"whyoom/internal/learn/sim"
	"whyoom/internal/ui/report"
)

// tried is the part of a trial that the tests look at.
type tried struct {
	Problem *formProblem
	Plan    *struct {
		Headline   headline
		OfIncident *headline `json:"of_incident"`
		Limits     map[area.ID]int64
		Budget     struct{ Headroom int64 }
	}
	Simulation *struct {
		Headline headline
		Timeline struct {
			Series []struct {
				Area  area.ID
				Limit int64
			}
		}
	}
	Workload string
}

// try asks for a trial, and checks that its plan and its simulation agree.
func (s site) try(settings ...string) tried {
	s.t.Helper()
	got := decode[tried](s.t, s.get(keyOf("trial", settings...)))
	if got.Problem != nil || got.Simulation == nil {
		s.t.Fatalf("%q is not simulated: %+v", settings, got.Problem)
	}
	planned, simulated := got.Plan.Headline, got.Simulation.Headline
	if planned.Fails != simulated.Fails || planned.Tone == good && simulated.Tone != good {
		s.t.Errorf("%q: the plan says %+v, and the simulation %+v", settings, planned, simulated)
	}
	for _, series := range got.Simulation.Timeline.Series {
		if limit := got.Plan.Limits[series.Area]; series.Area == area.Heap && limit != series.Limit {
			s.t.Errorf("%q: the plan has a heap of %d, and the simulation of %d", settings, limit, series.Limit)
		}
	}
	return got
}

func TestAScenarioKeepsItsLimit(t *testing.T) {
	s := serve(t, Evidence{})
	for program, want := range map[string]area.ID{
		"threads": area.Threads, "unsafe": area.Native, "map-failed": area.Native, "native-malloc": area.Native,
		"container-kill": area.Container,
	} {
		const flags = "-XX:+UseSerialGC -Xmx33m"
		changed := s.try("program", program, "flags", flags)
		for change, got := range map[string]tried{
			"another heap":       changed,
			"no flags or memory": s.try("program", program, "empty", "flags memory"),
			"an edited workload": s.try("program", program, "flags", flags, "workload", changed.Workload+"# edited"),
		} {
			if said := got.Simulation.Headline; said.Fails != want {
				t.Errorf("%s with %s: %s", program, change, said.Text)
			}
		}
	}
}

func TestTheServiceEndsAsItsBudgetSays(t *testing.T) {
	s := serve(t, Evidence{})
	for _, jdk := range []string{"8", "21"} {
		for heap, want := range map[int]area.ID{64: area.Heap, 700: area.Heap, 860: area.Container, 4096: area.Container} {
			got := s.try("jdk", jdk, "flags", fmt.Sprintf("-Xmx%dm", heap))
			if got.Plan.Headline.Fails != want || (got.Plan.Budget.Headroom < 0) != (want == area.Container) {
				t.Errorf("JDK %s, %d MiB: %+v", jdk, heap, got.Plan)
			}
		}
	}
	s.try("empty", "flags memory")
	s.try("empty", "memory", "flags", "-Xmx20g")
	s.try("empty", "memory", "flags", "-XX:MaxRAMPercentage=60")
}

func TestTheLoadReachesBothAnswers(t *testing.T) {
	s := serve(t, Evidence{})
	for _, program := range []string{usualService, "heap-fill"} {
		for want, load := range map[area.ID][]string{
			area.Heap:      {"classes", "2000"},
			area.Metaspace: {"classes", "50000"},
			area.Direct:    {"direct", "100m"},
			area.Container: {"threads", "20000"},
		} {
			got := s.try(append(load, "program", program, "memory", "1g", "flags", "-Xmx64m -XX:MaxMetaspaceSize=128m")...)
			if said := got.Simulation.Headline; said.Fails != want {
				t.Errorf("%s with %q: %s", program, load, said.Text)
			}
		}
	}
}

func TestFlagsStartFromTheIncident(t *testing.T) {
	s := serve(t, evidenceOf(t, "", "Picked up JAVA_TOOL_OPTIONS: -Xmx512m\n"+leakLog()))
	form := decode[model](t, s.get("model"))
	starts := fmt.Sprint(form.Fields)
	if form.Program.Name != ofIncident || !strings.Contains(starts, "-Xmx512m -XX:+UseG1GC measured") || !strings.Contains(starts, "CPUs 2 guessed") {
		t.Fatalf("the form has %v for %s", starts, form.Program.Name)
	}
	if said := s.try().Simulation.Headline; said.Fails != area.Heap {
		t.Errorf("the log's leak does not fail again: %s", said.Text)
	}
}

func TestTheIncidentIsForecastAsOnTheCommandLine(t *testing.T) {
	evidence := evidenceOf(t, "", "memory.max:2147483648\n"+leakLog())
	s := serve(t, evidence)
	for _, heap := range []string{"-Xmx256m", "-Xmx1g", "-Xmx3g"} {
		settings := forecast.Settings{Options: sim.Options{Flags: []string{heap}}}
		result, err := forecast.Run(t.Context(), forecast.Subject(evidence.Judgement), settings)
		got := s.try("flags", heap+" -XX:+UseG1GC").Simulation.Headline.Text
		if want := report.Simulation(result).Page().Title; err != nil || got != want {
			t.Errorf("%s: %q is not %q (%v)", heap, got, want, err)
		}
	}
}

func TestTheFlagsOfAFailureNeverFit(t *testing.T) {
	const started = "memory.max:2147483648\nPicked up JAVA_TOOL_OPTIONS: -Xmx512m\n"
	thrown := func(message string) string {
		return "Exception in thread \"main\" java.lang.OutOfMemoryError: " + message + "\n"
	}
	for name, evidence := range map[string]Evidence{
		"a leak":        evidenceOf(t, "", started+leakLog()),
		"a dump":        evidenceOf(t, demoDump),
		"direct memory": evidenceOf(t, "", started+thrown("Direct buffer memory")),
		"threads":       evidenceOf(t, "", started+thrown("unable to create native thread")),
		"a kill":        evidenceOf(t, "", started+"memory.events:oom_kill 1\n"),
	} {
		got := serve(t, evidence).try()
		if said := got.Plan.OfIncident; said == nil || !strings.HasPrefix(said.Text, "These flags failed") {
			t.Errorf("%s: of the incident, the plan says %+v", name, said)
		}
		if got.Plan.Headline.Tone == good || got.Simulation.Headline.Tone == good {
			t.Errorf("%s: %+v beside %+v", name, got.Plan.Headline, got.Simulation.Headline)
		}
	}
}
