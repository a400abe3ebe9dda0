package explorer

import (
	"reflect"

	"whyoom/internal/ui/questions"
)

// An endpoint answers one of the page's questions.
type endpoint struct {
	name       string
	answerType reflect.Type
	answer     func(*Explorer, request) (any, error)
	// needs reports whether there is the evidence to answer from.
	needs func(*Explorer) bool
	traits
}

type traits int

const (
	// cached is for the few answers that take a pass over the heap, or are long.
	cached traits = 1 << iota
	// liveOnly is for those that a saved report cannot give.
	liveOnly
)

// endpoints lists all that the page can ask.
func endpoints() []endpoint {
	return []endpoint{
		own("areas", (*Explorer).areas, always).with(cached),
		own("incident", infallible((*Explorer).incident), hasDiagnosis).with(cached),
		own("evidence", infallible((*Explorer).listFiles), hasTexts).with(cached),
		own("file", (*Explorer).file, hasTexts),
		own("gc", (*Explorer).timeline, hasGCRuns),
		own("collections", (*Explorer).timelineDetail, hasGCRuns).with(liveOnly),

		aboutHeap(questions.Treemap).with(cached),
		aboutHeap(questions.WholeHistogram).with(cached),
		aboutHeap(questions.Census).with(cached | liveOnly),
		aboutHeap(questions.Roster).with(cached).needing(hasThreads),
		aboutHeap(questions.Thread),
		aboutHeap(questions.TopLevel),
		aboutHeap(questions.Children),
		aboutHeap(questions.Class),
		aboutHeap(questions.Inspection),
		adapted(questions.Text, exactText).with(liveOnly),
		aboutHeap(questions.Elements),
		aboutHeap(questions.Members),
		aboutHeap(questions.Referrers),
		aboutHeap(questions.IndexedPaths),
		adapted(questions.Loaders, allLoaders).with(cached),
		adapted(questions.Waste, describeWaste).with(cached),
		adapted(questions.Query, consoleRows).with(liveOnly),
		own("tables", (*Explorer).queryGuide, hasHeap).with(liveOnly),
		own("translation", (*Explorer).translation, hasHeap).with(liveOnly),
		own("dumps", infallible((*Explorer).dumpList), hasTwoDumps),
		own(questions.Diff.Name, (*Explorer).diff, hasTwoDumps).with(cached),

		own("model", (*Explorer).model, always).with(liveOnly),
		own("trial", (*Explorer).trial, always).with(liveOnly),
		own("recording", (*Explorer).recording, always).with(liveOnly),
		own("step", (*Explorer).step, always).with(liveOnly),
	}
}

func always(*Explorer) bool         { return true }
func hasDiagnosis(e *Explorer) bool { return e.Diagnosis != nil }
func hasTexts(e *Explorer) bool     { return hasDiagnosis(e) && len(e.Judgement.Incident.Texts) > 0 }
func hasGCLog(e *Explorer) bool     { return hasDiagnosis(e) && e.Judgement.WithGC() != nil }
func hasHeap(e *Explorer) bool      { return e.Heap != nil }
func hasThreads(e *Explorer) bool   { return hasHeap(e) && !e.Heap.IsPHD() }
func hasTwoDumps(e *Explorer) bool  { return hasHeap(e) && len(e.Dumps) > 1 }

// own makes an endpoint of one of this package's functions.
func own[R any](name string, answer func(*Explorer, request) (R, error), needs func(*Explorer) bool) endpoint {
	return endpoint{
		name:       name,
		answerType: reflect.TypeFor[R](),
		answer:     func(e *Explorer, r request) (any, error) { return answer(e, r) },
		needs:      needs,
	}
}

func infallible[R any](answer func(*Explorer) R) func(*Explorer, request) (R, error) {
	return func(e *Explorer, _ request) (R, error) { return answer(e), nil }
}

func aboutHeap[A, R any](q questions.Question[A, R]) endpoint { return adapted(q, q.Answer) }

// adapted makes an endpoint of a heap question whose answer the page needs in another form.
func adapted[A, R, S any](q questions.Question[A, R], answer func(questions.Request, A) (S, error)) endpoint {
	return own(q.Name, func(e *Explorer, r request) (S, error) {
		args, err := q.Parse(questions.Input(r.Values))
		if err != nil {
			var none S
			return none, err
		}
		return answer(e.heapRequest(r, q.Info), args)
	}, hasHeap)
}

func (p endpoint) with(t traits) endpoint {
	p.traits |= t
	return p
}

func (p endpoint) needing(needs func(*Explorer) bool) endpoint {
	p.needs = needs
	return p
}

func (t traits) has(trait traits) bool { return t&trait != 0 }

// PageTypes returns what the page's TypeScript types are generated from: the type of each question's answer, and
// the types of the page's other data.
func PageTypes() (answers map[string]reflect.Type, others []reflect.Type) {
	answers = map[string]reflect.Type{}
	for _, p := range endpoints() {
		answers[p.name] = p.answerType
	}
	return answers, []reflect.Type{reflect.TypeFor[start](), reflect.TypeFor[upload]()}
}
