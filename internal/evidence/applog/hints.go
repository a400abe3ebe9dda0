package applog

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"whyoom/internal/base/humanize"
	"whyoom/internal/base/lazy"
	"whyoom/internal/evidence/parse"
	"whyoom/internal/evidence/threads"
	"whyoom/internal/evidence/unwrap"
	"whyoom/internal/jvm/catalog"
)

// Hints are lines that are no failure, but say why one came.
type Hints struct {
	// Warnings has the first of each of the catalog's.
	Warnings []*Warning
	// Known has the catalog's failures that have a line here, and RuledOut those that a line speaks against.
	Known    []Known
	RuledOut []*catalog.Failure
	// RefusedCommit is a piece of its own address space that the JVM could not use.
	RefusedCommit Refusal
	// RefusedStack is the stack of a thread that the system refused.
	RefusedStack Refusal
	// RefusedThread is the first thread that the JVM could not start.
	RefusedThread RefusedThread
	// Mention is the first line that speaks of memory trouble, in words that are no known message.
	Mention Mention
}

// A Warning is one of the catalog's, as a log has it.
type Warning struct {
	*catalog.Warning
	Line int
	// Count includes its repeats.
	Count int
	// Values are the named groups of its pattern.
	Values map[string]string
	Frames []string
}

// A Refusal is a size that the system refused. It is zero if there was none.
type Refusal struct {
	Bytes uint64
	Line  int
}

// A RefusedThread is zero if there was none.
type RefusedThread struct {
	// Pool is what its name implies.
	Pool threads.Pool
	Line int
}

// A Mention is one of the troubleWords. It is zero if there was none.
type Mention struct {
	Words string
	Line  int
}

// troubleWords keep a log from passing for proof of health. They are too vague to make a failure.
var troubleWords = []string{
	"heap space", "out of memory", "Out of memory", "Out of Memory", "memory limit", "Memory limit", "Memory quota",
	"memory pressure", "insufficient memory", "enough memory", "Cannot allocate memory", "Data too large",
	"code 137", "value 137", "status 137", "status=9/KILL", " Killed ", `java.lang.OutOfMemoryError"`, "std::bad_alloc",
	": java.lang.StackOverflowError",
}

// Any reports whether there is a hint.
func (h Hints) Any() bool {
	return len(h.Warnings)+len(h.Known)+len(h.RuledOut) > 0 ||
		h.RefusedCommit.Line > 0 || h.RefusedStack.Line > 0 || h.Mention.Line > 0
}

const (
	commitTrigger = "os::commit_memory("
	stackTrigger  = "stacksize: "
	threadTrigger = `native thread for java.lang.Thread "`
)

func hintTriggers() []string {
	triggers := append([]string{commitTrigger, stackTrigger, threadTrigger}, troubleWords...)
	for _, known := range catalog.Warnings() {
		triggers = append(triggers, known.Trigger)
		if known.TraceAfter != "" {
			triggers = append(triggers, known.TraceAfter)
		}
	}
	return triggers
}

var (
	stackLine  = lazy.Regexp(`pthread_create failed .*stacksize: (\d+k)`)
	commitLine = lazy.Regexp(`os::commit_memory\(\w+, (\d+),`)

	// warningPatterns are in the order of the catalog's warnings.
	warningPatterns = sync.OnceValue(func() (patterns []func() *regexp.Regexp) {
		for _, known := range catalog.Warnings() {
			patterns = append(patterns, lazy.Regexp(known.Pattern))
		}
		return patterns
	})
)

// add returns the trace that the following frames belong to, or nil.
func (h *Hints) add(line unwrap.Line) *[]string {
	h.addRefusals(line)
	h.addMention(line)
	h.addKnown(line)
	for _, w := range h.Warnings {
		if w.TraceAfter != "" && w.Frames == nil && strings.Contains(line.Text, w.TraceAfter) {
			return &w.Frames
		}
	}
	all := catalog.Warnings()
	for i := range all {
		if known := &all[i]; strings.Contains(line.Text, known.Trigger) {
			h.addWarning(known, warningPatterns()[i](), line)
		}
	}
	return nil
}

func (h *Hints) addRefusals(line unwrap.Line) {
	if strings.Contains(line.Text, stackTrigger) {
		if found := stackLine().FindStringSubmatch(line.Text); found != nil {
			h.RefusedStack = Refusal{Bytes: parse.Size(found[1]), Line: line.Number}
		}
	}
	if _, rest, found := strings.Cut(line.Text, threadTrigger); found && h.RefusedThread.Line == 0 {
		name, _, _ := strings.Cut(rest, `"`)
		h.RefusedThread = RefusedThread{Pool: threads.PoolUpTo(name), Line: line.Number}
	}
	if strings.Contains(line.Text, commitTrigger) {
		if found := commitLine().FindStringSubmatch(line.Text); found != nil {
			h.RefusedCommit = Refusal{Bytes: parse.Size(found[1]), Line: line.Number}
		}
	}
}

func (h *Hints) addMention(line unwrap.Line) {
	if h.Mention.Line > 0 {
		return
	}
	for _, words := range troubleWords {
		if strings.Contains(line.Text, words) {
			h.Mention = Mention{Words: strings.TrimSpace(words), Line: line.Number}
			return
		}
	}
}

func (h *Hints) addWarning(known *catalog.Warning, pattern *regexp.Regexp, line unwrap.Line) {
	found := pattern.FindStringSubmatch(line.Text)
	if found == nil {
		return
	}
	values := map[string]string{}
	for i, name := range pattern.SubexpNames() {
		if name != "" {
			values[name] = found[i]
		}
	}
	if thread, has := values["thread"]; has {
		values["thread"] = humanize.Harmless(thread)
	}
	i := slices.IndexFunc(h.Warnings, func(w *Warning) bool { return w.Warning == known })
	if i < 0 {
		h.Warnings = append(h.Warnings, &Warning{Warning: known, Line: line.Number, Count: 1, Values: values})
	} else if maps.Equal(h.Warnings[i].Values, values) {
		h.Warnings[i].Count++
	}
}
