package questions

import (
	"sync"

	"whyoom/internal/heap"
	"whyoom/internal/heap/inspect"
)

// The questions here are for browsing: an Index answers each in the time of a click, a page at a time.

// An Index has the tables that make the answers quick. It builds each when it is first needed.
type Index struct {
	*inspect.Index
	histograms, censuses func() histograms
}

type histograms = map[inspect.Grouping]inspect.Histogram

// NewIndex does no work yet. The notable objects are those that are likely to be asked about.
func NewIndex(h *heap.Heap, notable ...heap.Object) *Index {
	return &Index{
		Index:      inspect.NewIndex(h, notable...),
		histograms: sync.OnceValue(func() histograms { return inspect.Histograms(h) }),
		censuses:   sync.OnceValue(func() histograms { return inspect.Censuses(h) }),
	}
}

// A Position is an object, and the first row that is wanted of a list about it.
type Position struct {
	At   heap.Address
	From int
}

func bindObject(p *Position) []Argument {
	return []Argument{{
		Name: "at", Use: Required, Help: "the object's address",
		set: func(text string) error { return p.At.UnmarshalText([]byte(text)) },
	}}
}

func bindRow(p *Position) []Argument {
	return []Argument{indexArgument("from", "the first row to list", &p.From)}
}

func bindObjectAndRow(p *Position) []Argument { return append(bindObject(p), bindRow(p)...) }

func (p Position) window(r Request) inspect.Window { return inspect.Window{From: p.From, Count: r.Top} }

func bindGrouping(q *inspect.HistogramQuery) []Argument { return []Argument{groupingArgument(q)} }

// WholeHistogram is Histogram with every row, for a caller that sorts and filters them itself.
var WholeHistogram = Question[inspect.HistogramQuery, inspect.Histogram]{
	Info:     Info{Name: Histogram.Name},
	Defaults: Histogram.Defaults,
	Bind:     bindGrouping,
	Answer: func(r Request, q inspect.HistogramQuery) (inspect.Histogram, error) {
		return r.Index.histograms()[q.By], nil
	},
}

// Census is WholeHistogram without the retained sizes, which take nearly all of its time.
var Census = Question[inspect.HistogramQuery, inspect.Histogram]{
	Info:     Info{Name: "census"},
	Defaults: Histogram.Defaults,
	Bind:     bindGrouping,
	Answer: func(r Request, q inspect.HistogramQuery) (inspect.Histogram, error) {
		return r.Index.censuses()[q.By], nil
	},
}

// Treemap asks for the dominator tree, made small enough to draw.
var Treemap = Question[None, inspect.Treemap]{
	Info: Info{Name: "treemap"},
	Answer: func(r Request, _ None) (inspect.Treemap, error) {
		const tiles = 2500
		return r.Index.Treemap(tiles), nil
	},
}

// TopLevel asks for a page of the dominator tree's top level.
var TopLevel = Question[Position, inspect.Level]{
	Info: Info{Name: "top", Values: OptionalValues},
	Bind: bindRow,
	Answer: func(r Request, p Position) (inspect.Level, error) {
		return r.Index.Level(nil, p.window(r), r.Options)
	},
}

// Children asks for a page of what an object retains directly.
var Children = Question[Position, inspect.Level]{
	Info: Info{Name: "children", Values: OptionalValues},
	Bind: bindObjectAndRow,
	Answer: func(r Request, p Position) (inspect.Level, error) {
		return r.Index.Level(&p.At, p.window(r), r.Options)
	},
}

// Class asks for a class, its largest instances, and what keeps its instances alive.
var Class = Question[Position, inspect.Class]{
	Info:   Info{Name: "class", Values: OptionalValues},
	Bind:   bindObject,
	Answer: func(r Request, p Position) (inspect.Class, error) { return r.Index.Class(p.At, r.Options) },
}

// Inspection is Object for one object, with its place in the dominator tree.
var Inspection = Question[Position, inspect.Inspection]{
	Info:   Info{Name: Object.Name, Values: Object.Values},
	Bind:   bindObject,
	Answer: func(r Request, p Position) (inspect.Inspection, error) { return r.Index.Inspect(p.At, r.Options) },
}

// Text asks for the whole text of a string, a builder or an array, up to inspect.LongestText.
var Text = Question[Position, inspect.Text]{
	Info:   Info{Name: "text", Values: RequestedValues},
	Bind:   bindObject,
	Answer: func(r Request, p Position) (inspect.Text, error) { return r.Index.Text(p.At) },
}

// Elements asks for a page of an array.
var Elements = Question[Position, inspect.Elements]{
	Info: Info{Name: "elements", Values: RequestedValues},
	Bind: bindObjectAndRow,
	Answer: func(r Request, p Position) (inspect.Elements, error) {
		return r.Index.Elements(p.At, p.window(r), r.Options)
	},
}

// Members asks for a page of a collection's entries.
var Members = Question[Position, inspect.Members]{
	Info: Info{Name: "members", Values: RequestedValues},
	Bind: bindObjectAndRow,
	Answer: func(r Request, p Position) (inspect.Members, error) {
		return r.Index.Members(p.At, p.window(r), r.Options)
	},
}

// Referrers asks for a page of the objects that refer to one.
var Referrers = Question[Position, inspect.Referrers]{
	Info:   Info{Name: "referrers"},
	Bind:   bindObjectAndRow,
	Answer: func(r Request, p Position) (inspect.Referrers, error) { return r.Index.Referrers(p.At, p.window(r)) },
}

// IndexedPaths is Paths for one object. It tries only a few referrers of each class.
var IndexedPaths = Question[Position, inspect.Paths]{
	Info:   Info{Name: Paths.Name},
	Bind:   bindObject,
	Answer: func(r Request, p Position) (inspect.Paths, error) { return r.Index.PathsTo(p.At, Paths.Top) },
}

// Roster is Threads with every thread, and without the locals.
var Roster = Question[None, inspect.Roster]{
	Info:   Info{Name: Threads.Name, Values: Threads.Values},
	Answer: func(r Request, _ None) (inspect.Roster, error) { return r.Index.Roster(r.Options), nil },
}

// Thread asks for one thread's stack. Its argument is the thread's position in the Roster.
var Thread = Question[int, inspect.Thread]{
	Info: Info{Name: "thread", Values: Threads.Values},
	Bind: func(n *int) []Argument { return []Argument{indexArgument("n", "the thread's position in the list", n)} },
	Answer: func(r Request, n int) (inspect.Thread, error) {
		const pagesAtEachEnd = 5 // of a deep stack
		r.StackEnd = pagesAtEachEnd * r.Top
		return r.Index.Thread(n, r.Options)
	},
}
