package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"whyoom/internal/base/humanize"
	"whyoom/internal/jvm/area"
	"whyoom/internal/learn/sim"
)

// Simulation shows how a simulated program ended, and its areas on the way there.
func Simulation(r sim.Result) Report {
	return Report{Values: []any{r}, Page: func() Page {
		page := Page{
			Title: fmt.Sprintf("Simulation of %s on JDK %d: %s", r.Workload, r.JDK, simulatedHeadline(r)),
			Alarm: r.Outcome != sim.NoFailure, Blocks: []Block{simulatedEnding(r)},
		}
		if len(r.Timeline.Seconds) > 0 {
			page.add(areasOverTime(r))
		}
		if r.Basis != nil && len(r.Basis.Assumptions) > 0 {
			page.add(Facts{fact("Based on", r.Basis.Assumptions...)})
		}
		if c := r.Collections; c.Paused > 0 || c.Allocated > 1<<20 {
			page.add(simulatedWork(r))
		}
		if r.Thread != nil {
			page.add(simulatedStack(*r.Thread))
		}
		if len(r.Activities) > 1 && r.Basis == nil {
			page.add(simulatedActivities(r.Activities))
		}
		notes := append(slices.Clone(r.Notes), "This is a simulation. No JVM ran.")
		page.add(Facts{fact("Notes", notes...)})
		return page
	}}
}

// simulatedHeadline puts the doubt or the condition of a forecast beside its outcome.
func simulatedHeadline(r sim.Result) string {
	switch {
	case r.Basis != nil && r.Basis.Doubt != "":
		return "cannot tell, since " + r.Basis.Doubt
	case r.Basis != nil && r.Basis.Condition != "":
		return simulatedOutcome(r) + ", " + r.Basis.Condition
	}
	return simulatedOutcome(r)
}

func untimedOutcome(r sim.Result) string {
	switch r.Area {
	case area.None:
		return "no failure"
	case area.Container:
		return "killed by the kernel"
	}
	return fmt.Sprintf("out of memory (%s)", r.Area)
}

func simulatedOutcome(r sim.Result) string {
	after := humanize.Span(r.Seconds)
	switch {
	case !r.Started():
		return "the JVM does not start"
	case r.Basis != nil && r.Basis.Untimed:
		return untimedOutcome(r)
	case r.Area == area.Container:
		return "killed by the kernel after " + after
	case r.Area == area.Stack:
		return "the stack overflows after " + after
	case r.Area == area.None:
		return "no failure in " + after
	case r.Area == area.Unknown:
		return "cannot tell, since it was cut short after " + after
	case r.Area == area.Heap && r.ThrashingSince > 0 && r.Error == "":
		return "stalls with a full heap after " + humanize.Span(r.ThrashingSince)
	case r.Area == area.Heap && r.ThrashingSince > 0:
		return fmt.Sprintf("stalls after %s, and is out of memory (heap) after %s",
			humanize.Span(r.ThrashingSince), after)
	}
	return fmt.Sprintf("out of memory (%s) after %s", r.Area, after)
}

func simulatedEnding(r sim.Result) Facts {
	var facts Facts
	if r.Error != "" {
		facts = append(facts, fact("Error", r.Error))
	}
	facts = append(facts, fact("Why", r.Reason))
	if r.Basis != nil && len(r.Basis.WouldTell) > 0 {
		facts = append(facts, fact("To tell", r.Basis.WouldTell...))
	}
	if r.ThrashingSince > 0 {
		since := humanize.Span(r.ThrashingSince)
		facts = append(facts, fact("Stalled", "From "+since+" on, pauses took over 90% of the time."))
	}
	system := []string{humanize.Plural(r.System.CPUs, "CPU")}
	if r.Collector != "" {
		system = slices.Insert(system, 0, string(r.Collector)+" collector")
	}
	if r.System.Memory > 0 {
		system = append(system, humanize.Bytes(uint64(r.System.Memory))+" of RAM")
	}
	if r.System.Data > 0 {
		system = append(system, humanize.Bytes(uint64(r.System.Data))+" of writable memory")
	}
	// The objects of a forecast are made up, so their number says nothing.
	if r.Basis == nil {
		facts = append(facts, fact("Reached", humanize.Count(r.Reached)+" "+r.Unit))
	}
	return append(facts, fact("JVM", cmp.Or(strings.Join(r.Flags, " "), "no flags"), strings.Join(system, ", ")))
}

const simulationChartWidth = 48

