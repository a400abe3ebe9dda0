package diagnose

import (
	"strings"

	"whyoom/internal/trail"
)

// backlog applies when the holder is a queue between threads. The general
// deques do not count: programs use them as lists just as often.
func backlog(d Dump) (Verdict, bool) {
	if !isWorkQueue(d.Holders[0].Main()) && !isWorkQueue(d.Holders[0].Trail.Last()) {
		return Verdict{}, false
	}
	return d.blameHolder(Backlog, "a backlog",
		"Work enters this queue faster than it leaves. Bound the queue, so that producers wait or are refused, "+
			"and find out why its consumers are slow."+onlyDelays), true
}

func isWorkQueue(step trail.Step) bool {
	return step.Entries != nil && (strings.HasSuffix(step.Class, "Queue") || strings.HasSuffix(step.Class, "BlockingDeque"))
}
