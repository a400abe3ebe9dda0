package facts

import (
	"cmp"
	"slices"

	"whyoom/internal/jvm/area"
	"whyoom/internal/jvm/footprint"
)

// An Occupancy sets the best account against the limit.
type Occupancy struct {
	// Measured is the Latest account if that splits the JVM, and else whichever there is.
	Measured
	// Limit is 0 if there is none.
	Limit uint64
	// Heap is resident, with the collector's tables. Outside is all else that the kernel cannot take back.
	Heap, Outside uint64
	// FullHeap is Heap once the heap has grown to its limit.
	FullHeap uint64
	// Unseen is what the JVM took between the account and its kill.
	Unseen uint64
	// MetadataRises says that classes were still being loaded at the end, and quickly.
	MetadataRises bool
	// Suspects have far more than is usual, and the most comes first.
	Suspects []NativeSuspect
}

// A NativeSuspect is a Consumer, with the account that shows it.
type NativeSuspect struct {
	footprint.Consumer
	Measured Measured
	// Share is its excess as a part of all that is outside the heap, or that may be.
	Share float64
	// Before is its size in an earlier account, Seconds earlier. Seconds is 0 if there is none.
	Before  uint64
	Seconds float64
	// WasInUse says that most of the memory which malloc has gained as free was in use in that earlier account.
	WasInUse bool
}

// Growth is what it gained since the earlier account.
func (s NativeSuspect) Growth() uint64 {
	if s.Seconds == 0 {
		return 0
	}
	return s.Bytes - min(s.Bytes, s.Before)
}

// Grows reports whether that is more than noise.
func (s NativeSuspect) Grows() bool { return s.Growth() > max(1<<20, s.Bytes/50) }

// Held is all that counts against the limit.
func (o *Occupancy) Held() uint64 { return o.Heap + o.Outside }

// Fullness is Held as a part of the limit, or 0 if there is none.
func (o *Occupancy) Fullness() float64 {
	if o.Limit == 0 {
		return 0
	}
	return float64(o.Held()) / float64(o.Limit)
}

// IsSplit reports whether the JVM's own parts were measured, and are not from a model.
func (m Measured) IsSplit() bool {
	hasMaps := m.From == FromWhyoom || m.From == FromSmaps || m.From == FromPmap
	return hasMaps && m.Parts.Of(footprint.JavaHeap) > 0
}

// Occupancy returns nil if there is no account.
func (p *Process) Occupancy() *Occupancy {
	latest, atKill := p.Native.Latest, p.Native.AtKill
	best := latest
	if atKill.Account != nil && !latest.IsSplit() {
		best = atKill
	}
	if best.Account == nil {
		return nil
	}
	stated, _ := p.MemoryLimit()
	o := &Occupancy{Measured: best, Limit: cmp.Or(best.Limit, stated), Heap: best.HeapAndCollector()}
	heapLimit := cmp.Or(best.Heap.Limit, p.Heap.Limit)
	o.FullHeap = max(o.Heap, heapLimit+heapLimit/32)
	o.Heap = cmp.Or(o.Heap, best.OwnHeld()/2)
	o.Outside = best.Held() - min(best.Held(), o.Heap)

	around := best
	switch {
	case atKill.Account != nil:
		around = atKill
		o.Unseen = atKill.OwnHeld() - min(atKill.OwnHeld(), best.OwnHeld())
	case p.Kill != nil:
		o.Unseen = o.Limit - min(o.Limit, o.Held())
	}
	// The kernel's report may show more beside the JVM than the account did.
	outside := max(o.Outside+o.Unseen, around.Held()-min(around.Held(), o.Heap))
	o.MetadataRises = p.metadataRises()
	inProcess := func(a *footprint.Account) []footprint.Consumer {
		consumers := a.InProcess()
		for i, c := range consumers {
			if c.Use == footprint.ClassMetadata && o.MetadataRises {
				consumers[i].Usual = c.Usual / 3 // what an application needs is loaded once
			}
		}
		return consumers
	}
	o.Suspects = slices.Concat(
		slices.DeleteFunc(p.Native.suspects(best, outside, inProcess), p.isOnlyModelled),
		p.Native.suspects(around, outside, (*footprint.Account).AroundProcess),
	)
	slices.SortStableFunc(o.Suspects, func(a, b NativeSuspect) int { return cmp.Compare(b.Share, a.Share) })
	return o
}

// metadataRises reports whether Metaspace, at its last rate, would double within a day.
func (p *Process) metadataRises() bool {
	metaspace := p.CapturedArea(area.Metaspace)
	return p.Kill != nil && metaspace.PerHour*24 > metaspace.Used
}

func (n Native) suspects(m Measured, outside uint64, consumersOf func(*footprint.Account) []footprint.Consumer,
) (found []NativeSuspect) {
	const leastExcess, leastShare = 12 << 20, 0.22
	for _, c := range consumersOf(m.Account) {
		s := NativeSuspect{Consumer: c, Measured: m, Share: float64(c.Excess()) / float64(max(outside, 1))}
		isLargestPart := m.IsSplit() && c.Bytes > m.HeapAndCollector() && c.Bytes > outside*2/5
		isRising := c.Use == footprint.ClassMetadata && c.Usual < footprint.UsualMetadata
		if !c.Group.AreManyStreams() && (c.Excess() < leastExcess || s.Share < leastShare && !isLargestPart && !isRising) {
			continue
		}
		if earlier := n.Earliest.Account; earlier != nil && m.Account == n.Latest.Account && !earlier.Time.IsZero() {
			s.Seconds = max(0, m.Time.Sub(earlier.Time).Seconds())
			before := consumersOf(earlier)
			if i := slices.IndexFunc(before, c.IsSame); i >= 0 {
				s.Before = before[i].Bytes
			}
			released := gain(m.Parts.Of(footprint.MallocInUse), earlier.Parts.Of(footprint.MallocInUse))
			s.WasInUse = c.Use == footprint.MallocFree && s.Growth() > c.Bytes/2 && released > s.Growth()/2
		}
		found = append(found, s)
	}
	return found
}

// isOnlyModelled is true where an account has the JVM's total alone, and no other file gives that part.
func (p *Process) isOnlyModelled(s NativeSuspect) bool {
	if s.Measured.IsSplit() {
		return false
	}
	switch load := p.statedRequest().Load; s.Use {
	case footprint.ClassMetadata:
		return load.Metaspace == 0
	case footprint.Stacks:
		return load.Threads == 0 && s.Measured.Threads == 0
	}
	return s.Use == footprint.AllMalloc
}

// RunningPID returns the ID of the process that whyoom measured, or 0 if that is known to have ended.
func (p *Process) RunningPID() (pid int) {
	for _, text := range p.Texts {
		switch {
		case text.Ending != nil, text.Capture != nil && text.Capture.Ended:
			return 0
		case text.Capture != nil:
			pid = text.Capture.PID
		}
	}
	return pid
}

// HasOnlyAccounts reports whether whyoom's accounts are all that was measured, as with `whyoom native`.
func (p *Process) HasOnlyAccounts() bool {
	return p.Native.Latest.From == FromWhyoom && p.Capture.Value == nil && p.Dump == nil && p.GC == nil
}
