package heap

import (
	"iter"
	"strings"
)

// A view makes its own members of those of the collection that it shows, or returns nil if it cannot.
type view func(h *Heap, fields Values, all iter.Seq[Member]) iter.Seq[Member]

// viewedFields are where views keep their collection.
var viewedFields = []string{"root", "l", "map", "m", "this$0"}

// viewOf knows the keys, values and entries of the JDK's maps, and the parts of its lists.
func viewOf(class *Class) view {
	if !strings.HasPrefix(class.Name, util) {
		return nil
	}
	outer, inner, _ := strings.Cut(UtilName(class.Name), "$")
	if strings.HasSuffix(class.Name, "SubList") {
		return viewRange
	} else if !strings.HasSuffix(outer, "Map") && outer != "Hashtable" {
		return nil
	}
	switch strings.TrimPrefix(inner, "Linked") {
	case "KeySet":
		return ofMap(keysOf)
	case "Values", "ValuesView", "ValueCollection":
		return ofMap(valuesOf)
	case "EntrySet", "EntrySetView":
		return ofMap(func(all iter.Seq[Member]) iter.Seq[Member] { return all })
	}
	return nil
}

func ofMap(choose func(iter.Seq[Member]) iter.Seq[Member]) view {
	return func(_ *Heap, fields Values, all iter.Seq[Member]) iter.Seq[Member] {
		if fields.Get("reversed").Bits != 0 {
			return nil
		}
		return choose(all)
	}
}

func keysOf(all iter.Seq[Member]) iter.Seq[Member] {
	return func(yield func(Member) bool) { all(func(m Member) bool { return yield(Member{Value: m.Key}) }) }
}

func valuesOf(all iter.Seq[Member]) iter.Seq[Member] {
	return func(yield func(Member) bool) { all(func(m Member) bool { return yield(Member{Value: m.Value}) }) }
}

func viewRange(h *Heap, fields Values, all iter.Seq[Member]) iter.Seq[Member] {
	from, size := fields.Get("offset"), fields.Get("size")
	if from.Type == 0 || size.Type == 0 || h.Header.Redacted {
		return nil
	}
	return func(yield func(Member) bool) {
		i := -from.Int()
		for m := range all {
			if i >= size.Int() || i >= 0 && !yield(m) {
				return
			}
			i++
		}
	}
}
