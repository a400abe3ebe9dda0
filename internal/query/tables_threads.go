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

// threadRows returns a table's rows, given how many a thread has and what is in each.
func threadRows(count func(*heap.Thread) int, fill func(r *row, i int)) func(*session, heap.Object, heap.Object, func(row) bool) bool {
	return func(s *session, o, _ heap.Object, yield func(row) bool) bool {
		threads, number := []*heap.Thread{s.ThreadOf(o)}, 0
		if o == heap.None {
			threads = s.Threads
		}
		for _, thread := range threads {
			for i := 0; thread != nil && thread.Object == o && i < count(thread); i, number = i+1, number+1 {
				r := row{subject: o, number: number, thread: thread}
				if fill(&r, i); !yield(r) {
					return false
				}
			}
		}
		return true
	}
}

func threadsTable() *table {
	return &table{
		name: "threads", about: "Each live thread. The one that ran out of memory has failed.",
		columns: []column{
			subjectColumn("address"),
			text("name", func(s *session, r row) any { return orNull(s.NameOf(r.subject)) }),
			classColumn().as(noRole),
			integer("retained", func(s *session, r row) any { return s.retainedOrNull(r.subject) }),
			integer("frames", func(_ *session, r row) any { return len(r.thread.Frames) }),
			integer("failed", func(_ *session, r row) any { return r.thread.Failed() }),
		},
		subjects: threadObjects, rows: threadRows(func(*heap.Thread) int { return 1 }, func(*row, int) {}),
	}
}

func depthColumn() column {
	return integer("depth", func(_ *session, r row) any {
		if r.depth < 0 {
			return nil
		}
		return r.depth
	})
}

func framesTable() *table {
	of := func(value func(*heap.Frame) any) func(*session, row) any {
		return func(_ *session, r row) any { return value(r.thread.Frames[r.depth]) }
	}
	return &table{
		name: "frames", about: "Each frame of each stack. The innermost has depth 0.",
		columns: []column{
			subjectColumn("thread"), depthColumn(),
			text("class", of(func(f *heap.Frame) any { return f.Class })),
			text("method", of(func(f *heap.Frame) any { return f.Method })),
			text("file", of(func(f *heap.Frame) any { return orNull(f.File) })),
			integer("line", of(func(f *heap.Frame) any { return orNull(f.Line) })),
		},
		subjects: threadObjects,
		rows:     threadRows(func(t *heap.Thread) int { return len(t.Frames) }, func(r *row, i int) { r.depth = i }),
	}
}

func localsTable() *table {
	return &table{
		name: "locals", about: "Each object that a frame refers to.",
		columns: []column{
			subjectColumn("thread"), depthColumn(), targetColumn("address").as(targetRole),
			text("class", func(s *session, r row) any { return s.className(r.Target) }),
		},
		subjects: threadObjects,
		rows: threadRows(func(t *heap.Thread) int { return len(t.Locals) }, func(r *row, i int) {
			r.depth, r.Target = r.thread.Locals[i].Frame, r.thread.Locals[i].Object
		}),
	}
}

func rootsTable() *table {
	return &table{
		name: "roots", about: "Each GC root. Local variables belong to their thread instead.",
		columns: []column{
			subjectColumn("address"), classColumn().as(noRole),
			text("kind", func(s *session, r row) any { return s.RootKind(r.subject) }),
		},
		subjects: func(s *session) iter.Seq[heap.Object] { return slices.Values(s.Graph.Roots) },
		rows: func(s *session, o, _ heap.Object, yield func(row) bool) bool {
			return s.RootKind(o) == "" || yield(row{subject: o})
		},
	}
}
