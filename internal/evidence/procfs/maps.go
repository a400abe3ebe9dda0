package procfs

import (
	"cmp"
	"math/bits"
	"path"
	"slices"
	"strconv"
	"strings"

	"whyoom/internal/base/lazy"
	"whyoom/internal/evidence/parse"
	"whyoom/internal/evidence/unwrap"
	"whyoom/internal/jvm/footprint"
)

// mostMappings is four times the kernel's usual limit.
const mostMappings = 1 << 18

// nearby is how many lines above a sample its command and its date may be.
const nearby = 4

var (
	procPath    = lazy.Regexp(`/proc/(\d+)/`)
	smapsHeader = lazy.Regexp(`^[0-9a-f]+-[0-9a-f]+ [r-][w-][x-][ps] `)
)

// begin returns a sample with what the lines above say of it.
func begin(format Format, line unwrap.Line, context unwrap.Context) Sample {
	s := Sample{Format: format, Line: line.Number, Time: context.TimeAbove(nearby)}
	for _, text := range context.Above(nearby) {
		if found := procPath().FindStringSubmatch(text); found != nil {
			s.PID = cmp.Or(s.PID, int(parse.Number(found[1])))
		}
	}
	return s
}

// squeezed undoes what pasting does to spaces and tabs.
func squeezed(text string) string { return strings.Join(strings.Fields(text), " ") }

type smapsSection struct {
	Sample
	footprint.Smaps
}

func startSmaps(line unwrap.Line, context unwrap.Context) section {
	text := squeezed(line.Text)
	if !smapsHeader().MatchString(text) {
		return nil
	}
	s := &smapsSection{Sample: begin(Smaps, line, context)}
	if strings.HasSuffix(text, "[rollup]") {
		s.Format = Rollup
	}
	if !s.Add(text) {
		return nil
	}
	return s
}

func (s *smapsSection) add(text string) bool {
	text = squeezed(text)
	if shared, isShared := strings.CutPrefix(text, "Pss_Shmem: "); isShared {
		s.Shared = parse.Size(shared)
	}
	if isSmapsField(text) {
		return !strings.HasPrefix(text, "VmRSS") && s.Add(text)
	}
	all := s.Smaps.Mappings
	if s.Format == Rollup || !smapsHeader().MatchString(text) || len(all) >= mostMappings {
		return false
	}
	// The kernel may repeat a mapping that changes while it is read, but only a new copy starts over.
	address, _, _ := strings.Cut(text, "-")
	start, _ := strconv.ParseUint(address, 16, 64)
	return start > all[0].Start && s.Add(text)
}

// isSmapsField knows the flags, and a name with a number, as in "Rss: 4 kB".
func isSmapsField(text string) bool {
	name, value, hasColon := strings.Cut(text, ":")
	if !hasColon || name == "" || strings.TrimLeftFunc(name, parse.IsWordRune) != "" {
		return false
	}
	digits, unit := parse.CutDigits(strings.TrimPrefix(value, " "))
	return name == "VmFlags" || digits != "" && (unit == "" || unit == " kB")
}

func (s *smapsSection) sample() (Sample, bool) {
	if s.Format == Smaps {
		return withMappings(s.Sample, s.Smaps.Mappings)
	}
	rollup, all := s.Sample, s.Smaps.Mappings[0]
	rollup.Resident, rollup.Anonymous, rollup.Swapped = all.Resident, all.Anonymous, all.Swapped
	return rollup, rollup.Resident > 0
}

// withMappings keeps a sample's Resident where that is more than its mappings have.
func withMappings(s Sample, mappings []footprint.Mapping) (_ Sample, isUsable bool) {
	// Of a mapping that is there twice, the later one fits its neighbour.
	s.Mappings = slices.Clone(mappings)
	slices.Reverse(s.Mappings)
	slices.SortStableFunc(s.Mappings, func(a, b footprint.Mapping) int { return cmp.Compare(a.Start, b.Start) })
	s.Mappings = slices.CompactFunc(s.Mappings, func(a, b footprint.Mapping) bool { return a.Start == b.Start })
	shareViews(s.Mappings)

	var resident uint64
	var hasStack, hasJVM bool
	for _, m := range s.Mappings {
		resident += m.Resident
		s.Swapped += m.Swapped
		if m.IsZHeap() {
			s.Shared += m.Proportional
		} else {
			s.Anonymous += min(m.Anonymous, m.Resident)
		}
		name := path.Base(m.Path)
		hasStack = hasStack || m.Path == "[stack]"
		hasJVM = hasJVM || strings.HasPrefix(name, "libjvm.so") || strings.HasPrefix(name, "libj9vm")
	}
	// The first thread's stack is near the end, and is too small to be among the largest.
	s.Partial = !hasStack || resident < s.Resident-s.Resident/100
	s.Resident = max(s.Resident, resident)
	if s.Partial {
		s.Mappings = withReserves(s.Mappings)
	}
	return s, resident > 0 && (hasJVM || s.Partial)
}

