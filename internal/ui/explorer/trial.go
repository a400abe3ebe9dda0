package explorer

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"whyoom/internal/base/humanize"
	"whyoom/internal/jvm/area"
	"whyoom/internal/jvm/plan"
	"whyoom/internal/jvm/sizing"
	"whyoom/internal/learn/sim/workload"
)

// A trial is the answer of "Try flags". The plan and the simulation come together, so they are always of one JVM.
type trial struct {
	// Problem is set instead of the Plan and the Simulation.
	Problem *formProblem `json:"problem,omitempty"`
	Plan    *planView    `json:"plan,omitempty"`
	// Simulation is nil if the JVM does not start.
	Simulation *simulationView `json:"simulation,omitempty"`
	Workload   string          `json:"workload"`
	// InEffect has what an empty field stands for, by its name.
	InEffect map[string]string `json:"in_effect"`
	// Also is what is assumed besides the fields.
	Also []string `json:"also"`
}

// A headline is an outcome in a sentence or two.
type headline struct {
	Text string `json:"text"`
	Tone tone   `json:"tone"`
	// Fails is the area that fails first, if one is known to.
	Fails area.ID `json:"fails,omitempty"`
}

// A tone is the name of a colour in the page's styles.
type tone string

const (
	good    tone = "good"
	warning tone = "warning"
	danger  tone = "danger"
)

func (e *Explorer) trial(r request) (trial, error) {
	t := trial{InEffect: map[string]string{}}
	a, err := e.assumptions(r)
	if err == nil {
		err = e.try(r, a, &t)
	}
	if err != nil {
		t.Problem = problemOf(err)
	}
	return t, r.Err()
}

func (e *Explorer) try(r request, a assumptions, t *trial) error {
	run, err := e.simulate(r, a)
	t.Workload = string(run.workload)
	refusal, refused := errors.AsType[*sizing.Refusal](err)
	if err != nil && !refused {
		return err
	}
	kept := keptFlags(run.Flags, a.launch)
	p, err := e.planFor(a, kept, run)
	switch {
	case err != nil:
		return err
	case refused && p.Starts:
		return refusal
	}
	t.Plan = new(planViewOf(p, a, kept, run))
	if p.Starts {
		t.Simulation = new(run.view())
		heedIncident(t.Simulation, p, run)
	}
	t.Also = alsoAssumed(a, p, kept, run)
	if known := e.jvm(); known.Guessed != "" && slices.Equal(a.launch.Args, known.Args) {
		t.Also = append(t.Also, known.Guessed)
	}
	t.InEffect = map[string]string{
		"jdk":       fmt.Sprint(p.JDK),
		"cpus":      fmt.Sprint(p.CPUs),
		"memory":    "no limit",
		"classes":   fmt.Sprint(p.Load.Classes),
		"threads":   fmt.Sprint(p.Load.Threads),
		"direct":    humanize.Bytes(p.Load.Direct),
		"metaspace": "from the classes",
		"code":      "from the classes",
	}
	if p.Limits[area.Container] != nil {
		t.InEffect["memory"] = sizeText(p.Memory)
	}
	return nil
}

// problemOf finds the field that an error is about.
func problemOf(err error) *formProblem {
	if problem, ok := errors.AsType[*formProblem](err); ok {
		return problem
	}
	if _, ok := errors.AsType[*workload.Error](err); ok {
		return &formProblem{Field: "workload", Message: "Workload: " + err.Error()}
	}
	if name, ok := errors.AsType[sizing.MissingFile](err); ok {
		return &formProblem{Field: "flags", Message: "This page reads no files. Paste the options of " + string(name) + "."}
	}
	return &formProblem{Message: err.Error()}
}

// keptFlags returns the program's own flags that those of the form do not override.
func keptFlags(simulated []string, form sizing.Launch) []string {
	all, _ := sizing.Parse(sizing.Launch{JDK: form.JDK, Args: simulated})
	typed, _ := sizing.Parse(form)
	return slices.DeleteFunc(all, func(o sizing.Option) bool { return typed.Has(o.Name) }).Shown()
}

func alsoAssumed(a assumptions, p plan.Plan, kept []string, run simulated) (sentences []string) {
	if load := a.load(); run.Basis != nil && run.isModelled() && (load.Threads == 0 || load.Classes == 0) {
		sentences = append(sentences, "Where the load is guessed, it is that of a very small program. "+
			"Give yours if the limit is close.")
		if p.Limits[area.Container] != nil {
			usual := load.Or(plan.UsualLoad(p.Memory))
			sentences = append(sentences, fmt.Sprintf("The recommended flags leave room for %s and %s.",
				humanize.Plural(usual.Classes, "class"), humanize.Plural(usual.Threads, "thread")))
		}
	}
	if a.load().Metaspace > 0 {
		sentences = append(sentences, "The plan's class metadata is this Metaspace, with symbols and the class archive.")
	}
	if len(kept) > 0 {
		sentences = append(sentences, "The program keeps its own "+strings.Join(kept, " ")+", unless you override that.")
	}
	if data := run.System.Data; data > 0 {
		sentences = append(sentences, "The system allows it "+humanize.Bytes(uint64(data))+" of writable memory.")
	}
	if threads := run.System.Threads; threads > 0 {
		sentences = append(sentences, "The system allows it "+humanize.Plural(int(threads), "thread")+".")
	}
	return sentences
}
