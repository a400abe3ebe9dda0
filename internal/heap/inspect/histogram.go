package inspect

import (
	"cmp"
	"slices"
	"strings"

	"whyoom/internal/base/lazy"
	"whyoom/internal/base/parallel"
	"whyoom/internal/heap"
	"whyoom/internal/heap/graph"
	"whyoom/internal/heap/refpath"
)

// A Grouping is what a histogram's rows stand for.
type Grouping string

// The groupings.
const (
	ByClass   Grouping = "class"
	ByPackage Grouping = "package"
	ByLoader  Grouping = "loader"
)

// An Order is the column that a histogram is sorted by.
type Order string

// The orders.
const (
	ByShallow  Order = "shallow"
	ByRetained Order = "retained"
	ByObjects  Order = "objects"
)

// A HistogramQuery says which histogram is wanted.
type HistogramQuery struct {
	By    Grouping
	Sort  Order
	Match string // keeps the rows whose name contains it, in any case
}

// A Histogram is the reachable objects by group. One of its lists is set.
type Histogram struct {
	By       Grouping       `json:"by"`
	Classes  []HistogramRow `json:"classes,omitzero"`
	Packages []HistogramRow `json:"packages,omitzero"`
	Loaders  []HistogramRow `json:"loaders,omitzero"`
	Total    int            `json:"total"` // rows before the list was cut
	Bytes    uint64         `json:"bytes"` // of the whole heap
}

// Rows returns whichever list is set.
func (h Histogram) Rows() []HistogramRow { return slices.Concat(h.Classes, h.Packages, h.Loaders) }

// A HistogramRow is a class, a package or a loader.
type HistogramRow struct {
	Class   string        `json:"class,omitempty"`
	Package string        `json:"package,omitempty"`
	Loader  string        `json:"loader,omitempty"`
	Address *heap.Address `json:"address,omitempty"` // of the class or the loader
	// InPackage and DefinedBy are a class's package, and the address of its loader.
	InPackage string        `json:"in_package,omitempty"`
	DefinedBy *heap.Address `json:"defined_by,omitempty"`
	// Duplicated says that another loader has a class of this name.
	Duplicated bool   `json:"duplicated,omitempty"`
	Objects    int    `json:"objects"`
	Shallow    uint64 `json:"shallow"`
	// Retained is what would be freed without the row's objects and its classes.
	Retained uint64 `json:"retained"`

	reachable bool
}

// Name returns the name of the class, package or loader.
func (r HistogramRow) Name() string { return cmp.Or(r.Class, r.Package, r.Loader) }

// NewHistogram counts the heap by group.
func NewHistogram(h *heap.Heap, query HistogramQuery, options Options) Histogram {
	rows, bytes := countGroups(h, retainedByGroup, query.By)
	return chooseRows(rows[0], bytes, query, options)
}

// Histograms returns a whole histogram for each grouping, from one pass.
func Histograms(h *heap.Heap) map[Grouping]Histogram { return histograms(h, retainedByGroup) }

// Censuses is Histograms without the retained sizes, which take nearly all of its time.
func Censuses(h *heap.Heap) map[Grouping]Histogram {
	return histograms(h, func(_ *heap.Heap, _ []Grouping, groups int, _ [][]graph.Group) []uint64 {
		return make([]uint64, groups)
	})
}

type retention func(h *heap.Heap, groupings []Grouping, groups int, groupsOf [][]graph.Group) []uint64

func retainedByGroup(h *heap.Heap, groupings []Grouping, groups int, groupsOf [][]graph.Group) []uint64 {
	return heap.Remember(h, groupings, func() []uint64 { return h.Graph.RetainedByGroup(groups, groupsOf) })
}

func histograms(h *heap.Heap, retain retention) map[Grouping]Histogram {
	groupings := []Grouping{ByClass, ByPackage, ByLoader}
	all := map[Grouping]Histogram{}
	rows, bytes := countGroups(h, retain, groupings...)
	for i, by := range groupings {
		all[by] = chooseRows(rows[i], bytes, HistogramQuery{By: by, Sort: ByShallow}, Options{})
	}
	return all
}

