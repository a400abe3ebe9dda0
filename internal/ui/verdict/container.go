package verdict

import (
	"cmp"
	"fmt"
	"path"
	"slices"

	"whyoom/internal/base/humanize"
	"whyoom/internal/diagnose/rules"
	"whyoom/internal/evidence/gclog"
	"whyoom/internal/incident/facts"
	"whyoom/internal/jvm/plan"
)

const (
	killedState     = "The kernel killed the JVM for its memory"
	lookOutsideHeap = "Set -XX:MaxDirectMemorySize and -XX:MaxMetaspaceSize, so that either fails with a Java error. " +
		"If neither does, look for unclosed zlib streams and native libraries, and try MALLOC_ARENA_MAX=2. " + makesItWorse
)

// boundingAdvice says how to bound a part outside the heap.
var boundingAdvice = map[plan.Use]string{
	plan.Stacks:   "Bound the number of threads; a thread dump shows which pool has them.",
	plan.Buffers:  "Set -XX:MaxDirectMemorySize to what fits, and find the buffers' owner in a heap dump.",
	plan.Metadata: "Set -XX:MaxMetaspaceSize to what fits, and look for generated classes in a heap dump.",
}

var killCauses = map[rules.KillReason]string{
	rules.UnknownReason: "these files do not show what took it",
	rules.MachineFull:   "the whole machine was short of memory",
	rules.HeapTooLarge:  "the heap leaves too little for the rest",
	rules.LargePart:     "an area outside the heap is too large",
	rules.Untracked:     "much of it is outside what the JVM tracks",
	rules.OutsideHeap:   "probably something outside the heap took it",
}

// killState starts the summary.
func killState(p *facts.Process) string {
	switch {
	case p.Kill == nil && p.Native.JVMSpared:
		return "The kernel killed " + p.Native.Victim.Value.Name + ", in the JVM's container"
	case p.Kill == nil, p.Kill.IsPresumed():
		return "The JVM was killed, probably for its memory"
	case isEvicted(p):
		return "Kubernetes evicted the pod"
	case p.Kill.Oomd.Value != nil:
		return oomdState(p.Kill.Oomd.Value)
	case p.Kill.Watchdog.Value != nil:
		return "The JVM passed its limit on memory, where a container would be killed"
	}
	return killedState
}

func isEvicted(p *facts.Process) bool {
	k := p.Kill
	return k != nil && k.Kernel.Value == nil && k.Runtime.Value != nil && k.Runtime.Value.Evicted
}

func killed(p *facts.Process, cause rules.Killed) account {
	a := account{state: killState(p), cause: killCauses[cause.Reason], evidence: killEvidence(p)}
	a.culprit, a.fix = describeKill(p, cause)
	if cause.Reason == rules.HeapTooLarge && facts.ShapeOf(p.GC) == gclog.Rising {
		a.cause = "the live set kept growing, in a heap that leaves too little for the rest"
	}
	b, o := cause.Budget, cause.Occupancy
	switch {
	case o != nil && len(heldParts(o.Measured, nil)) > 1 && (b == nil || !b.Measured):
		a.evidence = slices.Concat(a.evidence, memoryEvidence(p, o.Measured, o), unseenEvidence(p, o))
	case b != nil:
		a.evidence = append(a.evidence, budgetEvidence(p, b)...)
	}
	if o != nil {
		a.evidence = append(a.evidence, descriptorEvidence(o.Measured)...)
	}
	a.evidence = append(a.evidence, nativeGrowth(p)...)
	if cause.Reason != rules.HeapTooLarge && p.Dump == nil {
		a.evidence = append(a.evidence, neverClosed(p.Code)...)
	}
	if b == nil && cause.Reason != rules.MachineFull {
		return a
	}
	if b != nil && cause.Reason != rules.Untracked { // which no flag limits
		a.next = planCommand(b.Request)
	}
	source := inFile(bestSource(p).Path)
	if cause.Reason == rules.HeapTooLarge {
		source = heapLimitSource(p, source)
	}
	return a.withCulprit(source)
}

// planCommand gives all that the verdict's own plan rests on, so that both have the same figures.
func planCommand(r plan.Request) []string {
	command := []string{"whyoom", "plan", "--jdk", fmt.Sprint(r.JDK), "--memory", fmt.Sprint(r.Memory>>20, "m")}
	command = append(command, r.Load.Options()...)
	if len(r.Args) == 0 {
		return command
	}
	return slices.Concat(command, []string{"--"}, r.Args)
}

