package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"whyoom/internal/base/humanize"
	"whyoom/internal/jvm/area"
	"whyoom/internal/jvm/plan"
	"whyoom/internal/jvm/sizing"
)

// Plan shows how a JVM's areas add up. It shows one line for each other JVM in a manifest.
func Plan(p plan.Plan, others ...plan.Plan) Report {
	rest := struct {
		Others []plan.Plan `json:"others"`
	}{Others: orEmpty(others)}
	return Report{Values: []any{p, rest}, Page: func() Page { return planPage(p, others) }}
}

func planPage(p plan.Plan, others []plan.Plan) Page {
	page := Page{Title: p.FailsFirst.Summary, Alarm: p.Alarming() || p.RepeatsIncident()}
	page.add(launchFacts(p))
	add := func(heading string, blocks ...Block) {
		page.add(Heading(heading))
		page.add(blocks...)
	}
	if len(p.Warnings) > 0 {
		add("Flags to look at", warningFacts(p.Warnings))
	}
	if !p.Starts {
		page.add(Paragraph("The rest describes the JVM without the flags that it refuses."))
	}
	add("Areas", areaTable(p))
	add("Resident memory with a full heap (~ marks an estimate)", budgetPicture(p))
	if p.Budget.Headroom >= 0 && len(p.IfItGrows) > 0 { // otherwise each ends in the same kill
		add("If one area keeps growing, with the others as above", growthFacts(p))
	}
	add("Recommended", recommendedFacts(p))
	if len(others) > 0 {
		add("Other JVMs (--container NAME shows one in full)", otherPlans(others))
	}
	if len(p.Assumed) > 0 {
		page.add(Facts{fact("Assumed", p.Assumed...)})
	}
	return page
}

func launchFacts(p plan.Plan) Facts {
	line := fmt.Sprintf("JDK %d with the %s collector, %s, %s of memory",
		p.JDK, p.Collector, humanize.Plural(p.CPUs, "CPU"), humanize.Bytes(p.Memory))
	if p.Limits[area.Container] == nil {
		line += " assumed"
	}
	if p.Name != "" {
		line = p.Name + ": " + line
	}
	var lines []string
	for rest := p.Flags; len(rest) > 0; {
		source := rest[0].Source
		var texts []string
		for ; len(rest) > 0 && rest[0].Source == source; rest = rest[1:] {
			texts = append(texts, rest[0].Text)
		}
		lines = append(lines, strings.Join(texts, " ")+sourceNote(source))
	}
	if len(lines) == 0 {
		lines = []string{"none"}
	}
	facts := Facts{fact("JVM", line), fact("Flags", lines...)}
	if p.Incident != nil && p.Incident.Summary != p.FailsFirst.Summary {
		facts = append(facts, fact("Incident", p.Incident.Summary))
	}
	if p.Blamed != nil && p.Blamed.Summary() != p.FailsFirst.Summary {
		facts = append(facts, fact("Cause", p.Blamed.Summary()))
	}
	return facts
}

func warningFacts(warnings []plan.Warning) (facts Facts) {
	for _, w := range warnings {
		label := "Warning"
		problem := w.Problem
		if w.Rule == plan.RefusedRule {
			label = "Refused"
		}
		if w.Flag != "" {
			problem = w.Flag + ": " + problem
		}
		facts = append(facts, fact(label, problem, w.Fix))
	}
	return facts
}

func areaTable(p plan.Plan) Table {
	table := Table{Columns: []string{"Area", "Initial", "Limit", "Set by"}, Names: 1}
	for _, a := range p.Areas {
		name := area.Get(a.ID).Name
		initial := "-"
		if a.Within != "" {
			name = margin + name
		}
		if a.Initial > 0 {
			initial = humanize.Bytes(a.Initial)
		}
		table.add(name, initial, limitText(a.Limit), cmp.Or(a.SetBy, "default")+areaNote(p, a))
	}
	return table
}

func limitText(limit *uint64) string {
	if limit == nil {
		return "none"
	}
	return humanize.Bytes(*limit)
}

func areaNote(p plan.Plan, a plan.Area) string {
	switch layout := p.Layout; {
	case a.ID == area.Heap:
		notes := "; 8-byte references"
		if layout.CompressedOops {
			notes = "; 4-byte references"
		}
		if layout.CompactHeaders {
			notes += ", compact headers"
		}
		if layout.RegionSize > 0 {
			notes += ", regions of " + humanize.Bytes(layout.RegionSize)
		}
		return notes
	case a.ID == area.Survivors && p.Collector.FixedGenerations():
		return "; each of two"
	case a.ID == area.Direct && a.SetBy == "":
		return "; follows the heap"
	case a.ID == area.Stack:
		return "; for each thread"
	}
	return ""
}