// countGroups returns the rows of each grouping, and the bytes of the heap.
func countGroups(h *heap.Heap, retain retention, groupings ...Grouping) (rows [][]HistogramRow, bytes uint64) {
	var all []*HistogramRow // by group
	// A kind is counted in its class's group.
	// A class object also belongs to the group of the class that it stands for.
	countedIn, groupsOf := make([][]graph.Group, len(h.Kinds())), make([][]graph.Group, len(h.Kinds()))
	for _, by := range groupings {
		some, rowOf := histogramRows(h, by)
		first := graph.Group(len(all))
		for k, kind := range h.Kinds()[1:] {
			countedIn[k+1] = append(countedIn[k+1], first+rowOf[kind.Class])
			groupsOf[k+1] = append(groupsOf[k+1], first+rowOf[kind.Class])
			if kind.Mirror != nil {
				groupsOf[k+1] = append(groupsOf[k+1], first+rowOf[kind.Mirror])
			}
		}
		for i := range some {
			all = append(all, &some[i])
		}
		rows = append(rows, some)
	}
	var census []int
	var retained []uint64
	parallel.DoIfRoom(
		func() { retained = retain(h, groupings, len(all), groupsOf) },
		func() { census = h.LiveCensus() },
	)
	for k, count := range census {
		if count == 0 {
			continue
		}
		size := uint64(count) * h.Graph.Kinds[k].Size
		bytes += size
		for _, group := range countedIn[k] {
			all[group].Objects += count
			all[group].Shallow += size
		}
		for _, group := range groupsOf[k] {
			all[group].reachable = true
			all[group].Retained = retained[group]
		}
	}
	return rows, bytes
}

func chooseRows(rows []HistogramRow, bytes uint64, query HistogramQuery, options Options) Histogram {
	result := Histogram{By: query.By, Bytes: bytes}
	rows = slices.DeleteFunc(rows, func(r HistogramRow) bool {
		return !r.reachable || !strings.Contains(strings.ToLower(r.Name()), strings.ToLower(query.Match))
	})
	slices.SortStableFunc(rows, func(a, b HistogramRow) int {
		return cmp.Or(
			cmp.Compare(b.value(query.Sort), a.value(query.Sort)),
			cmp.Compare(b.Retained, a.Retained),
			cmp.Compare(a.Name(), b.Name()),
		)
	})
	result.Total = len(rows)
	rows = Limited(rows, options.Top)
	switch query.By {
	case ByPackage:
		result.Packages = rows
	case ByLoader:
		result.Loaders = rows
	default:
		result.Classes = rows
	}
	return result
}

func (r HistogramRow) value(order Order) uint64 {
	switch order {
	case ByRetained:
		return r.Retained
	case ByObjects:
		return uint64(r.Objects)
	}
	return r.Shallow
}

func histogramRows(h *heap.Heap, by Grouping) (rows []HistogramRow, rowOf map[*heap.Class]graph.Group) {
	type key struct {
		object heap.Object
		name   string
	}
	rowOf = make(map[*heap.Class]graph.Group, len(h.Classes))
	known := map[key]graph.Group{}
	loaders := map[heap.Object]*heap.Address{}
	for _, class := range h.Classes {
		k := key{object: class.Object}
		if by == ByPackage {
			k = key{name: packageOf(class.Name)}
		} else if by == ByLoader {
			k = key{object: class.Loader}
		}
		if _, ok := known[k]; !ok {
			row := HistogramRow{Package: k.name}
			if by != ByPackage {
				row.Address = new(h.Address(k.object))
			}
			if by == ByLoader {
				row.Loader = refpath.SubjectOf(h, k.object).String()
			} else if by == ByClass {
				if loaders[class.Loader] == nil {
					loaders[class.Loader] = new(h.Address(class.Loader))
				}
				row.Class = class.Name
				row.InPackage = packageOf(class.Name)
				row.DefinedBy = loaders[class.Loader]
				row.Duplicated = class.Duplicated
			}
			known[k] = graph.Group(len(rows))
			rows = append(rows, row)
		}
		rowOf[class] = known[k]
	}
	return rows, rowOf
}

// hiddenSuffix is what some JVMs put after the name of a lambda's class, with a slash that reads as a dot.
var hiddenSuffix = lazy.Regexp(`\.(0x[0-9a-f]+|\d+)(\[\])*$`)

func packageOf(class string) string {
	class = hiddenSuffix().ReplaceAllString(class, "")
	if dot := strings.LastIndexByte(class, '.'); dot > 0 {
		return class[:dot]
	}
	return "(no package)"
}
