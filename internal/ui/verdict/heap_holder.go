package verdict

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"whyoom/internal/base/humanize"
	"whyoom/internal/base/lazy"
	"whyoom/internal/diagnose"
	"whyoom/internal/diagnose/rules"
	"whyoom/internal/heap/hprof"
	"whyoom/internal/heap/refpath"
	"whyoom/internal/incident/facts"
	"whyoom/internal/jvm/area"
	"whyoom/internal/jvm/origin"
)

// The most lines of a path: the culprit's, a holder's, and another holder's.
const (
	stepsShown       = 8
	holderStepsShown = 4
	otherStepsShown  = 2
)

const checkGrowth = "A second dump, taken some time apart, shows which holder grows."

// heapState is the start of every summary about the heap.
func heapState(p *facts.Process) string {
	switch p.Heap.Pressure {
	case facts.Growing:
		if p.Heap.SecondsLeft == 0 {
			return "Java heap filling up"
		}
		return "Java heap filling up, and full in about " + roughly(p.Heap.SecondsLeft)
	case facts.CloseToLimit:
		return "Java heap nearly full"
	case facts.Overworked:
		return "Java heap under pressure, with " + percent(p.GC.Overhead.Share) + " of the time spent in GC pauses"
	case facts.Thrashing:
		return "Java heap full, with the collector thrashing"
	}
	return "Java heap exhausted"
}

// roughly writes a forecast with no more digits than it deserves.
func roughly(seconds float64) string {
	for _, unit := range []float64{24 * 60 * 60, 60 * 60, 60} {
		if seconds >= 3*unit {
			return humanize.Span(math.Round(seconds/unit) * unit)
		}
	}
	return humanize.Span(math.Round(seconds))
}

func percent(share float64) string { return humanize.Percent(uint64(share*1000+0.5), 1000) }

// aboutHolder is the part of an account that is the same whatever a holder is blamed for.
func aboutHolder(p *facts.Process, h *facts.Holder) account {
	next := pathsCommand(p.Dump, h)
	if p.Growth.Growers() != nil && diffCommand(p.Growth) != nil {
		next = diffCommand(p.Growth)
	}
	return account{
		culprit:  HolderName(h.Holder),
		holder:   h,
		evidence: slices.Concat(holderEvidence(p.Dump, h, "Holder"), siteEvidence(p, p.SitesOf(h)), otherHolders(p, h)),
		next:     next,
	}
}

func holderEvidence(d *facts.Dump, h *facts.Holder, label string) []Evidence {
	path := note(label, inFile(d.Path), briefLines(d, h, holderStepsShown)...).atEndOf(h.Path)
	if !h.IsLocal() {
		return append([]Evidence{path}, workEvidence(d, h.Work, nil)...)
	}
	if local := h.Path[1]; local.IsOwn() {
		path = path.withFrames(cmp.Or(local.Caller, local.Frame))
	}
	return append([]Evidence{path}, workEvidence(d, h.Work, &h.Path[0].Subject)...)
}

// otherHolders lists the large holders beside the one that is blamed, which may be nil.
func otherHolders(p *facts.Process, blamed *facts.Holder) (evidence []Evidence) {
	var sameTask uint64
	for _, h := range p.Dump.Holders {
		if h == blamed || !isWorthMention(p.Dump, h) || blamed != nil && (isInside(h, blamed) || isSharer(h, blamed)) {
			continue
		}
		// A tool's user can do nothing about its variables.
		if blamed != nil && blamed.Work.Unit != nil && h.Path[0].Object == blamed.Path[0].Object {
			sameTask += h.Bytes
			continue
		}
		lines := briefLines(p.Dump, h, otherStepsShown)
		if slices.Contains(p.Heap.Steady, h) {
			lines = append(lines, "It is not blamed, because it had stopped growing.")
		}
		evidence = append(evidence, note("Also", inFile(p.Dump.Path), lines...).atEndOf(h.Path))
	}
	if sameTask > 0 {
		evidence = append(evidence, note("Also", inFile(p.Dump.Path), humanize.Bytes(sameTask)+" more in the same task"))
	}
	return evidence
}

