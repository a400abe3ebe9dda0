package threads

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"whyoom/internal/base/humanize"
	"whyoom/internal/evidence/parse"
	"whyoom/internal/jvm/origin"
)

// A Pool is the threads whose names differ only in their numbers.
type Pool struct {
	Name    string `json:"name"` // with N for each number
	Threads int    `json:"threads"`
	// Instances counts the different first numbers, where a name has two: pool-N-thread-N.
	Instances int `json:"instances,omitempty"`
	// Frame is where most of them are, in the application's code if they are in any.
	Frame string `json:"frame,omitempty"`
}

// Pools sorts threads into pools. The zero value is ready.
type Pools struct{ byName map[string]*pool }

type pool struct {
	Pool
	firsts map[string]bool
	frames map[string]int
}

// splitNumbers returns a name with N for each number, and the numbers.
func splitNumbers(name string) (pattern string, numbers []string) {
	var words []string
	for {
		start := strings.IndexAny(name, "0123456789")
		if start < 0 {
			return strings.Join(append(words, name), "N"), numbers
		}
		digits, rest := parse.CutDigits(name[start:])
		words = append(words, name[:start])
		numbers = append(numbers, digits)
		name = rest
	}
}

func shownName(name string) string {
	name = humanize.Harmless(name)
	return name[:min(len(name), 200)]
}

// PoolUpTo returns the pool that a thread's name implies, if its numbers count from one and no thread has ended.
func PoolUpTo(name string) Pool {
	const largestCounter = 100_000 // a larger number is a time or an ID
	name = shownName(name)
	pattern, numbers := splitNumbers(name)
	pool := Pool{Name: pattern}
	if strings.Contains(name, "-exec-") || strings.Contains(name, "ForkJoinPool") {
		return pool // these have a port in their names, or end idle threads all the time
	}
	var counters []int
	for _, digits := range numbers {
		if n, err := strconv.Atoi(digits); err == nil && n <= largestCounter {
			counters = append(counters, n)
		}
	}
	switch {
	case len(counters) == 1 && strings.HasSuffix(pool.Name, "N"):
		pool.Threads = counters[0]
	case len(counters) == 2 && strings.HasSuffix(pool.Name, "N") && counters[0] > counters[1]:
		pool.Instances, pool.Threads = counters[0], counters[0]
	case len(counters) == 2 && strings.HasSuffix(pool.Name, "N"):
		pool.Instances, pool.Threads = 1, counters[1]
	}
	return pool
}

// Add takes a thread and its frames, innermost first.
func (p *Pools) Add(name string, frames []string) {
	pattern, numbers := splitNumbers(shownName(name))
	if p.byName == nil {
		p.byName = map[string]*pool{}
	}
	if p.byName[pattern] == nil {
		p.byName[pattern] = &pool{Pool: Pool{Name: pattern}, firsts: map[string]bool{}, frames: map[string]int{}}
	}
	group := p.byName[pattern]
	group.Threads++
	if len(numbers) >= 2 {
		group.firsts[numbers[0]] = true
	}
	if len(frames) > 0 {
		group.frames[frames[origin.OwnFrame(frames)]]++
	}
}

// Largest returns the few largest pools of more than one thread.
func (p *Pools) Largest() (pools []Pool) {
	const shown = 5
	for _, group := range p.byName {
		for _, frame := range slices.Sorted(maps.Keys(group.frames)) {
			if group.frames[frame] > group.frames[group.Frame] {
				group.Frame = frame
			}
		}
		group.Instances = len(group.firsts)
		if group.Threads > 1 {
			pools = append(pools, group.Pool)
		}
	}
	slices.SortFunc(pools, func(a, b Pool) int {
		return cmp.Or(cmp.Compare(b.Threads, a.Threads), cmp.Compare(a.Name, b.Name))
	})
	return pools[:min(len(pools), shown)]
}
