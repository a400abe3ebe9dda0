package rules

import (
	"whyoom/internal/diagnose"
	"whyoom/internal/incident/facts"
	"whyoom/internal/jvm/area"
	"whyoom/internal/jvm/footprint"
	"whyoom/internal/jvm/plan"
)

// PlanRequest returns a process's settings and load, with what its verdict blames outside the heap.
func PlanRequest(o diagnose.Outcome) plan.Request {
	request := o.Process.PlanRequest()
	if !o.Verdict.Status.IsTrouble() {
		return request
	}
	request.Blamed = blameOf(o.Verdict)
	if c, isConsumed := o.Verdict.Cause.(Consumed); isConsumed && c.Use == footprint.Stacks {
		request.Load.Threads = max(request.Load.Threads, c.Measured.Threads)
	}
	return request
}

const nativeMemory = "native memory"

func beyondFlags(what string) *plan.Blame { return &plan.Blame{What: what, Reach: plan.BeyondFlags} }

func inBudget(use plan.Use) *plan.Blame { return &plan.Blame{What: use.Name(), Reach: plan.InBudget} }

func unidentified() *plan.Blame {
	return &plan.Blame{What: "memory outside the heap", Reach: plan.Unidentified}
}

func blameOf(f diagnose.Finding) *plan.Blame {
	if f.Area != area.Container && f.Area != area.Native {
		return nil
	}
	switch cause := f.Cause.(type) {
	case Consumed:
		return cause.blame()
	case Killed:
		return cause.blame()
	case OtherProcess:
		return beyondFlags("another process")
	case Profiled:
		return beyondFlags(nativeMemory)
	case HeldOutside:
		if cause.Owner.Sort == facts.DirectMemory && !cause.Owner.Unbound {
			return inBudget(plan.Buffers)
		}
		return beyondFlags(nativeMemory)
	case RecordedGrowth:
		if cause.Where == InNoCategory {
			return beyondFlags(nativeMemory)
		}
		return unidentified()
	}
	return nil
}

func (c Consumed) blame() *plan.Blame {
	switch c.Use {
	case footprint.DirectBuffers:
		return inBudget(plan.Buffers)
	case footprint.ClassMetadata:
		return inBudget(plan.Metadata)
	case footprint.Stacks:
		return inBudget(plan.Stacks)
	case footprint.AllMalloc: // which may have direct buffers in it
		return unidentified()
	case footprint.MallocInUse, footprint.MallocFree:
		if c.Group.Shape == footprint.JVMBlocks { // such as a collector's tables, which flags do change
			return unidentified()
		}
		return beyondFlags(nativeMemory)
	}
	return beyondFlags(string(c.Use))
}

func (k Killed) blame() *plan.Blame {
	switch {
	case k.Reason == LargePart && k.Budget.LargestOutside.Use != plan.Runtime:
		return inBudget(k.Budget.LargestOutside.Use)
	case k.Reason == Untracked:
		return beyondFlags(nativeMemory)
	case k.Reason == LargePart, k.Reason == OutsideHeap, k.Reason == MachineFull && k.IsMostlyOutside():
		return unidentified()
	}
	return nil
}