// isSharer reports whether the blamed holder's own lines already name a holder.
func isSharer(h, blamed *facts.Holder) bool {
	return slices.ContainsFunc(blamed.OtherPaths(), func(path refpath.Path) bool {
		return path.Last().Object == h.Path.Last().Object
	})
}

// isWorthMention leaves out what every JVM has, however large a share of a small heap that is.
func isWorthMention(d *facts.Dump, h *facts.Holder) bool {
	isLarge := float64(h.Bytes) >= facts.NotableShare*float64(d.Live)
	return isLarge && (h.IsTheProgramsOwn() || h.Bytes > facts.IdleHeap/2)
}

// largestHolders lists the biggest where none is blamed.
func largestHolders(d *facts.Dump) (evidence []Evidence) {
	const shown = 3
	for i, h := range d.Holders[:min(len(d.Holders), shown)] {
		if i == 0 {
			evidence = holderEvidence(d, h, "Largest")
		} else if isWorthMention(d, h) || d.LargestShare() < facts.DominantShare && d.Live > facts.IdleHeap {
			evidence = append(evidence, note("Also", inFile(d.Path), briefLines(d, h, otherStepsShown)...).atEndOf(h.Path))
		}
	}
	return evidence
}

func heapCommand(d *facts.Dump, name string, args ...string) []string {
	command := append([]string{"whyoom", "heap", name, cmp.Or(d.Argument, d.Path)}, args...)
	if d.Number > 1 {
		command = append(command, "--dump", strconv.Itoa(d.Number))
	}
	return command
}

func pathsCommand(d *facts.Dump, h *facts.Holder) []string {
	return heapCommand(d, "paths", h.Path.Last().Address.String())
}

func retained(p *facts.Process, f diagnose.Finding, cause rules.Retained) account {
	kind, s := f.Kind, cause.Suspect
	a := aboutHolder(p, s.Holder)
	a.check = checkGrowth
	general, advice := generalCause(kind, s)
	detail, exactAdvice := exactCause(s)
	switch {
	case detail == "" && cause.MayBeFinite && libraryObject(s.Holder) != "" && !p.Code.Usages[s.Holder].Lent:
		a.cause = "a leak, or a library's limit that is set too high"
	case detail == "":
		a.cause = general
	case kind == diagnose.LimitTooLow, isCatalogsKind(s) && kind != diagnose.Leak:
		a.cause = detail
	default:
		a.cause = general + "; " + detail
	}
	a.fix = cmp.Or(exactAdvice, advice)
	if kind == diagnose.Backlog {
		a = a.withConsumers(p, s.Holder)
	}
	if s.AlsoHeldBy != nil && kind == diagnose.Leak && exactAdvice == "" && libraryObject(s.Holder) == "" {
		a.fix = sentences(a.fix, "Remove them from each of these holders.")
	}
	hasNoBound := kind == diagnose.Leak && !cause.MayBeFinite ||
		kind == diagnose.Backlog && s.Pattern.Kind != facts.BoundedQueue
	if hasNoBound && (s.Known == nil || s.Known.Kind != "") {
		a.fix = sentences(a.fix, onlyDelays(area.Heap))
	}
	if waste, matters := rules.WasteIn(p); matters {
		a.fix = sentences(a.fix, "That may be enough, but G1 wastes room too.", regionFix(waste))
	}
	if kind == diagnose.Leak {
		return withUnknownLifetime(a, p, s)
	}
	return a
}

func isCatalogsKind(s facts.Suspect) bool {
	return s.Pattern.Kind == facts.NoPattern && s.Known != nil && s.Known.Kind != ""
}

func generalCause(kind diagnose.Kind, s facts.Suspect) (cause, fix string) {
	switch kind {
	case diagnose.Backlog:
		return "a backlog", backlogFix(s.Holder)
	case diagnose.ConcurrentRequests:
		return "many threads at once, each with its own data",
			"Limit how many of these run at the same time, or make each hold less by working in pieces. " +
				"Raise -Xmx only to fit a limited number of them."
	case diagnose.HugeRequest:
		return "one piece of work holds too much", requestFix(s.Holder)
	}
	return "a leak", leakFix(s.Holder)
}