func describeKill(p *facts.Process, cause rules.Killed) (culprit, fix string) {
	const wholeProcess = "the process as a whole: the heap and everything outside it"
	b := cause.Budget
	switch cause.Reason {
	case rules.MachineFull:
		if cause.IsMostlyOutside() {
			return "about " + humanize.Bytes(cause.Outside()) + " outside the heap", lookOutsideHeap
		}
		if isEvicted(p) {
			return "the node's memory, which the pod shares with others",
				"Set resources.requests.memory to what the pod really uses, and the limit to the same. " +
					"A node first evicts the pods that use more than they request. " +
					"If the use is more than you expect, lower -Xmx or look for a leak."
		}
		return "the machine's memory, which the JVM shares with other processes",
			"Check that -Xmx, with a quarter more for the rest of the JVM, fits beside the other processes. " +
				"If not, lower it, move them away, or add memory or swap. " +
				"If it fits, another process or something outside the heap has grown."
	case rules.HeapTooLarge:
		setting := b.HeapFlag
		if !slices.Contains(p.Flags.Args(), setting) {
			setting = "a heap of " + humanize.Bytes(b.HeapLimit)
		}
		if b.HeapLimit > 2*b.Request.Memory {
			return "a heap that may grow to " + humanize.Bytes(b.HeapLimit) + ", far past the container's limit",
				sentences(resize(p, b.Plan), whyPastTheLimit(p))
		}
		rest := b.Request.Memory - min(b.HeapLimit, b.Request.Memory)
		return setting + " leaves " + humanize.Bytes(rest) + " for all that is outside the heap", resize(p, b.Plan)
	case rules.LargePart:
		part := b.LargestOutside
		return humanize.Bytes(part.Bytes) + " of " + part.Use.Name() + ", outside the heap",
			cmp.Or(boundingAdvice[part.Use], "Find why that is so large.") +
				" If all of it is needed, raise the container's limit."
	case rules.Untracked:
		return humanize.Bytes(b.Unexplained) +
				" that the JVM does not track: native libraries, malloc's arenas, or growth since the report",
			"Look for unclosed Inflaters, Deflaters and other native resources, and try MALLOC_ARENA_MAX=2. " +
				makesItWorse
	case rules.OutsideHeap:
		if cause.IsMostlyOutside() {
			return "about " + humanize.Bytes(cause.Outside()) + " outside the heap and the JVM's usual areas",
				lookOutsideHeap
		}
		if b.HeapFlag == "" {
			return wholeProcess, "If the JVM has a -Xmx that the evidence lacks, check that it fits. " +
				"Otherwise the heap is not the cause. " + lookOutsideHeap
		}
		return "something outside the heap, since even a full heap leaves about " + humanize.Bytes(b.Unexplained) +
				" unexplained",
			lookOutsideHeap
	}
	return wholeProcess, "Raise the memory limit of its container or service. " +
		"That is the cure if the JVM dies soon after each start, and otherwise gives you time. " +
		"Check that -Xmx leaves a quarter of the limit free, and at least 150 MiB. " +
		"A smaller heap helps only if the heap was the cause, so measure first."
}

// whyPastTheLimit says how a heap came to be sized without the container, unless the user chose its sizes.
func whyPastTheLimit(p *facts.Process) string {
	if _, ignores := p.Flags["-XX:-UseContainerSupport"]; ignores {
		return "Remove -XX:-UseContainerSupport, with which the JVM takes its sizes from the machine's memory."
	}
	const alwaysSeesLimits = 17
	if p.Flags["-Xms"] != "" || p.JDK >= alwaysSeesLimits {
		return ""
	}
	return "If you set no size, this JVM took one from the machine's memory, " +
		"as Java does before 8u191, and under cgroup v2 before 8u372 and 11.0.16."
}

func resize(p *facts.Process, made plan.Plan) string {
	r := made.Recommended
	switch {
	case r.MemoryForHeap > 0 && facts.ShapeOf(p.GC) == gclog.Rising:
		return leakInHeap(r.Flags[0], humanize.Bytes(r.MemoryForHeap))
	case r.Memory > made.Memory:
		return "Raise the container's limit to " + humanize.Bytes(max(r.Memory, r.MemoryForHeap)) + "."
	case r.MemoryForHeap == 0:
		return "The heap can stay as it is."
	}
	return fmt.Sprintf("Lower the heap to %s, with -Xms no larger, or raise the container's limit to %s.", r.Flags[0],
		humanize.Bytes(r.MemoryForHeap))
}

// leakInHeap is for a heap that did not fit because its live set kept growing.
func leakInHeap(heapFlag, limit string) string {
	return "The live set in the heap keeps growing, so look for a leak there. With " + heapFlag +
		" and -XX:+HeapDumpOnOutOfMemoryError, the JVM writes a dump before it can be killed. " +
		"If the data is needed, raise the container's limit to " + limit + "."
}

