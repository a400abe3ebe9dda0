package verdict

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"whyoom/internal/base/humanize"
	"whyoom/internal/diagnose"
	"whyoom/internal/diagnose/rules"
	"whyoom/internal/evidence/snapshot"
	"whyoom/internal/incident/facts"
	"whyoom/internal/jvm/area"
)

// background is the evidence that follows a verdict's own.
func background(o diagnose.Outcome, v Verdict) []Evidence {
	p := o.Process
	return slices.Concat(
		growthEvidence(p.Growth),
		errorEvidence(p, v),
		statedLimit(p, o.Verdict),
		failedWork(p, v),
		dumpEvidence(p, o.Verdict),
		phdEvidence(p, v),
		otherOwners(p, v),
		gcEvidence(p, v.Area),
		jstatEvidence(p),
		javacoreEvidence(p, v),
		profileBackground(o),
		recordingEvidence(p.Recording),
		capturedAreas(p),
		warnings(p, v.Status),
		deadlocks(p),
		otherDumps(p),
		otherErrors(p),
		classesEvidence(p),
	)
}

func describeError(e *facts.Error) string {
	line := strings.TrimPrefix(e.Said, "java.lang.")
	if e.Thread != "" {
		line += ` in thread "` + e.Thread + `"`
	}
	if frame := e.Trace().OwnFrame(); frame != "" {
		line += ", at " + frame
	}
	return line
}

func errorEvidence(p *facts.Process, v Verdict) (evidence []Evidence) {
	// The kernel's own line is among a kill's evidence.
	showsKill := slices.ContainsFunc(v.Evidence, func(e Evidence) bool { return e.Label != "Platform" })
	if p.Error != nil && (p.Error.Area != area.Container || !showsKill) {
		line := describeError(p.Error)
		if p.Source != "" {
			line = p.Source + ": " + line
		}
		evidence = append(evidence, note("Error", p.Error.Source(), line))
	}
	// -XX:+ExitOnOutOfMemoryError logs no trace, but the dump has it.
	if p.HasOOMDump() && (p.Error == nil || len(p.Error.Frames) == 0 && len(p.Dump.OOM.Frames) > 0) {
		label, line := "Error", "OutOfMemoryError in "+describeThread(p.Dump.OOM)
		if p.Error != nil {
			label, line = "Thread", describeThread(p.Dump.OOM)
		}
		evidence = append(evidence, note(label, inFile(p.Dump.Path), line).inThread(p.Dump.OOM.Thread))
	}
	if len(evidence) > 0 && v.Area == area.Heap && v.Holder != nil && p.IsBystander(v.Holder) {
		last := &evidence[len(evidence)-1]
		last.Lines = append(last.Lines, "Its stack trace shows a bystander, not the holder.")
	}
	return evidence
}

func describeThread(t *facts.OOMThread) string {
	text := "a thread that the dump does not name"
	if t.Thread != nil {
		text = t.Thread.ThreadName()
	}
	if frame := t.Trace().OwnFrame(); frame != "" {
		text += ", at " + frame
	}
	return text
}

// dumpEvidence is the heap's size, what else the dump shows, and any damage to it.
func dumpEvidence(p *facts.Process, f diagnose.Finding) []Evidence {
	d := p.Dump
	if d == nil {
		return nil
	}
	line := humanize.Bytes(d.Live) + " live in " + humanize.Plural(d.Objects, "object")
	switch limit := p.Heap.Limit; {
	case limit > 0 && p.Heap.AtLeast:
		line += ", with a limit of " + humanize.Bytes(limit) + " or more"
	case limit > 0:
		line += fmt.Sprintf(", %s of a limit of about %s", humanize.Percent(d.Live, limit), humanize.Bytes(limit))
	}
	if d.Version != "" {
		line += "; Java " + d.Version
	}
	size := note("Heap", inFile(d.Path), line)
	size.NamesFile = true
	if d.SoftlyHeld > d.Live/10 {
		size.Lines = append(size.Lines, humanize.Bytes(d.SoftlyHeld)+
			" of that is softly held, and is freed when the heap needs room")
	}
	evidence := slices.Concat([]Evidence{size}, wasteEvidence(p), directEvidence(d, f))

	_, isBlamed := f.Cause.(rules.LeakedLoaders)
	if old := d.OldLoaders; old.Stopped && !isBlamed {
		count := fmt.Sprintf("%s of stopped applications, with %s; one is kept by:",
			humanize.Plural(old.Loaders, "class loader"), humanize.Plural(old.Classes, "class"))
		evidence = append(evidence, note("Stopped", inFile(d.Path),
			append([]string{count}, old.Pin.Short(stepsShown)...)...).atEndOf(old.Pin))
	}
	if d.Condition.Truncated {
		evidence = append(evidence, note("Damage", inFile(d.Path), d.Condition.Lines()...))
	}
	return evidence
}

