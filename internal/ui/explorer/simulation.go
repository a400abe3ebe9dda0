package explorer

import (
	"cmp"
	"context"
	"slices"

	"whyoom/internal/learn/forecast"
	"whyoom/internal/learn/sim"
	"whyoom/internal/ui/report"
)

// A simulated program is its workload, and how that ended.
type simulated struct {
	workload []byte
	sim.Result
}

// simulate runs the user's own workload if there is one, or else the program, as `whyoom simulate` does.
func (e *Explorer) simulate(ctx context.Context, a assumptions) (run simulated, err error) {
	options := sim.Options{
		JDK: a.launch.JDK, Flags: a.launch.Args, CPUs: a.launch.CPUs, Memory: int64(a.launch.Memory),
		Load: a.simulatedLoad(),
	}
	name := a.program
	switch {
	case a.edited:
		name, run.workload = "your workload", []byte(a.workload)
	case a.isScenario():
		run.workload, _ = sim.ScenarioWorkload(name)
		run.Result, err = sim.RunScenario(ctx, name, options)
		return run, err
	case name == ofIncident:
		subject, settings := forecast.Subject(e.Judgement), forecast.Settings{Options: options, AllFlags: true}
		run.workload = forecast.Workload(subject, settings)
		run.Result, err = forecast.Run(ctx, subject, settings)
		return run, err
	default:
		if run.workload, err = a.service(); err != nil {
			return run, err
		}
	}
	run.Result, err = sim.Run(ctx, run.workload, options)
	run.Workload = cmp.Or(run.Workload, name)
	return run, err
}

func (s simulated) failed() bool { return s.Outcome == sim.Fails }

// isModelled reports whether a program ran. A forecast that has no model of one only starts the JVM.
func (s simulated) isModelled() bool {
	return s.Started() && (s.Basis == nil || s.Basis.Demand != forecast.UnknownDemand)
}

type simulationView struct {
	Headline headline     `json:"headline"`
	Timeline sim.Timeline `json:"timeline"`
	Page     report.Page  `json:"page"`
}

func (s simulated) view() simulationView {
	// The page draws its own charts, so the terminal's are removed.
	page := report.Simulation(s.Result).Page()
	if len(s.Timeline.Seconds) > 0 {
		page.Blocks = slices.Delete(page.Blocks, 1, 2)
	}
	said := headline{Text: page.Title, Tone: warning}
	switch s.Outcome {
	case sim.Fails:
		said.Tone, said.Fails = danger, s.Area
	case sim.NoFailure:
		said.Tone = good
	}
	return simulationView{Headline: said, Timeline: s.Timeline, Page: page}
}
