package explorer

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"whyoom/internal/jvm/area"
	"whyoom/internal/learn/forecast"
	"whyoom/internal/learn/scenario"
	"whyoom/internal/learn/sim"
	"whyoom/internal/ui/report"
)

// fromGCLog is the name of the workload that the incident's GC log gives.
const fromGCLog = "gc-log"

func (e *Explorer) workload(program string) ([]byte, error) {
	if program == fromGCLog && hasGCLog(e) {
		return forecast.Workload(forecast.Subject(e.Judgement), forecast.Settings{}), nil
	}
	return sim.ScenarioWorkload(program)
}

// A workloadView is a program's workload file and, for a scenario, the settings with which the lab runs it.
type workloadView struct {
	Text string       `json:"text"`
	Lab  *labSettings `json:"lab,omitempty"`
}

type labSettings struct {
	Flags  string `json:"flags"`
	Memory string `json:"memory"`
}

func (e *Explorer) program(r request) (workloadView, error) {
	text, err := e.workload(r.Get("program"))
	view := workloadView{Text: string(text)}
	if s, known := scenario.Find(r.Get("program")); known {
		jdk, _ := r.number("jdk")
		view.Lab = &labSettings{Flags: " " + strings.Join(s.Flags(jdk, nil), " "), Memory: mebibytes(s.MemoryLimit())}
	}
	return view, err
}

func mebibytes(bytes uint64) string { return fmt.Sprint(bytes>>20, "m") }

// simulate runs the user's own workload if there is one, or else the named program.
func (e *Explorer) simulate(r request, options sim.Options) (sim.Result, error) {
	if own := r.Get("workload"); own != "" {
		return runWorkload(r, "your workload", []byte(own), options)
	}
	name := r.Get("program")
	if name == fromGCLog && hasGCLog(e) {
		return forecast.Run(r, forecast.Subject(e.Judgement), forecast.Settings{Options: options, AllFlags: true})
	}
	if s, known := scenario.Find(name); known {
		// With all of the lab's flags, the scenario also gets the lab's other limits, which flags cannot set.
		labFlags := s.Flags(options.JDK, nil)
		if len(options.Flags) >= len(labFlags) && slices.Equal(options.Flags[:len(labFlags)], labFlags) {
			options.Flags = options.Flags[len(labFlags):]
			return sim.RunScenario(r, name, options)
		}
	}
	text, err := e.workload(name)
	if err != nil {
		return sim.Result{}, err
	}
	return runWorkload(r, name, text, options)
}

func runWorkload(r request, name string, text []byte, options sim.Options) (sim.Result, error) {
	result, err := sim.Run(r, text, options)
	result.Workload = cmp.Or(result.Workload, name)
	return result, err
}

type simulationView struct {
	Area     area.ID      `json:"area"`
	Alarming bool         `json:"alarming"`
	Timeline sim.Timeline `json:"timeline"`
	Page     report.Page  `json:"page"`
}

func (e *Explorer) simulation(r request) (simulationView, error) {
	launch, err := r.launch()
	if err != nil {
		return simulationView{}, err
	}
	options := sim.Options{JDK: launch.JDK, Flags: launch.Args, CPUs: launch.CPUs, Memory: int64(launch.Memory)}
	result, err := e.simulate(r, options)
	if err != nil {
		return simulationView{}, err
	}
	// The page draws its own charts, so the terminal's are removed.
	page := report.Simulation(result).Page()
	if len(result.Timeline.Seconds) > 0 {
		page.Blocks = slices.Delete(page.Blocks, 1, 2)
	}
	return simulationView{Area: result.Area, Alarming: page.Alarm, Timeline: result.Timeline, Page: page}, nil
}