// budgetPicture lays the parts end to end, each on its own line, with the limit as a line through them all.
func budgetPicture(p plan.Plan) Table {
	const width = 44
	scale := float64(max(p.Memory, p.Budget.Total))
	cell := func(bytes uint64) int {
		return int(math.Round(float64(bytes) * width / scale))
	}
	limit := cell(p.Memory)
	bar := func(from, to uint64, mark string) string {
		cells := slices.Repeat([]string{" "}, width)
		start := min(cell(from), width-1)
		copy(cells[start:], slices.Repeat([]string{mark}, max(cell(to)-start, 1)))
		return strings.Join(slices.Insert(cells, limit, "|"), "")
	}
	ruler := strings.Repeat(" ", limit) + "| " + humanize.Bytes(p.Memory)
	table := Table{Columns: []string{"Use", "Size", ruler}, Names: 1}
	var sum uint64
	for _, part := range p.Budget.Parts {
		mark := "█"
		if part.Estimated {
			mark = "▒"
		}
		table.add(part.Use.Name(), part.Size(), bar(sum, sum+part.Bytes, mark))
		sum += part.Bytes
	}
	last := []string{"headroom", "~" + humanize.Bytes(uint64(p.Budget.Headroom)), bar(sum, p.Memory, "·")}
	if p.LacksBlamed() {
		last[0] = "not accounted for"
	}
	if p.Budget.Headroom < 0 {
		last = []string{"over the limit", "~" + humanize.Bytes(uint64(-p.Budget.Headroom)), bar(p.Memory, sum, "!")}
	}
	table.Rows = append(table.Rows, last)
	return table
}

func growthFacts(p plan.Plan) (facts Facts) {
	for _, failure := range p.IfItGrows {
		facts = append(facts, fact(area.Get(failure.Area).Name, failure.Summary))
	}
	return facts
}

func editFacts(edits plan.Edits) (facts Facts) {
	var changed, removed []string
	for _, change := range edits.Change {
		changed = append(changed, change.Text+" to "+change.To+sourceNote(change.Source))
	}
	for _, flag := range edits.Remove {
		removed = append(removed, flag.Text+sourceNote(flag.Source))
	}
	if len(edits.Add) > 0 {
		facts = append(facts, command("Add", edits.Add...))
	}
	if len(changed) > 0 {
		facts = append(facts, fact("Change", changed...))
	}
	if len(removed) > 0 {
		facts = append(facts, fact("Remove", removed...))
	}
	if len(facts) == 0 {
		return Facts{fact("Keep", "All flags, as they are.")}
	}
	return append(facts, fact("Keep", "All other flags, as they are."))
}

// sourceNote follows a flag that is not on the command line.
func sourceNote(source sizing.Source) string {
	if source == sizing.CommandLine {
		return ""
	}
	return "  [" + string(source) + "]"
}

func recommendedFacts(p plan.Plan) Facts {
	r := p.Recommended
	if p.Starts && p.IsBeyondFlags() {
		return Facts{fact("None", r.Caveat)}
	}
	facts := editFacts(r.Edits)
	if r.Memory != p.Memory {
		advice := fmt.Sprintf("Raise it to %s: %s leaves no safe room for a heap.",
			humanize.Bytes(r.Memory), humanize.Bytes(p.Memory))
		facts = append(facts, fact("Limit", advice))
	}
	headroom := fmt.Sprintf("~%s (%s) with the heap, the classes, the code and the buffers all at their limits",
		humanize.Bytes(r.Headroom), humanize.Percent(r.Headroom, r.Memory))
	if !p.LacksBlamed() {
		facts = append(facts, fact("Headroom", headroom))
	}
	if r.MemoryForHeap > 0 {
		advice := fmt.Sprintf("Keep the heap of %s, and raise the limit to %s.",
			humanize.Bytes(*p.Limits[area.Heap]), humanize.Bytes(r.MemoryForHeap))
		facts = append(facts, fact("Or", advice))
	}
	if r.Caveat != "" {
		facts = append(facts, fact("But", r.Caveat))
	}
	return facts
}

func otherPlans(plans []plan.Plan) Table {
	table := Table{Columns: []string{"Container", "Limit", "Heap", "Warnings", "Outcome"}, Names: 1}
	for _, p := range plans {
		table.add(
			p.Name, limitText(p.Limits[area.Container]), humanize.Bytes(*p.Limits[area.Heap]),
			humanize.Count(len(p.Warnings)), p.FailsFirst.Summary,
		)
	}
	return table
}
