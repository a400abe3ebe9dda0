package verdict

import (
	"slices"
	"strings"

	"whyoom/internal/base/humanize"
	"whyoom/internal/diagnose"
	"whyoom/internal/heap"
	"whyoom/internal/heap/refpath"
	"whyoom/internal/incident/facts"
)

// workEvidence says which piece of work a thread was doing: a tool's task, and the application's calls.
// With no thread, it is the one that failed.
func workEvidence(d *facts.Dump, work facts.Work, thread *refpath.Subject) (evidence []Evidence) {
	if thread == nil && d.OOM != nil {
		thread = d.OOM.Thread
	}
	if work.Unit != nil {
		evidence = append(evidence, note("Task", inFile(d.Path), unitName(work.Unit)).inThread(thread))
	}
	calls := withoutOwnLambdas(work.Calls)
	if len(calls) < 2 {
		return evidence
	}
	const outer, inner = 2, 3
	var names []string
	for _, frame := range calls {
		names = append(names, frameName(frame))
	}
	if left := len(calls) - outer - inner; left > 1 {
		names = slices.Replace(names, outer, outer+left, humanize.Count(left)+" more")
		calls = slices.Delete(calls, outer, outer+left)
	}
	slices.Reverse(calls)
	return append(evidence, note("Calls", inFile(d.Path), strings.Join(names, " > ")).withFrames(calls...).inThread(thread))
}

// withoutOwnLambdas leaves out a method that only leads into its own lambda, which has the more exact line.
func withoutOwnLambdas(frames []*heap.Frame) (kept []*heap.Frame) {
	nameOf := func(i int) string { return methodName(facts.PlaceOfFrame(frames[i])) }
	for i, frame := range frames {
		if i+1 == len(frames) || nameOf(i+1) != "a lambda in "+nameOf(i) {
			kept = append(kept, frame)
		}
	}
	return kept
}

func unitName(unit *facts.UnitOfWork) string {
	name := "a " + unit.Tool.Unit
	if unit.Name != "" {
		name = "the " + unit.Tool.Unit + " " + unit.Name
	}
	if unit.Step != nil {
		name += ", in its " + unit.Step.Name
	}
	return name
}

// unitFix is the advice for a task that its user did not write.
func unitFix(unit *facts.UnitOfWork) string {
	if unit.Step != nil {
		return unit.Step.Fix + " Or raise -Xmx."
	}
	return "Give " + unitName(unit) + " less input, or raise -Xmx."
}

// failedWork is the work of the thread that failed, where the verdict's own evidence does not have it.
func failedWork(p *facts.Process, v Verdict) []Evidence {
	if !p.HasOOMDump() || v.Holder != nil && v.Holder.IsLocal() {
		return nil
	}
	work := p.Dump.OOM.Work
	if v.Kind != diagnose.HugeAllocation {
		work.Calls = nil
	}
	return workEvidence(p.Dump, work, nil)
}
