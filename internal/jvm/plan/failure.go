package plan

import (
	"fmt"

	"whyoom/internal/base/humanize"
	"whyoom/internal/jvm/area"
	"whyoom/internal/jvm/sizing"
)

// An Outcome is a way to fail.
type Outcome string

// The outcomes.
const (
	Refused    Outcome = "refuses-to-start"
	JavaError  Outcome = "java-error"
	KernelKill Outcome = "kernel-kill"
	Slowdown   Outcome = "slowdown"
)

// A Failure is how the JVM ends when an area fills.
type Failure struct {
	Area    area.ID `json:"area"`
	Outcome Outcome `json:"outcome"`
	// Error is what the JVM says. A kill leaves nothing.
	Error   string `json:"error,omitempty"`
	Summary string `json:"summary"`
}

// Alarming reports whether the JVM fails before its heap is full, and so without any leak.
func (p Plan) Alarming() bool {
	return p.FailsFirst.Outcome != JavaError || p.FailsFirst.Area != area.Heap
}

// Room says how the budget stands against the limit, with no claim on what fails.
func (p Plan) Room() string {
	const start = "With a full heap and this load, the JVM "
	switch b := p.Budget; {
	case p.LacksBlamed():
		return start + "needs " + about(b.Total) + ", besides what the verdict blames."
	case p.Limits[area.Container] == nil:
		return start + "needs " + about(b.Total) + "."
	case b.Headroom < 0:
		return start + "needs " + about(uint64(-b.Headroom)) + " more than its limit, which risks a kernel kill."
	default:
		return start + "leaves " + about(b.spare()) + " of its memory limit."
	}
}

// errorOf returns what a JDK throws when an area is full, with N for a number.
func errorOf(id area.ID, jdk int) string {
	shortest := ""
	for _, message := range area.Get(id).JVMMessages() {
		isPlainError := message.Error == area.OutOfMemoryError && message.Nature == ""
		if !isPlainError || !message.JDKs.Has(jdk) {
			continue
		}
		if shortest == "" || len(message.Text) < len(shortest) {
			shortest = message.Text
		}
	}
	return "OutOfMemoryError: " + shortest
}

func about(bytes uint64) string { return "about " + humanize.Bytes(bytes) }

func (c configuration) javaError(id area.ID, summary string) Failure {
	return Failure{Area: id, Outcome: JavaError, Error: errorOf(id, c.jvm.JDK), Summary: summary}
}

func kernelKill(id area.ID, summary string) Failure {
	return Failure{Area: id, Outcome: KernelKill, Summary: summary}
}

// filling returns what happens when an area grows from its part in the budget towards its limit.
func (c configuration) filling(id area.ID, used, limit uint64) Failure {
	switch {
	case c.budget.Headroom < 0:
		return kernelKill(id, "a kernel kill; a fuller heap brings it sooner")
	case excess(limit, used) > c.budget.spare():
		return kernelKill(id, "a kernel kill at "+about(used+c.budget.spare()))
	}
	return c.javaError(id, "an OutOfMemoryError at "+humanize.Bytes(limit))
}

// heapAtKill is how much of the heap can be used before the limit is reached.
func (c configuration) heapAtKill() uint64 {
	withTables := c.jvm.Heap.Limit + c.budget.Of(GC)
	room := excess(c.jvm.Memory, c.budget.Total-withTables)
	return uint64(float64(room) * float64(c.jvm.Heap.Limit) / float64(withTables))
}

func (c configuration) growth() []Failure {
	j := c.jvm
	heap := c.filling(area.Heap, j.Heap.Limit, j.Heap.Limit)
	if heap.Outcome == KernelKill {
		heap.Summary = "a kernel kill at " + about(c.heapAtKill())
	}
	code := c.filling(area.CodeCache, c.budget.Of(Code), j.CodeCache.Limit)
	if code.Outcome == JavaError {
		code = Failure{
			Area:    area.CodeCache,
			Outcome: Slowdown,
			Error:   "CodeCache is full. Compiler has been disabled",
			Summary: "a warning and slower code at " + humanize.Bytes(j.CodeCache.Limit),
		}
	}
	threads := c.filling(area.Threads, 0, sizing.Unlimited)
	if c.budget.Headroom >= 0 {
		atKill := c.load.Threads + int(c.budget.spare()/threadCost(j))
		threads.Summary = fmt.Sprintf("a kernel kill at about %s, unless a limit on tasks comes first",
			humanize.Plural(atKill, "thread"))
	}
	return []Failure{
		heap,
		c.filling(c.classes.ID, c.load.metaspace(), classLimit(j)),
		c.filling(area.Direct, c.load.Direct, j.Direct.Limit),
		code,
		threads,
		c.filling(area.Native, 0, sizing.Unlimited),
	}
}

func (c configuration) firstFailure(refusals []refusal) Failure {
	j := c.jvm
	besidesHeap := c.budget.Total - j.Heap.Limit
	switch {
	case len(refusals) > 0:
		return Failure{
			Area:    area.None,
			Outcome: Refused,
			Error:   refusals[0].Message,
			Summary: "The JVM does not start: it refuses " + refusals[0].option.Shown(),
		}
	case j.Options.Bool("AlwaysPreTouch", false) && j.Heap.Initial+runtimeBase > j.Memory:
		return kernelKill(area.Container, fmt.Sprintf(
			"The kernel kills the JVM as it starts: -XX:+AlwaysPreTouch touches a heap of %s",
			humanize.Bytes(j.Heap.Initial)))
	case c.budget.Headroom < 0 && c.heapAtKill() == 0:
		return kernelKill(area.Container, fmt.Sprintf(
			"A kernel kill comes first, with no Java error: the JVM needs %s besides its heap",
			about(besidesHeap)))
	case c.budget.Headroom < 0:
		return kernelKill(area.Container, fmt.Sprintf(
			"A kernel kill comes first, with no Java error, when %s of the %s heap has been used",
			about(c.heapAtKill()), humanize.Bytes(j.Heap.Limit)))
	case c.classesExceedLimit():
		return c.javaError(c.classes.ID, fmt.Sprintf(
			"%s comes first: %s need %s, and the limit is %s",
			errorOf(c.classes.ID, j.JDK), humanize.Plural(c.load.Classes, "class"),
			about(c.load.metaspace()), humanize.Bytes(classLimit(j))))
	case c.load.Direct > j.Direct.Limit:
		return c.javaError(area.Direct, fmt.Sprintf(
			"Direct memory runs out first, with a Java error: %s is needed, and the limit is %s",
			humanize.Bytes(c.load.Direct), humanize.Bytes(j.Direct.Limit)))
	case c.budget.spare() < besidesHeap/8:
		return c.javaError(area.Heap, fmt.Sprintf(
			"It barely fits: %s to spare is within the error of the estimates, "+
				"so a kernel kill may come before a Java error",
			about(c.budget.spare())))
	}
	return c.javaError(area.Heap, fmt.Sprintf(
		"It fits, with %s to spare: a full heap gives a Java error, and no kernel kill",
		about(c.budget.spare())))
}

// classesExceedLimit reports whether the classes need more than their limit.
// A need that is only assumed must be over twice the limit.
func (c configuration) classesExceedLimit() bool {
	need, limit := c.load.metaspace(), classLimit(c.jvm)
	if c.known.Classes > 0 || c.known.Metaspace > 0 {
		return need > limit
	}
	return need/2 > limit
}
