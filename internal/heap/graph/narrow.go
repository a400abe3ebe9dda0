package graph

import (
	"math"
	"slices"

	"whyoom/internal/base/mem"
)

// narrow has a number for each position. Most are small, and take one byte.
type narrow struct {
	small []uint8 // or isWide
	// wide has the others, and may have any number, in the order of their positions, which are wideAt.
	wide   []uint32
	wideAt ranked[Pos]
}

const isWide = math.MaxUint8

func newNarrow(arena *mem.Arena, n int) narrow {
	return narrow{small: mem.Make[uint8](arena, n), wide: mem.Make[uint32](arena, n)[:0], wideAt: newRanked[Pos](arena, n)}
}

// setWide must be called for positions in their order, and then finish; or in reverse, and then finishReversed.
func (a *narrow) setWide(p Pos, value uint32) {
	a.small[p] = isWide
	a.wide = a.wide[:len(a.wide)+1]
	a.wide[len(a.wide)-1] = value
	a.wideAt.add(p)
}

func (a *narrow) finish() { a.wideAt.count() }

func (a *narrow) finishReversed() {
	slices.Reverse(a.wide)
	a.finish()
}

func (a *narrow) at(p Pos) uint32 {
	if value := a.small[p]; value != isWide {
		return uint32(value)
	}
	return a.wide[a.wideAt.rank(p)]
}

// all yields each position and its number, in less time than at would take.
func (a *narrow) all(yield func(Pos, uint32) bool) {
	wide := a.wide
	for p, small := range a.small {
		value := uint32(small)
		if small == isWide {
			value, wide = wide[0], wide[1:]
		}
		if !yield(Pos(p), value) {
			return
		}
	}
}

// allWide yields at least the positions whose number is isWide or more.
func (a *narrow) allWide(yield func(Pos, uint32) bool) {
	wide := a.wide
	for p := range a.wideAt.all() {
		if !yield(p, wide[0]) {
			return
		}
		wide = wide[1:]
	}
}

func (a *narrow) variables() []mem.Variable {
	return []mem.Variable{mem.At(&a.small), mem.At(&a.wide), mem.At((*[]rankedGroup)(&a.wideAt))}
}

func (a *narrow) free(arena *mem.Arena) {
	mem.Free(arena, a.small)
	mem.Free(arena, a.wide)
	mem.Free(arena, a.wideAt)
}
