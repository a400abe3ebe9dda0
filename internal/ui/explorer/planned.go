package explorer

import (
	"cmp"
	"slices"
	"strings"

	"whyoom/internal/jvm/plan"
	"whyoom/internal/jvm/sizing"
	"whyoom/internal/learn/sim"
)

// planRequest has the form's JVM. With no limit, it has the machine that a simulation takes.
func planRequest(launch sizing.Launch, load plan.Load) plan.Request {
	request := plan.Request{Launch: launch, Load: load, NoLimit: launch.Memory == 0}
	if request.NoLimit {
		options, _ := sizing.Parse(launch)
		request.Memory = sim.MachineMemory(options.Bytes("MaxHeapSize", 0))
	}
	return request
}

// service returns the workload of the program that `whyoom plan` assumes for these settings.
func (a assumptions) service() ([]byte, error) {
	p, err := plan.Make(planRequest(a.launch, a.load()))
	return sim.Service(p), err
}

// planFor plans for the JVM and the load that were simulated.
func (e *Explorer) planFor(a assumptions, kept []string, run simulated) (plan.Plan, error) {
	launch := a.launch
	launch.Args = slices.Concat(kept, launch.Args)
	launch.Memory = cmp.Or(launch.Memory, uint64(run.System.Memory))
	request := planRequest(launch, a.load())
	if a.program == ofIncident {
		request.Incident, request.Blamed = e.jvm().Incident, e.jvm().Blamed
	}
	usual, err := plan.Make(request)
	if isService := a.program == usualService && !a.edited; err != nil || isService || !run.isModelled() {
		return usual, err
	}
	request.Load, request.WholeLoad = request.Load.Over(run.Load), true
	if run.Basis == nil {
		return plan.Make(request)
	}
	// A forecast leaves out what was not measured, but the real program has it. So limits must leave room for it.
	request.Load.Code = a.load().Code
	p, err := plan.Make(request)
	p.Recommended = usual.Recommended
	return p, err
}

// A planView is a plan, in words that agree with the simulation beside it.
type planView struct {
	plan.Plan
	Headline headline `json:"headline"`
	// OfIncident sets the flags against the incident's failure. It is nil if there is nothing to add.
	OfIncident *headline `json:"of_incident,omitempty"`
	Uses       []string  `json:"uses"` // the names of the budget's parts
	// Rest names what the budget leaves of the limit.
	Rest string `json:"rest"`
	// Advised is the form's flags with the recommended edits. It is "" if flags are no cure.
	Advised string `json:"advised"`
}

// refusedView has no sizes, since those of the plan are of a JVM without the flags that it refuses.
func refusedView(p plan.Plan) planView {
	isOther := func(w plan.Warning) bool { return w.Rule != plan.RefusedRule }
	return planView{
		Plan:     plan.Plan{JDK: p.JDK, Warnings: slices.DeleteFunc(p.Warnings, isOther), Assumed: sizing.Caveats(p.JDK)},
		Headline: headline{Text: p.FailsFirst.Summary + ".", Tone: danger},
	}
}

func planViewOf(p plan.Plan, a assumptions, kept []string, run simulated) planView {
	if !p.Starts {
		return refusedView(p)
	}
	view := planView{
		Plan:     p,
		Headline: planHeadline(p, run),
		Uses:     each(p.Budget.Parts, func(part plan.Part) string { return part.Use.Name() }),
		Rest:     "headroom",
	}
	if p.LacksBlamed() {
		view.Rest = "not accounted for"
	}
	if !p.IsBeyondFlags() {
		view.Advised = flagsText(p.Recommended.Apply(p.JDK, slices.Concat(kept, a.launch.Args)))
	}
	answered := run.Basis != nil && run.Outcome != sim.CannotTell
	switch {
	case p.RepeatsIncident():
		view.OfIncident = &headline{Text: p.Incident.Summary + ".", Tone: danger}
	case p.Incident != nil && !answered:
		view.OfIncident = &headline{Text: p.Incident.Summary + ".", Tone: warning}
	}
	if p.Blamed != nil {
		said := cmp.Or(view.OfIncident, &headline{Tone: warning})
		said.Text = strings.TrimSpace(said.Text + " " + p.Blamed.Summary() + ".")
		view.OfIncident = said
	}
	// Sizes may come from the simulation, and class metadata has more in it than the Metaspace that was measured.
	for i, part := range view.Budget.Parts {
		isMeasured := part.Use == plan.Heap || part.Use == plan.Code && a.load().Code > 0
		view.Budget.Parts[i].Estimated = !isMeasured
	}
	// The simulation says how its own area fails, and knows limits of the system that a plan does not.
	systemLimits := run.System.Data > 0 || run.System.Threads > 0
	view.IfItGrows = slices.DeleteFunc(slices.Clone(p.IfItGrows), func(f plan.Failure) bool {
		return f.Area == view.Headline.Fails || systemLimits && f.Outcome == plan.KernelKill
	})
	view.Assumed = sizing.Caveats(p.JDK) // the form shows the rest
	return view
}

// planHeadline leaves it to the simulation to say what fails first: a plan knows the limits, but not what grows.
func planHeadline(p plan.Plan, run simulated) headline {
	own := p.FailsFirst.Summary + "."
	explains := p.Alarming() && (p.Incident == nil || p.Incident.Summary != p.FailsFirst.Summary)
	switch {
	case run.failed() && explains && p.FailsFirst.Area == run.Area:
		return headline{Text: own, Tone: danger, Fails: run.Area}
	case run.failed():
		text := "First failure, as simulated: " + plan.FailureName(run.Area) + ". " + p.Room()
		return headline{Text: text, Tone: danger, Fails: run.Area}
	case run.Outcome == sim.CannotTell, p.Alarming(), p.Incident != nil, p.Blamed != nil:
		return headline{Text: p.Room(), Tone: roomTone(p, run)}
	}
	return headline{Text: own, Tone: good}
}

// roomTone is green only if nothing speaks against these flags.
func roomTone(p plan.Plan, run simulated) tone {
	if run.Outcome == sim.CannotTell || p.Alarming() || p.RepeatsIncident() || p.Blamed != nil {
		return warning
	}
	return good
}

// heedIncident keeps a model of the incident's program from an all-clear for limits with which the real one failed.
func heedIncident(view *simulationView, p plan.Plan, run simulated) {
	if run.Basis != nil && p.RepeatsIncident() && view.Headline.Tone == good {
		view.Headline.Tone = warning
	}
}
