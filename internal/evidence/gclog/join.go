package gclog

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"whyoom/internal/evidence/parse"
)

// Join makes one log of several files, whatever their order. The parts of a rotated set become one run,
// and so do copies of a run. It does not change its arguments.
func Join(logs []Log) Log {
	var parts []*Run
	for _, log := range logs {
		parts = append(parts, log.Runs...)
	}
	// Of two copies the longer comes first, so that its lines are cited.
	byTime := slices.Clone(parts)
	slices.SortStableFunc(byTime, func(a, b *Run) int {
		return cmp.Or(cmp.Compare(a.Events[0].Time, b.Events[0].Time), cmp.Compare(len(b.Events), len(a.Events)))
	})

	places := map[*Run]int{}
	for place, part := range slices.Backward(parts) {
		places[part] = place
	}
	joined := newJoiner(parts)
	given := map[*Run]int{} // the place among the arguments of a run's last part
	for _, part := range byTime {
		given[joined.add(part)] = places[part]
	}

	all := Log{Runs: joined.runs}
	dated := !slices.ContainsFunc(all.Runs, func(r *Run) bool { return r.Start.IsZero() })
	slices.SortStableFunc(all.Runs, func(a, b *Run) int {
		switch {
		case dated:
			return a.Start.Compare(b.Start.Time)
		case strings.HasPrefix(a.Path, b.Path+"."): // a JVM that starts renames gc.log to gc.log.0
			return -1
		case strings.HasPrefix(b.Path, a.Path+"."):
			return 1
		}
		return cmp.Compare(given[a], given[b])
	})
	for _, run := range all.Runs {
		all.update(run.Header)
	}
	return all
}

// A joiner makes runs of parts, which come in the order of time.
type joiner struct {
	runs []*Run
	// holders has the indexes of the runs that may have a part's first event, in order.
	// Without it, each of thousands of parts would be compared with all events before it.
	holders map[eventKey][]int
}

// An eventKey is equal for copies of an event.
type eventKey struct {
	time  float64
	pause float32
}

func (e Event) key() eventKey { return eventKey{time: e.Time, pause: e.Pause} }

func newJoiner(parts []*Run) *joiner {
	j := &joiner{holders: map[eventKey][]int{}}
	for _, part := range parts {
		j.holders[part.Events[0].key()] = nil
	}
	return j
}

// add returns the run that has taken the part.
func (j *joiner) add(part *Run) *Run {
	index, shared := j.predecessor(part)
	if index < 0 {
		index = len(j.runs)
		j.runs = append(j.runs, &Run{Start: part.Start, Launched: part.Launched, fromLaunch: part.fromLaunch})
	}
	j.runs[index].extend(part, shared)
	for _, e := range part.Events[shared:] {
		holders, startsPart := j.holders[e.key()]
		if at, isKnown := slices.BinarySearch(holders, index); startsPart && !isKnown {
			j.holders[e.key()] = slices.Insert(holders, at, index)
		}
	}
	return j.runs[index]
}

// predecessor returns the index of the run that a part belongs to, or -1, and how many of its events that has.
func (j *joiner) predecessor(part *Run) (best, shared int) {
	for _, i := range j.holders[part.Events[0].key()] {
		if shared := j.runs[i].shared(part); shared > 0 {
			return i, shared
		}
	}
	best = -1
	if part.fromLaunch {
		return best, 0
	}
	for i, run := range j.runs {
		if run.continuedBy(part) && (best < 0 || run.end().Time > j.runs[best].end().Time) {
			best = i
		}
	}
	return best, 0
}

// continuedBy reports whether a part can be a later file of the same JVM.
func (r *Run) continuedBy(part *Run) bool {
	first := part.Events[0]
	if slices.Contains(r.paths, part.Path) || !part.fits(r.Header) {
		return false
	}
	return first.Time >= r.end().Time && r.clocksAgree(first.Time, part.Start)
}

// clocksAgree reports whether the uptime and the date moved on equally between the run's end and a later event.
// It is true where either is unknown.
func (r *Run) clocksAgree(uptime float64, date parse.Moment) bool {
	ended := r.ended()
	if ended.IsZero() || date.IsZero() || !r.hasUptime() {
		return true
	}
	const drift = 0.001
	elapsed := uptime - r.end().Time
	return math.Abs(date.Sub(ended.Time).Seconds()-elapsed) <= restartGap+drift*elapsed
}

// shared returns how many of the first events of a part are also in the run. The two must agree wherever both
// have events.
func (r *Run) shared(part *Run) int {
	from := slices.IndexFunc(r.Events, part.Events[0].same)
	if from < 0 || !part.fits(r.Header) {
		return 0
	}
	if from == 0 && !r.Start.IsZero() && !part.Start.IsZero() && !r.Start.Equal(part.Start.Time) {
		return 0
	}
	count := min(len(r.Events)-from, len(part.Events))
	if !slices.EqualFunc(r.Events[from:from+count], part.Events[:count], Event.same) {
		return 0
	}
	return count
}

// same reports whether two events are copies of one. A copy may end before the line that has the sizes.
func (e Event) same(other Event) bool {
	sameSizes := e.Before == other.Before && e.After == other.After
	return e.key() == other.key() && (sameSizes || e.Before == 0 || other.Before == 0)
}

// extend adds a part to a joined run, without the events that they share.
func (r *Run) extend(part *Run, shared int) {
	r.update(part.Header)
	r.Refused = max(r.Refused, part.Refused)
	r.Events = slices.Grow(r.Events, len(part.Events)-shared)
	firstFile := uint16(len(r.paths))
	if part.paths == nil {
		r.paths = append(r.paths, part.Path)
	}
	r.paths = append(r.paths, part.paths...)
	add := func(known, more []Event) []Event {
		for _, e := range more {
			e.file += firstFile
			known = append(known, e)
		}
		return known
	}
	if shared > 0 {
		r.Stalls = add(r.Stalls, laterThan(r.Stalls, part.Stalls))
		r.OutOfMemory = add(r.OutOfMemory, laterThan(r.OutOfMemory, part.OutOfMemory))
	} else {
		r.Stalls = add(r.Stalls, part.Stalls)
		r.OutOfMemory = add(r.OutOfMemory, part.OutOfMemory)
	}
	if shared < len(part.Events) {
		r.Events = add(r.Events, part.Events[shared:])
		r.Path = part.Path
		r.lastStamp = part.lastStamp
		r.permGenFull = part.permGenFull
	}
}

// laterThan returns those of more that come after all the known ones.
func laterThan(known, more []Event) []Event {
	for len(known) > 0 && len(more) > 0 && more[0].Time <= known[len(known)-1].Time {
		more = more[1:]
	}
	return more
}

// Overlaps reports whether two logs have events of the same run, as a file and an earlier copy of it do.
func (l Log) Overlaps(other Log) bool {
	for _, a := range l.Runs {
		for _, b := range other.Runs {
			if a.shared(b) > 0 || b.shared(a) > 0 {
				return true
			}
		}
	}
	return false
}

// Fits reports whether nothing in a log's header contradicts that of a set.
func (l Log) Fits(set Log) bool { return l.fits(set.Header) }

func (h Header) fits(other Header) bool {
	return agree(h.Version, other.Version) && agree(h.Collector, other.Collector) && agree(h.MaxHeap, other.MaxHeap)
}

// agree reports whether two values are equal, or one is unknown.
func agree[T comparable](a, b T) bool { return cmp.Or(a, b) == cmp.Or(b, a) }
