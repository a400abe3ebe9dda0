package heap

import (
	"math/bits"
	"slices"
	"sync/atomic"

	"whyoom/internal/hprof"
	"whyoom/internal/mem"
	"whyoom/internal/parallel"
)

// An index finds the Object at an address. It is needed only while linking.
//
// Most collectors dump objects in address order, so the objects in 256 bytes
// of heap have consecutive numbers. One word then finds them all: a bit for
// each possible address, and the first one's number. Whatever does not fit
// that picture goes into a hash table: classes, large objects, ZGC's and
// Shenandoah's unordered dumps, and IDs that are not addresses.
type index struct {
	regions []region // direct-mapped by region number
	windows []window // of the dense regions
	table   []entry  // open addressing
}

const (
	slotShift        = 3  // objects start at multiples of 8
	windowShift      = 8  // 32 slots
	regionShift      = 20 // 4,096 windows
	windowsPerRegion = 1 << (regionShift - windowShift)
	// A region's windows pay for their memory from this many objects on.
	denseFrom  = windowsPerRegion / 2
	maxRegions = 1 << 18
)

type region struct {
	number  uint64 // plus one, so that zero is unused
	objects uint32
	first   uint32 // in index.windows, counted in regions
}

type window struct {
	slots uint32
	first Object
}

// packedID keeps the structs that hold it at 12 bytes.
type packedID [2]uint32

func pack(id hprof.ID) packedID { return packedID{uint32(id), uint32(id >> 32)} }
func (p packedID) id() hprof.ID { return hprof.ID(p[1])<<32 | hprof.ID(p[0]) }

type entry struct {
	address packedID
	object  Object
}

// A run is objects that follow one another both in the file and in one window.
type run struct {
	address packedID // of the first
	slots   uint32   // 0 for a lone object with an unaligned ID
}

func (r run) objects() int { return max(1, bits.OnesCount32(r.slots)) }

func slotOf(address hprof.ID) uint32 { return 1 << (address >> slotShift % 32) }

// windowOf is equal for aligned addresses of one window, and for no other pair that has an aligned one.
func windowOf(address hprof.ID) hprof.ID { return address &^ (1<<windowShift - 1<<slotShift) }

// A runList collects addresses in file order.
type runList struct {
	runs   []run
	window hprof.ID // of the last run
	slots  uint32   // of the last run, not yet stored in it
}

func (l *runList) add(address hprof.ID) {
	if slot := slotOf(address); windowOf(address) == l.window && slot > l.slots && l.slots != 0 {
		l.slots |= slot
		return
	}
	l.start(address)
}

func (l *runList) start(address hprof.ID) {
	l.store()
	l.runs = append(l.runs, run{address: pack(address)})
	if l.window, l.slots = windowOf(address), 0; address%(1<<slotShift) == 0 {
		l.slots = slotOf(address)
	}
}

func (l *runList) store() {
	if len(l.runs) > 0 {
		l.runs[len(l.runs)-1].slots = l.slots
	}
}

// take empties the list. Its result is valid until the next add.
func (l *runList) take() []run {
	l.store()
	runs := l.runs
	*l = runList{runs: runs[:0]}
	return runs
}

// newIndex consumes the blocks' runs.
func newIndex(arena *mem.Arena, blocks []*block, classes []*Class) *index {
	x := &index{}
	x.findDenseRegions(arena, blocks)

	homeless := len(classes)
	for _, b := range blocks {
		b.eachRun(func(r run, first Object) {
			if w := x.window(r.address.id()); w != nil && w.slots == 0 {
				*w = window{r.slots, first}
			} else {
				homeless += r.objects()
			}
		})
	}

	x.table = mem.MakeHot[entry](arena, homeless+homeless/3+min(homeless, 1<<18)+64)
	for _, class := range classes {
		x.insert([]entry{{pack(class.id), class.Object}})
	}
	parallel.Each(len(blocks), func(_, i int) {
		var waiting []entry
		blocks[i].eachRun(func(r run, first Object) {
			if w := x.window(r.address.id()); w != nil && w.first == first {
				return
			}
			if waiting = r.appendEntries(waiting, first); len(waiting) >= 64 {
				x.insert(waiting)
				waiting = waiting[:0]
			}
		})
		x.insert(waiting)
		blocks[i].runs = nil
	})
	return x
}

func (b *block) eachRun(do func(r run, first Object)) {
	first := b.first
	for _, r := range b.runs {
		do(r, first)
		first += Object(r.objects())
	}
}

