package heap

import (
	"iter"
	"slices"
)

// A node is the fields that the nodes of the JDK's collections have between them.
type node struct {
	Member
	next, after, left, right Object
	// inner leads from a bucket that is no entry to its entries: a tree's first node, or the table being moved to.
	inner Object
}

func (h *Heap) nodeAt(o Object) (n node) {
	h.eachValue(o, func(v Value) {
		switch v.Name {
		case "key", referent:
			n.Key = v.Target
		case "value", "val", "item", "element":
			n.Value = v.Target
		case "next":
			if v.Owner.Name != ReferenceClass {
				n.next = v.Target
			}
		case "after":
			n.after = v.Target
		case "left":
			n.left = v.Target
		case "right":
			n.right = v.Target
		case "first", "nextTable":
			n.inner = v.Target
		}
	})
	return n
}

// chain yields the nodes from first on, as far as end. A loop ends it, soon after coming round.
func (h *Heap) chain(first, end Object, onward func(node) Object) iter.Seq[node] {
	return func(yield func(node) bool) {
		behind := None // Brent's method: it catches up after each power of two
		for o, steps := first, 1; o != None && o != end && o != behind; steps++ {
			n := h.nodeAt(o)
			if !yield(n) || onward(n) == o {
				return
			}
			if steps&(steps-1) == 0 {
				behind = o
			}
			o = onward(n)
		}
	}
}

func byNext(n node) Object  { return n.next }
func byAfter(n node) Object { return n.after }

func listChain(nodes iter.Seq[node], skipEmpty bool, yield func(Member) bool) bool {
	for n := range nodes {
		if (n.Value != None || !skipEmpty) && !yield(n.Member) {
			return false
		}
	}
	return true
}

func listLinked(h *Heap, o Object, yield func(Member) bool) bool {
	fields := h.Fields(o)
	first, ring := fields.first([]string{"first", "head"}).Target, fields.Get("header").Target
	if ring != None { // up to JDK 6
		first = h.nodeAt(ring).next
	}
	// Only a LinkedList takes null. In the others it marks a dummy or a removed node.
	return listChain(h.chain(first, ring, byNext), !h.ClassOf(o).Extends(util+"LinkedList"), yield)
}

func listSkipList(h *Heap, o Object, yield func(Member) bool) bool {
	return listChain(h.chain(h.Follow(o, "head", "node"), None, byNext), true, func(m Member) bool { return m.Key == None || yield(m) })
}

func listBuckets(h *Heap, o Object, yield func(Member) bool) bool {
	fields := h.Fields(o)
	if h.ClassOf(o).Extends(util + "LinkedHashMap") {
		first, ring := fields.Get("head").Target, fields.Get("header").Target
		if ring != None { // up to JDK 7
			first = h.nodeAt(ring).after
		}
		return listChain(h.chain(first, ring, byAfter), false, yield)
	}
	tables := []Object{fields.Get("table").Target}
	for _, segment := range h.Graph.Edges(fields.Get("segments").Target) { // up to JDK 7
		tables = append(tables, h.Follow(segment, "table"))
	}
	isConcurrent := h.ClassOf(o).Extends(concurrent + "ConcurrentHashMap")
	for i := 0; i < len(tables); i++ {
		for _, bucket := range h.Graph.Edges(tables[i]) {
			if isConcurrent {
				switch inner := h.nodeAt(bucket).inner; {
				case h.KindOf(inner).Elem == 0 && inner != None:
					bucket = inner
				case inner != None && !slices.Contains(tables, inner):
					tables = append(tables, inner)
				}
			}
			if !listChain(h.chain(bucket, None, byNext), isConcurrent, yield) {
				return false
			}
		}
	}
	return true
}

func listTree(h *Heap, o Object, yield func(Member) bool) bool {
	const deepest = 64 // a balanced tree is not so deep, so this is a loop
	var above []node
	size, _ := h.Entries(o)
	for at, left := h.Follow(o, "root"), min(size, h.Graph.Len()); left > 0; left-- {
		for ; at != None && len(above) < deepest; at = above[len(above)-1].left {
			above = append(above, h.nodeAt(at))
		}
		if len(above) == 0 {
			break
		}
		n := above[len(above)-1]
		if above, at = above[:len(above)-1], n.right; !yield(n.Member) {
			return false
		}
	}
	return true
}
