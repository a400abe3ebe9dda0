package sim

import (
	"cmp"
	"context"
	"embed"
	"errors"
	"fmt"
	"slices"
	"strings"

	"whyoom/internal/jvm/plan"
	"whyoom/internal/jvm/sizing"
	"whyoom/internal/learn/scenario"
	"whyoom/internal/learn/sim/workload"
)

// Each of the lab's scenarios has a workload file with the same name.
//
//go:embed scenarios
var scenarios embed.FS

// ScenarioWorkload returns the workload file of one of the lab's scenarios.
func ScenarioWorkload(name string) ([]byte, error) {
	text, err := scenarios.ReadFile("scenarios/" + name + ".yaml")
	if err != nil {
		return nil, fmt.Errorf("no scenario %q", name)
	}
	// These limits make it fail, so they belong to the workload. The lab's others only protect the host.
	s, _ := scenario.Find(name)
	switch {
	case s.Data > 0:
		text = fmt.Appendf(text, "system: {data: %s}\n", plan.FlagSize(s.Data))
	case s.Memory > 0:
		text = fmt.Appendf(text, "system: {memory: %s}\n", plan.FlagSize(s.Memory))
	}
	return text, nil
}

// ScenarioFlags returns the lab's flags for a scenario, without those that the JDK does not know.
func ScenarioFlags(s scenario.Scenario, jdk int) []string {
	return slices.DeleteFunc(s.Flags(jdk, nil), func(flag string) bool { return isUnknown(flag, jdk) })
}

func isUnknown(flag string, jdk int) bool {
	_, err := sizing.Size(sizing.Launch{JDK: jdk, CPUs: 1, Memory: machineMemory, Args: []string{flag}})
	refusal, refused := errors.AsType[*sizing.Refusal](err)
	return refused && strings.HasPrefix(refusal.Message, "Unrecognized")
}

// RunScenario simulates one of the lab's scenarios, with the flags and the limit that the lab gives it.
func RunScenario(ctx context.Context, name string, options Options) (Result, error) {
	described := name
	if name == "metaspace" && slices.Contains(options.Flags, "-Dcached=true") {
		described = "metaspace-cached" // which is the same program with that switch
	}
	text, err := ScenarioWorkload(described)
	if err != nil {
		return Result{}, err
	}
	w, err := workload.Parse(text, options.JDK, sizing.DefaultJDK)
	if err != nil {
		return Result{}, err
	}
	s, _ := scenario.Find(name)
	w.Name = name
	if !setsAll(options.Flags, s.Flags(w.JDK, nil), w.JDK) {
		options.Flags = s.Flags(w.JDK, options.Flags)
	}
	// Drop the flags that this JDK does not know. The lab does not run such a scenario on this JDK.
	var notes []string
	for _, flag := range s.Flags(w.JDK, nil) {
		if isUnknown(flag, w.JDK) {
			options.Flags = slices.DeleteFunc(slices.Clone(options.Flags), func(f string) bool { return f == flag })
			notes = append(notes, fmt.Sprintf("JDK %d does not know %s, so the scenario runs without it.", w.JDK, flag))
		}
	}
	launch := sizing.Launch{Memory: cmp.Or(uint64(options.Memory), s.MemoryLimit()), HostMemory: machineMemory}
	result, err := simulate(ctx, w, options, launch)
	result.Notes = append(result.Notes, notes...)
	return result, err
}

// setsAll reports whether the user's flags set all that the lab's do, as an edited copy of them does.
func setsAll(user, lab []string, jdk int) bool {
	given, _ := sizing.Parse(sizing.Launch{JDK: jdk, Args: user})
	return !slices.ContainsFunc(lab, func(flag string) bool {
		options, _ := sizing.Parse(sizing.Launch{JDK: jdk, Args: []string{flag}})
		return !slices.Contains(user, flag) && (len(options) != 1 || !given.Has(options[0].Name))
	})
}