func backlogFix(h *facts.Holder) string {
	if library := libraryObject(h); library != "" && !h.HasOwnStep() && (h.Backlog == nil || !h.Backlog.InPool) {
		return "This queue is inside " + library + ". Use that library's flow control, or its setting for a limit, " +
			"so that producers wait."
	}
	return boundTheQueue
}

func requestFix(h *facts.Holder) string {
	if h.Work.Unit != nil && len(h.Work.Calls) == 0 {
		return unitFix(h.Work.Unit)
	}
	method := "this method"
	if h.IsLocal() && h.Path[1].IsOwn() {
		method = frameName(cmp.Or(h.Path[1].Caller, h.Path[1].Frame))
	}
	if h.InUse && len(h.Work.Calls) > 0 {
		method = frameName(h.Work.Calls[len(h.Work.Calls)-1])
	}
	if h.IsOutput() && !h.HasOwnStep() && libraryObject(h) != "" {
		return libraryObject(h) + " keeps all that is written to it. Turn that buffering off for large output, or limit its size."
	}
	if h.IsOutput() {
		return "Have " + method + " write straight to the response or the file, and not to a buffer that takes all of it. " +
			"Or limit its size."
	}
	return "Have " + method + " work in pieces, by paging or streaming, and limit the size of its input. " +
		"Raise -Xmx only if it needs all of it at once."
}

func leakFix(h *facts.Holder) string {
	point := h.AccumulationPoint()
	switch {
	case h.IsThreadLocal() && libraryObject(h) != "" && h.Similar > 1:
		return "This ThreadLocal is a library's. When each task ends, call its method that clears it, " +
			"because pooled threads live on."
	case h.IsThreadLocal() && libraryObject(h) == "":
		return "Call remove() on this ThreadLocal when each task ends, because pooled threads live on."
	case h.Similar > 1 && len(h.Path) == 1 && h.Path[0].Root == hprof.RootJNIGlobal.RootName():
		return "Native code keeps these. Have it call DeleteGlobalRef on each, " +
			"or close the objects of the library that made them."
	case libraryObject(h) != "":
		return "This grows inside " + libraryObject(h) + ". " +
			"Look for a setting that limits it, or for a missing call that removes, flushes or closes."
	case h.Nested:
		return "Each of these collections is inside the next. " +
			"Wrap the original once, and do not wrap the wrapper again."
	case h.IsLocal() && len(h.Path) == 2:
		return "This method keeps all that it has seen. " +
			"Remove entries that are no longer needed, or process the data in pieces."
	case h.Links > 1:
		return "Limit the length of this chain, or unlink the objects that are no longer needed."
	case point.Entries == nil:
		return "Release this object when it is no longer needed, or keep it from growing."
	case strings.HasSuffix(point.Class, "Set") && len(h.Contents) > 0 && origin.IsApplication(h.Contents[0].Class):
		return "Limit the size of this set, or remove entries that are no longer needed. " +
			"If the code does remove them, check that their hashCode() cannot change while they are in it."
	case strings.HasSuffix(point.Class, "Map") || strings.HasSuffix(point.Class, "Hashtable"):
		return "Limit the size of this map, or remove entries that are no longer needed."
	}
	return "Limit the size of this collection, or remove entries that are no longer needed."
}

// libraryObject returns the library's class that has a holder inside it, or "" if the program fills the holder itself.
// Google's and Apache's collections are a library's too, but they have only what the program puts there.
func libraryObject(h *facts.Holder) string {
	var owners []string // the innermost first
	for _, step := range slices.Backward(h.Path) {
		if step.Field == "" || origin.IsPlatform(step.Owner) {
			continue
		}
		if origin.IsApplication(step.Owner) {
			break
		}
		if !isCollection().MatchString(step.Owner) {
			owners = append(owners, step.Owner)
		}
	}
	if len(owners) == 0 {
		return ""
	}
	// The program knows the object that it refers to itself. A library's own static field or thread says little.
	if !slices.ContainsFunc(h.Path, refpath.Step.IsOwn) && !h.IsThreadLocal() {
		return owners[0]
	}
	return owners[len(owners)-1]
}

