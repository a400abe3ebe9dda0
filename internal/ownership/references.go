package ownership

import (
	"slices"

	"whyoom/internal/heap"
)

// A Strength is a kind of java.lang.ref.Reference.
type Strength string

// The strengths.
const (
	Soft      Strength = "soft"
	Weak      Strength = "weak"
	Finalizer Strength = "finalizer"
	Phantom   Strength = "phantom"
)

// Strengths lists them, the strongest first.
func Strengths() []Strength { return []Strength{Soft, Weak, Finalizer, Phantom} }

func strengthOf(class *heap.Class) Strength {
	switch {
	case class.Extends("java.lang.ref.SoftReference"):
		return Soft
	case class.Extends("java.lang.ref.FinalReference"), class.Extends("java.lang.ref.FinalizerReference"):
		return Finalizer
	case class.Extends("java.lang.ref.PhantomReference"):
		return Phantom
	}
	return Weak
}

// Kept is the references of one strength and label to objects of one class.
type Kept struct {
	referenceGroup
	References int
	// Referents counts the objects that they refer to, and that nothing stronger keeps.
	Referents int
	Bytes     uint64 // with all that only those referents keep
}

type referenceGroup struct {
	Strength Strength
	Label    Label
	Referent *heap.Class
}

// references are those that the search has met, and has yet to follow.
type references struct {
	groups  []Kept
	index   map[referenceGroup]int
	waiting map[int][]heap.Object // by group
	queued  []int                 // the keys of waiting, in the order met
	bytes   uint64                // of what is visited, once references are being followed
}

func (r *references) add(group referenceGroup, referent heap.Object) {
	if referent == heap.None {
		return
	}
	if r.index == nil {
		r.index, r.waiting = map[referenceGroup]int{}, map[int][]heap.Object{}
	}
	i, known := r.index[group]
	if !known {
		i = len(r.groups)
		r.index[group], r.groups = i, append(r.groups, Kept{referenceGroup: group})
	}
	if r.groups[i].References++; r.waiting[i] == nil {
		r.queued = append(r.queued, i)
	}
	r.waiting[i] = append(r.waiting[i], referent)
}

// followReferences takes the strengths in turn, as the collector does. What
// one of them leads to can have further references of any strength.
func (s *search) followReferences() []Kept {
	r := &s.references
	for rank := range Strengths() {
		var weaker []int
		for len(r.queued) > 0 {
			round, referents := r.queued, map[int][]heap.Object{}
			r.queued = nil
			for _, i := range round {
				if slices.Index(Strengths(), r.groups[i].Strength) > rank {
					weaker = append(weaker, i)
					continue
				}
				referents[i] = slices.DeleteFunc(r.waiting[i], func(o heap.Object) bool { return !s.spread.Reserve(o) })
				delete(r.waiting, i)
			}
			for _, i := range round {
				r.bytes = 0
				for _, o := range referents[i] {
					s.spread.Enter(o, note(r.groups[i].Label, s.referentSource))
				}
				s.run()
				kept := &r.groups[i]
				kept.Referents, kept.Bytes = kept.Referents+len(referents[i]), kept.Bytes+r.bytes
			}
		}
		r.queued = weaker
	}
	return r.groups
}
