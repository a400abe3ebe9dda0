package explorer

import (
	"context"
	"runtime/debug"
	"slices"

	"whyoom/internal/base/parallel"
)

// Prepare builds the indexes and the slow answers before they are asked for, the likeliest first.
// A question that comes earlier waits only for what it needs.
func (e *Explorer) Prepare() {
	if e.Heap == nil {
		return
	}
	// An error is ignored here: the question that needs the result reports it.
	ask := func(k key) func() { return func() { e.ask(context.Background(), k) } }
	searches, first, later := e.index.Preparations()
	views := []key{"treemap", "census?by=class", "threads", "loaders"}
	together(slices.Concat(each(searches, e.guard), each(first, e.guard), each(views, ask))...)
	// These take memory for every object, so they come before the tables that would add to that.
	together(ask("histogram?by=class"), func() { inTurn(ask("waste"), ask("diff")) })
	later = append(later, e.tables.Prepare)
	e.guard(func() { later = append(later, e.index.MemberPreparations()...) })()
	together(each(later, e.guard)...)
	debug.FreeOSMemory() // the process now idles, and would keep its garbage for minutes
}

// guard returns a task that may use the Heap. Its error is ignored: the question that needs the result reports it.
func (e *Explorer) guard(task func()) func() {
	return func() { e.guarded(func() error { task(); return nil }) }
}

// together runs tasks side by side, unless memory is short: they would then page each other's arrays out.
func together(tasks ...func()) { parallel.DoIfRoom(tasks...) }

func inTurn(tasks ...func()) {
	for _, task := range tasks {
		task()
	}
}
