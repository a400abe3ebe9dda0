package questions

import (
	"errors"
	"fmt"
	"strings"

	"whyoom/internal/base/shell"
	"whyoom/internal/heap"
	"whyoom/internal/heap/inspect"
	"whyoom/internal/heap/waste"
	"whyoom/internal/jvm/codec"
	"whyoom/internal/ui/report"
)

// Reports are the questions that need only one heap, and are answered by one report.
// Each is a "whyoom heap" command and an MCP tool. So are Query and Diff, which need more from a front end.
var Reports = []Any{Summary, Histogram, Dominators, Suspects, Paths, Object, Threads, Loaders, Waste}

// Summary asks for the totals.
var Summary = Question[None, inspect.Summary]{
	Info: Info{
		Name:    "summary",
		Summary: "Totals, and the JVM's object layout",
		Details: "Counts the live and the unreachable objects, and gives the JVM's version and heap limit.",
	},
	Answer: func(r Request, _ None) (inspect.Summary, error) { return inspect.Summarize(r.Heap), nil },
	View:   report.Summary,
}

// Histogram asks for the objects and bytes of each class, package or loader.
var Histogram = Question[inspect.HistogramQuery, inspect.Histogram]{
	Info: Info{
		Name:    "histogram",
		Summary: "Objects and bytes by class, package or loader",
		Details: "Counts the live objects by class, package or loader. A row's retained size is what would be\n" +
			"freed without all its objects and classes, so rows overlap.",
		Top: 25,
	},
	Defaults: inspect.HistogramQuery{By: inspect.ByClass, Sort: inspect.ByShallow},
	Bind: func(q *inspect.HistogramQuery) []Argument {
		return []Argument{
			groupingArgument(q),
			{
				Name: "sort", Placeholder: "COLUMN", Default: string(q.Sort),
				Help: "sort by COLUMN: shallow, retained or objects",
				set:  func(text string) error { q.Sort = inspect.Order(text); return q.Check() },
			},
			{
				Name: "match", Placeholder: "TEXT",
				Help: "show only the rows whose name contains TEXT, ignoring case",
				set:  func(text string) error { q.Match = text; return nil },
			},
		}
	},
	Answer: func(r Request, q inspect.HistogramQuery) (inspect.Histogram, error) {
		return inspect.NewHistogram(r.Heap, q, r.Options), nil
	},
	View: report.Histogram,
}

func groupingArgument(q *inspect.HistogramQuery) Argument {
	return Argument{
		Name: "by", Placeholder: "WHAT", Default: string(q.By),
		Help: "group by WHAT: class, package or loader",
		set:  func(text string) error { q.By = inspect.Grouping(text); return q.Check() },
	}
}

// Dominators asks for one level of the dominator tree. Its argument is the parent, or nil for the top level.
var Dominators = Question[*heap.Address, inspect.Dominators]{
	Info: Info{
		Name:    "dominators",
		Summary: "The largest objects, or what one object retains",
		Details: "Lists the top level of the dominator tree. With an address, lists the objects that only that\n" +
			"object keeps alive.",
		Top:    25,
		Values: OptionalValues,
	},
	Bind: func(parent **heap.Address) []Argument { return []Argument{addressArgument(Optional, parent)} },
	Answer: func(r Request, parent *heap.Address) (inspect.Dominators, error) {
		return inspect.NewDominators(r.Heap, parent, r.Options)
	},
	View: report.Dominators,
}

func addressArgument(use Use, address **heap.Address) Argument {
	return Argument{
		Name: "address", Placeholder: "ADDRESS", Use: use,
		Help:   "an object's address, such as 0x7c0a41f28",
		claims: startsWithDigit,
		set: func(text string) error {
			*address = new(heap.Address)
			return (*address).UnmarshalText([]byte(text))
		},
	}
}

func startsWithDigit(text string) bool {
	return strings.IndexAny(strings.TrimSpace(text), "0123456789") == 0
}

// Suspects asks for the largest holders.
var Suspects = Question[None, inspect.Suspects]{
	Info: Info{
		Name:    "suspects",
		Summary: "The fields and locals that hold most memory",
		Details: "Lists the fields and local variables that hold most memory, each with its path from a GC root.",
		Top:     5,
	},
	Answer: withoutArguments(inspect.NewSuspects),
	View:   report.Suspects,
}

// A Target is an object or, if Address is nil, all instances of a class.
type Target struct {
	Address *heap.Address
	Class   string
	// Loader chooses among the classes of that name. It is nil for all.
	Loader *heap.Address
}

