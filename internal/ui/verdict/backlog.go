package verdict

import (
	"fmt"
	"slices"
	"strings"

	"whyoom/internal/base/humanize"
	"whyoom/internal/heap"
	"whyoom/internal/incident/facts"
	"whyoom/internal/jvm/origin"
)

const (
	findConsumers = "Find out why its consumers are slow, or have stopped."
	boundTheQueue = "Bound the queue, so that producers wait or are refused."
)

func frameName(f *heap.Frame) string { return placeName(facts.PlaceOfFrame(f)) }

// taskNames says what waits in a queue.
func taskNames(tasks []facts.Task) string {
	var names []string
	for _, task := range tasks[:min(len(tasks), 2)] {
		name := humanize.Class(task.Class)
		if task.Lambda {
			name += "'s lambdas"
		}
		if task.Captured != "" {
			name += ", holding " + task.Captured
		}
		names = append(names, name)
	}
	return strings.Join(names, " and ")
}

// What one thread does, and what several do.
var doing = map[facts.ThreadState][2]string{
	facts.Running:       {"is running", "are running"},
	facts.Idle:          {"waits for work", "wait for work"},
	facts.Sleeping:      {"sleeps", "sleep"},
	facts.AwaitsIO:      {"waits for I/O", "wait for I/O"},
	facts.AwaitsMonitor: {"waits for a monitor", "wait for a monitor"},
	facts.AwaitsLock:    {"waits for a lock", "wait for a lock"},
	facts.AwaitsResult:  {"waits for a Future", "wait for a Future"},
	facts.Waiting:       {"waits", "wait"},
}

func activityText(a facts.Activity, threads int) string {
	text := doing[a.State][min(threads, 2)-1]
	if a.Frame == nil {
		return text
	}
	text += " in " + frameName(a.Frame)
	if a.Call != nil && (a.State == facts.Waiting || a.State == facts.AwaitsIO) {
		text += ", on " + methodName(facts.PlaceOfFrame(a.Call))
	}
	return text
}

// whoOf names a group as a part of all consumers.
func whoOf(g facts.ThreadGroup, c facts.Consumers) string {
	noun := "consumer"
	if c.Guessed {
		noun = "likely consumer"
	}
	switch {
	case c.Threads == 1:
		return "its one " + noun + ", " + g.Example.ThreadName() + ","
	case g.Threads < c.Threads:
		return humanize.Count(g.Threads) + " of " + humanize.Plural(c.Threads, noun)
	case c.Threads == 2:
		return "both " + noun + "s"
	}
	return "all " + humanize.Plural(c.Threads, noun)
}

// consumerEvidence says why a queue is not emptied. It is empty where the dump does not show that.
func consumerEvidence(d *facts.Dump, b *facts.Backlog) []Evidence {
	c, source := b.Consumers, inFile(d.Path)
	switch {
	case b.Unflushed:
		return []Evidence{note("Blocked", source, "none of these writes has been flushed")}
	case c.Failure != "":
		return []Evidence{note("Workers", source, "none was found; a task that is kept beside the queue ended with "+c.Failure)}
	case c.Ended != nil:
		return []Evidence{note("Workers", source,
			"none was found; "+c.Ended.ThreadName()+", which is kept beside the queue, is not alive")}
	case c.None:
		return []Evidence{note("Workers", source, "no thread was taking from this queue")}
	case c.Threads == 0:
		return nil
	}
	top := c.Groups[0]
	e := note("Blocked", source).inThread(&top.Example)
	if top.State == facts.Running || top.State == facts.Idle {
		e.Label = "Workers"
	}
	shown := c.Groups[:min(len(c.Groups), 2)]
	if top.Lock != nil {
		shown = shown[:1]
	}
	for _, g := range shown {
		e.Lines = append(e.Lines, whoOf(g, c)+" "+activityText(g.Activity, g.Threads))
		e = e.withFrames(g.Frame)
	}
	switch {
	case top.Starved:
		e.Lines[0] += ", whose task is in this same queue"
	case top.Lock != nil:
		e.Lines = append(e.Lines, lockText(top.Lock))
		e = e.withFrames(top.Lock.Frame)
	case top.State == facts.Idle && b.Delayed:
		e.Lines[0] += "; the tasks are not due yet"
	}
	return []Evidence{e}
}

// withFrames is withCode for frames, of which any may be nil.
func (e Evidence) withFrames(frames ...*heap.Frame) Evidence {
	for _, frame := range frames {
		if frame != nil {
			e = e.withCode(facts.PlaceOfFrame(frame))
		}
	}
	return e
}

