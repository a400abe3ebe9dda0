package diagnose

import (
	"strings"

	"whyoom/internal/heap"
	"whyoom/internal/trail"
)

const boundTheQueue = "Work enters this queue faster than it leaves. Bound the queue, so that producers wait or are refused, " +
	"and find out why its consumers are slow."

// backlog applies when the holder is a queue between threads, or the chain or the array inside one.
func backlog(d Dump) (Verdict, bool) {
	top := d.Holders[0]
	inQueue := len(top.Trail) > 1 && top.Trail.Last().Via == heap.ViaField && isWorkQueue(top.Trail[len(top.Trail)-2])
	if !inQueue && !isWorkQueue(top.Main()) && !isWorkQueue(top.Trail.Last()) {
		return Verdict{}, false
	}
	return d.blameHolder(Backlog, "a backlog", boundTheQueue+onlyDelays), true
}

// isWorkQueue takes a general deque or list only by its field's name, since programs use those for anything.
func isWorkQueue(step trail.Step) bool {
	return strings.HasSuffix(step.Class, "Queue") || strings.HasSuffix(step.Class, "BlockingDeque") ||
		step.Entries != nil && !strings.HasSuffix(step.Class, "Map") && strings.HasSuffix(strings.ToLower(step.Field), "queue")
}