var isCollection = lazy.Regexp(`(?i)collect|fastutil|trove|(Map|List|Set|Table|Queue|Array|Node|Object)(\$.*)?$`)

// exactCause is what the values in a holder or the catalog say. Both results are empty if they say nothing.
func exactCause(s facts.Suspect) (cause, fix string) {
	switch pattern := s.Pattern; pattern.Kind {
	case facts.UnboundedCache:
		return "a cache with no maximum size", pattern.Cache.Fix
	case facts.BoundedCache:
		cause = "a cache whose maximum does not fit"
		if pattern.Bound > 0 {
			cause = "a cache whose maximum of " + humanize.Count(pattern.Bound) + " does not fit"
		}
		return cause, "Lower the cache's maximum, or weigh its entries in bytes, " +
			"so that it fits in the heap when it is full. " + cacheRoom(s.Holder) +
			"Or raise -Xmx to fit it."
	case facts.OverfullCache:
		return "a cache that cannot evict down to its maximum of " + humanize.Count(pattern.Bound),
			"Entries whose future never completes, or whose weight is 0, are never evicted. " +
				"Give each future a time-out, and each entry a weight of 1 or more."
	case facts.BoundedQueue:
		capacity := "the queue's capacity"
		if s.Known != nil {
			capacity = cmp.Or(s.Known.Capacity, capacity)
		}
		return "a queue whose capacity of " + humanize.Count(pattern.Bound) + " does not fit",
			"Lower " + capacity + ", so that it fits in the heap when it is full."
	case facts.CancelledTasks:
		return "cancelled tasks stay queued until their time", "Call setRemoveOnCancelPolicy(true) on this executor."
	case facts.CancelledTimerTasks:
		return "cancelled tasks stay queued until their time", "Call purge() on this Timer from time to time."
	case facts.PeriodicTasks:
		return "periodic tasks that are never cancelled",
			"Cancel each task when its owner is closed, or schedule it only once."
	case facts.WeakKeysKept:
		return "a WeakHashMap whose values refer to their keys",
			"Keep the key out of its value, or refer to it weakly there."
	case facts.EqualKeys:
		return "keys that are equal in content, but not by equals()", equalKeysFix(pattern.KeyClass)
	case facts.RepeatedEntries:
		cause = "the same " + humanize.Count(pattern.Period) + " entries are added again and again"
		if s.IsRequestData() {
			return cause, "Check that the loop moves on, to the next page, cursor or offset, and that it ends."
		}
		return cause, "Clear this list before it is filled again, or replace it with the new one."
	}
	if s.Known != nil {
		return s.Known.Headline, s.Known.Fix
	}
	if library := s.LibraryWithThreads(); library != "" {
		return "a library's objects that are never closed, and keep " + humanize.Plural(s.Similar, "thread") + " running",
			"Create one such object of " + strings.TrimSuffix(library, ".") + " and share it, or close each after its use."
	}
	if part, up, isPart := s.PartOfAWhole(); isPart {
		field := simpleName(part.Owner) + "." + part.Field
		return "each entry keeps all that its " + simpleName(part.Class) + " is a part of",
			field + " keeps about " + humanize.Bytes(s.Inner.Bytes/uint64(s.Inner.Similar)) + " for each entry, through " +
				simpleName(up.Owner) + "." + up.Field + ". Store only the values that are needed, or a copy of that part."
	}
	return "", ""
}

// cacheRoom ends in a space, unless it is empty.
func cacheRoom(h *facts.Holder) string {
	entries := h.Path.Last().Entries
	if entries == nil || *entries < 2 || h.Similar > 1 {
		return ""
	}
	return "The heap had room for only " + humanize.Count(*entries) + " entries of about " +
		humanize.Bytes(h.Bytes/uint64(*entries)) + ". "
}

func equalKeysFix(class string) string {
	if strings.HasSuffix(class, "[]") {
		return "Arrays are compared by identity. Wrap each " + class +
			" in a key with equals() and hashCode(), so that it is found again."
	}
	return "Give " + class + " equals() and hashCode() over its fields, so that a key is found again."
}
