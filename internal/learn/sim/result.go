package sim

import (
	"errors"
	"slices"

	"whyoom/internal/base/humanize"
	"whyoom/internal/jvm/area"
	"whyoom/internal/jvm/plan"
	"whyoom/internal/jvm/sizing"
	"whyoom/internal/learn/sim/gc"
	"whyoom/internal/learn/sim/workload"
)

// A Result is the outcome of a workload. Its size is bounded, however long the workload ran.
type Result struct {
	// Simulation is always true, so that nobody mistakes this for the output of a real JVM.
	Simulation bool             `json:"simulation"`
	Workload   string           `json:"workload"`
	JDK        int              `json:"jdk"`
	Flags      []string         `json:"flags"`
	Collector  sizing.Collector `json:"collector"`
	System     workload.System  `json:"system"`

	// JVM is what the flags gave. It is zero if that JVM does not start.
	JVM sizing.JVM `json:"-"`
	// Load is the most that the program had of each part.
	Load plan.Load `json:"-"`

	Outcome Outcome `json:"outcome"`
	// Basis is nil unless the program was made from an incident's evidence.
	Basis *Basis `json:"forecast,omitempty"`
	// Area is the one that failed: area.None for NoFailure, and area.Unknown for CannotTell.
	Area area.ID `json:"area"`
	// Error is the line that the JVM would print, or "" if it would print none: it is killed, crashes, or only
	// thrashes.
	Error string `json:"error"`
	// Reason says how it ended.
	Reason string `json:"reason"`
	// Reached counts, in Unit, the items of the activity that filled the area, or else of the first.
	Reached int64  `json:"reached"`
	Unit    string `json:"unit"`
	// Seconds is the JVM's uptime at the end.
	Seconds float64 `json:"seconds"`
	// ThrashingSince is the uptime from which collections left the program almost no time, or 0.
	ThrashingSince float64 `json:"thrashing_since,omitempty"`

	Collections gc.Stats   `json:"collections"`
	Activities  []Activity `json:"activities"`
	// Thread is the one whose stack overflowed.
	Thread   *Thread  `json:"thread,omitempty"`
	Timeline Timeline `json:"timeline"`
	Notes    []string `json:"notes"`
}

// An Outcome is the answer to whether the program runs out of memory.
type Outcome string

// The outcomes.
const (
	Fails      Outcome = "fails"
	NoFailure  Outcome = "no-failure"
	CannotTell Outcome = "cannot-tell"
)

// A Basis is what a forecast from an incident's evidence rests on.
type Basis struct {
	// Demand is what the evidence was taken to show, such as "leak" or "surge".
	Demand string `json:"demand"`
	// Condition is the assumption that decides the outcome, as in "if it keeps growing at this rate", or "".
	Condition string `json:"condition,omitempty"`
	// Doubt is the reason for CannotTell in a few words, and WouldTell is how to get an answer.
	Doubt     string   `json:"doubt,omitempty"`
	WouldTell []string `json:"would_tell"`
	// Assumptions are all that was taken from the evidence, or supposed in its place.
	Assumptions []string `json:"assumptions"`
	// Untimed says that the evidence has sizes but no rates, so that the Result has no times.
	Untimed bool `json:"untimed,omitempty"`
}

// An Activity is the final state of one of the workload's outermost activities.
type Activity struct {
	Kind      workload.Kind `json:"kind"`
	Name      string        `json:"name"`
	Made      int64         `json:"made"`
	Reachable int64         `json:"reachable"`
	// Bytes is what they take in each area, with all that they hold. For the heap it leaves out garbage.
	Bytes map[area.ID]int64 `json:"bytes"`
	// Eliminated counts the allocations that scalar replacement removed.
	Eliminated int64 `json:"eliminated,omitempty"`
}

func newResult(w workload.Workload, flags []string) Result {
	return Result{
		Simulation: true,
		Workload:   w.Name,
		JDK:        w.JDK,
		Flags:      flags,
		System:     w.System,
		Outcome:    NoFailure,
		Area:       area.None,
		Unit:       w.Activities[0].Name,
		Activities: []Activity{},
		Notes:      append([]string{}, sizing.Caveats(w.JDK)...),
		Timeline:   emptyTimeline(),
	}
}

