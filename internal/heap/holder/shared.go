package holder

import (
	"cmp"
	"slices"

	"whyoom/internal/heap"
	"whyoom/internal/heap/refpath"
)

// No single collection retains the objects that several share, so the dominator tree has them far above their
// holders, mixed with unrelated objects of their class. This file divides such a group among its holders, by bytes.

// A claim is the samples of a group that are reached through one holder.
type claim struct {
	path    refpath.Path
	samples []int // in order
}

// A sharer is another collection that has some of a holder's objects.
type sharer struct {
	path  refpath.Path
	bytes uint64
}

// sampleGroups draws the groups' samples, and returns the referrers of those that may be shared.
func (f *finder) sampleGroups(groups []*classGroup) map[heap.Object][]heap.Object {
	f.drawSamples(groups...)
	referrers := f.findReferrers(groups)
	for _, g := range groups {
		f.routers.expect(f.tree.Node(g.largest))
		for _, s := range g.samples {
			f.routers.expect(s.object)
			f.routers.expect(referrers[s.object]...)
		}
	}
	return referrers
}

// addGroups puts each group down to the holders of its members.
func (f *finder) addGroups(list *suspectList, groups []*classGroup, referrers map[heap.Object][]heap.Object) {
	for _, g := range groups {
		if !f.isMajor(g) && !g.definesCode() {
			f.dropDistantSamples(g)
		}
		f.divide(list, g, f.claimsOn(g, referrers))
	}
}

// dropDistantSamples limits the search for a minor group. Far into a large heap,
// the samples that have been found stand for the others, if they are a third of the bytes.
func (f *finder) dropDistantSamples(g *classGroup) {
	if slices.ContainsFunc(g.samples, func(s sample) bool { return f.soleThread(s.pos) != nil }) {
		return
	}
	r := f.routers.general
	far := max(cheapSearch, f.tree.Len()/4)
	found := func() []sample {
		return slices.DeleteFunc(slices.Clone(g.samples), func(s sample) bool { return !r.hasReached(s.object) })
	}
	r.reach(g.samples, g.bytes/3*2)
	r.search(func() bool { return r.paths.Len() > far || len(found()) == len(g.samples) })
	if r.isExhausted() {
		return
	}
	near := found()
	scale := float64(bytesOf(g.samples)) / float64(max(1, bytesOf(near)))
	for i := range near {
		near[i].bytes = uint64(scale * float64(near[i].bytes))
	}
	g.samples = near
}

// A group is divided among at most this many holders.
const maxPortions = 25

// leastPortion is the fewest bytes of a group that are put down to a holder.
func (f *finder) leastPortion(g *classGroup) uint64 {
	return max(g.bytes/maxPortions, min(f.share(groupShare), g.bytes/5*2))
}

// divide gives each sample to the claim that has most, and what no claim has to a suspect of its own.
func (f *finder) divide(list *suspectList, g *classGroup, claims []claim) {
	least := f.leastPortion(g)
	left := make([]int, len(g.samples))
	for i := range left {
		left[i] = i
	}
	for len(claims) > 0 {
		i := f.bestClaim(list, g, claims, left)
		best := claims[i]
		claims = slices.Delete(claims, i, i+1)
		taken := common(best.samples, left)
		if g.bytesAt(taken) < least {
			break
		}
		left = without(left, taken)
		s := list.at(best.path)
		f.addPortion(s, f.portion(g, g.samplesAt(taken)))
		for _, other := range claims {
			s.addSharer(other.path, g.bytesAt(common(other.samples, taken)))
		}
	}
	if g.part {
		left = f.addLargeParts(list, g, left)
	}
	if g.bytesAt(left) < max(least, f.share(groupShare)) && len(left) < len(g.samples) {
		return
	}
	if s := f.spreadSuspect(f.portion(g, g.samplesAt(left))); s != nil {
		list.all = append(list.all, s)
	}
}

// addLargeParts counts each large table or node with its own collection. It returns the other samples.
func (f *finder) addLargeParts(list *suspectList, g *classGroup, samples []int) (rest []int) {
	for _, i := range samples {
		p := g.samples[i].pos
		if f.tree.Retained(p) < g.bytes/maxPortions {
			rest = append(rest, i)
			continue
		}
		f.addPoint(list.at(f.pathTo(p)), point{pos: p})
	}
	return rest
}

// bestClaim returns the index of the claim on most of the samples that are left. Of claims that are
// nearly equal, it takes one that outlives a method call, and then the one that takes most memory itself.
func (f *finder) bestClaim(list *suspectList, g *classGroup, claims []claim, left []int) int {
	bytes := make([]uint64, len(claims))
	for i, c := range claims {
		bytes[i] = g.bytesAt(common(c.samples, left))
	}
	most := slices.Max(bytes)
	best := slices.Index(bytes, most)
	for i, c := range claims {
		if bytes[i] < most/20*19 {
			continue
		}
		preference := cmp.Or(
			cmp.Compare(claims[best].path.Tier(), c.path.Tier()),
			cmp.Compare(list.bytesAt(c.path), list.bytesAt(claims[best].path)),
		)
		if preference > 0 {
			best = i
		}
	}
	return best
}

func common(indexes, sorted []int) []int { return without(indexes, without(indexes, sorted)) }

