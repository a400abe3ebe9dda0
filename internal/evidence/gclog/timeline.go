package gclog

import (
	"cmp"
	"slices"
	"sort"
)

// A Point stands for consecutive events on a chart. Sizes are bytes, and left out where no event has them.
type Point struct {
	X     float64 `json:"x"` // of the first
	Count int     `json:"count"`
	// File is the number of the Stretch that has the first event. Line and LastLine are in that.
	File     int `json:"file,omitempty"`
	Line     int `json:"line"`
	LastLine int `json:"last_line,omitempty"` // of several

	Before    uint64 `json:"before,omitempty"` // the highest
	After     uint64 `json:"after,omitempty"`  // the lowest
	Live      uint64 `json:"live,omitempty"`   // the lowest after a Thorough one
	Metaspace uint64 `json:"metaspace,omitempty"`
	// Pause and FullPause are the longest, in milliseconds.
	Pause     float64 `json:"pause,omitempty"`
	FullPause float64 `json:"full_pause,omitempty"`
}

// A Window is the part of an Axis that is to be drawn.
type Window struct {
	From, To float64
	// Points is how many equal parts it has. Where there are more events than that, those of one part make one Point.
	Points int
	// Apart are the indexes of events that each keep a Point of their own.
	Apart []int
}

// Points returns those in a window, and the nearest event on either side, so that lines reach its edges.
func (a Axis) Points(w Window) (points []Point) {
	first := sort.SearchFloat64s(a.xs, w.From)
	end := max(first, sort.Search(len(a.xs), func(i int) bool { return a.xs[i] > w.To }))
	events := a.run.Events
	isCrowded := end-first > w.Points
	part := func(i int) int {
		if w.To == w.From {
			return 0
		}
		return min(w.Points-1, int((a.xs[i]-w.From)/(w.To-w.From)*float64(w.Points)))
	}
	isApart := func(i int) bool { return i < first || i >= end || slices.Contains(w.Apart, i) }
	hasFewFiles := len(a.run.paths) <= w.Points/4
	joinsPrevious := func(i int) bool {
		startsFile := hasFewFiles && events[i].file != events[i-1].file
		return isCrowded && !startsFile && !isApart(i) && !isApart(i-1) && part(i) == part(i-1)
	}
	for i := max(0, first-1); i < min(end+1, len(events)); i++ {
		if len(points) > 0 && joinsPrevious(i) {
			points[len(points)-1].add(events[i])
		} else {
			points = append(points, a.Point(i))
		}
	}
	return points
}

// Point returns that of the one event at an index.
func (a Axis) Point(i int) Point {
	e := a.run.Events[i]
	p := Point{X: a.xs[i], File: int(e.file), Line: int(e.Line)}
	p.add(e)
	return p
}

func (p *Point) add(e Event) {
	lowest := func(known uint64, kib uint32) uint64 {
		return min(cmp.Or(known, bytesOf(kib)), cmp.Or(bytesOf(kib), known))
	}
	p.Count++
	if p.Count > 1 && int(e.file) == p.File {
		p.LastLine = int(e.Line)
	}
	p.Before = max(p.Before, bytesOf(e.Before))
	p.After = lowest(p.After, e.After)
	p.Metaspace = max(p.Metaspace, bytesOf(e.Metaspace))
	if e.has(Thorough) {
		p.Live = lowest(p.Live, e.After)
	}
	if pause := rounded(float64(e.Pause)); e.has(Full) {
		p.FullPause = max(p.FullPause, pause)
	} else {
		p.Pause = max(p.Pause, pause)
	}
}
