package holder

import (
	"cmp"
	"slices"

	"whyoom/internal/heap"
	"whyoom/internal/trail"
)

// The static fields of all classes together are no one holder, unless generated classes fill the heap.
const manyClassesShare = 0.3

// spreadSuspect makes a suspect of a crowd with no common holder, such as threads that each hold a little.
func (f *finder) spreadSuspect(c *crowd) *suspect {
	var inner *crowd
	if !c.class.Extends(heap.LoaderClass) {
		inner, _ = f.innermost(c)
	}
	if c.class.Name == heap.ClassClass && (inner == nil || inner.bytes < f.share(manyClassesShare)) {
		return nil
	}
	inner = cmp.Or(inner, c)
	s := &suspect{Holder: Holder{Trail: f.trailTo(inner.largest), Bytes: inner.bytes, Similar: inner.count}, spread: inner, origin: c}
	s.Scattered = !f.heldAlike(inner, s.Trail)
	return s
}

// heldAlike reports whether most of a crowd is in the same field as the end of a trail.
func (f *finder) heldAlike(c *crowd, example trail.Trail) bool {
	const checked = 12
	var alike, all uint64
	for group := range slices.Chunk(c.sample, (len(c.sample)+checked-1)/checked) {
		bytes := f.tree.Retained(group[0])
		if all += bytes; lastField(f.trailTo(group[0])) == lastField(example) {
			alike += bytes
		}
	}
	return alike >= all/2
}

func lastField(t trail.Trail) string {
	from := len(t) - 1
	for from > 0 && t[from].Field == "" && t[from].Via != heap.ViaLocal {
		from--
	}
	return t[from:].Signature()
}