// Paths asks what keeps a Target alive.
var Paths = Question[Target, inspect.Paths]{
	Info: Info{
		Name:    "paths",
		Summary: "What keeps an object, or a class's instances, alive",
		Details: "Shows the path from an object's lasting holder, as a verdict finds it, and then the shortest\n" +
			"through each of its referrers. For a class, it merges the paths from the holders of all its\n" +
			"instances. Give either an address or a class.",
		Example: "  whyoom heap paths heap.hprof 0x7c0a41f28\n  " +
			strings.Join(shell.Lines("whyoom", "heap", "paths", "heap.hprof", "java.util.HashMap$Node"), "\n  "),
		Top: 5,
	},
	Bind: func(target *Target) []Argument {
		return []Argument{
			addressArgument(Alternative, &target.Address),
			{
				Name: "class", Placeholder: "CLASS", Use: Alternative,
				Help: "a class's full name, such as java.util.HashMap$Node",
				set:  func(text string) error { target.Class = codec.SourceName(text); return nil },
			},
			{
				Name: "loader", Placeholder: "ADDRESS",
				Help: "of several classes with that name, take the one of the loader at ADDRESS",
				set: func(text string) error {
					target.Loader = new(heap.Address)
					if err := target.Loader.UnmarshalText([]byte(text)); err != nil {
						return fmt.Errorf("loader: %w", err)
					}
					return nil
				},
			},
		}
	},
	Answer: func(r Request, target Target) (inspect.Paths, error) {
		if target.Address == nil {
			return inspect.MergedPathsIn(r.Heap, target.Class, target.Loader, r.Options)
		}
		if target.Loader != nil {
			return inspect.Paths{}, errors.New("a loader goes only with a class, not with an address")
		}
		return inspect.PathsTo(r.Heap, *target.Address, r.Options)
	},
	View: report.Paths,
}

// Object asks for the contents of the objects at some addresses.
var Object = Question[[]heap.Address, inspect.Objects]{
	Info: Info{
		Name:    "object",
		Summary: "An object's fields, with their values",
		Details: "Shows the fields of objects, and the first elements of arrays and entries of collections.",
		Top:     25,
		Values:  RequestedValues,
	},
	Bind: func(addresses *[]heap.Address) []Argument {
		return []Argument{{
			Name: "addresses", Placeholder: "ADDRESS", Use: Repeated,
			Help: "the objects' addresses, such as 0x7c0a41f28",
			set: func(text string) error {
				parsed, err := heap.ParseAddresses(text)
				*addresses = append(*addresses, parsed...)
				return err
			},
		}}
	},
	Answer: func(r Request, addresses []heap.Address) (inspect.Objects, error) {
		return inspect.NewObjects(r.Heap, addresses, r.Options)
	},
	View: report.Objects,
}

// Threads asks for the threads and their stacks. Its argument is a text that they must have.
var Threads = Question[string, inspect.Threads]{
	Info: Info{
		Name:    "threads",
		Summary: "Stacks, with what each frame's locals retain",
		Details: "Lists the threads that retain most, with their stacks and what each frame's locals retain.\n" +
			"A thread that ran out of memory comes first.",
		Top:      25,
		BriefTop: 10, // each row is a whole stack
		Values:   OptionalValues,
	},
	Bind: func(match *string) []Argument {
		return []Argument{{
			Name: "match", Placeholder: "TEXT",
			Help: "show only the threads with TEXT in their name, their state or any frame, ignoring case",
			set:  func(text string) error { *match = text; return nil },
		}}
	},
	Answer: func(r Request, match string) (inspect.Threads, error) {
		if r.Heap.IsPHD() {
			return inspect.Threads{}, heap.ErrNoThreads
		}
		return inspect.MatchingThreads(r.Heap, match, r.Options), nil
	},
	View: report.Threads,
}

// Loaders asks for the class loaders.
var Loaders = Question[None, inspect.Loaders]{
	Info: Info{
		Name:    "loaders",
		Summary: "Class loaders, and classes loaded more than once",
		Top:     25,
	},
	Answer: withoutArguments(inspect.NewLoaders),
	View:   report.Loaders,
}

// Waste asks what memory could be saved.
var Waste = Question[None, waste.Waste]{
	Info: Info{
		Name:    "waste",
		Summary: "Memory that could be saved, and the fields responsible",
		Details: "Finds duplicate strings and arrays, constant arrays, empty and sparse collections, and boxing. It\n" +
			"also counts what only soft, weak, finalizer and phantom references keep, and the unreachable objects.",
		Top:         5,
		Values:      OptionalValues,
		FindsOwners: true,
	},
	Answer: withoutArguments(waste.Find),
	View:   report.Waste,
}