// withReserves puts back the empty mappings that `sort | tail` drops, by which the heap and glibc's arenas are known.
func withReserves(mappings []footprint.Mapping) (all []footprint.Mapping) {
	// With compressed references, the heap ends at one of these.
	const unscaledEnd, zeroBasedEnd, lowestHeap = 4 << 30, 32 << 30, 1 << 30
	for i, m := range mappings {
		all = append(all, m)
		var end uint64
		switch {
		case !m.IsPrivateData(), m.Start < lowestHeap:
		case m.End <= unscaledEnd:
			end = unscaledEnd
		case m.End <= zeroBasedEnd:
			end = zeroBasedEnd
		case m.Start > zeroBasedEnd && m.Start%footprint.ArenaHeapSize == 0 && m.Permissions == "rw-p":
			end = m.Start + footprint.ArenaHeapSize
		}
		if i+1 < len(mappings) {
			end = min(end, mappings[i+1].Start)
		}
		if end > m.End {
			all = append(all, footprint.Mapping{Start: m.End, End: end, Permissions: "---p"})
		}
	}
	return all
}

// shareViews makes up for the Pss that `pmap -x` lacks. Up to JDK 23, ZGC may map its heap three times,
// at addresses that differ in their highest bit.
func shareViews(mappings []footprint.Mapping) {
	var views [65]uint64
	var all uint64
	for _, m := range mappings {
		if m.IsZHeap() && m.Proportional == 0 {
			views[bits.Len64(m.Start)] += m.Resident
			all += m.Resident
		}
	}
	share := float64(slices.Max(views[:])) / float64(max(all, 1))
	for i, m := range mappings {
		if m.IsZHeap() && m.Proportional == 0 {
			mappings[i].Proportional = uint64(float64(m.Resident) * share)
		}
	}
}

type pmapSection struct {
	Sample
	columns  []string // in lower case, without the last, which is the name
	mappings []footprint.Mapping
	starts   map[uint64]bool
}

// usualColumns are those of `pmap -x`, whose heading is lost when the rows are sorted.
var usualColumns = []string{"address", "kbytes", "rss", "dirty", "mode"}

var (
	pmapTitle = lazy.Regexp(`^\s*(\d+):\s+\S`)
	pmapMode  = lazy.Regexp(`^[r-][w-][x-][ps-][-R]?$`)
	vmFlag    = lazy.Regexp(`^(?:[a-z]{2}|\?\?)$`)
)

func startPmap(line unwrap.Line, context unwrap.Context) section {
	s := &pmapSection{columns: usualColumns, starts: map[uint64]bool{}}
	if !s.add(line.Text) {
		return nil
	}
	s.Sample = begin(Pmap, line, context)
	for _, text := range context.Above(2) {
		if found := pmapTitle().FindStringSubmatch(text); found != nil {
			s.PID = int(parse.Number(found[1]))
		}
	}
	return s
}

func (s *pmapSection) add(text string) bool {
	cells := strings.Fields(text)
	switch {
	case len(cells) < len(usualColumns):
		return false
	case cells[0] == "Address" && cells[len(cells)-1] == "Mapping":
		if len(s.mappings) > 0 {
			return false
		}
		s.columns = strings.Fields(strings.ToLower(text))[:len(cells)-1]
		return true
	case cells[0] == "total" && cells[1] == "kB" && len(s.mappings) > 0:
		s.Resident = kilobytes(cells[3])
		return true
	}
	m, isRow := s.mapping(cells)
	if !isRow || s.starts[m.Start] || len(s.mappings) >= mostMappings {
		return false
	}
	s.starts[m.Start] = true
	s.mappings = append(s.mappings, m)
	return true
}

func (s *pmapSection) mapping(cells []string) (m footprint.Mapping, isRow bool) {
	if len(cells) < len(s.columns) {
		return m, false
	}
	cell := func(names ...string) string {
		for _, name := range names {
			if i := slices.Index(s.columns, name); i >= 0 {
				return cells[i]
			}
		}
		return ""
	}
	start, err := strconv.ParseUint(cells[0], 16, 64)
	size, mode := kilobytes(cell("kbytes", "size")), cell("mode", "perm")
	if err != nil || start+size <= start || !pmapMode().MatchString(mode) {
		return m, false
	}
	m = footprint.Mapping{
		Start:        start,
		End:          start + size,
		Permissions:  mode[:3] + strings.Replace(mode[3:4], "-", "p", 1),
		Resident:     kilobytes(cell("rss", "pss")), // BusyBox gives only the latter
		Proportional: kilobytes(cell("pss")),
		Anonymous:    kilobytes(cell("anonymous", "dirty")),
		Swapped:      kilobytes(cell("swap")),
	}
	if strings.HasSuffix(m.Permissions, "s") {
		m.Anonymous = 0
	}
	rest := cells[len(s.columns):]
	if first := slices.Index(s.columns, "vmflags"); first >= 0 {
		rest = cells[first:]
		for len(rest) > 0 && vmFlag().MatchString(rest[0]) {
			rest = rest[1:]
		}
		m.Flags = strings.Join(cells[first:len(cells)-len(rest)], " ")
	}
	m.Path = pmapName(strings.Join(rest, " "))
	return m, true
}

// pmapName returns the name that smaps has.
func pmapName(name string) string {
	switch {
	case name == "[ anon ]":
		return ""
	case name == "[ stack ]":
		return "[stack]"
	case strings.HasPrefix(name, "[ shmid="):
		return "/SYSV"
	}
	return name
}

func kilobytes(digits string) uint64 {
	number, _ := strconv.ParseUint(digits, 10, 44)
	return number << 10
}

func (s *pmapSection) sample() (Sample, bool) { return withMappings(s.Sample, s.mappings) }
