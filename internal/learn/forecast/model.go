package forecast

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"whyoom/internal/base/humanize"
	"whyoom/internal/diagnose"
	"whyoom/internal/evidence/gclog"
	"whyoom/internal/incident/facts"
	"whyoom/internal/jvm/area"
	"whyoom/internal/jvm/plan"
	"whyoom/internal/jvm/sizing"
)

// A model is an incident's JVM, and its program's demand.
type model struct {
	process *facts.Process
	verdict diagnose.Finding
	// failed is the area that ran out, or "". A heap that only thrashes counts.
	failed area.ID
	// isTight says that the heap has not run out, but is in trouble for lack of room.
	isTight bool
	// mayBeFixedData says that data of a fixed size explains the trouble about as well as the verdict does.
	mayBeFixedData bool

	jdk    int
	flags  []string
	memory uint64
	load   plan.Load
	// guesses are the settings that the evidence lacks, as sentences.
	guesses []string

	demand demand
}

func newModel(subject diagnose.Outcome) *model {
	p := subject.Process
	request := p.PlanRequest()
	m := &model{process: p, verdict: subject.Verdict, failed: p.Exhausted, flags: request.Args, load: request.Load}
	m.memory, _ = p.MemoryLimit()
	if m.failed == "" && p.Heap.Pressure == facts.Thrashing {
		m.failed = area.Heap
	}
	m.failed = cmp.Or(m.failed, p.AreaFullInGCLog())
	m.isTight = p.Heap.Pressure == facts.CloseToLimit || p.Heap.Pressure == facts.Overworked
	m.mayBeFixedData = slices.ContainsFunc(subject.Alternatives, func(f diagnose.Finding) bool {
		return f.Kind == diagnose.LimitTooLow && f.Confidence >= diagnose.Medium
	})
	m.chooseJDK()
	m.chooseHeap()
	m.demand = m.readDemand()
	return m
}

func (m *model) assumptions() []string {
	all := append([]string{}, m.demand.shown...)
	if gc := m.process.GC; gc != nil && gc.Runs > 1 {
		all = append(all, "The log has "+humanize.Plural(gc.Runs, "run")+" of a JVM, "+
			"and only the one that the verdict is about is used.")
	}
	if !slices.ContainsFunc(m.flags, isCollectorFlag) && m.demand.kind != unknown {
		all = append(all, "The evidence does not name its collector, so that is taken to have been the default one.")
	}
	return append(all, m.guesses...)
}

// chooseJDK takes the evidence's version, or else the most used one that writes such a log.
func (m *model) chooseJDK() {
	p := m.process
	switch {
	case p.JDK > 0:
		m.jdk = min(max(p.JDK, sizing.OldestJDK), sizing.HighestJDK)
		return
	case p.GC == nil || p.GC.Generational:
		m.jdk = sizing.DefaultJDK
	case p.GC.Format == gclog.Legacy:
		m.jdk = 8
	case p.GC.Collector == string(sizing.CMS):
		m.jdk = 11
	default:
		m.jdk = 17
	}
	m.guesses = append(m.guesses,
		fmt.Sprintf("The evidence does not name its JDK, so that is taken to have been %d.", m.jdk))
}

// heapLimit is the incident's, or a lower bound of it, or 0.
func (m *model) heapLimit() uint64 {
	if p := m.process; p.GC != nil {
		return max(p.Heap.Limit, p.GC.Limit)
	}
	return m.process.Heap.Limit
}

func (m *model) chooseHeap() {
	limit := m.heapLimit()
	if limit == 0 || slices.ContainsFunc(m.flags, isHeapFlag) {
		return
	}
	m.flags = append(m.flags, fmt.Sprintf("-Xmx%dm", (limit+1<<20-1)>>20))
	if heap := m.process.Heap; heap.Limit == 0 || heap.AtLeast {
		m.guesses = append(m.guesses, "The evidence does not state the heap's limit, "+
			"so that is taken to have been its largest size, "+humanize.Bytes(limit)+".")
	}
}

func isHeapFlag(flag string) bool { return strings.HasPrefix(flag, "-Xmx") }

func isCollectorFlag(flag string) bool {
	return slices.Contains(sizing.CollectorFlags(), strings.TrimPrefix(flag, "-XX:+"))
}

func isShareOfRAM(flag string) bool { return strings.HasPrefix(flag, "-XX:MaxRAM") }

// keptFlags returns those of the incident's flags that still hold under other settings.
func (m *model) keptFlags(settings Settings) (kept []string) {
	if settings.AllFlags {
		return nil
	}
	// A heap that was a share of the RAM follows a new limit.
	wasShare := m.process.Flags["-Xmx"] == "" && slices.ContainsFunc(m.flags, isShareOfRAM)
	isShare := slices.ContainsFunc(settings.Flags, isShareOfRAM) || wasShare && settings.Memory > 0
	isReplaced := isShare || slices.ContainsFunc(settings.Flags, isHeapFlag)
	jdk := cmp.Or(settings.JDK, m.jdk)
	for _, flag := range m.flags {
		name, _, _ := strings.Cut(strings.TrimLeft(strings.TrimPrefix(flag, "-XX:"), "+-"), "=")
		switch status := sizing.StatusOf(name, jdk); {
		case isReplaced && isHeapFlag(flag), status == sizing.Unrecognized:
		case status == sizing.Experimental:
			kept = append(kept, "-XX:+UnlockExperimentalVMOptions", flag)
		default:
			kept = append(kept, flag)
		}
	}
	return kept
}
