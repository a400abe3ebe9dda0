package graph

import "iter"

// A Set is a set of positions in one Tree.
type Set struct{ bits bitmap[Pos] }

// NewSet returns a set with those members.
func (t *Tree) NewSet(members ...Pos) Set {
	set := Set{bits: make(bitmap[Pos], len(t.nodes)/64+1)}
	for _, p := range members {
		set.Add(p)
	}
	return set
}

// Add makes p a member.
func (s Set) Add(p Pos) { s.bits.add(p) }

// Has reports whether p is a member.
func (s Set) Has(p Pos) bool { return s.bits.has(p) }

// All yields the members in order.
func (s Set) All() iter.Seq[Pos] { return s.bits.between(0, 64*len(s.bits)) }

// Children yields, in order, the positions whose dominator is in the set. The
// loop may add them to the set, and will then get their children too.
func (t *Tree) Children(set Set) iter.Seq[Pos] {
	return func(yield func(Pos) bool) {
		// The members so far retain this many bytes in children that are still to come.
		// While there are none, the search can skip to the next member.
		var owed uint64
		empty := t.retainingNothing()
		member := set.bits.next(0, t.Len())
		for p := member; p < t.Len(); {
			if p != int(Top) && set.Has(t.Dominator(Pos(p))) {
				owed -= t.Retained(Pos(p))
				if !yield(Pos(p)) {
					return
				}
			}
			if set.Has(Pos(p)) {
				owed += t.Retained(Pos(p)) - t.graph.Kinds[t.Kind(Pos(p))].Size
			}
			if p == member {
				member = set.bits.next(p+1, t.Len())
			}
			for int(empty[0]) <= p {
				empty = empty[1:]
			}
			if owed > 0 {
				p = t.nextChild(set, p+1, member)
			} else {
				p = min(member, int(empty[0]))
			}
		}
	}
}

// nextChild returns the first position from from on whose dominator is in the set, or else end.
// Inlined into its caller's loop, it would lose its registers.
//
//go:noinline
func (t *Tree) nextChild(set Set, from, end int) int {
	for p := from; p < end; p++ {
		if set.Has(t.Dominator(Pos(p))) {
			return p
		}
	}
	return end
}

// retainingNothing returns the positions of that sort, which are a few classes, and then Len.
func (t *Tree) retainingNothing() []Pos {
	t.foundEmpty.Do(func() {
		for p, units := range t.retained.small {
			if units == 0 {
				t.empty = append(t.empty, Pos(p))
			}
		}
		t.empty = append(t.empty, Pos(t.Len()))
	})
	return t.empty
}
