// Package flame turns the dominator tree into a pprof profile, in which a frame's cumulative size is what it retains.
package flame

import (
	"whyoom/internal/graph"
	"whyoom/internal/heap"
	"whyoom/internal/mem"
	"whyoom/internal/ownership"
	"whyoom/internal/trail"
	"whyoom/internal/words"

	"github.com/google/pprof/profile"
)

// A frame is the objects of one class that are reached through one field.
type frame struct {
	name  string
	class *heap.Class
}

// steps labels each object with the last step to it.
type steps struct {
	*ownership.Labels[ownership.Step]
	labelOf []ownership.Label
}

func (s steps) Next(_ ownership.Label, step ownership.Step) ownership.Label { return s.Of(step) }

func (s steps) Visit(o heap.Object, _ graph.Kind, label ownership.Label) { s.labelOf[o] = label }

// Profile has a sample for each way down the dominator tree. Collections' nodes
// and tables count as the collection, and a chain of like objects as its head.
func Profile(h *heap.Heap) *profile.Profile {
	var arena mem.Arena
	defer arena.Close()
	tree := h.Tree()
	last := steps{ownership.NewLabels[ownership.Step](), mem.Make[ownership.Label](&arena, h.Graph.Len())}
	ownership.Assign(h, last)

	stacks, stackOf := ownership.NewPaths[frame](), mem.Make[ownership.Label](&arena, tree.Len())
	known, values := map[[2]ownership.Label]ownership.Label{}, [][2]int64{{}}
	for p := graph.Top + 1; int(p) < tree.Len(); p++ {
		o, k, above := tree.Node(p), tree.Kind(p), stackOf[tree.Dominator(p)]
		key := [2]ownership.Label{above, last.labelOf[o]}
		step := &last.Values[key[1]]
		stack, ok := known[key]
		switch {
		case h.Kinds()[k].Mirror != nil || step.Via == trail.ViaRoot && h.ThreadOf(o) != nil:
			stack = stacks.Extend(above, frame{subjectName(h, o), step.Class})
		case ok:
		case step.Part && above != 0:
			stack, known[key] = above, above
		default:
			stack = stacks.Extend(above, frameOf(*step, stacks.Values[above].To))
			known[key] = stack
		}
		if stackOf[p] = stack; int(stack) == len(values) {
			values = append(values, [2]int64{})
		}
		values[stack][0]++
		values[stack][1] += int64(h.Graph.Kinds[k].Size)
	}
	return build(h, stacks.Values, values)
}

func subjectName(h *heap.Heap, o heap.Object) string {
	if class := h.KindOf(o).Mirror; class != nil {
		return "class " + class.Name
	}
	if name := h.NameOf(o); name != "" {
		return "thread " + name
	}
	return h.ClassOf(o).Name
}

// frameOf names the field only where the dominator has it, since a shared object has no one field.
func frameOf(step ownership.Step, above frame) frame {
	name := words.Class(step.Class.Name)
	if step.Via == heap.ViaField && above.class.Extends(step.Owner) || step.Via == heap.ViaStatic && above.name == "class "+step.Owner {
		name = step.Name + ": " + name
	}
	return frame{name, step.Class}
}

func build(h *heap.Heap, stacks []ownership.Turn[frame], values [][2]int64) *profile.Profile {
	p := &profile.Profile{
		SampleType:        []*profile.ValueType{{Type: "objects", Unit: "count"}, {Type: "space", Unit: "bytes"}},
		DefaultSampleType: "space",
		Mapping:           []*profile.Mapping{{ID: 1, File: "java", HasFunctions: true}},
	}
	if written := h.Header.Written(); !written.IsZero() && written.Year() < 2262 { // as far as nanoseconds reach
		p.TimeNanos = written.UnixNano()
	}
	locations := map[string]*profile.Location{}
	for i, stack := range stacks[1:] {
		name := stack.To.name
		if locations[name] == nil {
			id := uint64(len(p.Location) + 1)
			p.Function = append(p.Function, &profile.Function{ID: id, Name: name})
			locations[name] = &profile.Location{ID: id, Mapping: p.Mapping[0], Line: []profile.Line{{Function: p.Function[id-1]}}}
			p.Location = append(p.Location, locations[name])
		}
		sample := &profile.Sample{Location: []*profile.Location{locations[name]}, Value: values[i+1][:]}
		if stack.From != 0 {
			sample.Location = append(sample.Location, p.Sample[stack.From-1].Location...)
		}
		p.Sample = append(p.Sample, sample)
	}
	return p
}
