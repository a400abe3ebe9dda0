package verdict

import (
	"fmt"
	"slices"
	"strings"

	"whyoom/internal/base/humanize"
	"whyoom/internal/diagnose"
	"whyoom/internal/incident/facts"
	"whyoom/internal/jvm/area"
	"whyoom/internal/jvm/footprint"
)

// ProcessesName names the processes of one program.
func ProcessesName(p footprint.Processes) string {
	if p.Count <= 1 {
		return p.Name
	}
	return humanize.Count(p.Count) + " " + p.Name + " processes"
}

// FilesName names the files in a folder.
func FilesName(f footprint.Folder) string {
	if f.Deleted {
		return humanize.Plural(f.Files, "deleted but open file") + " in " + f.Path
	}
	return humanize.Plural(f.Files, "file") + " in " + f.Path
}

// occupancyState starts the summary of a finding that rests on an account.
func occupancyState(p *facts.Process, f diagnose.Finding, o *facts.Occupancy) string {
	switch {
	case f.Status == diagnose.Failed && f.Area == area.Native:
		return nativeExhausted
	case f.Status == diagnose.Failed:
		return killState(p)
	case f.Status == diagnose.Inconclusive:
		return "No failure yet"
	case o.Fullness() >= facts.LittleRoom:
		return "The container is at " + humanize.Percent(o.Held(), o.Limit) + " of its limit"
	case o.Limit > 0:
		return "The container is at risk"
	}
	return "Native memory at risk"
}

// memoryEvidence splits what an account holds. The suspects among malloc's blocks get parts of their own.
func memoryEvidence(p *facts.Process, m facts.Measured, o *facts.Occupancy) (evidence []Evidence) {
	if limit, source := p.MemoryLimit(); m.Limit == 0 && limit > 0 {
		evidence = append(evidence, limitEvidence(p, limit, source))
	}
	total := humanize.Bytes(m.Held())
	if o.Limit > 0 {
		total += " of the limit of " + humanize.Bytes(o.Limit)
	}
	parts := heldParts(m, o.Suspects)
	lines := []string{total + whenMeasured(p, m) + ":", listParts(parts)}
	if m.Container != nil {
		if cached := m.Container.Parts.Of(footprint.PageCache); cached > m.Held()/20 {
			lines = append(lines, "another "+humanize.Bytes(cached)+" is page cache, which is no danger")
		}
	}
	memory := note("Memory", m.Source, append(lines, caveats(m)...)...)
	memory.Proof.Account = measuredAccount(parts, o, whenMeasured(p, m))
	return append(evidence, memory)
}

// whenMeasured is "" for a JVM that has not ended.
func whenMeasured(p *facts.Process, m facts.Measured) string {
	atKill := p.Native.AtKill
	switch {
	case m.From == facts.FromKernel:
		return ", at the kill"
	case m.From == facts.FromEmptyCgroup:
		return ", after the JVM had ended"
	case p.Kill == nil:
		return ""
	case atKill.Account != nil && !m.Time.IsZero() && atKill.Time.After(m.Time):
		return ", " + humanize.Span(max(1, atKill.Time.Sub(m.Time).Seconds())) + " before the kill"
	}
	return ", before the kill"
}

// heldParts add up to what the account holds.
func heldParts(m facts.Measured, suspects []facts.NativeSuspect) (parts footprint.Parts) {
	named := footprint.Parts{}
	for _, s := range suspects {
		if s.Measured.Account == m.Account && s.Use == footprint.MallocInUse && s.Group.What != "" {
			named = append(named, footprint.Part{Name: footprint.Use(s.Group.What), Bytes: s.Group.Resident})
		}
	}
	for _, part := range m.Parts {
		switch {
		case part.Name == footprint.MappedFiles, part.Name == footprint.SharedMemory && m.Container != nil:
			continue
		case part.Name == footprint.MallocInUse && len(named) > 0:
			part.Name, part.Bytes = "other malloc in use", part.Bytes-min(part.Bytes, named.Total())
		}
		parts = append(parts, part)
	}
	unexplained := footprint.Part{Name: "unexplained", Bytes: m.Unexplained}
	if m.Parts.Of(footprint.JavaHeap) == 0 {
		unexplained.Name = "the JVM"
	}
	if c := m.Container; c != nil {
		parts = append(parts, besideJVM(c, m.Resident > 0)...)
	}
	return append(slices.Concat(named, parts), unexplained).LargestFirst()
}

// besideJVM returns the container's parts that count, and tells whyoom from the other processes.
func besideJVM(c *footprint.Container, hasJVMsParts bool) (parts footprint.Parts) {
	for _, part := range c.Parts {
		switch {
		case part.Name == footprint.PageCache, part.Name == footprint.TheJVM && hasJVMsParts:
			continue
		case part.Name == footprint.OtherProcesses:
			own := min(part.Bytes, c.Watcher())
			parts = append(parts, footprint.Part{Name: "whyoom itself", Bytes: own})
			part.Bytes -= own
		}
		parts = append(parts, part)
	}
	return parts
}

// A part of less than one in this many is among "the rest".
const smallestListed = 40

