package forecast

import (
	"fmt"

	"whyoom/internal/base/humanize"
	"whyoom/internal/evidence/gclog"
	"whyoom/internal/jvm/area"
	"whyoom/internal/jvm/plan"
	"whyoom/internal/jvm/sizing"
	"whyoom/internal/learn/sim"
)

// A doubt is why a forecast cannot tell. brief follows "cannot tell, since" in the headline.
type doubt struct{ brief, reason, wouldTell string }

// withDoubt leaves only the JVM of a result. A chart of a demand that was guessed would mislead.
func withDoubt(r sim.Result, why *doubt) sim.Result {
	r = r.WithoutRun()
	r.Outcome = sim.CannotTell
	r.Area = area.Unknown
	r.Error = ""
	r.Reason = why.reason
	r.Notes = append([]string{}, sizing.Caveats(r.JDK)...)
	r.Basis.Doubt = why.brief
	r.Basis.WouldTell = []string{why.wouldTell}
	return r
}

const (
	runLarger  = "Run the same work once in a much larger heap, with -Xlog:gc*, and simulate that log."
	runLonger  = "Give a GC log of a longer run, or take two heap dumps some time apart and give both."
	tryForReal = "Try these flags on the real program, with -Xlog:gc*."
)

func notHotSpot() *doubt {
	return &doubt{
		brief:     "the JVM is not HotSpot",
		reason:    "The evidence is of OpenJ9, and the model has only HotSpot's areas and collectors.",
		wouldTell: "Try the flags on the real program, with -verbose:gc.",
	}
}

func otherArea(id area.ID) *doubt {
	if id == area.Unknown {
		return &doubt{
			brief:     "nothing says which area ran out",
			reason:    "The JVM ran out of memory, but the evidence does not say in which area.",
			wouldTell: "Give the log that has the whole error, with its message, and the GC log of that run.",
		}
	}
	return &doubt{
		brief: fmt.Sprintf("the trouble is outside the heap (%s)", id),
		reason: area.Get(id).Name + ": the evidence does not show how much the program would have taken there, " +
			"or how fast. The model has only its heap and its classes.",
		wouldTell: "Measure that area's growth with 'whyoom top', and add it to the workload that --show prints.",
	}
}

func classesUnknown(id area.ID) *doubt {
	return &doubt{
		brief: fmt.Sprintf("the trouble is outside the heap (%s)", id),
		reason: "The evidence does not show both the limit of class metadata and a steady rise up to it. " +
			"A larger heap gives classes no more room.",
		wouldTell: "Give the JVM's flags (-XX:+PrintCommandLineFlags prints them) and a GC log from -Xlog:gc*.",
	}
}

func noSizes() *doubt {
	return &doubt{
		brief:     "the evidence lacks the heap's sizes",
		reason:    "A forecast needs the heap's limit, and how much of it was in use.",
		wouldTell: "Give the GC log of that run, from -Xlog:gc*, and its heap dump if there is one.",
	}
}

func noAllClear() *doubt {
	return &doubt{
		brief:     "the evidence leaves open how the JVM stands",
		reason:    "The verdict is inconclusive: there is a sign of trouble that the model cannot take in.",
		wouldTell: "'whyoom diagnose' with the same files says what that is, and which evidence is missing.",
	}
}

func noTrend() *doubt {
	return &doubt{
		brief:     "the evidence does not show how the live set moves",
		reason:    "It takes at least three collections, some of them of old objects, or two dumps to show a trend.",
		wouldTell: runLonger,
	}
}

func unprovenRise(trend *gclog.Trend) *doubt {
	return &doubt{
		brief: "the heap's rise may or may not go on",
		reason: fmt.Sprintf("The heap after collections rose from %s to %s in %s. "+
			"That may be a leak, a warm-up, one piece of work, or garbage that was not collected yet.",
			humanize.Bytes(trend.From), humanize.Bytes(trend.To), humanize.Span(trend.Seconds)),
		wouldTell: runLonger,
	}
}

func softlyHeld() *doubt {
	return &doubt{
		brief:     "soft references hold most of the heap",
		reason:    "The collector frees them when it needs room, so their size says little of the program's needs.",
		wouldTell: tryForReal,
	}
}

func mayBeDirect() *doubt {
	return &doubt{
		brief:     "direct memory may have run out",
		reason:    "The GC log ends with System.gc(), which the JDK calls just before direct memory fails.",
		wouldTell: "Give the application's log too.",
	}
}

func noRate() *doubt {
	return &doubt{
		brief:     "nothing shows how fast the heap filled",
		reason:    "The heap ran out, and the evidence has no trend. A leak fills a larger heap too, only later.",
		wouldTell: "Give the GC log of that run, from -Xlog:gc*, or an earlier heap dump of it.",
	}
}

func surgeCutShort() *doubt {
	return &doubt{
		brief:     "the failure cut a surge short",
		reason:    "Work in progress filled the heap. The failure ended it, so nothing shows how much it needs.",
		wouldTell: runLarger,
	}
}

