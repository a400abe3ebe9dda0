package verdict

import (
	"fmt"
	"strings"

	"whyoom/internal/diagnose"
	"whyoom/internal/diagnose/rules"
	"whyoom/internal/incident/facts"
	"whyoom/internal/jvm/area"
)

// An account is a finding in words.
type account struct {
	// state is how the JVM stands, and cause why: "Java heap exhausted" and "a leak". The cause may be empty.
	state, cause string
	culprit, fix string
	// short stands for a culprit that has a whole path, and no holder.
	short string
	// check is what would tell this cause from others.
	check    string
	evidence []Evidence
	next     []string
	holder   *facts.Holder
}

func (a account) summary() string {
	if a.cause == "" {
		return a.state
	}
	return a.state + ": " + a.cause
}

// brief is an alternative's one line. It leaves out a culprit that the verdict has named.
func (a account) brief(named string) string {
	if a.culprit == "" || a.culprit == named {
		return a.cause
	}
	if a.cause == "" {
		return a.culprit
	}
	return a.cause + ": " + a.culprit
}

// withCulprit puts the culprit first in the evidence, with what supports it.
func (a account) withCulprit(source facts.Source, notes ...string) account {
	first := note("Culprit", source, append([]string{a.culprit}, notes...)...)
	a.evidence = append([]Evidence{first}, a.evidence...)
	return a
}

func describe(p *facts.Process, f diagnose.Finding) account {
	a := withHolderCode(describeCause(p, f), p, f)
	a = inOpenJ9Words(a, p, f)
	if a.state == "" {
		a.state = stateOf(p, f)
	}
	if f.Status.IsTrouble() {
		a = withOverriddenLimit(a, p, f)
		a = inPlatformsWords(a, p, f)
	}
	if a.next == nil && f.Status.IsTrouble() && area.Get(f.Area).ID != "" {
		a.next = explainCommand(f.Area)
	}
	return withoutHotSpot(a, p)
}

