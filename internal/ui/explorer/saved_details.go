package explorer

import (
	"slices"
	"strconv"

	"whyoom/internal/heap"
	"whyoom/internal/heap/inspect"
	"whyoom/internal/heap/refpath"
)

// A topic is an object, or else one question, that a saved report has details on.
type topic struct {
	object heap.Object
	// class is set where the answers have the paths to a class's instances.
	class heap.Address
	key   key
}

func objectTopic(s refpath.Subject) topic {
	t := topic{object: s.Object, key: keyOf("object", "at", s.Address.String())}
	if s.ClassOf != "" {
		t.class = s.Address
	}
	return t
}

func threadTopic(n int) topic { return topic{key: keyOf("thread", "n", strconv.Itoa(n))} }

// savedDetails returns the answers about single objects, classes and threads, the likeliest to be wanted first.
func (e *Explorer) savedDetails() ([]savedAnswer, error) {
	topics, err := e.topics()
	if err != nil {
		return nil, err
	}
	e.guard(func() { e.expect(topics) })()
	answers := make([][]savedAnswer, len(topics))
	var tasks []func()
	for i, t := range topics {
		if !slices.Contains(topics[:i], t) {
			tasks = append(tasks, func() { answers[i] = e.detailsOn(t.key) })
		}
	}
	together(tasks...)
	return slices.Concat(answers...), e.Heap.Err()
}

// expect has one search serve all the topics.
func (e *Explorer) expect(topics []topic) {
	var objects []heap.Object
	var classes []heap.Address
	for _, t := range topics {
		if t.object != heap.None {
			objects = append(objects, t.object)
		}
		if t.class != 0 {
			classes = append(classes, t.class)
		}
	}
	e.index.Expect(objects...)
	e.index.Foresee(objects, classes)
}

// topics starts with what the first page links to, and then takes turns between the views.
func (e *Explorer) topics() (topics []topic, err error) {
	if hasTwoDumps(e) {
		topics = append(topics, topic{key: "dumps"}, topic{key: e.reversedDiff()})
	}
	for _, h := range e.Judgement.WithDump().Dump.Holders {
		for _, step := range h.Steps() {
			topics = append(topics, objectTopic(step.Subject))
		}
	}
	for _, piece := range e.Diagnosis.Verdict.Evidence {
		for _, subject := range []*refpath.Subject{piece.Proof.Object, piece.Proof.Thread} {
			if subject != nil && e.isAboutHeap(piece) {
				topics = append(topics, objectTopic(*subject))
			}
		}
	}
	topics = append(topics, e.threadsAmong(topics)...)
	histogram, err := e.savedValue("histogram?by=class")
	if err != nil {
		return nil, err
	}
	classes := histogram.(inspect.Histogram).Classes
	const turns = 40
	largest := e.largestObjects(turns)
	for turn := range turns {
		if turn < len(e.Heap.Threads) {
			topics = append(topics, threadTopic(turn))
		}
		if turn < len(classes) && turn < turns/2 {
			topics = append(topics, topic{class: *classes[turn].Address, key: keyOf("class", "at", classes[turn].Address.String())})
		}
		if turn < len(largest) {
			topics = append(topics, objectTopic(largest[turn]))
		}
	}
	const mostThreads = 300 // if there is room left
	for n := turns; n < min(len(e.Heap.Threads), mostThreads); n++ {
		topics = append(topics, threadTopic(n))
	}
	return topics, nil
}

// threadsAmong returns the stacks of those topics that are threads.
func (e *Explorer) threadsAmong(topics []topic) (stacks []topic) {
	isThread := func(t topic) bool { return t.object != heap.None && e.Heap.ThreadOf(t.object) != nil }
	if !slices.ContainsFunc(topics, isThread) {
		return nil
	}
	roster, err := e.savedValue("threads")
	if err != nil {
		return nil
	}
	for n, thread := range roster.(inspect.Roster).Threads {
		if thread.Sized != nil && slices.Contains(topics, objectTopic(thread.Subject)) {
			stacks = append(stacks, threadTopic(n))
		}
	}
	return stacks
}

// largestObjects opens the dominator tree as a reader would, always at the largest object in sight.
func (e *Explorer) largestObjects(count int) (opened []refpath.Subject) {
	type branch struct {
		inspect.Branch
		depth int
	}
	var inSight []branch
	widen := func(k key, depth int) {
		const deepest = 16 // a chain would otherwise take all the room
		if depth >= deepest {
			return
		}
		level, err := e.savedValue(k)
		if err != nil {
			return
		}
		for _, b := range level.(inspect.Level).Objects {
			inSight = append(inSight, branch{Branch: b, depth: depth})
		}
		slices.SortStableFunc(inSight, func(a, b branch) int { return int(b.Retained/8) - int(a.Retained/8) })
	}
	widen("top", 0)
	for len(opened) < count && len(inSight) > 0 {
		largest := inSight[0]
		inSight = inSight[1:]
		opened = append(opened, largest.Subject)
		widen(keyOf("children", "at", largest.Address.String()), largest.depth+1)
	}
	return opened
}

// detailsOn answers a question and, if that is about an object, those that the object's page asks.
// It ignores errors: a damaged dump may lack what it refers to, and the report is still useful.
func (e *Explorer) detailsOn(k key) []savedAnswer {
	value, answer, _ := e.save(k, detailShare)
	answers := []savedAnswer{answer}
	object, _ := value.(inspect.Inspection)
	if !object.Reachable {
		return answers
	}
	names := []string{"children", "paths", "referrers"}
	if object.HasMembers {
		names = append(names, "members")
	}
	if object.Length != nil {
		names = append(names, "elements")
	}
	if object.ClassOf != "" {
		names = append(names, "class")
	}
	for _, name := range names {
		_, answer, _ = e.save(keyOf(name, "at", object.Address.String()), detailShare)
		answers = append(answers, answer)
	}
	return answers
}