func briefRise(rise gclog.Phase) *doubt {
	return &doubt{
		brief: "the rise was too short to tell a leak from a surge",
		reason: "The heap filled in " + humanize.Span(rise.End-rise.Start) + ", not counting pauses. " +
			"A leak would fill a larger heap too, but one piece of work, or data that is being loaded, may fit.",
		wouldTell: runLarger,
	}
}

func dataCutShort() *doubt {
	return &doubt{
		brief:     "nothing shows how large the data is",
		reason:    "The data may have a fixed size, but the evidence shows only the part that fitted in the heap.",
		wouldTell: runLarger,
	}
}

func notLevelYet() *doubt {
	return &doubt{
		brief:     "the live set was slowing down but not yet level",
		reason:    "The live set grew ever more slowly, as a cache does. Nothing shows where it would have stopped.",
		wouldTell: runLarger,
	}
}

func unknownBound(what string) *doubt {
	return &doubt{
		brief:     "the " + what + " had not yet reached its maximum",
		reason:    "The holder looks like a " + what + " with a maximum, but the dump does not show how near that is.",
		wouldTell: "Look up its maximum in the code, and multiply that by the size of an entry. Or: " + runLarger,
	}
}

func wastedRoom() *doubt {
	return &doubt{
		brief:     "a setting wasted much of the heap",
		reason:    "The heap ran out with room that its objects could not use, and nothing shows how much they need.",
		wouldTell: "'whyoom diagnose' names the setting. " + tryForReal,
	}
}

func unknownArray() *doubt {
	return &doubt{
		brief:  "the size of the array that failed is unknown",
		reason: "One request was larger than the room in the heap. It may be a little larger, or many times.",
		wouldTell: "Find its size in the code or its input. " +
			"With G1, -Xlog:gc*,gc+ergo+heap=debug puts the size in the GC log.",
	}
}

func growingArray() *doubt {
	return &doubt{
		brief:     "the array that failed may still have been growing",
		reason:    "A list or a buffer that grows asks for ever larger arrays. Nothing shows where that would end.",
		wouldTell: runLarger,
	}
}

func tooClose() *doubt {
	return &doubt{
		brief:     "the demand is too close to the limit",
		reason:    fmt.Sprintf("A live set that is %.0f%% larger or smaller changes the outcome.", 100*margin),
		wouldTell: "Leave more room. Or: " + tryForReal,
	}
}

func unknownLoad(usual plan.Load) *doubt {
	return &doubt{
		brief: "the memory limit is close, and the evidence does not show all that is outside the heap",
		reason: fmt.Sprintf("A very small program fits. One with %s and %s, as is usual for this size, is killed.",
			humanize.Plural(usual.Classes, "class"), humanize.Plural(usual.Threads, "thread")),
		wouldTell: "Give the program's own figures with --classes, --threads and --direct, or give a heap dump of it.",
	}
}

func stillTight() *doubt {
	return &doubt{
		brief:     "the heap is already short of room",
		reason:    "The model does not fail, but the real JVM was close to it, and this gives it no more room.",
		wouldTell: "Try a larger heap.",
	}
}

func unmeasuredSpike(spike gclog.SizeAt) *doubt {
	return &doubt{
		brief: "a surge in the log may not fit",
		reason: "The level live set fits. But the heap after collections once jumped to " + size(spike.Bytes) +
			", and no full collection shows how much of that was garbage.",
		wouldTell: tryForReal,
	}
}

func creeping(rate float64) *doubt {
	return &doubt{
		brief: "the heap still creeps upwards",
		reason: "The heap after collections rose by " + hourly(rate) + ", which would fill it. " +
			"In this log that is too little to tell a slow leak from garbage.",
		wouldTell: runLonger,
	}
}

func classesGrowing(rate float64) *doubt {
	return &doubt{
		brief: "class metadata was still growing",
		reason: "The heap has room, but class metadata rose by " + hourly(rate) + ", which would reach a limit. " +
			"The log is too short to tell a leak from a start-up.",
		wouldTell: "Give a GC log of a longer run.",
	}
}

func cutShort(r sim.Result) *doubt {
	return &doubt{
		brief:     "the simulation was cut short after " + humanize.Span(r.Seconds),
		reason:    "The live set was still growing when the simulation reached its limit of steps.",
		wouldTell: "Ask for a shorter time, or a larger heap.",
	}
}

func (m *model) notReproduced(own sim.Result) *doubt {
	why := &doubt{brief: "the model does not reproduce the incident", wouldTell: tryForReal}
	after := humanize.Span(own.Seconds)
	switch {
	case !own.Started():
		why.reason = "The modelled JVM does not start with the flags that the evidence gives."
	case own.Outcome != sim.Fails:
		why.reason = "With the incident's own flags the model does not fail in " + after + ", but the real JVM did."
	case m.failed == "":
		why.reason = "With the incident's own flags the model fails after " + after + ", but the real JVM did not."
	default:
		why.reason = fmt.Sprintf("With the incident's own flags the model fails (%s) after %s, "+
			"which is not where and when the real JVM did.", own.Area, after)
	}
	why.reason += " So it lacks a part of the demand, or a flag."
	return why
}
