package verdict

import (
	"fmt"
	"strings"

	"whyoom/internal/base/humanize"
	"whyoom/internal/diagnose"
	"whyoom/internal/diagnose/rules"
	"whyoom/internal/incident/facts"
	"whyoom/internal/jvm/area"
)

func dataTooLarge(p *facts.Process, cause rules.DataTooLarge) account {
	var a account
	a.fix = "Raise " + heapFlag(p) + ". If the larger heap fills too, it is a leak: take a heap dump then."
	if cause.Holder != nil {
		a = aboutHolder(p, cause.Holder.Holder)
		a.fix = "If this holder is meant to be so large, raise " + heapFlag(p) + ". Otherwise keep less in it."
	}
	switch {
	case cause.AtStartup:
		a.cause = "it is too small for the data that the program loads at its start"
	case cause.Level:
		a.cause = "it is too small for the live set, which has stopped growing"
	default:
		a.cause = "the data may be meant to be this large, and the heap too small"
	}
	a.check = "With a larger -Xmx, such data levels off, and a leak fills that too."
	return a
}

// heapFlag names -Xmx, with the present limit where that is known.
func heapFlag(p *facts.Process) string {
	if p.Heap.Limit == 0 || p.Heap.AtLeast {
		return "-Xmx"
	}
	limit := p.Heap.Limit
	if p.GC != nil && p.GC.LimitStated {
		limit = p.GC.Limit // a dump's figure leaves out a survivor space
	}
	return "-Xmx, which is now about " + humanize.Bytes(limit)
}

func tooSmallToStart() account {
	return account{
		cause:   "it is too small for the program to start",
		culprit: "the heap's limit, which the JVM's own objects almost fill",
		fix:     "Raise -Xmx. Check its unit too: -Xmx4m is 4 MiB, and -Xmx4g is 4 GiB.",
	}
}

func noHolder(p *facts.Process, cause rules.NoHolder) account {
	a := account{
		cause:    "no one holder stands out, so the limit may be too low",
		fix:      "Raise " + heapFlag(p) + ". If the heap fills again, give whyoom both dumps to see what grew.",
		check:    checkGrowth,
		evidence: largestHolders(p.Dump),
		next:     heapCommand(p.Dump, "histogram"),
	}
	if cause.AtStartup {
		a.cause = "it is too small for the application to start"
	}
	return a
}

func severalCollections(p *facts.Process, cause rules.SeveralCollections) account {
	a := account{
		cause: "a leak in several collections",
		fix: sentences("Limit the size of these collections, or remove entries that are no longer needed.",
			onlyDelays(area.Heap)),
		check: checkGrowth,
		next:  heapCommand(p.Dump, "suspects"),
	}
	var names []string
	for i, h := range cause.Holders {
		names = append(names, HolderName(h.Holder))
		label := "Also"
		if i == 0 {
			label = "Holder"
		}
		a.evidence = append(a.evidence, note(label, inFile(p.Dump.Path),
			briefLines(p.Dump, h, otherStepsShown)...))
	}
	a.culprit = strings.Join(names, "; ")
	return a
}

func grower(p *facts.Process, cause rules.Grower) account {
	a := account{
		cause:   "a leak, in a holder that is not the largest",
		culprit: cause.Name(),
		short:   cause.Name() + ": it grew by " + humanize.Bytes(uint64(cause.Growth)),
		fix: sentences("Limit the size of the holder that grew, or remove entries that are no longer needed.",
			onlyDelays(area.Heap)),
		check: "A third dump shows whether it keeps growing.",
		next:  diffCommand(p.Growth),
	}
	a.evidence = usageEvidence(p.Code, p.Code.Growers[cause.Name()], diagnose.Leak)
	a = a.withCulprit(inFile(p.Dump.Path))
	a.evidence[0] = a.evidence[0].about(GrowthBetweenDumps)
	a.evidence = append(a.evidence, largestHolders(p.Dump)[:min(1, len(p.Dump.Holders))]...)
	return a
}

// diffCommand is nil where the dumps are in an archive, so that no path leads to each.
func diffCommand(g *facts.Growth) []string {
	if g.Earlier.Argument != g.Earlier.Path || g.Later.Argument != g.Later.Path {
		return nil
	}
	return heapCommand(g.Earlier, "diff", g.Later.Path)
}

func humongousWaste(p *facts.Process, cause rules.HumongousWaste) account {
	a := account{culprit: "arrays of about " + humanize.Bytes(cause.TypicalSize), evidence: largestHolders(p.Dump)}
	if cause.Holder != nil {
		a = aboutHolder(p, cause.Holder.Holder)
	}
	a.cause = "large arrays waste " + humanize.Bytes(cause.Wasted) + " in G1's humongous regions"
	a.fix = regionFix(cause)
	a.check = "If the heap fills again without that waste, it is a leak."
	return a
}

func regionFix(waste rules.HumongousWaste) string {
	smaller := "keep each array under " + humanize.Bytes(waste.RegionSize/2)
	if waste.BetterRegion == 0 {
		return "Use -XX:+UseParallelGC, which has no regions, or " + smaller + "."
	}
	return fmt.Sprintf("Set -XX:G1HeapRegionSize=%dm, or %s.", waste.BetterRegion>>20, smaller)
}

func wasteEvidence(p *facts.Process) []Evidence {
	waste, matters := rules.WasteIn(p)
	if !matters {
		return nil
	}
	line := fmt.Sprintf("%s more is unusable: each of %s of about %s takes whole G1 regions of %s (humongous)",
		humanize.Bytes(waste.Wasted), humanize.Plural(waste.Arrays, "array"),
		humanize.Bytes(waste.TypicalSize), humanize.Bytes(waste.RegionSize))
	return []Evidence{note("Wasted", inFile(p.Dump.Path), line)}
}

func virtualThreads(p *facts.Process) account {
	d := p.Dump
	notes := []string{"Their stacks take about " + humanize.Bytes(d.Virtual.Stacks) +
		", which the live size leaves out."}
	if d.Unreachable > d.Virtual.Stacks/10 {
		notes = append(notes, "It also leaves out "+humanize.Bytes(d.Unreachable)+
			" that their local variables probably keep.")
	}
	return account{
		cause:   "too many virtual threads at once",
		culprit: humanize.Plural(d.Virtual.Count, "virtual thread"),
		fix: "Limit how many are in progress at the same time: acquire a Semaphore before each is started or submitted, " +
			"and not inside it. Find what they wait for, too.",
		evidence: makerEvidence(p.Code, p.Code.VirtualThreadMakers),
		next:     heapCommand(d, "threads"),
	}.withCulprit(inFile(d.Path), notes...)
}

func dumpCut(p *facts.Process) account {
	a := account{
		state: "The JVM ran out of memory",
		cause: "too little of the dump is left to say why",
		fix:   "Get the whole dump, or capture the next failure.",
		next:  heapCommand(p.Dump, "threads"),
	}
	if p.Dump.Live > facts.IdleHeap/4 {
		a.state, a.cause = heapState(p), "what held the memory may be in the lost part of the dump"
		a.fix = sentences(a.fix, "Until then, look for what keeps the largest objects.")
		a.evidence = largestHolders(p.Dump)
	}
	return a
}
