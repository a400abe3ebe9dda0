package graph

import (
	"math/bits"
	"slices"

	"whyoom/internal/base/mem"
)

// The walk's steps and the joins' dominators together give the whole tree.

// depthAbove returns the depth of the parent of p, given the step that led down to p. All
// earlier steps either led down to an earlier position, or back up.
func depthAbove(p Pos, step int) int { return 2*int(p-1) - step }

// setDominators gives each position its parent in the walk, unless it is a join.
func (t *Tree) setDominators(steps bitmap[uint32], joins *joinTree) {
	t.up = newNarrow(t.graph.arena, t.Len())
	path := mem.Make[Pos](t.graph.arena, t.Len())
	defer mem.Free(t.graph.arena, path)
	small, isJoin, ofJoins := t.up.small, joins.at, joins.semi[1:]
	p := Top
	for i, word := range steps {
		for ; word != 0; word &= word - 1 {
			p++
			depth := depthAbove(p, 64*i+bits.TrailingZeros64(word))
			dominator := path[depth]
			path[depth+1] = p
			if isJoin.bit(p) != 0 {
				dominator, ofJoins = ofJoins[0], ofJoins[1:]
			}
			small[p] = uint8(p - dominator)
			if p-dominator >= isWide {
				t.up.setWide(p, uint32(p-dominator))
			}
		}
	}
	t.up.finish()
}

// sumRetained goes through the walk backwards, and passes each position's total to its dominator.
func (t *Tree) sumRetained(steps bitmap[uint32], joins *joinTree) {
	arena := t.graph.arena
	overJoins := newRanked[Pos](arena, t.Len())
	defer mem.Free(arena, overJoins)
	for _, dominator := range joins.semi {
		overJoins.add(dominator)
	}
	// What children retain, in sizeUnits: joins by their dominator's rank, and the others by its depth.
	inJoins := sums{units: mem.MakeHot[uint32](arena, overJoins.count()), huge: map[int]uint64{}}
	inOthers := sums{units: mem.Make[uint32](arena, t.Len()), huge: map[int]uint64{}}
	defer mem.Free(arena, inJoins.units)
	defer mem.Free(arena, inOthers.units)

	t.retained = newNarrow(arena, t.Len())
	p, join, overJoin := Pos(t.Len()-1), len(joins.semi)-1, len(inJoins.units)-1
	for i, word := range slices.Backward(steps) {
		for word = bits.Reverse64(word); word != 0; word &= word - 1 {
			depth := depthAbove(p, 64*i+63-bits.TrailingZeros64(word))
			total := t.graph.Kinds[t.Kind(p)].Size/sizeUnit + inOthers.take(depth+1)
			if overJoins.bit(p) != 0 {
				total += inJoins.take(overJoin)
				overJoin--
			}
			if joins.at.bit(p) != 0 {
				inJoins.add(int(overJoins.rank(joins.semi[join])), total)
				join--
			} else {
				inOthers.add(depth, total)
			}
			t.retained.small[p] = uint8(total)
			if total >= isWide {
				t.setWideRetained(p, total)
			}
			p--
		}
	}
	t.setWideRetained(Top, inOthers.take(0)+inJoins.take(0))
	t.retained.finishReversed()
}

func (t *Tree) setWideRetained(p Pos, units uint64) {
	t.retained.setWide(p, uint32(min(units, overflowed)))
	if units >= overflowed {
		t.huge[p] = units * sizeUnit
	}
}

// sums are totals in sizeUnits. Those that do not fit in units are in huge.
type sums struct {
	units []uint32
	huge  map[int]uint64
}

func (s *sums) add(i int, units uint64) {
	total := s.take(i) + units
	s.units[i] = uint32(min(total, overflowed))
	if total >= overflowed {
		s.huge[i] = total
	}
}

// take returns a total, and sets it to 0.
func (s *sums) take(i int) uint64 {
	units := s.units[i]
	s.units[i] = 0
	if units == overflowed {
		return s.huge[i]
	}
	return uint64(units)
}
