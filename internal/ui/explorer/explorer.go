// Package explorer shows an incident in a browser. The page asks questions, and
// gets the other packages' results as JSON: from a server on loopback, or from
// the answers that are embedded in a saved report. endpoints.go lists the questions.
package explorer

import (
	"context"
	"errors"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"

	"whyoom/internal/base/mem"
	"whyoom/internal/heap"
	"whyoom/internal/heap/inspect"
	"whyoom/internal/heap/query"
	"whyoom/internal/jvm/plan"
	"whyoom/internal/ui/questions"
)

// An Explorer answers the page's questions. It is safe for concurrent use.
type Explorer struct {
	Evidence
	showValues bool
	index      *questions.Index
	tables     *query.DB
	jvm        func() plan.Request
	gcRuns     func() gcRuns
	players    players
	// endpoints are those that the evidence can answer, by name.
	endpoints map[string]endpoint

	cache   sync.Map // key -> func() ([]byte, error)
	working sync.RWMutex
	closed  atomic.Bool
}

// A request is a question's arguments, and who is to read the answer.
type request struct {
	context.Context
	url.Values
	// saved says that the answer goes into a report, and not to the user's own browser.
	saved bool
}

// The lengths of lists in the explorer and in a saved report.
const (
	pageRows  = 50
	savedRows = 20
)

func (r request) rows() int {
	if r.saved {
		return savedRows
	}
	return pageRows
}

// New returns an Explorer that has done no work yet.
// showValues puts the text of strings in lists, and in a saved report.
func New(evidence Evidence, showValues bool) *Explorer {
	e := &Explorer{Evidence: evidence, showValues: showValues, endpoints: map[string]endpoint{}}
	e.jvm = sync.OnceValue(e.incidentRequest)
	e.gcRuns = sync.OnceValue(e.findGCRuns)
	for _, p := range endpoints() {
		if p.needs(e) {
			e.endpoints[p.name] = p
		}
	}
	if e.Recording != nil {
		e.players.given = newPlayer("", e.Recording)
	}
	if e.Heap != nil {
		var holders []heap.Object
		for _, h := range e.Judgement.WithDump().Dump.Holders {
			holders = append(holders, h.Path.Last().Object, h.AccumulationPoint().Object)
		}
		e.index = questions.NewIndex(e.Heap, holders...)
		e.tables = query.New(e.Heap)
	}
	return e
}

func (e *Explorer) heapRequest(r request, q questions.Info) questions.Request {
	userAsks := q.Values == questions.RequestedValues && !r.saved
	return questions.Request{
		Context: r.Context,
		Options: inspect.Options{Top: r.rows(), ShowValues: e.showValues || userAsks},
		Heap:    e.Heap,
		Tables:  e.tables,
		Index:   e.index,
	}
}

// Close waits for the work in progress. After it, the Heap may be closed.
func (e *Explorer) Close() {
	e.closed.Store(true)
	e.working.Lock()
	defer e.working.Unlock()
}

var (
	errNoQuestion = errors.New("this view is not available for these files")
	errClosed     = errors.New("whyoom is shutting down")
)

// guarded runs work that may use the Heap.
func (e *Explorer) guarded(work func() error) (err error) {
	e.working.RLock()
	defer e.working.RUnlock()
	if e.closed.Load() {
		return errClosed
	}
	defer mem.OnExhausted(func(cause mem.Exhausted) { err = cause })
	if err := work(); err != nil || e.Heap == nil {
		return err
	}
	return e.Heap.Err()
}

// A key is a question's name, and its arguments as in a URL.
type key string

func keyOf(name string, arguments ...string) key {
	values := url.Values{}
	for i := 0; i < len(arguments); i += 2 {
		if arguments[i+1] != "0" { // the page leaves out zeros too
			values.Set(arguments[i], arguments[i+1])
		}
	}
	return key(strings.TrimSuffix(name+"?"+values.Encode(), "?"))
}

// value answers a question, for the live page or for a saved report.
func (e *Explorer) value(ctx context.Context, k key, saved bool) (value any, err error) {
	name, arguments, _ := strings.Cut(string(k), "?")
	p, known := e.endpoints[name]
	if !known {
		return nil, errNoQuestion
	}
	values, err := url.ParseQuery(arguments)
	if err != nil {
		return nil, err
	}
	err = e.guarded(func() (err error) {
		value, err = p.answer(e, request{Context: ctx, Values: values, saved: saved})
		return err
	})
	return value, err
}

// ask answers a question from the live page, in JSON.
func (e *Explorer) ask(ctx context.Context, k key) ([]byte, error) {
	answer := func() ([]byte, error) {
		value, err := e.value(ctx, k, false)
		if err != nil {
			return nil, err
		}
		return encode(value)
	}
	name, _, _ := strings.Cut(string(k), "?")
	if !e.endpoints[name].has(cached) {
		return answer()
	}
	ctx = context.WithoutCancel(ctx)
	once, _ := e.cache.LoadOrStore(k, sync.OnceValues(answer))
	return once.(func() ([]byte, error))()
}

// number reads a whole number, which is 0 if it is not given.
func (r request) number(name string) (int, error) {
	if !r.Has(name) {
		return 0, nil
	}
	return questions.ParseCount(name, r.Get(name))
}

func each[T, U any](list []T, change func(T) U) []U {
	changed := make([]U, len(list))
	for i, item := range list {
		changed[i] = change(item)
	}
	return changed
}