func describeCause(p *facts.Process, f diagnose.Finding) account {
	switch cause := f.Cause.(type) {
	case rules.Retained:
		return retained(p, f, cause)
	case rules.DataTooLarge:
		return dataTooLarge(p, cause)
	case rules.TooSmallToStart:
		return tooSmallToStart()
	case rules.NoHolder:
		return noHolder(p, cause)
	case rules.SeveralCollections:
		return severalCollections(p, cause)
	case rules.Grower:
		return grower(p, cause)
	case rules.HumongousWaste:
		return humongousWaste(p, cause)
	case rules.LargeSurvivors:
		return largeSurvivors(cause)
	case rules.ManyVirtualThreads:
		return virtualThreads(p)
	case rules.DumpCut:
		return dumpCut(p)

	case rules.HugeAllocation:
		return hugeAllocation(p, cause)
	case rules.OneBuffer:
		return oneBuffer(p, cause)
	case rules.LibraryAtWork:
		return libraryAtWork(p, cause)
	case rules.ArrayTooLong:
		return arrayTooLong(p, cause)
	case rules.RisingLiveSet:
		return risingLiveSet(p, cause)
	case rules.Jump:
		return jump(p, cause)
	case rules.RecordedChain:
		return recordedChain(p, f.Kind, cause)
	case rules.HeapUnexplained:
		return heapUnexplained(p, cause)

	case rules.LeakedLoaders:
		return leakedLoaders(p, f.Area, cause)
	case rules.NotUnloaded:
		return notUnloaded(p, cause)
	case rules.ClassFlood:
		return classFlood(p, cause)
	case rules.GeneratorInTrace:
		return generatorInTrace(p, cause)
	case rules.TooManyClasses:
		return tooManyClasses(p, cause)

	case rules.KeptBuffers:
		return keptBuffers(p, f.Area, cause)
	case rules.HugeDirectBuffer:
		return hugeDirectBuffer(p, cause)
	case rules.LowDirectLimit:
		return lowDirectLimit(p, cause)
	case rules.DirectUnexplained:
		return directUnexplained(p, cause)

	case rules.RefusedThread:
		return refusedThread(p, cause)
	case rules.Recursion:
		return recursion(p, cause)
	case rules.ObjectCycle:
		return objectCycle(p, cause)
	case rules.DeepCalls:
		return deepCalls(p, cause)
	case rules.NativeStackOverflow:
		return nativeStackOverflow(cause)

	case rules.HeldOutside:
		return heldOutside(p, f, cause)
	case rules.Refused:
		return refused(p, cause)
	case rules.LargeCategory:
		return largeCategory(p, cause)
	case rules.JavacoreLimit:
		return javacoreLimit(p, cause)
	case rules.CrashedOpenJ9:
		return crashedOpenJ9(p, cause)
	case rules.TooManyMappings:
		return tooManyMappings(p, cause)
	case rules.NativeUnexplained:
		return nativeUnexplained(p, cause)
	case rules.Killed:
		return killed(p, cause)
	case rules.OtherProcess:
		return otherProcess(p, cause)
	case rules.Consumed:
		return consumed(p, f, cause)
	case rules.Crowded:
		return crowded(p, f, cause)
	case rules.KilledByOomd:
		return killedByOomd(p, cause)
	case rules.Profiled:
		return profiled(p, f, cause)
	case rules.RecordedGrowth:
		return recordedGrowth(p, f, cause)
	case rules.FlawedProfile:
		return flawedProfile(p, cause)

	case rules.Warned:
		return warned(cause)
	case rules.CodeCacheFull:
		return codeCacheFull(p)
	case rules.RefusedToStart:
		return refusedToStart(p)
	case rules.NoAddressSpace:
		return noAddressSpace(cause)
	case rules.FirstHeap:
		return firstHeap(p, cause)
	case rules.KnownFailure:
		return knownFailure(p, f, cause)
	case rules.SmallLimit:
		return smallLimit(p, f, cause)
	case rules.AreaUnexplained:
		return areaUnexplained(p, f)
	case rules.KilledBySignal:
		return killedBySignal(cause)
	case rules.ExitedOnError:
		return exitedOnError(cause)
	case rules.EndedWhileWatched:
		return endedWhileWatched(cause)
	case rules.NearLimit:
		return nearLimit(cause)

	case rules.Crashed:
		return withLargest(p, crashed(p))
	case rules.Unreadable:
		return withLargest(p, unreadable(p))
	case rules.Doubt:
		return withLargest(p, doubt(p, cause))
	case rules.Room:
		return withLargest(p, room(p, cause))
	case rules.NoProof:
		return withLargest(p, noProof(p))
	}
	panic(fmt.Sprintf("verdict: the cause %T has no words", f.Cause))
}

// stateOf is the usual start of a summary.
func stateOf(p *facts.Process, f diagnose.Finding) string {
	name := area.Get(f.Area).Name
	switch {
	case f.Area == area.Heap:
		return heapState(p)
	case f.Area == area.Direct && f.Status == diagnose.Failed:
		return "Direct memory exhausted"
	case f.Status == diagnose.Failed:
		return name + " exhausted"
	}
	return name + " at risk"
}

func explainCommand(id area.ID) []string { return []string{"whyoom", "explain", string(id)} }

// at ends a phrase with the place in the program, where that is known.
func at(what string, place rules.AtFrame) string {
	if place.Frame == "" {
		return what
	}
	return what + " in " + place.Frame
}

// sentences joins those that are not empty.
func sentences(parts ...string) string {
	var all []string
	for _, part := range parts {
		if part != "" {
			all = append(all, part)
		}
	}
	return strings.Join(all, " ")
}

// onlyDelays ends the fix for a leak.
func onlyDelays(id area.ID) string {
	if id == area.Heap {
		return "A larger -Xmx only delays the failure."
	}
	return "A higher limit only delays the failure."
}
