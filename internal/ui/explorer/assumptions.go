package explorer

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"whyoom/internal/jvm/plan"
	"whyoom/internal/jvm/sizing"
	"whyoom/internal/learn/sim"
	"whyoom/internal/ui/setting"
)

// assumptions are the form's settings, which the plan and the simulation share.
type assumptions struct {
	program string
	// workload is the user's own, and stands in for the program's if edited is set.
	workload string
	edited   bool
	// launch has no Memory if there is no limit.
	launch sizing.Launch
	// typedLoad overrides measuredLoad. What neither has is left to the program.
	typedLoad, measuredLoad plan.Load
}

func (a assumptions) load() plan.Load { return a.typedLoad.Over(a.measuredLoad) }

// simulatedLoad is what replaces the program's own. A simulation knows Metaspace only as a number of classes.
func (a assumptions) simulatedLoad() plan.Load {
	load, jdk := a.typedLoad, a.launch.JDK
	if a.program == usualService && !a.edited {
		load.Metaspace = a.load().Metaspace
	}
	if load.Metaspace > 0 {
		load.Classes = max(int((float64(load.Metaspace)-sim.OwnMetadata(jdk))/sim.ClassSize(jdk)), 1)
	}
	return load
}

func (a assumptions) isScenario() bool { return a.program != ofIncident && a.program != usualService }

// A formProblem is a setting that cannot be used.
type formProblem struct {
	Field   string `json:"field"`
	Message string `json:"message"`
}

func (p *formProblem) Error() string { return p.Message }

// typed returns what the user has put in a field. The URL leaves out what is empty, so it lists such fields.
func (r request) typed(name string) (text string, changed bool) {
	if slices.Contains(strings.Fields(r.Get("empty")), name) {
		return "", true
	}
	return r.Get(name), r.Has(name)
}

// assumptions reads the form with the command line's readers.
func (e *Explorer) assumptions(r request) (assumptions, error) {
	m, err := e.model(r)
	if err != nil {
		return assumptions{}, err
	}
	a := assumptions{program: m.Program.Name}
	a.workload, a.edited = r.typed("workload")
	if !a.isScenario() {
		a.measuredLoad = e.jvm().Load
	}
	for _, f := range m.Fields {
		text, changed := r.typed(f.Name)
		canBeNone := f.Name == "flags" || f.Name == "memory"
		if !changed || strings.TrimSpace(text) == "" && !canBeNone {
			text = f.Start
		}
		if err := cmp.Or(a.read(f, text), a.typedLoad.Check()); err != nil {
			return a, &formProblem{Field: f.Name, Message: fmt.Sprintf("%s: %v.", f.Label, err)}
		}
	}
	return a, nil
}

func (a *assumptions) read(f field, text string) (err error) {
	switch f.Name {
	case "jdk":
		a.launch.JDK, err = setting.JDK(text)
	case "cpus":
		a.launch.CPUs, err = setting.CPUs(text)
	case "memory":
		a.launch.Memory, err = setting.Memory(text)
	case "flags":
		a.launch.Args, err = setting.FlagsIn(text)
	}
	if text == f.Start { // a load that was measured is known more exactly than its field says
		return err
	}
	switch f.Name {
	case "classes":
		a.typedLoad.Classes, err = setting.Count(text)
	case "threads":
		a.typedLoad.Threads, err = setting.Count(text)
	case "direct":
		a.typedLoad.Direct, err = setting.Buffers(text)
	case "metaspace":
		a.typedLoad.Metaspace, err = setting.Buffers(text)
	case "code":
		a.typedLoad.Code, err = setting.Buffers(text)
	}
	return err
}
