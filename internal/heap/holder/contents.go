package holder

import (
	"slices"
	"strings"

	"whyoom/internal/heap"
	"whyoom/internal/heap/graph"
	"whyoom/internal/heap/refpath"
	"whyoom/internal/jvm/origin"
)

const (
	maxContents = 3
	// Entries smaller than this hide nothing of interest.
	interestingSize = 1024
	// A collection inside an entry matters if it has this many entries of its own.
	interestingFanOut = 4
	maxInnerDepth     = 8
	deepestWrapping   = 6
)

// below groups what a set of similar objects holds directly, looking through
// a collection's nodes and arrays and through the recursive classes. It
// enlarges the set, and counts the objects of the owners' class that it looks through.
func (f *finder) below(owners graph.Set, owner classInfo, recursive []*heap.Class) (groups []*classGroup, links int) {
	through := make([]bool, len(f.classes))
	for k, info := range f.classes {
		through[k] = owner.container && info.part || slices.Contains(recursive, info.class)
	}
	grouper := f.newGrouper()
	for p := range f.tree.Children(owners) {
		kind := f.tree.Kind(p)
		isTable := owner.container && f.classes[kind].array && f.infoAt(f.tree.Dominator(p)).collection()
		if !through[kind] && !isTable {
			grouper.add(p, kind)
			continue
		}
		owners.Add(p)
		if f.classes[kind].class == owner.class {
			links++
		}
	}
	return grouper.groups(), links
}

func (f *finder) belowGroup(g *classGroup) []*classGroup {
	groups, _ := f.below(f.addMembers(f.tree.NewSet(), g), g.classInfo, nil)
	for _, inside := range groups {
		inside.multiply(g.scale)
	}
	return groups
}

// lookInside finds what a suspect is full of.
func (f *finder) lookInside(s *suspect) {
	end := s.Path.Last().Object
	groups := f.entriesOf(s)
	if head := f.headOf(end, groups, s.Bytes); head != heap.None && s.Links == 0 {
		s.Path = append(s.Path, refpath.StepTo(f.Heap, end, head))
		s.Links = groups[0].count
		groups = f.belowGroup(groups[0])
	}
	s.Contents = f.contents(groups, s.Bytes)

	if len(groups) == 0 || groups[0].bytes < s.Bytes/2 {
		return
	}
	inner, inside := f.innermost(groups[0])
	if inner == nil || inner == groups[0] && !inner.container {
		return
	}
	if steps := f.stepsBetween(end, f.tree.Node(inner.largest)); len(steps) > 0 {
		contents := f.contents(inside, inner.bytes)
		s.Inner = &Inner{Path: steps, Similar: inner.count, Bytes: inner.bytes, Contents: contents}
	}
}

// entriesOf returns what a suspect holds directly, largest first, and sets its Links.
func (f *finder) entriesOf(s *suspect) (groups []*classGroup) {
	owner := *f.infoOf(s.Path.Last().Object)
	owners := f.tree.NewSet(s.tops...)
	// An estimated group has only samples to look into, so what is below those must be scaled.
	addOwners := func(g *classGroup) {
		if g.scale == 1 {
			f.addMembers(owners, g)
		} else {
			groups = append(groups, f.belowGroup(g)...)
		}
	}
	if s.spread != nil {
		addOwners(s.spread)
	}
	for _, g := range s.groups {
		if isLink := g.class == owner.class && !g.container; g.part || isLink {
			addOwners(g)
			s.Links += g.count
		} else {
			groups = append(groups, g)
		}
	}
	own, links := f.below(owners, owner, distinctClasses(s.recursive))
	for range deepestWrapping {
		if !owner.container || len(own) == 0 || !s.onlyWraps(own[0]) {
			break
		}
		own = f.belowGroup(own[0])
	}
	s.Links += links
	if owner.container && !s.Nested {
		s.Links = 0
	} else if links > 0 {
		s.Links += len(s.tops)
	}
	return joinClasses(append(groups, own...))
}

// joinClasses makes one group of those of one class, such as the shared entries of a map and its others.
// The largest of them stands for what is inside. It returns the groups, largest first.
func joinClasses(groups []*classGroup) (joined []*classGroup) {
	byClass := map[int]*classGroup{}
	for _, g := range largestFirst(groups) {
		first := byClass[g.number]
		if first == nil {
			byClass[g.number] = new(*g)
			joined = append(joined, byClass[g.number])
			continue
		}
		first.scale *= float64(first.bytes+g.bytes) / float64(max(1, first.bytes))
		first.bytes += g.bytes
		first.count += g.count
	}
	return largestFirst(joined)
}