// areasOverTime draws each area from the start to the end, from empty to its limit, or to its peak if it has none.
func areasOverTime(r sim.Result) Table {
	end := humanize.Span(r.Seconds)
	axis := "0" + strings.Repeat(" ", simulationChartWidth-1-len(end)) + end
	table := Table{Columns: []string{"Area", "At the end", "Limit", axis}, Names: 1}
	row := func(name string, id area.ID, used []int64, limit int64) {
		chart := levels(r.Timeline.Seconds, used, cmp.Or(limit, slices.Max(used)))
		cells := []string{name, id.Amount(uint64(used[len(used)-1])), "", chart}
		if limit > 0 {
			cells[2] = id.Amount(uint64(limit))
		}
		table.Rows = append(table.Rows, cells)
	}
	for _, s := range r.Timeline.Series {
		name := area.Get(s.Area).Name
		switch s.Area {
		case area.Eden, area.Survivors, area.OldGeneration, area.ClassSpace:
			name = "- " + name
		case area.Container:
			name = "RAM of the process"
		}
		// An area whose use never changed is left out.
		if s.Area == r.Area || s.Area == area.Heap || slices.Min(s.Used) != slices.Max(s.Used) {
			row(name, s.Area, s.Used, s.Limit)
		}
		if s.Area == area.Heap {
			row("- Reachable", s.Area, s.Reachable, s.Limit)
		}
	}
	return table
}

// levels draws the values at equal intervals of time.
func levels(seconds []float64, values []int64, full int64) string {
	marks := []rune("▁▂▃▄▅▆▇█")
	drawn := make([]rune, simulationChartWidth)
	at := 0
	for column := range drawn {
		until := seconds[len(seconds)-1] * (float64(column+1) / simulationChartWidth)
		for at+1 < len(seconds) && seconds[at+1] <= until {
			at++
		}
		drawn[column] = marks[min(int(float64(values[at])/float64(max(full, 1))*float64(len(marks))), len(marks)-1)]
	}
	return string(drawn)
}

func simulatedWork(r sim.Result) Facts {
	c := r.Collections
	var kinds []string
	for _, kind := range []struct {
		name  string
		count int64
	}{
		{name: "young", count: c.Young},
		{name: "mixed", count: c.Mixed},
		{name: "concurrent", count: c.Concurrent},
		{name: "full", count: c.Full},
	} {
		if kind.count > 0 {
			kinds = append(kinds, humanize.Count(kind.count)+" "+kind.name)
		}
	}
	collections := "none"
	if len(kinds) > 0 {
		share := humanize.Percent(uint64(c.Paused*1e6), uint64(r.Seconds*1e6))
		collections = strings.Join(kinds, ", ") + "; pauses took " + share + " of the time"
	}
	objects := fmt.Sprintf("%s allocated, %s promoted",
		humanize.Bytes(uint64(c.Allocated)), humanize.Bytes(uint64(c.Promoted)))
	if c.Humongous > 0 {
		objects += ", " + humanize.Plural(int(c.Humongous), "humongous object")
	}
	var eliminated int64
	for _, a := range r.Activities {
		eliminated += a.Eliminated
	}
	if eliminated > 0 {
		objects += ", " + humanize.Plural(int(eliminated), "object") + " replaced by scalars"
	}
	tlabs := fmt.Sprintf("%s, %s wasted, %s outside them",
		humanize.Plural(int(c.TLAB.Refills), "refill"),
		humanize.Bytes(uint64(c.TLAB.Wasted)),
		humanize.Plural(int(c.TLAB.Outside), "object"))
	return Facts{fact("GC", collections), fact("Heap", objects), fact("TLABs", tlabs)}
}

func simulatedStack(t sim.Thread) Table {
	table := Table{Columns: []string{"Depth", "PC", "Locals", "Operands", "Bytes", "Top of thread " + t.Name}}
	for i, f := range t.Frames {
		depth := humanize.Count(t.Depth - int64(i))
		bytes := humanize.Count(f.Bytes)
		if f.Native > 0 {
			table.add(depth, "", "", "", bytes, f.Method+" (native)")
		} else {
			table.add(depth, fmt.Sprint(f.PC), fmt.Sprint(f.Locals), fmt.Sprint(f.Operands), bytes, f.Method)
		}
	}
	return table
}

func simulatedActivities(activities []sim.Activity) Table {
	table := Table{Columns: []string{"Made", "Reachable", "Activity"}}
	for _, a := range activities {
		var sizes []string
		for _, each := range area.All() {
			if bytes := a.Bytes[each.ID]; bytes > 0 {
				sizes = append(sizes, string(each.ID)+" "+humanize.Bytes(uint64(bytes)))
			}
		}
		name := a.Name
		if len(sizes) > 0 {
			name += " (" + strings.Join(sizes, ", ") + ")"
		}
		table.add(humanize.Count(a.Made), humanize.Count(a.Reachable), name)
	}
	return table
}
