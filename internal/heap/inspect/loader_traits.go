package inspect

import (
	"cmp"
	"slices"

	"whyoom/internal/heap"
	"whyoom/internal/heap/graph"
	"whyoom/internal/heap/holder"
	"whyoom/internal/heap/refpath"
	"whyoom/internal/jvm/catalog"
	"whyoom/internal/jvm/origin"
)

// Traits tell a loader from others of its class, and an old one from the one in use. The JDK's own have none.
type Traits struct {
	// Example is one of its classes.
	Example string `json:"example_class,omitempty"`
	// Copies counts the loaders that have the Example, if there are several.
	Copies int `json:"copies,omitempty"`
	// Copy is its place among those by age, from 1 for the oldest. It is 0 if the dump does not tell.
	Copy  int         `json:"copy,omitempty"`
	State LoaderState `json:"state,omitempty"`
	// UsedBy is a thread that has the loader, or an instance of one of its classes, in a local variable.
	UsedBy string `json:"used_by,omitempty"`
	// KeptBy is the field or the local variable that keeps it alive.
	KeptBy string `json:"kept_by,omitempty"`
}

// A LoaderState is what an application server says of its loader. It is empty for any other loader.
type LoaderState string

// The states.
const (
	Started LoaderState = "started"
	Stopped LoaderState = "stopped"
)

// StateOfLoader reads the state that a server keeps in its loader.
func StateOfLoader(h *heap.Heap, loader heap.Object) LoaderState {
	const longestState = 20
	server := catalog.LoaderOf(h.ClassOf(loader).Lineage())
	if server == nil {
		return ""
	}
	var isStopped bool
	if name := h.Follow(loader, server.State...); name != heap.None {
		state, _ := h.Text(name, longestState)
		isStopped = slices.Contains(server.Stopped, state)
	} else {
		started := h.Fields(loader).Get(server.Started)
		isStopped = started.Name != "" && started.Bits == 0
	}
	if isStopped {
		return Stopped
	}
	return Started
}

// nameCopies gives each loader its Example, and its place among the loaders that have the same one.
func nameCopies(h *heap.Heap, loaders map[heap.Object]*Loader, copies map[string]int) {
	// Copies need not have loaded quite the same classes, so the example is the class that most loaders have.
	better := func(a, b string) int {
		return cmp.Or(
			origin.ApplicationFirst(a, b), cmp.Compare(copies[b], copies[a]), cmp.Compare(len(a), len(b)), cmp.Compare(a, b),
		)
	}
	// A lambda's class is listed by its own age, so a loader's place is that of its last class.
	var oldestFirst []*Loader
	for _, class := range slices.Backward(h.Classes) {
		l := loaders[class.Loader]
		if l == nil || class.IsArray() || h.IsBuiltInLoader(class.Loader) {
			continue
		}
		if l.Example == "" {
			oldestFirst = append(oldestFirst, l)
		}
		if l.Example == "" || better(class.Name, l.Example) < 0 {
			l.Example = class.Name
		}
	}
	groups := map[string][]*Loader{}
	for _, l := range oldestFirst {
		groups[l.Example] = append(groups[l.Example], l)
	}
	tellsAge := listsNewestLoaderFirst(h)
	for _, group := range groups {
		if len(group) == 1 {
			continue
		}
		for i, l := range group {
			l.Copies = len(group)
			if tellsAge {
				l.Copy = i + 1
			}
		}
	}
}

// listsNewestLoaderFirst reports whether the dump has its classes as HotSpot writes them from JDK 8 on:
// loader by loader, from the newest to the boot loader. A tool that rewrites a dump may not keep that order.
func listsNewestLoaderFirst(h *heap.Heap) bool {
	pastObject := false
	for _, class := range h.Classes {
		if pastObject && !class.IsArray() && class.Loader != h.BootLoader() {
			return false
		}
		pastObject = pastObject || class.Name == heap.ObjectClass
	}
	isOld := h.JDK() > 0 && h.JDK() < 8
	return !isOld && !h.IsPHD()
}

// bootLoaderStandIn finds the boot loader's resources, and defines no class.
const bootLoaderStandIn = "jdk.internal.loader.ClassLoaders$BootClassLoader"

// mostExplained limits the loaders whose paths are read.
const mostExplained = 2000

// explainLoaders says of each loader what state it is in, who uses it, and what keeps it.
func explainLoaders(h *heap.Heap, loaders []Loader) {
	users := loaderUsers(h)
	var explained []*Loader
	wanted := h.Graph.NewNodes()
	for i := range loaders {
		l := &loaders[i]
		if h.IsBuiltInLoader(l.Object) || l.Class == bootLoaderStandIn {
			continue
		}
		l.State = StateOfLoader(h, l.Object)
		if thread, isUsed := users[l.Object]; isUsed {
			l.UsedBy = refpath.SubjectOf(h, thread).ThreadName()
		}
		if len(explained) < mostExplained {
			explained = append(explained, l)
			wanted.Add(l.Object)
		}
	}
	if len(explained) == 0 {
		return
	}
	routes := holder.RoutesToCode(h, wanted)
	defer routes.Free()
	describer := refpath.NewDescriber(h)
	for _, l := range explained {
		l.KeptBy = "only weak or soft references"
		if way, found := routes.To(l.Object); found {
			l.KeptBy = keeperOn(describer, way)
		}
	}
}

// loaderUsers returns the first thread that has something of each loader's in a local variable.
func loaderUsers(h *heap.Heap) map[heap.Object]heap.Object {
	users := map[heap.Object]heap.Object{}
	for _, thread := range slices.Backward(h.Threads) {
		for _, local := range thread.Locals {
			if local.Object == heap.None || thread.Object == heap.None {
				continue
			}
			kind := h.KindOf(local.Object)
			users[cmp.Or(kind.Mirror, kind.Class).Loader] = thread.Object
			if isLoader(kind) {
				users[local.Object] = thread.Object
			}
		}
	}
	return users
}

// keeperOn names where a way starts, and the application's last field on it.
func keeperOn(describer refpath.Describer, way graph.Way) string {
	start := way.Head
	if start == nil {
		start = way.Tail
	}
	path := refpath.Simplify(describer.Heap, describer.Sketch(start))
	root := path[0].Reference()
	if path[0].Root == refpath.AssumedRoot {
		root = "a referrer that is not in the dump"
	}
	if len(path) == 1 {
		return root
	}
	if path[0].Root == "thread" && path[1].Link() == refpath.ThreadLocals && len(path) > 2 {
		path = slices.Delete(path, 1, 2) // the next step names the thread-local
	}
	keeper := path[1].Reference()
	for _, step := range slices.Backward(path[2:]) {
		if step.IsOwn() {
			keeper += ", then " + step.Reference()
			break
		}
	}
	switch {
	case path[0].Root == "thread":
		return describer.Subject(path[0].Object).ThreadName() + ", " + keeper
	case path[0].ClassOf == "":
		return root + ", " + keeper
	}
	return keeper
}