// onlyWraps reports whether the suspect is no more than a wrapper of the collections in a group.
func (s *suspect) onlyWraps(g *classGroup) bool {
	return g.container && g.count <= s.Similar && g.bytes > (s.Bytes-s.Shared)/10*9
}

// headOf returns the object in a field of owner that leads to most of its
// bytes, where those are linked both ways so that no link retains the others.
func (f *finder) headOf(owner heap.Object, groups []*classGroup, bytes uint64) heap.Object {
	if f.infoOf(owner).container || len(groups) == 0 || groups[0].bytes < bytes/2 {
		return heap.None
	}
	isLink := func(o heap.Object) bool { return f.ClassOf(o) == groups[0].class }
	edges := f.Graph.Edges(owner)
	i := slices.IndexFunc(edges, isLink)
	if i < 0 || groups[0].count <= len(edges) || !slices.ContainsFunc(f.Graph.Edges(edges[i]), isLink) {
		return heap.None
	}
	return edges[i]
}

func distinctClasses(classes []*heap.Class) (distinct []*heap.Class) {
	for _, class := range classes {
		if !slices.Contains(distinct, class) {
			distinct = append(distinct, class)
		}
	}
	return distinct
}

// contents describes the groups that make up a fair part of total.
func (f *finder) contents(groups []*classGroup, total uint64) []Content {
	contents := []Content{}
	for i, g := range groups[:min(len(groups), maxContents)] {
		if i > 0 && g.bytes < total/10 {
			break
		}
		content := g.content()
		if i == 0 {
			content.Holding = f.wrappedIn(g)
		}
		contents = append(contents, content)
	}
	return contents
}

// wrappedIn finds what a group of wrappers is there for: the elements
// of small collections, or the application's class inside a FutureTask.
func (f *finder) wrappedIn(g *classGroup) *Content {
	inCollections := g.container
	for range deepestWrapping {
		retainsNothing := g.largestBytes == f.Graph.Size(f.tree.Node(g.largest))
		if !isWrapper(g) || g.class.Name == heap.StringClass || retainsNothing {
			break
		}
		inside := f.belowGroup(g)
		if len(inside) == 0 {
			break
		}
		g = inside[0]
		isApplications := origin.IsApplication(g.class.Name) && !isWrapper(g) && !g.class.IsArray()
		if !g.container && (inCollections || isApplications) {
			return new(g.content())
		}
	}
	return nil
}

func isWrapper(g *classGroup) bool {
	name := g.class.Name
	isLibrary := !origin.IsApplication(name) && !origin.IsPlatform(name)
	return g.array || isLibrary || strings.HasPrefix(name, "java.") || strings.Contains(name, "$$Lambda")
}

// innermost follows most of a group's bytes down to collections or arrays that
// are large in their own right, and returns those and what is in them.
func (f *finder) innermost(g *classGroup) (inner *classGroup, inside []*classGroup) {
	for range maxInnerDepth {
		allSmall := g.bytes < interestingSize*uint64(g.count) && g.largestBytes < g.bytes/100+interestingSize
		if allSmall || g.class.Name == heap.StringClass {
			break
		}
		if g.class.IsArray() && !g.array {
			return g, nil
		}
		inside = f.belowGroup(g)
		hasMain := len(inside) > 0 && inside[0].bytes >= g.bytes/2
		if g.container && (!hasMain || inside[0].count >= interestingFanOut*g.count) {
			return g, inside
		}
		if !hasMain {
			break
		}
		g = inside[0]
	}
	return nil, nil
}

// stepsBetween returns the simplified path from one object to another, without the first.
func (f *finder) stepsBetween(from, to heap.Object) refpath.Path {
	paths := f.Graph.NewPaths(true)
	defer paths.Free()
	paths.Seek(f.Graph.NodesOf([]heap.Object{to}), f.Graph.WorthPruning())
	paths.Start(from)
	if !paths.Run(func() bool { return paths.Found(to) }) {
		return nil
	}
	objects := paths.Path(paths.Visits(to)[0])
	return refpath.Simplify(f.Heap, refpath.Describe(f.Heap, objects))[1:]
}