func killEvidence(p *facts.Process) (evidence []Evidence) {
	k := p.Kill
	if victim := p.Native.Victim.Value; victim != nil {
		lines := []string{fmt.Sprintf("killed process %d (%s), which had %s", victim.PID, victim.Name,
			humanize.Bytes(victim.Resident))}
		if victim.Limit > 0 && victim.Resident > victim.Limit {
			lines[0] += ", with mapped files that the limit need not count"
		}
		if k != nil && k.Kernel.Value != nil && k.Kernel.Value.WithGroup {
			lines = append(lines, "and with it the JVM, since memory.oom.group ends the whole container")
		}
		if victim.Others > 0 && !victim.InCgroup {
			lines = append(lines, "in the table above that line, other processes had "+humanize.Bytes(victim.Others))
		}
		evidence = append(evidence, note("Kernel", p.Native.Victim.At(victim.Line), lines...))
	}
	if k == nil {
		return evidence
	}
	evidence = append(evidence, rivalKills(p)...)
	evidence = append(evidence, oomdEvidence(k.Oomd)...)
	if c := k.Runtime.Value; c != nil {
		line := c.Source + " reports OOMKilled"
		if c.Evicted {
			line = "the pod was evicted from a node that was short of memory"
		}
		if c.Pod != "" {
			line += " (" + path.Join(c.Pod, c.Name) + ")"
		}
		evidence = append(evidence, note("Runtime", k.Runtime.At(c.Line), line))
		if c.BadLimit != "" {
			evidence = append(evidence, note("Limit", k.Runtime.At(c.LimitLine), c.BadLimit))
		}
	}
	if counts := k.Cgroup.Value; counts != nil {
		line := "the cgroup counts " + humanize.Plural(int(counts.Kills), "kill") + " for memory"
		evidence = append(evidence, note("Kernel", k.Cgroup.At(counts.KillsLine), line))
	}
	if k.IsPresumed() {
		evidence = append(evidence, note("Record", inFile(k.Record.Path), "it ends with the container at its limit"))
	}
	if ending := k.Watchdog.Value; ending != nil {
		evidence = append(evidence, note("Watchdog", k.Watchdog.At(1), "whyoom stopped it, because "+ending.Stopped))
	}
	return evidence
}

func rivalKills(p *facts.Process) []Evidence {
	rivals := p.RivalKills()
	if len(rivals) == 0 {
		return nil
	}
	last := rivals[len(rivals)-1]
	line := fmt.Sprintf("the kernel also killed %s under another limit, such as process %d with %s",
		humanize.Plural(len(rivals), "JVM"), last.Value.PID, humanize.Bytes(last.Value.Resident))
	return []Evidence{note("Other", last.At(last.Value.Line), line, "If that is yours, give whyoom only its report.")}
}

func budgetEvidence(p *facts.Process, b *rules.Budget) []Evidence {
	limit, source := p.MemoryLimit()
	heap := "the heap may use " + humanize.Bytes(b.HeapLimit) + " of that"
	if b.HeapFlag == "" {
		heap += ", which is the default: the evidence shows no -Xmx"
	}
	total, totalSource := "with a full heap, the JVM needs about ", inFile(source.Path)
	if b.Measured {
		total, totalSource = "the JVM accounts for ", inFile(p.NMT.Path)
	}
	rest := humanize.Bytes(b.Unexplained) + " is unexplained"
	if b.Headroom < 0 {
		rest = "that is " + humanize.Bytes(uint64(-b.Headroom)) + " over the limit"
	}
	budget := note("Budget", totalSource, heap, total+humanize.Bytes(b.Total)+": "+b.Budget.String(), rest)
	budget.Proof.Account = budgetAccount(b, limit)
	return []Evidence{limitEvidence(p, limit, source), budget}
}

func limitEvidence(p *facts.Process, limit uint64, source facts.Source) Evidence {
	if p.Kill != nil && p.Kill.Runtime.Value != nil && p.Kill.Runtime.Value.PodLimit {
		return note("Limit", source, "the pod's containers together may use "+humanize.Bytes(limit))
	}
	return note("Limit", source, "the container may use "+humanize.Bytes(limit))
}

func otherProcess(p *facts.Process, cause rules.OtherProcess) account {
	return account{
		state:    "The kernel killed the JVM",
		cause:    "another process took most of the memory",
		culprit:  "the process " + cause.Name + ", which had " + humanize.Bytes(cause.Resident),
		fix:      "Make " + cause.Name + " use less, move it to another machine, or give this one memory for both.",
		evidence: killEvidence(p),
	}.withCulprit(p.Kill.Kernel.At(cause.Line))
}
