package graph

import (
	"iter"
	"slices"
)

// Largest returns the n positions after Top that retain most, largest first.
func (t *Tree) Largest(n int) []Pos {
	return t.largestOf(n, func(yield func(Pos) bool) {
		for p := Top + 1; int(p) < t.Len() && yield(p); p++ {
		}
	})
}

// largestOf is Largest among some positions, which must come in order.
func (t *Tree) largestOf(n int, positions iter.Seq[Pos]) (largest []Pos) {
	var least uint32 // the size, in sizeUnits, that a position needs to be among them
	cut := func() {
		t.sortLargestFirst(largest)
		largest = largest[:min(n, len(largest))]
		if len(largest) == n {
			least = min(t.retained.at(largest[n-1]), overflowed-1) + 1
		}
	}
	for p := range positions {
		if t.retained.at(p) >= least {
			largest = append(largest, p)
			if len(largest) >= 2*n {
				cut()
			}
		}
	}
	cut()
	return slices.Clip(largest)
}
