package query

import (
	"iter"
	"slices"

	"whyoom/internal/heap"
)

// threadObjects yields None last, for the threads of a cut dump that have only a stack.
func threadObjects(s *session) iter.Seq[heap.Object] {
	return func(yield func(heap.Object) bool) {
		for _, thread := range s.Threads {
			if thread.Object != heap.None && !yield(thread.Object) {
				return
			}
		}
		yield(heap.None)
	}
}

// threadRows returns a table's rows, given how to count, choose and fill those of one thread.
func threadRows(
	count func(*heap.Thread) int,
	choose func(*session, *heap.Thread, rowFilter) iter.Seq[int],
	fill func(r *row, i int),
) func(*session, heap.Object, rowFilter, func(row) bool) bool {
	return func(s *session, o heap.Object, filter rowFilter, yield func(row) bool) bool {
		threads := []*heap.Thread{s.ThreadOf(o)}
		first := 0
		if o == heap.None {
			threads = s.Threads
		}
		for _, thread := range threads {
			if thread == nil || thread.Object != o {
				continue
			}
			for i := range choose(s, thread, filter) {
				r := row{subject: o, number: first + i, thread: thread}
				fill(&r, i)
				if !yield(r) {
					return false
				}
			}
			first += count(thread)
		}
		return true
	}
}

func singleRow(*session, *heap.Thread, rowFilter) iter.Seq[int] { return upTo(1) }

func framesOf(_ *session, thread *heap.Thread, filter rowFilter) iter.Seq[int] {
	switch {
	case filter.depth < 0:
		return upTo(len(thread.Frames))
	case filter.depth < int64(len(thread.Frames)):
		return slices.Values([]int{int(filter.depth)})
	}
	return upTo(0)
}

func threadsTable() *table {
	return &table{
		name: "threads", about: "Each live thread. The one that ran out of memory has failed.",
		inPHD: heap.ErrNoThreads,
		columns: []column{
			subjectColumn("address"),
			text("name", func(s *session, r *row) cell { return textOrNull(s.NameOf(r.subject)) }),
			classColumn().as(noRole),
			integer("retained", func(s *session, r *row) cell { return s.retainedOrNull(r.subject) }),
			integer("frames", func(_ *session, r *row) cell { return integerCell(len(r.thread.Frames)) }),
			integer("failed", func(_ *session, r *row) cell { return booleanCell(r.thread.Failed()) }),
			text("state", func(s *session, r *row) cell { return textOrNull(string(s.StateOf(r.subject))) }),
		},
		subjects: threadObjects, rows: threadRows(func(*heap.Thread) int { return 1 }, singleRow, func(*row, int) {}),
	}
}

func depthColumn() column {
	return integer("depth", func(_ *session, r *row) cell {
		if r.depth < 0 {
			return cell{}
		}
		return integerCell(r.depth)
	}).as(depthRole)
}

func framesTable() *table {
	of := func(value func(*heap.Frame) cell) func(*session, *row) cell {
		return func(_ *session, r *row) cell { return value(r.thread.Frames[r.depth]) }
	}
	return &table{
		name: "frames", about: "Each frame of each stack. The innermost has depth 0.",
		inPHD: heap.ErrNoThreads,
		columns: []column{
			subjectColumn("thread"), depthColumn(),
			text("class", of(func(f *heap.Frame) cell { return textCell(f.Class) })),
			text("method", of(func(f *heap.Frame) cell { return textCell(f.Method) })),
			text("file", of(func(f *heap.Frame) cell { return textOrNull(f.File) })),
			integer("line", of(func(f *heap.Frame) cell {
				if f.Line == 0 {
					return cell{}
				}
				return integerCell(int64(f.Line))
			})),
		},
		subjects: threadObjects,
		rows: threadRows(func(t *heap.Thread) int { return len(t.Frames) }, framesOf, func(r *row, i int) {
			r.depth = i
		}),
	}
}

func localsTable() *table {
	return &table{
		name: "locals", about: "Each object that a frame refers to.",
		inPHD: heap.ErrNoThreads,
		columns: []column{
			subjectColumn("thread"), depthColumn(), targetColumn("address").as(targetRole),
			text("class", func(s *session, r *row) cell { return s.className(r.Target) }),
		},
		subjects: threadObjects,
		rows: threadRows(func(t *heap.Thread) int { return len(t.Locals) }, (*session).localsOf, func(r *row, i int) {
			r.depth = r.thread.Locals[i].Frame
			r.Target = r.thread.Locals[i].Object
		}),
	}
}

func rootsTable() *table {
	return &table{
		name: "roots", about: "Each GC root. Local variables belong to their thread instead.",
		columns: []column{
			subjectColumn("address"), classColumn().as(noRole),
			text("kind", func(s *session, r *row) cell { return textCell(s.RootKind(r.subject)) }),
		},
		subjects: func(s *session) iter.Seq[heap.Object] { return slices.Values(s.Graph.Roots) },
		rows: func(s *session, o heap.Object, _ rowFilter, yield func(row) bool) bool {
			return s.RootKind(o) == "" || yield(row{subject: o})
		},
	}
}
