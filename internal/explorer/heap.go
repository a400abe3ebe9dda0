package explorer

import (
	"context"
	"fmt"
	"slices"
	"strconv"

	"whyoom/internal/heap"
	"whyoom/internal/parallel"
	"whyoom/internal/survey"
)

const (
	treemapTiles = 2500
	pathsShown   = 5
)

var groupings = []survey.Grouping{survey.ByClass, survey.ByPackage, survey.ByLoader}

func (e *Explorer) addHeapQuestions() {
	x := e.index
	e.remember("treemap", func(request) (any, error) { return x.Treemap(treemapTiles), nil })
	e.remember("threads", func(request) (any, error) { return x.Roster(), nil })
	e.remember("loaders", func(request) (any, error) { return survey.NewLoaders(e.Heap, survey.Options{}), nil })
	e.remember("histogram", func(r request) (any, error) {
		by := survey.Grouping(r.Get("by"))
		if !slices.Contains(groupings, by) {
			return nil, fmt.Errorf("by=%s: use class, package or loader", by)
		}
		return survey.NewHistogram(e.Heap, survey.HistogramQuery{By: by, Sort: survey.ByShallow}, survey.Options{}), nil
	})
	e.add("thread", func(r request) (any, error) {
		number, err := r.number("n")
		if err != nil {
			return nil, err
		}
		return x.Thread(number, r.lists)
	})
	e.add("top", func(r request) (any, error) {
		from, err := r.number("from")
		if err != nil {
			return nil, err
		}
		return x.Level(nil, survey.Window{From: from, Count: r.lists.Top}, r.lists)
	})
	e.addAbout("children", func(r request, at heap.Address, w survey.Window) (any, error) { return x.Level(&at, w, r.lists) })
	e.addAbout("class", func(r request, at heap.Address, _ survey.Window) (any, error) { return x.Class(at, r.lists) })
	e.addAbout("object", func(r request, at heap.Address, _ survey.Window) (any, error) { return x.Inspect(at, r.inspector) })
	e.addAbout("elements", func(r request, at heap.Address, w survey.Window) (any, error) { return x.Elements(at, w, r.inspector) })
	e.addAbout("members", func(r request, at heap.Address, w survey.Window) (any, error) { return x.Members(at, w, r.inspector) })
	e.addAbout("referrers", func(_ request, at heap.Address, w survey.Window) (any, error) { return x.Referrers(at, w) })
	e.addAbout("paths", func(_ request, at heap.Address, _ survey.Window) (any, error) { return x.PathsTo(at, pathsShown) })
}

func (e *Explorer) add(name string, answer func(request) (any, error)) {
	e.questions[name] = question{answer: answer}
}

func (e *Explorer) remember(name string, answer func(request) (any, error)) {
	e.questions[name] = question{answer: answer, remembered: true}
}

// addAbout adds a question about the object "at" an address, whose list may start "from" a row.
func (e *Explorer) addAbout(name string, answer func(request, heap.Address, survey.Window) (any, error)) {
	e.add(name, func(r request) (any, error) {
		at, err := strconv.ParseUint(r.Get("at"), 0, 64)
		if err != nil {
			return nil, fmt.Errorf("%q is not an address; write one as 0x7c0a41f28", r.Get("at"))
		}
		from, err := r.number("from")
		if err != nil {
			return nil, err
		}
		return answer(r, heap.Address(at), survey.Window{From: from, Count: r.lists.Top})
	})
}

// Prepare does all the long work ahead of the questions, the likeliest first.
// A question that comes earlier waits only for what it needs.
func (e *Explorer) Prepare() {
	if e.Heap == nil {
		return
	}
	ask := func(name string, arguments ...string) func() {
		return func() { e.ask(context.Background(), keyOf(name, arguments...)) }
	}
	guard := func(tasks []func()) []func() {
		for i, task := range tasks {
			// An error comes again to the question that needs the result.
			tasks[i] = func() { e.guarded(func() error { task(); return nil }) }
		}
		return tasks
	}
	parallel.Do(slices.Concat(guard(e.index.Preparations()), []func(){
		ask("treemap"), ask("histogram", "by", "class"), ask("threads"), ask("loaders"),
		ask("histogram", "by", "package"), ask("histogram", "by", "loader"),
	})...)
	var members []func()
	guard([]func(){func() { members = e.index.MemberPreparations() }})[0]()
	parallel.Do(guard(members)...)
}
