package facts

import (
	"cmp"
	"maps"
	"slices"

	"whyoom/internal/heap"
	"whyoom/internal/heap/graph"
	"whyoom/internal/heap/holder"
	"whyoom/internal/heap/inspect"
	"whyoom/internal/heap/refpath"
	"whyoom/internal/jvm/catalog"
	"whyoom/internal/jvm/origin"
)

// OldLoaders are class loaders that should be gone, and are still alive:
// those of applications that a server has stopped, or else several that have the same classes.
type OldLoaders struct {
	Loaders, Classes int
	// Stopped says that their server has stopped them.
	Stopped bool
	// Share is their part of the classes that are not the JDK's.
	Share float64
	// Retained is the heap that they and their static fields keep.
	Retained uint64
	// Example is the name of one of their classes.
	Example string
	// Pin is the path that keeps most of them, and KnownPin its entry in the catalog, or nil.
	Pin      refpath.Path
	KnownPin *catalog.Pin
	// Starter is set where the Pin starts at a thread of a pool or a timer.
	Starter *ThreadStarter
}

// LeadTo reports whether a holder is many like objects, each in a class of one of these loaders.
func (o OldLoaders) LeadTo(h *Holder) bool {
	isLoader := func(step refpath.Step) bool { return step.Class == o.Pin.Last().Class }
	return o.Pin != nil && h.Similar >= fewestCopies && h.Similar <= 2*o.Loaders && slices.ContainsFunc(h.Path, isLoader)
}

func oldLoaders(h *heap.Heap) OldLoaders {
	classesOf := map[heap.Object][]*heap.Class{}
	ownClasses := 0
	for _, class := range h.Classes {
		if class.IsArray() || origin.IsPlatform(class.Name) {
			continue
		}
		ownClasses++
		if class.Loader != heap.None && !h.IsBuiltInLoader(class.Loader) {
			classesOf[class.Loader] = append(classesOf[class.Loader], class)
		}
	}
	var stopped, others []heap.Object
	for _, loader := range slices.Sorted(maps.Keys(classesOf)) {
		switch inspect.StateOfLoader(h, loader) {
		case "":
			others = append(others, loader)
		case inspect.Stopped:
			stopped = append(stopped, loader)
		}
	}
	old := OldLoaders{Stopped: len(stopped) > 0}
	loaders, fewest := stopped, 1
	if !old.Stopped {
		loaders, fewest = largestCopies(h, others, classesOf), fewestCopies
	}
	if len(loaders) < fewest {
		return OldLoaders{}
	}
	loaders = slices.DeleteFunc(loaders, isGarbage(h, loaders))
	if len(loaders) < fewest {
		return OldLoaders{}
	}

	owners := slices.Clone(loaders)
	for _, loader := range loaders {
		old.Classes += len(classesOf[loader])
		for _, class := range classesOf[loader] {
			owners = append(owners, class.Object)
		}
	}
	old.Loaders = len(loaders)
	old.Share = float64(old.Classes) / float64(ownClasses)
	old.Retained = retainedTogether(h, owners)
	old.Example = exampleAmong(classesOf[loaders[0]])
	old.Pin = commonestPin(h, loaders)
	if old.Pin == nil {
		return OldLoaders{}
	}
	old.KnownPin = catalog.PinThrough(fieldsOn(old.Pin))
	old.Starter = starterOf(h, old.Pin)
	return old
}

// Two loaders with the same classes may be an application and its replacement.
const fewestCopies = 3

// largestCopies returns the loaders that have the same classes.
// Of several such groups, it is the one with the most classes.
func largestCopies(h *heap.Heap, loaders []heap.Object,
	classesOf map[heap.Object][]*heap.Class) (largest []heap.Object) {
	// Copies need not have loaded quite the same classes, so each is known by one: the class that most loaders have.
	// A class of the application's comes first, since different applications share their libraries.
	copies := map[string]int{}
	for _, loader := range loaders {
		for _, class := range classesOf[loader] {
			copies[class.Name]++
		}
	}
	groups := map[string][]heap.Object{}
	sizes := map[string]int{}
	isGenerated := map[string]bool{}
	largestSize := 0
	for _, loader := range loaders {
		classes := classesOf[loader]
		mark := slices.MinFunc(classes, func(a, b *heap.Class) int {
			return cmp.Or(origin.ApplicationFirst(a.Name, b.Name), cmp.Compare(copies[b.Name], copies[a.Name]),
				cmp.Compare(a.Name, b.Name))
		})
		shared := 0
		for _, class := range classes {
			// A lambda's class has a name of its own in each loader.
			if copies[class.Name] >= fewestCopies || isLambda(class.Name) {
				shared++
			}
		}
		if shared <= len(classes)/2 || copies[mark.Name] < fewestCopies {
			continue
		}
		if _, isKnown := isGenerated[mark.Name]; !isKnown {
			isGenerated[mark.Name] = generatorOf(h, mark) != nil
		}
		if isGenerated[mark.Name] {
			continue
		}
		groups[mark.Name] = append(groups[mark.Name], loader)
		sizes[mark.Name] += len(classes)
		if len(groups[mark.Name]) >= fewestCopies && sizes[mark.Name] > largestSize {
			largest, largestSize = groups[mark.Name], sizes[mark.Name]
		}
	}
	return largest
}

// exampleAmong prefers a class of the application's, and a short name, which is no inner class's.
func exampleAmong(classes []*heap.Class) string {
	return slices.MinFunc(classes, func(a, b *heap.Class) int {
		return cmp.Or(origin.ApplicationFirst(a.Name, b.Name), cmp.Compare(len(a.Name), len(b.Name)), cmp.Compare(a.Name, b.Name))
	}).Name
}

// isGarbage returns a test for those of the objects that nothing keeps, or only soft and weak references.
func isGarbage(h *heap.Heap, objects []heap.Object) func(heap.Object) bool {
	kept := map[heap.Object]bool{}
	for _, o := range h.Graph.StronglyReached(objects) {
		kept[o] = true
	}
	return func(o heap.Object) bool { return !kept[o] }
}

// retainedTogether adds up what the objects retain, and counts once what lies below several of them.
func retainedTogether(h *heap.Heap, objects []heap.Object) (bytes uint64) {
	const deepest = 100
	tree := h.Tree()
	positions := slices.Collect(maps.Values(tree.Find(objects...)))
	members := tree.NewSet(positions...)
	for _, p := range positions {
		above := tree.Dominator(p)
		for depth := 0; depth < deepest && above != graph.Top && !members.Has(above); depth++ {
			above = tree.Dominator(above)
		}
		if !members.Has(above) {
			bytes += tree.Retained(p)
		}
	}
	return bytes
}

// commonestPin looks at several loaders, since the one that is in use is kept in another way than the old ones.
func commonestPin(h *heap.Heap, loaders []heap.Object) (pin refpath.Path) {
	const checked = 20
	var some []heap.Object
	for i := 0; i < len(loaders); i += 1 + len(loaders)/checked {
		some = append(some, loaders[i])
	}
	paths := holder.Why(h, some)
	votes := map[string]int{}
	most := 0
	for _, loader := range some {
		path := paths[loader]
		if path == nil {
			continue
		}
		signature := WithoutCounters(path.Signature())
		votes[signature]++
		if votes[signature] > most {
			pin, most = path, votes[signature]
		}
	}
	return pin
}