func (x *index) findDenseRegions(arena *mem.Arena, blocks []*block) {
	var low, high hprof.ID
	if len(blocks) > 0 {
		low = blocks[0].low
	}
	for _, b := range blocks {
		low, high = min(low, b.low), max(high, b.high)
	}
	x.regions = mem.MakeHot[region](arena, min(maxRegions, 2<<bits.Len64((high-low)>>regionShift)))
	for _, b := range blocks {
		for _, r := range b.runs {
			region, number := x.region(r.address.id())
			if region.number == 0 {
				region.number = number
			}
			if objects := r.objects(); region.number == number && objects > 1 {
				region.objects += uint32(objects)
			}
		}
	}
	var dense uint32
	for i, r := range x.regions {
		if r.objects >= denseFrom {
			x.regions[i].first = dense
			dense++
		} else if r.number != 0 {
			x.regions[i].number = 0
		}
	}
	x.windows = mem.MakeHot[window](arena, int(dense)*windowsPerRegion)
}

func (x *index) region(address hprof.ID) (r *region, number uint64) {
	number = address>>regionShift + 1
	return &x.regions[number&uint64(len(x.regions)-1)], number
}

// window returns nil for an address that only the table can know.
func (x *index) window(address hprof.ID) *window {
	r, number := x.region(address)
	if r.number != number || address%(1<<slotShift) != 0 {
		return nil
	}
	return &x.windows[uint64(r.first)*windowsPerRegion+address>>windowShift%windowsPerRegion]
}

func (r run) appendEntries(entries []entry, first Object) []entry {
	if r.slots == 0 {
		return append(entries, entry{r.address, first})
	}
	for slots := r.slots; slots != 0; slots, first = slots&(slots-1), first+1 {
		entries = append(entries, entry{pack(windowOf(r.address.id()) + hprof.ID(bits.TrailingZeros32(slots))<<slotShift), first})
	}
	return entries
}

// insert is safe for concurrent use, though not beside find.
func (x *index) insert(entries []entry) {
	object := func(i uint64) *uint32 { return (*uint32)(&x.table[i].object) }
	for _, e := range entries {
		atomic.LoadUint32(object(x.home(e.address.id()))) // loads overlap, which swaps do not
	}
	for _, e := range entries {
		i := x.home(e.address.id())
		for atomic.LoadUint32(object(i)) != 0 || !atomic.CompareAndSwapUint32(object(i), 0, uint32(e.object)) {
			i = x.after(i)
		}
		x.table[i].address = e.address
	}
}

// home keeps neighbours in the heap together in the table, as they are likely to be looked up together.
func (x *index) home(address hprof.ID) uint64 {
	const spacing = 32 // bytes of heap for each place
	place, _ := bits.Mul64(scramble(windowOf(address)), uint64(len(x.table)-1<<windowShift/spacing))
	return place + address%(1<<windowShift)/spacing
}

func (x *index) after(i uint64) uint64 {
	if i++; i == uint64(len(x.table)) {
		return 0
	}
	return i
}

// scramble spreads regular values over all 64 bits.
func scramble(v uint64) uint64 {
	const golden = 0x9E3779B97F4A7C15
	high, low := bits.Mul64(v, golden)
	return (high ^ low) * golden
}

// findAll is find for many edges, in loops short enough for their cache
// misses to overlap. It overwrites edges.
func (x *index) findAll(edges []pendingEdge, words []Object) {
	var windows [128]window
	for batch := range slices.Chunk(edges, len(windows)) {
		clear(windows[:len(batch)])
		for i, edge := range batch {
			if w := x.window(edge.address); w != nil {
				windows[i] = *w
			}
		}
		rest := batch[:0]
		for i, edge := range batch {
			if w, slot := windows[i], slotOf(edge.address); w.slots&slot != 0 {
				words[edge.word] = w.first + Object(bits.OnesCount32(w.slots&(slot-1)))
			} else {
				rest = append(rest, edge)
			}
		}
		for _, edge := range rest {
			words[edge.word] = x.table[x.home(edge.address)].object // only to start the load
		}
		for _, edge := range rest {
			words[edge.word] = x.probe(edge.address)
		}
	}
}

// find returns None for null and for an address without a record.
func (x *index) find(address hprof.ID) Object {
	var found [1]Object
	x.findAll([]pendingEdge{{address: address}}, found[:])
	return found[0]
}

func (x *index) probe(address hprof.ID) Object {
	if address == 0 {
		return None
	}
	for i := x.home(address); ; i = x.after(i) {
		if e := &x.table[i]; e.object == None || e.address.id() == address {
			return e.object
		}
	}
}