func lockText(owner *facts.LockOwner) string {
	held := "it is held by "
	if owner.Guessed {
		held = "it is probably held by "
	}
	switch held += owner.Thread.ThreadName(); {
	case owner.Ended:
		return held + ", which has ended"
	case owner.Frame == nil:
		return held
	}
	return held + ", which " + activityText(owner.Activity, 1)
}

// consumerFix says what to do about a queue's consumers, or is "" where the dump does not show that.
func consumerFix(b *facts.Backlog) string {
	if b == nil {
		return ""
	}
	c := b.Consumers
	switch {
	case b.Unflushed:
		return "Call flush() after write(), or use writeAndFlush()."
	case c.Failure != "", c.Ended != nil:
		return "Its consumer seems to have died, or never started. Look in the log for its exception, and catch that inside its loop."
	case c.None:
		return "Check that a consumer is started and runs often enough, and that no exception has ended it."
	case c.Threads == 0:
		return ""
	}
	top := c.Groups[0]
	switch {
	case top.State == facts.Idle && b.Delayed:
		return "Schedule fewer tasks or shorter delays, cancel those that are no longer needed, or have each hold less."
	case top.State == facts.Idle && b.Ring:
		return "A ring buffer keeps each event after it is handled. Clear the event in the last handler, or use fewer slots."
	case top.State == facts.Idle:
		return ""
	case top.Starved:
		return "No thread is free to run the task that " + frameName(top.Frame) + " waits for. " +
			"Give such tasks a pool of their own, or do not wait for them there."
	case top.Lock != nil && top.Lock.Ended:
		return "Unlock in a finally block wherever the lock of " + frameName(top.Frame) + " is taken."
	case top.Lock != nil && top.Lock.Frame != nil:
		return fmt.Sprintf("Find out why %s is slow, or release the lock before it, since %s needs that lock.",
			frameName(top.Lock.Frame), methodName(facts.PlaceOfFrame(top.Frame)))
	case top.State == facts.Running && b.Delayed:
		return "If the tasks are overdue, make " + frameName(top.Frame) + " faster. If not, schedule fewer of them."
	case top.State == facts.Running && (top.Frame == nil || !origin.IsApplication(top.Frame.Class)):
		return "" // where a library's thread stood is a matter of chance, and no line to change
	case top.State == facts.Running:
		return "The consumers are busy. If " + frameName(top.Frame) + " is not stuck in a loop, make it faster or " + moreConsumers(b)
	case slices.Contains([]facts.ThreadState{facts.AwaitsLock, facts.AwaitsMonitor}, top.State):
		return "Find out who keeps the lock that " + frameName(top.Frame) + " needs."
	case top.State == facts.Sleeping:
		return "Find out why " + frameName(top.Frame) + " sleeps, or " + moreConsumers(b)
	}
	return "Find out why " + frameName(top.Frame) + " is slow, and limit how long it waits."
}

// moreConsumers ends a sentence. A pool grows past its core size only once its queue is full.
func moreConsumers(b *facts.Backlog) string {
	if b.InPool {
		return "raise the pool's core size."
	}
	return "add consumers, if it can have more."
}

// hasBrokenConsumer is false where the consumers may be only slower than the producers.
func hasBrokenConsumer(b *facts.Backlog) bool {
	c := b.Consumers
	isStuck := c.Threads > 0 && (c.Groups[0].Starved || c.Groups[0].Lock != nil)
	return isStuck || b.Unflushed || c.Failure != "" || c.Ended != nil
}

// withConsumers adds a backlog's consumers to its evidence, and what to do about them to its fix.
func (a account) withConsumers(p *facts.Process, h *facts.Holder) account {
	fix := consumerFix(h.Backlog)
	switch {
	case fix == "" && h.Known == nil:
		a.fix = sentences("Work enters this queue faster than it leaves.", a.fix, findConsumers)
	case fix == "":
	case h.Backlog.Consumers.Threads > 0 && h.Backlog.Consumers.Groups[0].State == facts.Idle:
		a.fix = fix
	case h.Known != nil && len(h.Known.FilledBy) > 0 && !hasBrokenConsumer(h.Backlog):
		a.fix = sentences(a.fix, fix)
	default:
		a.fix = sentences(fix, a.fix)
	}
	if h.Backlog == nil {
		return a
	}
	if h.Backlog.Unflushed {
		a.cause = "writes that are not flushed"
	}
	a.evidence = slices.Insert(a.evidence, 1, consumerEvidence(p.Dump, h.Backlog)...)
	if h.Backlog.Consumers.Threads > 0 {
		a.next = heapCommand(p.Dump, "threads")
	}
	return a
}
