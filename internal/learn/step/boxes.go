package step

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"whyoom/internal/base/humanize"
)

// A Box is an object with room for all its parts, where an ObjectState's Text has one line.
type Box struct {
	ID    int    `json:"id"`
	Title string `json:"title"`
	// Literal is the value of a string, a string builder, a boxed primitive or a Class.
	Literal string       `json:"literal,omitempty"`
	Fields  []NamedValue `json:"fields"`
	// Items are the elements of an array or a collection, or the entries of a map.
	Items []NamedValue `json:"items"`
	// Lacks says which items are not in the recording.
	Lacks   string `json:"lacks,omitempty"`
	Changed int    `json:"changed"`
}

// Boxes returns the heap at the step of the last StateAt, nearest to the current thread first.
// internals adds the fields of the JDK's collections, and the nodes and arrays that they lead to.
func (p *Player) Boxes(internals bool) (boxes []Box) {
	rest := maps.Clone(p.objects)
	for _, o := range p.visibleObjects() {
		boxes = append(boxes, p.box(o.object, internals))
		delete(rest, o.ID)
	}
	if !internals {
		return boxes
	}
	for _, id := range slices.Sorted(maps.Keys(rest)) {
		boxes = append(boxes, p.box(rest[id], internals))
	}
	return boxes
}

func (p *Player) box(o *object, internals bool) Box {
	box := Box{ID: o.ID, Title: ShortName(o.Class), Changed: o.changed}
	switch {
	case o.isPlain() || o.isBuilder():
		box.Literal = o.literal(len(o.Text))
		return box
	case o.Class == "java.lang.Class" && o.Text != "":
		box.Literal = o.Text
	case strings.HasSuffix(box.Title, "[]"):
		box.Title = o.arrayName()
		if missing := o.Length - len(o.Elements); missing > 0 {
			box.Lacks = humanize.Plural(missing, "more element") + ", not recorded"
		}
	}
	held, isCollection := p.collection(o.Object)
	for i := range o.size() {
		part := p.named(o.partName(i), "", o.part(i), o.parts[i])
		if i >= len(o.Fields) {
			box.Items = append(box.Items, part)
		} else if internals || !isCollection || !o.isLibraryField(i) {
			box.Fields = append(box.Fields, part)
		}
	}
	if isCollection {
		box.Items = p.entries(held)
	}
	if isCollection && held.partial {
		box.Lacks = "perhaps more, not recorded"
	}
	return box
}

// entries names each of a collection's items by its key or its index.
func (p *Player) entries(held items) (entries []NamedValue) {
	for i, v := range held.values {
		switch {
		case !held.pairs:
			entries = append(entries, p.named("["+strconv.Itoa(i)+"]", "", v, 0))
		case i%2 == 1:
			entries = append(entries, p.named(p.brief(held.values[i-1]), "", v, 0))
		}
	}
	return entries
}
