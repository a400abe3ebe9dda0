package holder

import (
	"cmp"
	"slices"
	"strings"

	"whyoom/internal/graph"
	"whyoom/internal/heap"
	"whyoom/internal/trail"
)

const (
	maxCandidateFields = 6
	maxCandidateFrames = 2
	// A holder's owner is one of a kind, or nearly.
	maxOwners = 16
)

// candidates lists where a holder with no referrer may have been: in one of
// the application's fields whose object is lost, or in a local of the failing thread.
func (f *finder) candidates(r *router) []string {
	onStack, locals := map[string]bool{}, []string{}
	for _, thread := range f.Threads {
		for _, frame := range slices.Backward(thread.Frames) {
			if !thread.Failed() || heap.IsPlatformClass(frame.Class) {
				continue
			}
			if onStack[frame.Class] = true; thread.Object == heap.None && len(locals) < maxCandidateFrames {
				locals = append(locals, trail.Step{Via: heap.ViaLocal, Frame: frame}.Reference())
			}
		}
	}

	var likely, others []string
	instances := f.Graph.Census()
	for v := range graph.Visit(r.paths.Len()) {
		o := r.paths.Node(v)
		kind := f.KindOf(o)
		if heap.IsPlatformClass(cmp.Or(kind.Mirror, kind.Class).Name) || instances[f.Graph.Kind(o)] > maxOwners ||
			!slices.Contains(f.strongEdges(o), heap.None) {
			continue
		}
		for _, field := range f.Fields(o) {
			if !field.Dangling() || strings.HasPrefix(field.Name, "<") || heap.IsPlatformClass(field.Owner.Name) {
				continue
			}
			step := trail.Step{Via: heap.ViaField, Owner: field.Owner.Name, Field: field.Name}
			if kind.Mirror != nil {
				step.Via = heap.ViaStatic
			}
			list := &others
			if onStack[field.Owner.Name] {
				list = &likely
			}
			if name := step.Reference(); len(*list) < maxCandidateFields && !slices.Contains(*list, name) {
				*list = append(*list, name)
			}
		}
	}
	fields := append(likely, others...)
	return append(fields[:min(len(fields), maxCandidateFields)], locals...)
}
