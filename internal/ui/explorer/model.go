package explorer

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"whyoom/internal/diagnose/rules"
	"whyoom/internal/jvm/plan"
	"whyoom/internal/jvm/sizing"
	"whyoom/internal/learn/forecast"
	"whyoom/internal/learn/scenario"
	"whyoom/internal/learn/sim"
	"whyoom/internal/ui/setting"
)

// A model is the form of "Try flags": its choices, and the settings that the chosen program starts from.
type model struct {
	OldestJDK int       `json:"oldest_jdk"`
	NewestJDK int       `json:"newest_jdk"`
	Programs  []program `json:"programs"`
	Program   program   `json:"program"`
	Fields    []field   `json:"fields"`
	// Reset is the text of the link that brings the Fields back.
	Reset string `json:"reset"`
}

type program struct {
	Name  string `json:"name"`
	Shows string `json:"shows"`
}

// The programs that are not scenarios of the lab.
const (
	ofIncident   = "incident"
	usualService = "service"
)

// A field is one setting. If it is empty, the program decides, as when the command line leaves the option out.
type field struct {
	Name   string `json:"name"`
	Label  string `json:"label"`
	Start  string `json:"start"`
	Source source `json:"source"`
}

// A source is where a setting is from, in the page's words.
type source string

const (
	measured    source = "measured"
	guessed     source = "guessed"
	fromLab     source = "the lab's"
	fromProgram source = "simulated"
)

// incidentRequest is the incident's JVM, as far as the evidence tells.
func (e *Explorer) incidentRequest() plan.Request {
	if e.Diagnosis == nil {
		return plan.Request{}
	}
	subject := forecast.Subject(e.Judgement)
	request := rules.PlanRequest(subject)
	request.Launch = forecast.Launch(subject)
	// The verdict on a kill has made a plan already, and its Next command repeats it.
	if kill, isKill := subject.Verdict.Cause.(rules.Killed); isKill && kill.Budget != nil {
		request.JDK, request.Args = kill.Budget.Request.JDK, kill.Budget.Request.Args
	}
	if request.Incident != nil {
		request.Incident.Launch = request.Launch
	}
	return request
}

// incidentSources says whether the incident's JDK and flags are from the evidence.
func (e *Explorer) incidentSources() (jdk, flags source) {
	if e.Diagnosis == nil {
		return guessed, guessed
	}
	p := forecast.Subject(e.Judgement).Process
	args := e.jvm().Args
	heapIsGuessed := (p.Heap.Limit == 0 || p.Heap.AtLeast) && !slices.Equal(args, p.PlanRequest().Args)
	return measuredIf(p.JDK > 0), measuredIf(len(args) > 0 && !heapIsGuessed && e.jvm().Guessed == "")
}

func (e *Explorer) programs() (all []program) {
	if hasDiagnosis(e) {
		all = append(all, program{Name: ofIncident, Shows: "The incident's program, as the evidence shows it"})
	}
	all = append(all, program{Name: usualService, Shows: "A service with a steady load, which fills its heap in time"})
	for _, s := range scenario.All() {
		all = append(all, program{Name: s.Name, Shows: s.Shows})
	}
	return all
}

func (e *Explorer) model(r request) (model, error) {
	programs := e.programs()
	chosen := max(slices.IndexFunc(programs, func(p program) bool { return p.Name == r.Get("program") }), 0)
	m := model{OldestJDK: sizing.OldestJDK, Programs: programs, Program: programs[chosen]}

	known := e.jvm()
	usual := known.Completed()
	jdkFrom, flagsFrom := e.incidentSources()
	m.NewestJDK = max(sizing.NewestJDK, usual.JDK)
	m.Fields = []field{
		{Name: "jdk", Label: "JDK", Start: strconv.Itoa(usual.JDK), Source: jdkFrom},
		{Name: "cpus", Label: "CPUs", Start: strconv.Itoa(usual.CPUs), Source: guessed},
	}

	s, isScenario := scenario.Find(m.Program.Name)
	switch {
	case isScenario:
		typedJDK, _ := setting.JDK(r.Get("jdk"))
		flags := sim.ScenarioFlags(s, cmp.Or(typedJDK, usual.JDK))
		m.Fields = slices.Concat(m.Fields, launchFields(s.Memory, fromLab, flags, fromLab), loadFields(plan.Load{}, fromProgram))
		m.Reset = "Use the lab's flags"
	case e.Diagnosis == nil:
		example := launchFields(1<<30, guessed, []string{"-Xmx512m"}, guessed)
		m.Fields = slices.Concat(m.Fields, example, loadFields(plan.Load{}, guessed))
		m.Reset = "Start again"
	default:
		launch := launchFields(known.Memory, measuredIf(known.Memory > 0), known.Args, flagsFrom)
		m.Fields = slices.Concat(m.Fields, launch, loadFields(known.Load, guessed), sizeFields(known.Load, r))
		m.Reset = "Use the incident's settings"
	}
	return m, nil
}

func measuredIf(known bool) source {
	if known {
		return measured
	}
	return guessed
}

func launchFields(memory uint64, memoryFrom source, flags []string, flagsFrom source) []field {
	return []field{
		{Name: "memory", Label: "Memory", Start: sizeText(memory), Source: memoryFrom},
		{Name: "flags", Label: "JVM flags, or a java command", Start: flagsText(flags), Source: flagsFrom},
	}
}

// loadFields has what was measured. The rest is empty, and is from the other source.
func loadFields(load plan.Load, other source) []field {
	fields := []field{
		{Name: "classes", Label: "Classes", Start: countText(load.Classes), Source: measured},
		{Name: "threads", Label: "Threads", Start: countText(load.Threads), Source: measured},
		{Name: "direct", Label: "Direct buffers", Start: sizeText(load.Direct), Source: measured},
	}
	for i := range fields {
		if fields[i].Start == "" {
			fields[i].Source = other
		}
	}
	return fields
}

// sizeFields has the sizes that follow from the classes, where they were measured. Other classes empty them.
func sizeFields(load plan.Load, r request) (fields []field) {
	classes := strings.TrimSpace(r.Get("classes"))
	hasOtherClasses := classes != "" && classes != countText(load.Classes)
	for _, f := range []field{
		{Name: "metaspace", Label: "Metaspace", Start: sizeText(load.Metaspace), Source: measured},
		{Name: "code", Label: "Compiled code", Start: sizeText(load.Code), Source: measured},
	} {
		if f.Start == "" {
			continue
		}
		if hasOtherClasses {
			f.Start, f.Source = "", guessed
		}
		fields = append(fields, f)
	}
	return fields
}

// flagsText writes arguments as they can be typed.
func flagsText(args []string) string {
	quoted := func(arg string) string {
		if strings.ContainsAny(arg, " \t\n'\"") {
			return sizing.Joined([]string{arg})
		}
		return arg
	}
	return strings.Join(each(args, quoted), " ")
}

// sizeText writes a size as it can be typed, and 0 as nothing. It rounds up what is not a whole number of KiB.
func sizeText(bytes uint64) string {
	if bytes == 0 {
		return ""
	}
	return plan.FlagSize((bytes + 1023) &^ 1023)
}

func countText(count int) string {
	if count == 0 {
		return ""
	}
	return fmt.Sprint(count)
}