func growthEvidence(g *facts.Growth) []Evidence {
	if g == nil {
		return nil
	}
	line := fmt.Sprintf("the live heap went from %s in %s to %s",
		humanize.Bytes(g.Before.Bytes), filepath.Base(g.Before.Path), humanize.Bytes(g.After.Bytes))
	if g.Seconds() >= 1 {
		line += ", " + humanize.Span(g.Seconds()) + " later"
	}
	lines := []string{line}
	for _, h := range g.Growers() {
		line := "+" + humanize.Bytes(uint64(h.Growth)) + " " + h.Name()
		if detail := h.Detail(); detail != "" {
			line += "; " + detail
		}
		lines = append(lines, line)
	}
	return []Evidence{note("Growth", inFile(g.After.Path), lines...).about(GrowthBetweenDumps)}
}

func jstatEvidence(p *facts.Process) []Evidence {
	samples := p.Jstat.Value
	if samples == nil || samples.FutileFullGCs == 0 {
		return nil
	}
	line := fmt.Sprintf("%s left the old generation %.0f%% full",
		humanize.Plural(samples.FutileFullGCs, "full collection"), samples.LastOldPercent)
	return []Evidence{note("jstat", p.Jstat.At(samples.Line), line)}
}

// areaRate is for a second where a minute at that pace would be more than the area has.
func areaRate(a snapshot.Area) string {
	if a.PerHour/60 > a.Used && a.PerHour >= 3600 {
		return a.ID.Amount(a.PerHour/3600) + " a second"
	}
	return a.ID.Amount(a.PerHour/60) + " a minute"
}

// capturedAreas lists the heap, and each other area that is half full or rising.
func capturedAreas(p *facts.Process) []Evidence {
	if p.Capture.Value == nil {
		return nil
	}
	var lines []string
	for _, a := range p.Capture.Value.Areas {
		isRising := a.PerHour >= 60 && a.ID != area.Stack
		if a.ID != area.Heap && a.ID != area.Container && facts.ShareOfLimit(a) < 0.5 && !isRising {
			continue
		}
		line := fmt.Sprintf("%s: %s", a.ID, a.ID.Amount(a.Used))
		if a.Limit > 0 {
			line += fmt.Sprintf(" of %s (%s)", a.ID.Amount(a.Limit), humanize.Percent(a.Used, a.Limit))
		}
		if isRising {
			line += ", rising by " + areaRate(a)
		}
		lines = append(lines, line)
	}
	if lines == nil {
		return nil
	}
	return []Evidence{note("Areas", inFile(p.Capture.Path), lines...)}
}

// warnings are shown where nothing has failed. After a failure, they are its cause or beside the point.
func warnings(p *facts.Process, status diagnose.Status) (evidence []Evidence) {
	if status == diagnose.Failed {
		return nil
	}
	for _, w := range p.Warnings {
		evidence = append(evidence, warningEvidence(w))
	}
	return evidence
}

// deadlocks are no memory failure, but are often why a queue or a pool grew.
func deadlocks(p *facts.Process) []Evidence {
	const shown = 10
	dump := p.Threads.Value
	if dump == nil || dump.Deadlocks == 0 {
		return nil
	}
	names := strings.Join(dump.Deadlocked[:min(len(dump.Deadlocked), shown)], ", ")
	return []Evidence{note("Deadlock", inFile(p.Threads.Path),
		humanize.Plural(dump.Deadlocks, "deadlock")+", among "+names)}
}

// otherDumps has a line for each further dump of the same process.
func otherDumps(p *facts.Process) (evidence []Evidence) {
	for _, d := range p.Dumps {
		if d == p.Dump || p.Growth != nil && d == p.Growth.Earlier {
			continue
		}
		line := "another dump, with " + humanize.Bytes(d.Live) + " live"
		if d.LargestShare() >= facts.DominantShare {
			line += "; the largest holder is " + HolderName(d.Holders[0].Holder)
		}
		other := note("Other", inFile(d.Path), line)
		other.NamesFile = true
		evidence = append(evidence, other)
	}
	return evidence
}

func otherErrors(p *facts.Process) (evidence []Evidence) {
	for _, e := range p.OtherErrors {
		label := "Later"
		if p.Error == nil || e.Path != p.Error.Path {
			label = "Other"
		} else if e.Order < p.Error.Order {
			label = "Earlier"
		}
		evidence = append(evidence, note(label, e.Source(), describeError(e)))
	}
	return evidence
}