// claimsOn finds the holders of a group's samples. Several may have the same sample.
func (f *finder) claimsOn(g *classGroup, referrers map[heap.Object][]heap.Object) (claims []claim) {
	least := f.leastPortion(g)
	for _, samples := range f.samplesByThread(g) {
		if len(samples) < 2 || g.bytesAt(samples) < least {
			continue
		}
		r := f.routerFor(g.samples[samples[0]].pos)
		leads, missed := f.leadsTo(r, g, samples, referrers)
		claims = f.addClaims(claims, r, g, leads)
		if len(missed) > 1 && g.bytesAt(missed) >= least {
			leads, _ = f.leadsTo(r.weak(), g, missed, nil)
			claims = f.addClaims(claims, r.weak(), g, leads)
		}
	}
	return claims
}

// samplesByThread keeps apart the samples that only one thread reaches, because each thread has its own router.
func (f *finder) samplesByThread(g *classGroup) (parts [][]int) {
	partOf := map[*heap.Thread]int{}
	for i, s := range g.samples {
		var thread *heap.Thread
		if !g.definesCode() {
			thread = f.soleThread(s.pos)
		}
		if _, known := partOf[thread]; !known {
			partOf[thread] = len(parts)
			parts = append(parts, nil)
		}
		parts[partOf[thread]] = append(parts[partOf[thread]], i)
	}
	return parts
}

// leadsTo searches for some samples and their referrers. It also returns the samples that it has not found.
func (f *finder) leadsTo(
	r *router, g *classGroup, samples []int, referrers map[heap.Object][]heap.Object,
) (leads []lead, missed []int) {
	var others []sample
	for _, s := range g.samplesAt(samples) {
		for _, referrer := range referrers[s.object] {
			others = append(others, sample{object: referrer, bytes: s.bytes})
		}
	}
	r.reach(g.samplesAt(samples), f.leastPortion(g)/2)
	r.reach(others, f.leastPortion(g)/2)
	for _, i := range samples {
		o := g.samples[i].object
		visits := r.paths.Visits(append([]heap.Object{o}, referrers[o]...)...)
		if len(visits) == 0 {
			missed = append(missed, i)
		}
		for _, v := range visits {
			leads = append(leads, lead{visit: v, sample: i})
		}
	}
	return leads, missed
}

func (f *finder) addClaims(claims []claim, r *router, g *classGroup, leads []lead) []claim {
	var holdings []holding
	for _, top := range f.forksOf(r, g, leads) {
		found, _ := top.holdings(g, f.leastPortion(g))
		holdings = append(holdings, found...)
	}
	slices.SortFunc(holdings, func(a, b holding) int { return cmp.Compare(a.visit, b.visit) })
	for _, h := range holdings {
		path := r.path(h.visit)
		i := slices.IndexFunc(claims, func(c claim) bool { return c.path.Last().Object == path.Last().Object })
		if i < 0 {
			claims = append(claims, claim{path: path, samples: h.samples})
		} else {
			claims[i].samples = distinct(slices.Concat(claims[i].samples, h.samples))
		}
	}
	return claims
}

// addPortion counts the part of a group that is reached through a suspect.
func (f *finder) addPortion(s *suspect, g *classGroup) {
	end := s.Path.Last().Object
	whole, owned := f.above(g.largest, end)
	if owned && f.infoOf(end).container {
		f.addPoint(s, point{pos: whole})
		return
	}
	held := *g
	held.count = f.countIn(s.Path.Last().Entries, g)
	s.groups = append(s.groups, &held)
	s.Bytes += g.bytes
	// A list's nodes lose their dominator as soon as a thread works on one of them. They are not shared.
	if !owned && !g.part && g.class != f.ClassOf(end) {
		s.Shared += g.bytes
	}
}

// countIn estimates how many of a group's members are in a holder with so many entries, or nil if it is not a
// collection. The group's own count may include any number of unrelated objects that are too small to be drawn.
func (f *finder) countIn(entries *int, g *classGroup) int {
	estimate := f.countOf(g.samples)
	if entries == nil || len(g.samples) == g.count {
		return estimate
	}
	// Within the error of sampling, the collection's own figure is the better one.
	for _, count := range []int{g.count, estimate} {
		if max(count-*entries, *entries-count) <= *entries/32 {
			return *entries
		}
	}
	return estimate
}

// addSharer notes that another collection has so many of the suspect's bytes.
func (s *suspect) addSharer(path refpath.Path, bytes uint64) {
	if path.Last().Entries == nil || path.Has(s.Path.Last().Object) || s.Path.Has(path.Last().Object) {
		return
	}
	signature := path.Signature()
	i := slices.IndexFunc(s.sharers, func(other sharer) bool { return other.path.Signature() == signature })
	if i < 0 {
		s.sharers = append(s.sharers, sharer{path: path, bytes: bytes})
	} else {
		s.sharers[i].bytes += bytes
	}
}

const (
	// Another collection is named if it has one part in this many of a holder's bytes.
	sharerFraction = 5
	maxSharers     = 4
)

// nameSharers sets AlsoHeldBy and FurtherHeldBy.
func (s *suspect) nameSharers() {
	slices.SortStableFunc(s.sharers, func(a, b sharer) int { return cmp.Compare(b.bytes, a.bytes) })
	for _, other := range s.sharers[:min(len(s.sharers), maxSharers)] {
		switch {
		case other.bytes < s.Bytes/sharerFraction:
		case s.AlsoHeldBy == nil:
			s.AlsoHeldBy = other.path
		default:
			s.FurtherHeldBy = append(s.FurtherHeldBy, other.path)
		}
	}
}
