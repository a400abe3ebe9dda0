package verdict

import (
	"cmp"
	"slices"
	"strings"

	"whyoom/internal/diagnose/rules"
	"whyoom/internal/heap"
	"whyoom/internal/heap/refpath"
	"whyoom/internal/incident/facts"
	"whyoom/internal/jvm/footprint"
)

// A Proof is what a piece of evidence is about, beyond its file and line. The explorer leads there, or draws it.
type Proof struct {
	// Object and Thread are in the dump that is the source. Each may be nil.
	Object, Thread *refpath.Subject
	Topic          Topic
	// Account is set for the evidence that splits a process's or a container's memory.
	Account *Account
}

// A Topic is a side of a dump as a whole.
type Topic int

// The topics.
const (
	WholeHeap Topic = iota
	ClassLoaders
	GrowthBetweenDumps
)

// An Account is memory by part, the largest first.
type Account struct {
	// Title says whether it is a measurement, and of which moment.
	Title string          `json:"title"`
	Parts footprint.Parts `json:"parts"`
	// Limit is 0 if it is not known.
	Limit uint64 `json:"limit"`
}

func measuredAccount(parts footprint.Parts, o *facts.Occupancy, when string) *Account {
	later := footprint.Part{Name: "taken later, until the kill", Bytes: o.Unseen, Estimated: true}
	return &Account{Title: "Where the memory is" + when, Parts: append(slices.Clone(parts), later).LargestFirst(), Limit: o.Limit}
}

func budgetAccount(b *rules.Budget, limit uint64) *Account {
	title := "What the JVM needs with a full heap"
	if b.Measured {
		title = "What the JVM accounts for"
	}
	parts := footprint.Parts{{Name: "unexplained", Bytes: b.Unexplained}}
	for _, part := range b.Parts {
		parts = append(parts, footprint.Part{Name: footprint.Use(part.Use.Name()), Bytes: part.Bytes, Estimated: part.Estimated})
	}
	return &Account{Title: title, Parts: parts.LargestFirst(), Limit: limit}
}

// atEndOf takes a path, which may be nil.
func (e Evidence) atEndOf(path refpath.Path) Evidence {
	if len(path) > 0 {
		e.Proof.Object = new(path.Last().Subject)
	}
	return e
}

func (e Evidence) inThread(thread *refpath.Subject) Evidence {
	e.Proof.Thread = thread
	return e
}

func (e Evidence) about(topic Topic) Evidence {
	e.Proof.Topic = topic
	return e
}

func (a account) shortCulprit(p *facts.Process) string {
	if a.holder != nil && a.culprit == HolderName(a.holder.Holder) {
		return shortHolder(a.holder, p.Dump.Live)
	}
	return cmp.Or(a.short, a.culprit)
}

// shortHolder names a holder in a few words, with its size: the field or the method that a programmer would search for.
func shortHolder(h *facts.Holder, live uint64) string {
	view := programmersView(h)
	end := view.Path.Last().Subject
	end.Class = end.Class[strings.LastIndexByte(end.Class, '.')+1:]
	name := placeOfHolder(view.Path) + end.String()
	switch {
	case isCalled(h):
		name = h.Known.Called
	case view.Scattered:
		name = scattered(view)
	}
	return name + ": " + sizeOf(view, live)
}

// placeOfHolder is the last step that the application's code names, or else the last named one. It may be "".
func placeOfHolder(path refpath.Path) string {
	backwards := slices.Clone(path)
	slices.Reverse(backwards)
	i := slices.IndexFunc(backwards, refpath.Step.IsOwn)
	if i < 0 {
		i = slices.IndexFunc(backwards, func(s refpath.Step) bool { return s.Field != "" || s.Frame != nil })
	}
	if i < 0 || backwards[i].Field == heap.UnnamedField {
		return ""
	}
	step := backwards[i]
	place := className(step.Owner) + "." + step.Field
	if step.Via == heap.ViaLocal {
		place = "a local variable of " + methodName(facts.PlaceOfFrame(cmp.Or(step.Caller, step.Frame)))
	}
	if i > 0 {
		return place + " -> … -> "
	}
	return place + " -> "
}
