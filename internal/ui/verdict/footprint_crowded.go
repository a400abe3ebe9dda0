package verdict

import (
	"fmt"
	"slices"

	"whyoom/internal/base/humanize"
	"whyoom/internal/diagnose"
	"whyoom/internal/diagnose/rules"
	"whyoom/internal/evidence/gclog"
	"whyoom/internal/incident/facts"
	"whyoom/internal/jvm/footprint"
)

func crowded(p *facts.Process, f diagnose.Finding, c rules.Crowded) account {
	o := c.Occupancy
	a := account{
		state:   occupancyState(p, f, o),
		cause:   "the limit is too low for this JVM",
		culprit: "no one part: the JVM needs " + humanize.Bytes(o.Outside) + " outside the heap, and none of that is unusual",
		fix:     "Raise the container's limit to " + limitFor(o) + ".",
	}
	if c.ByHeap {
		a.cause = killCauses[rules.HeapTooLarge]
		a.culprit, a.fix = describeLargeHeap(p, c)
	}
	if c.ByHeap && o.Heap < o.Outside && p.RunningPID() != 0 {
		a.fix = sentences("Most of the memory is outside the heap, so first see whether that grows. If it does not:", a.fix)
		a.next = []string{"whyoom", "native", fmt.Sprint(p.RunningPID()), "--again", "1m"}
	}
	a.evidence = slices.Concat(memoryEvidence(p, o.Measured, o), unseenEvidence(p, o), killEvidence(p))
	if c.ByHeap {
		a = a.withCulprit(heapLimitSource(p, o.Source))
	} else {
		a = a.withCulprit(o.Source)
	}
	if d := p.Dump; c.ByHeap && d != nil && d.LargestShare() >= 0.5 && d.Live > o.Limit/4 && !d.Holders[0].Reclaimable {
		a.holder, a.next = d.Holders[0], pathsCommand(d, d.Holders[0])
		a.evidence = slices.Concat(holderEvidence(d, a.holder, "Holder"), a.evidence)
		a.fix = sentences("This holder has most of the heap. If it keeps growing, it is a leak, so limit it. Otherwise:", a.fix)
	}
	return a
}

// heapLimitSource returns the file that gives the heap's limit, where that is not the account or the kernel's log.
func heapLimitSource(p *facts.Process, otherwise facts.Source) facts.Source {
	switch flag := p.FlagSource("-Xmx"); {
	case flag.Path != "":
		return inFile(flag.Path)
	case p.GC != nil:
		return inFile(p.GC.Run.Path)
	}
	return otherwise
}

func describeLargeHeap(p *facts.Process, c rules.Crowded) (culprit, fix string) {
	const step = 16 << 20
	o := c.Occupancy
	culprit = fmt.Sprintf("a heap that may grow to %s, beside %s that the JVM needs outside it",
		humanize.Bytes(max(o.Account.Heap.Limit, p.Heap.Limit, o.Parts.Of(footprint.JavaHeap))), humanize.Bytes(o.Outside))
	raise := "the container's limit to " + limitFor(o) + "."
	fits := (o.Limit - min(o.Limit, neededOutside(o))) * 15 / 16 / step * step
	if facts.ShapeOf(p.GC) == gclog.Rising {
		return culprit, leakInHeap(fmt.Sprintf("-Xmx%dm", max(fits, step)>>20), limitFor(o))
	}
	if fits < 2*step || p.GC != nil && p.GC.Live > fits*3/4 || p.Dump != nil && p.Dump.Live > fits*3/4 {
		return culprit, "Raise " + raise + " A heap that fits would be too small."
	}
	return culprit, fmt.Sprintf("Lower the heap to -Xmx%dm, with -Xms no larger, or raise %s If the smaller heap then "+
		"fails with an OutOfMemoryError, the program needs or leaks more, and a dump shows which.", fits>>20, raise)
}

// withMargin allows for growth of what is outside the heap.
func withMargin(outside uint64) uint64 { return outside + max(outside/4, 24<<20) }

// neededOutside is the room to leave beside the heap. Metadata that was still rising had not reached its size.
func neededOutside(o *facts.Occupancy) uint64 {
	if o.MetadataRises {
		return withMargin(o.Outside + o.Parts.Of(footprint.ClassMetadata))
	}
	return withMargin(o.Outside)
}

// limitFor is a container's limit that has room for a full heap and all the rest.
func limitFor(o *facts.Occupancy) string {
	const step = 64 << 20
	needed := max(o.FullHeap+neededOutside(o), o.Limit+o.Limit/8)
	return humanize.Bytes((needed + step - 1) / step * step)
}