func listParts(parts footprint.Parts) string {
	const most = 5
	total := parts.Total()
	rest := total
	var words []string
	for _, part := range parts[:min(len(parts), most)] {
		if part.Bytes < total/smallestListed {
			break
		}
		about := ""
		if part.Estimated {
			about = "about "
		}
		words = append(words, fmt.Sprint(part.Name, " ", about, humanize.Bytes(part.Bytes)))
		rest -= part.Bytes
	}
	if rest > 0 {
		words = append(words, "the rest "+humanize.Bytes(rest))
	}
	return strings.Join(words, ", ")
}

// caveats say where an account's figures are less than a measurement.
func caveats(m facts.Measured) (lines []string) {
	switch {
	case m.Parts.Of(footprint.JavaHeap) < m.Held()/smallestListed:
	case m.HeapFrom == facts.HeapAtMostLimit:
		lines = append(lines, "the heap was not measured: its figure is an estimate from its limit")
	case m.HeapFrom == facts.HeapAtMostCommitted, m.HeapFrom == facts.HeapAtPeak:
		lines = append(lines, "the heap's figure is from the GC log, and is the most that it is likely to have had")
	}
	if m.Partial {
		lines = append(lines, "the list of mappings is not whole")
	}
	if slices.Contains(m.Gaps, footprint.Swapped) {
		lines = append(lines, "some of the JVM is in swap, and is not counted")
	}
	return lines
}

// unseenEvidence says so where much happened between the account and the kill.
func unseenEvidence(p *facts.Process, o *facts.Occupancy) []Evidence {
	atKill := p.Native.AtKill
	e := note("Later", o.Source)
	if atKill.Account != nil {
		e = note("Later", atKill.Source)
	}
	if o.Unseen >= o.Held()/8 {
		e.Lines = append(e.Lines, "about "+humanize.Bytes(o.Unseen)+" more was taken before the kill, and no account shows by what")
	}
	if o.Container == nil && atKill.Account != nil && atKill.Container != nil {
		if beside := besideJVM(atKill.Container, true).LargestFirst(); beside.Total() >= o.Held()/8 {
			e.Lines = append(e.Lines, "beside the JVM, at the kill: "+listParts(beside))
		}
	}
	if len(e.Lines) == 0 {
		return nil
	}
	return []Evidence{e}
}

func growthOf(s facts.NativeSuspect) []Evidence {
	switch {
	case s.Seconds < 1:
		return nil
	case !s.Grows():
		return []Evidence{note("Growth", inFile(s.Measured.Source.Path), "none in "+humanize.Span(s.Seconds))}
	}
	return []Evidence{note("Growth", inFile(s.Measured.Source.Path), fmt.Sprintf("from %s to %s in %s",
		humanize.Bytes(s.Before), humanize.Bytes(s.Bytes), humanize.Span(s.Seconds)))}
}

// descriptorEvidence names the commonest descriptors, where they are far more than is usual.
func descriptorEvidence(m facts.Measured) []Evidence {
	const many = 300
	if len(m.Descriptors) == 0 || m.Descriptors[0].Count < many {
		return nil
	}
	d, source := m.Descriptors[0], inFile(m.Source.Path)
	line := humanize.Count(d.Count) + " descriptors of " + map[footprint.DescriptorKind]string{
		footprint.File:            "files in ",
		footprint.DeletedFile:     "deleted files in ",
		footprint.Directory:       "the directory ",
		footprint.Socket:          "sockets",
		footprint.Pipe:            "pipes",
		footprint.OtherDescriptor: "selectors, devices and the like",
	}[d.Kind] + d.Folder
	if d.Folder == "" {
		line = strings.TrimSuffix(strings.Replace(line, "the directory ", "directories", 1), " in ")
	}
	for _, added := range m.With {
		if added.OtherMoment && (added.From == facts.FromLinks || added.From == facts.FromLsof) {
			source, line = added.Source, line+", at an unknown time"
		}
	}
	return []Evidence{note("Open", source, line)}
}

// missingFromAccount says what would close the gaps of whyoom's own account.
func missingFromAccount(m facts.Measured) (all []Missing) {
	if m.From != facts.FromWhyoom {
		return nil
	}
	for _, gap := range m.Gaps {
		switch gap {
		case footprint.MemoryUnreadable:
			all = append(all, Missing{
				What: "malloc's blocks, since whyoom was not allowed to read the JVM's memory",
				How:  "Run it as root, or with CAP_SYS_PTRACE, or start the JVM with `whyoom run`.",
			})
		case footprint.OtherAllocator:
			all = append(all, otherAllocator(m.Malloc.Allocator))
		}
	}
	return all
}

const profileMalloc = "async-profiler's nativemem mode"

func otherAllocator(allocator footprint.Allocator) Missing {
	m := Missing{
		What: "malloc's blocks, which whyoom reads only with glibc, and not with " + string(allocator),
		How:  "Run once without it, or record with " + profileMalloc + " and give whyoom the recording.",
	}
	switch allocator {
	case footprint.Musl:
		m.How = "Run once on an image with glibc, or record with " + profileMalloc + " and give whyoom the recording."
	case footprint.Jemalloc:
		m.How = "Run with MALLOC_CONF=prof:true,lg_prof_interval:28, and give whyoom the .heap files."
	}
	return m
}
