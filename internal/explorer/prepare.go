package explorer

import (
	"context"
	"slices"

	"whyoom/internal/parallel"
)

// Prepare does all the long work ahead of the questions, the likeliest first.
// A question that comes earlier waits only for what it needs.
func (e *Explorer) Prepare() {
	if e.Heap == nil {
		return
	}
	// An error here comes again to the question that needs the result.
	ask := func(k key) func() { return func() { e.ask(context.Background(), k) } }
	guard := func(task func()) func() {
		return func() { e.guarded(func() error { task(); return nil }) }
	}
	guardAll := func(tasks []func()) (guarded []func()) {
		for _, task := range tasks {
			guarded = append(guarded, guard(task))
		}
		return guarded
	}
	// What the clicks need takes little time and memory.
	parallel.Do(slices.Concat([]func(){ask("treemap")}, guardAll(e.index.Preparations()), []func(){ask("census?by=class"), ask("threads"), ask("loaders")})...)
	// One at a time, since each takes memory for every object, and before the tables that would add to that.
	ask("histogram?by=class")()
	ask("waste")()
	ask("diff")()
	last := []func(){e.tables.Prepare}
	guard(func() { last = append(last, e.index.MemberPreparations()...) })()
	parallel.Do(guardAll(last)...)
}
