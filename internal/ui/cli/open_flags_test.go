package cli_test

import (
	"encoding/json"
	"maps"
	"net/http"
	"net/url"
	"reflect"
	"slices"
	"strings"
	"testing"

	"whyoom/internal/learn/scenario"
	"whyoom/internal/ui/explorer"
)

// A timeline is the whole course of a simulation, so two that are equal are of one run.
type simulatedRun struct{ Timeline map[string]any }

// tryInPage returns a function that asks the explorer's "Try flags" for a simulation.
func tryInPage(t *testing.T, evidence explorer.Evidence) func(form url.Values) simulatedRun {
	server, err := explorer.Listen(0)
	if err != nil {
		t.Fatal(err)
	}
	go server.Serve(explorer.New(evidence, false))
	t.Cleanup(func() { server.Close() })
	return func(form url.Values) simulatedRun {
		response, err := http.Get(server.URL() + "api/trial?" + form.Encode())
		if err != nil {
			t.Fatal(err)
		}
		defer response.Body.Close()
		var answer struct {
			Problem    any
			Simulation simulatedRun
		}
		if err := json.NewDecoder(response.Body).Decode(&answer); err != nil || answer.Problem != nil {
			t.Fatalf("%v: %v, %v", form, err, answer.Problem)
		}
		return answer.Simulation
	}
}

// asArguments writes a form's settings as those of `simulate`.
func asArguments(form url.Values) (args []string) {
	for _, name := range slices.Sorted(maps.Keys(form)) {
		if name != "program" && name != "flags" {
			args = append(args, "--"+name, form.Get(name))
		}
	}
	if form.Has("flags") {
		args = append(args, "--", form.Get("flags"))
	}
	return args
}

func TestThePageSimulatesEachScenarioAsTheCommandLineDoes(t *testing.T) {
	try := tryInPage(t, explorer.Evidence{})
	for _, s := range scenario.All() {
		lab := strings.Join(s.Flags(21, nil), " ")
		for _, form := range []url.Values{
			{},
			{"flags": {strings.Replace(lab, "-Xmx32m", "-Xmx33m", 1)}},
			{"jdk": {"1.8"}, "cpus": {"500m"}, "memory": {"0.5Gi"}, "threads": {"20"}, "flags": {"java -Xmx40m -jar a.jar"}},
		} {
			form.Set("program", s.Name)
			want := parse[simulatedRun](t, run(append([]string{"simulate", "--json", s.Name}, asArguments(form)...)...))
			if got := try(form); len(want.Timeline) == 0 || !reflect.DeepEqual(got, want) {
				t.Errorf("the page and the command line differ for %v", form)
			}
		}
	}
}
