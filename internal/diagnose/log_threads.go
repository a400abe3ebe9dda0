package diagnose

import (
	"fmt"
	"strings"

	"whyoom/internal/area"
	"whyoom/internal/evidence"
	"whyoom/internal/evidence/kernel"
	"whyoom/internal/evidence/threads"
	"whyoom/internal/words"
)

// A pool of this many threads has multiplied. Tomcat's own stops at 200.
const manyThreads = 250

const manyPools = 20

// noMoreThreads applies when the system refused a thread. The message cannot say which limit that was.
func noMoreThreads(s scene) (Verdict, bool) {
	if !s.loggedIn(area.Threads) {
		return Verdict{}, false
	}
	limit, notes := "the limit that it met: ulimit -u, the container's pids limit, or the memory for stacks", []string{}
	if log := find(s, func(t *evidence.Text) *kernel.Log { return onlyIf(t.Kernel.PidsLine > 0, &t.Kernel) }); log.facts != nil {
		limit = "the container's pids limit (pids.max)"
		notes = append(notes, "The cgroup's pids limit refused it, says the kernel at "+place(log.path, log.facts.PidsLine)+".")
	} else if c := s.crash.facts; c != nil && c.Limits["NPROC"] > 0 && uint64(c.Threads) > c.Limits["NPROC"]/2 {
		limit = fmt.Sprintf("ulimit -u, which is %d for all of the user's processes", c.Limits["NPROC"])
	}
	kind, culprit, fix := Unexplained, s.logged.at("threads started"), poolFix(threads.Pool{})
	if pools := s.pools(); len(pools) > 0 && multiplied(pools[0]) {
		notes = append(notes, "The last of the "+culprit+".")
		kind, culprit, fix = Leak, describePool(pools[0]), poolFix(pools[0])
	}
	return s.logged.verdict(kind, "The system refused another thread", culprit,
		fix+" If the number is right, raise "+limit+". A larger -Xmx does not help.", notes...), true
}

// pools returns the largest pools in a thread dump, a crash file or a heap dump.
func (s scene) pools() []threads.Pool {
	if dump := find(s, func(t *evidence.Text) *threads.Dump { return t.Threads }); dump.facts != nil && len(dump.facts.Pools) > 0 {
		return dump.facts.Pools
	}
	if s.crash.facts != nil {
		return s.crash.facts.Pools
	}
	if s.dump != nil {
		return s.dump.Pools
	}
	return nil
}

func multiplied(pool threads.Pool) bool {
	return pool.Threads >= manyThreads || pool.Instances >= manyPools
}

func poolFix(pool threads.Pool) string {
	if pool.Instances >= manyPools {
		return "Make one pool and share it, or call shutdown() on each when its work is done."
	}
	return "Start fewer threads, with one bounded pool."
}

func describePool(pool threads.Pool) string {
	text := words.Plural(pool.Threads, "thread") + ` named "` + pool.Name + `"`
	if pool.Instances > 1 {
		text += ", in " + words.Plural(pool.Instances, "pool")
	}
	if pool.Frame != "" && !strings.Contains(pool.Frame, "Unsafe.park") {
		text += ", most at " + pool.Frame
	}
	return text
}
