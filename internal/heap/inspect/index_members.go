package inspect

import (
	"fmt"

	"whyoom/internal/base/mem"
	"whyoom/internal/heap"
)

// nearStart is how far into a large collection it is quicker to walk than to wait for all its members.
const nearStart = 2000

// Members lists a part of the collection at an address.
func (x *Index) Members(address heap.Address, w Window, options Options) (Members, error) {
	o, err := x.find(address)
	if err != nil {
		return Members{}, err
	}
	if _, listable := x.heap.Members(o); !listable {
		return Members{}, fmt.Errorf("the object at %s is not a collection whose entries can be listed", address)
	}
	var members []heap.Member
	var total int
	entries := x.subject(o).Entries
	if g := x.largeCollection(o); g != nil && w.From > nearStart {
		members = g.members()
		total = len(members)
	} else {
		members, total = firstMembers(x.heap, o, entries, w.From+w.Count)
	}
	describe := func(o heap.Object) Sized { return x.sized(o, options.ShowValues) }
	return newMembers(x.heap, within(members, w), total, x.position, describe), nil
}

func (x *Index) listMembers(o heap.Object) (members []heap.Member) {
	all, _ := x.heap.Members(o)
	for m := range all {
		members = mem.Append(x.heap.Arena(), members, m)
	}
	return members
}

// MemberPreparations list the large collections, so that their last entries come as quickly as their first.
func (x *Index) MemberPreparations() (all []func()) {
	x.findLargeCollections()
	for o, g := range x.largeCollections.Range {
		if x.heap.ClassOf(o.(heap.Object)).HasMembers() {
			all = append(all, func() { g.(*largeCollection).members() })
		}
	}
	return all
}
