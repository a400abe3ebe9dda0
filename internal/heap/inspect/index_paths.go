package inspect

import (
	"slices"

	"whyoom/internal/base/mem"
	"whyoom/internal/heap"
	"whyoom/internal/heap/graph"
	"whyoom/internal/heap/refpath"
)

// PathsTo gives the same answer as the function of that name, and mostly needs no search.
func (x *Index) PathsTo(address heap.Address, top int) (Paths, error) {
	target, err := x.find(address)
	if err != nil {
		return Paths{}, err
	}
	list := newPathList(x.describer(), target, top)
	if x.position(target) == graph.Top {
		return list.Paths, nil
	}
	referrers := liveReferrers(x.tree, x.position, target, x.referrers(target))
	if _, isStrong := x.ways().StrongVisit(target); isStrong {
		list = x.strongPaths(list, referrers)
	}
	if list.isEmpty() {
		list.searchWeak(pathSearch{referrers: referrers, position: x.position})
	}
	if list.isStrong() {
		list.leadWithHolder(x.lastingWay(target))
	}
	return list.Paths, nil
}

// referrers includes a class's live instances, which the backlinks leave out.
func (x *Index) referrers(o heap.Object) []heap.Object {
	stored := x.heap.Backlinks().Of(o)
	class := x.heap.KindOf(o).Mirror
	if class == nil || x.instances()[class] == nil {
		return stored
	}
	var referrers graph.Nodes
	if all := x.instances()[class]; all.count > len(all.sample) {
		referrers = x.heap.InstancesOf(func(c *heap.Class) bool { return c == class })
	} else {
		referrers = x.heap.Graph.NewNodes()
		for _, p := range all.sample {
			referrers.Add(x.tree.Node(p))
		}
	}
	for _, source := range stored {
		referrers.Add(source)
	}
	return slices.AppendSeq(make([]heap.Object, 0, referrers.Len()), referrers.All())
}

// strongPaths takes the ways to the referrers. Where one goes through the target, it must search for a detour.
func (x *Index) strongPaths(list *pathList, referrers []heap.Object) *pathList {
	d := &detours{Index: x, target: list.target, allowance: detourAllowance}
	defer func() { mem.Free(x.heap.Arena(), d.buffer) }()
	var tried []heap.Object
	needsDetour := false
	for v := range x.ways().StrongVisits(referrers) {
		if list.isFull() || d.allowance < 0 {
			break
		}
		referrer := x.ways().Node(v)
		switch path, isLost := d.wayPastTarget(v); {
		case isLost:
			continue
		case path == nil:
			needsDetour = true
		default:
			list.add(append(path, list.target))
		}
		tried = append(tried, referrer)
	}
	if d.allowance >= 0 {
		if !needsDetour {
			return list
		}
		referrers = tried // the paths through the others come too late
	}

	// A short search is often enough, and needs no backlinks.
	const shortSearch = 64 // times smaller than the heap
	search := pathSearch{referrers: referrers, position: x.position, mostVisits: x.tree.Len()/shortSearch + 1}
	list = newPathList(list.describer, list.target, list.top)
	if list.search(search) {
		return list
	}
	search.mostVisits = 0
	if corridor, found := d.corridor(referrers); found {
		search.within = &corridor
	}
	list = newPathList(list.describer, list.target, list.top)
	list.search(search)
	return list
}

func (x *Index) describer() refpath.Describer {
	return refpath.Describer{Heap: x.heap, Subject: x.subject, Reference: x.reference}
}