func (r *Result) fail(f *failure) {
	r.Outcome = Fails
	r.Area = f.area
	r.Error = f.line
	r.Reason = f.reason
}

// WithoutRun returns the result without what the program did on its way to the outcome.
func (r Result) WithoutRun() Result {
	r.Reached, r.Unit = 0, ""
	r.Seconds, r.ThrashingSince = 0, 0
	r.Collections = gc.Stats{}
	r.Activities = []Activity{}
	r.Timeline = emptyTimeline()
	return r
}

// Started reports whether the JVM starts with its flags.
func (r Result) Started() bool { return r.Collector != "" }

// report fills in the result of a run that ended with err.
func (p *program) report(r *Result, err error) {
	r.JVM = p.jvm
	r.Collector = p.jvm.Collector
	r.Seconds = p.uptime()
	r.Collections = p.heap.Stats
	r.Thread = p.overflowed
	r.ThrashingSince = p.samples.thrashingSince(bounded(p.jvm.Heap.Limit))
	var failed *failure
	switch {
	case errors.As(err, &failed):
		r.fail(failed)
	case r.ThrashingSince > 0 && !p.finished():
		reason := "The heap is so full that the program hardly runs. " +
			"Each collection still frees enough for the next few objects, so there is no error yet."
		r.fail(&failure{area: area.Heap, reason: reason})
	case err != nil:
		r.Outcome = CannotTell
		r.Area = area.Unknown
		r.Reason = "Nothing had failed when the simulation reached its limit of steps. " +
			"Ask for a shorter time, a larger heap or lower rates."
		p.noteLeak()
	case p.finished():
		r.Reason = "The program ran to its end."
	default:
		r.Reason = "The program was still running when the time was up."
		p.noteLeak()
	}
	givesUp := p.jvm.JDK >= 26 && p.jvm.Collector == sizing.G1 && p.jvm.Options.Bool("UseGCOverheadLimit", true)
	if r.Area == area.Heap && givesUp {
		p.note(`From JDK 26, G1 may give up sooner, with "GC overhead limit exceeded". That is not simulated.`)
	}
	for _, a := range p.activities {
		r.Activities = append(r.Activities, a.summary())
	}
	culprit := p.culprit(r.Area, r.Activities)
	r.Reached = p.activities[culprit].reached()
	r.Unit = p.activities[culprit].Name
	r.Timeline = p.timeline(culprit, r.System.Memory > 0 || r.Area == area.Container)
	r.Load = r.peakLoad()
	r.Notes = append(r.Notes, p.notes...)
}

// culprit returns the index of the activity that filled an area. The one whose request failed is often a bystander.
func (p *program) culprit(failed area.ID, summaries []Activity) (index int) {
	var heaviest float64
	for i, summary := range summaries {
		var weight float64
		for id, bytes := range summary.Bytes {
			if id == failed || failed == area.Container || failed == area.ClassSpace && id == area.Metaspace {
				weight += float64(bytes)
			}
		}
		// Unbounded growth is a likelier cause than something that is only large.
		if a := p.activities[i]; a.family.Permanent && !a.finished() {
			weight *= 10
		}
		if weight > heaviest {
			index = i
			heaviest = weight
		}
	}
	if p.failing != nil && (heaviest == 0 || failed == area.Stack || p.failing.Doubles) {
		return slices.Index(p.activities, p.failing)
	}
	return index
}

// noteLeak warns of a slow leak that had no time to fill an area, so that the result does not look healthy.
func (p *program) noteLeak() {
	var bytesPerSecond float64
	for _, a := range p.activities {
		if a.family.Permanent && a.Count == 0 && a.Variants == 0 {
			p.note("The " + a.Name + " keep growing in number and are never released, so they may yet fill an area.")
			if a.Start < p.heap.Now {
				bytesPerSecond += a.Rate * a.heapBytesKept()
			}
		}
	}
	left := float64(bounded(p.jvm.MaxMemory) - p.samples.last().reachable)
	if seconds := left / bytesPerSecond; seconds > 0 && seconds < 100*workload.Longest {
		p.note("At that rate the heap is full after about " + humanize.Span(seconds) + " more, " +
			"unless another area fills first. That time is extrapolated, not simulated.")
	}
}
