package plan

import (
	"cmp"
	"maps"

	"whyoom/internal/base/humanize"
	"whyoom/internal/jvm/area"
	"whyoom/internal/jvm/sizing"
)

// An Incident is a failure that the same program has had.
type Incident struct {
	Area area.ID
	// Launch is the JVM that failed. What the evidence does not tell is zero.
	Launch sizing.Launch
}

// A Comparison sets a JVM against an Incident. A budget cannot show that a failure is cured, only that it is not.
type Comparison struct {
	Area area.ID `json:"area"`
	// Repeats says that the area has no more room than when it failed.
	Repeats bool   `json:"repeats"`
	Summary string `json:"summary"`
}

// limitFlags are those that say what an area's limit was. Without one, the evidence may only lack the flag.
var limitFlags = map[area.ID][]string{
	area.Heap:       heapLimitFlags,
	area.Stack:      {"ThreadStackSize"},
	area.Metaspace:  {"MaxMetaspaceSize"},
	area.PermGen:    {"MaxPermSize"},
	area.ClassSpace: {"CompressedClassSpaceSize"},
	area.CodeCache:  {"ReservedCodeCacheSize"},
	area.Direct:     {"MaxDirectMemorySize"},
}

// jvm returns the JVM that failed. What is not known of it is taken to be as it is now.
func (i Incident) jvm(now sizing.Launch) (sizing.JVM, error) {
	launch := i.Launch
	launch.JDK = cmp.Or(launch.JDK, now.JDK)
	launch.CPUs = cmp.Or(launch.CPUs, now.CPUs)
	launch.Memory = cmp.Or(launch.Memory, now.Memory)
	options, _ := sizing.Parse(launch)
	jvm, _, err := start(launch, options)
	return jvm, err
}

// knownLimit returns the limit at which the area failed, or 0.
func (i Incident) knownLimit(then sizing.JVM) uint64 {
	followsMemory := i.Area == area.Heap && !then.Options.Has("MaxHeapSize")
	switch {
	case i.Area == area.Container:
		return i.Launch.Memory
	case followsMemory && i.Launch.Memory == 0, !then.Options.Has(limitFlags[i.Area]...):
		return 0
	}
	return then.Limits()[i.Area]
}

// FailureName says in a few words how an area fails.
func FailureName(id area.ID) string {
	switch id {
	case area.Container:
		return "a kernel kill"
	case area.Stack:
		return "a stack overflow"
	case area.Threads:
		return "a thread that could not start"
	case area.Unknown:
		return "out of memory"
	}
	return area.Get(id).Name + " exhausted"
}

// compare returns nil if there was no incident, or if the budget explains it and the JVM has changed since.
func (c configuration) compare(incident *Incident, now sizing.JVM) *Comparison {
	if incident == nil {
		return nil
	}
	id := incident.Area
	failure := FailureName(id)
	result := func(repeats bool, summary string) *Comparison {
		return &Comparison{Area: id, Repeats: repeats, Summary: summary}
	}
	const cannotTell = "A plan cannot tell whether these flags cure the incident: "
	then, err := incident.jvm(c.launch)
	if err != nil {
		return result(false, cannotTell+failure)
	}
	limit := incident.knownLimit(then)
	if limit > 0 {
		failure += " at " + humanize.Bytes(limit)
	}
	newLimit, hasArea := now.Limits()[id]
	switch {
	case maps.Equal(then.Limits(), now.Limits()):
		return result(true, "These flags failed in the incident: "+failure)
	case id == area.Container && c.blamed == nil && Estimate(then, c.load).Headroom < 0:
		return nil
	case id == area.Container, limit == 0, !hasArea:
		return result(false, cannotTell+failure)
	case newLimit <= limit:
		return result(true, "These flags give no more room than the incident had: "+failure)
	case newLimit == sizing.Unlimited:
		return result(false, cannotTell+failure+", which now has no limit")
	}
	return result(false, cannotTell+failure+", and the limit is now "+humanize.Bytes(newLimit))
}

// caveat warns of recommended flags that leave the area that failed as short as it was, and is otherwise "".
func (c configuration) caveat(incident *Incident, r Recommendation) string {
	launch := c.launch
	launch.Memory = r.Memory
	jvm, _, err := start(launch, r.options)
	if err != nil {
		return ""
	}
	comparison := c.compare(incident, jvm)
	if comparison == nil || !comparison.Repeats {
		return ""
	}
	return "These flags only keep the areas within the memory limit. They give no more room to what failed (" +
		FailureName(incident.Area) + "), so follow the verdict's fix too."
}

// heedIncident keeps the summary from saying that a JVM fits, when the program is known to have failed.
func (p *Plan) heedIncident() {
	if p.Incident == nil || p.Alarming() {
		return
	}
	p.FailsFirst.Summary = p.Incident.Summary
	switch id := p.Incident.Area; {
	case !p.Incident.Repeats, id == area.Heap, id == area.Unknown:
	case id == area.Container:
		p.FailsFirst = kernelKill(id, p.Incident.Summary)
	default:
		p.FailsFirst = Failure{Area: id, Outcome: JavaError, Summary: p.Incident.Summary}
	}
}

// RepeatsIncident reports whether the area that failed has no more room now.
func (p Plan) RepeatsIncident() bool { return p.Incident != nil && p.Incident.Repeats }
