package explorer

import (
	"context"
	"errors"
	"slices"
)

const (
	// MaxSaved bounds the size of a saved report.
	MaxSaved = 1_990_000
	// detailShare is the most bytes that one of its details may take.
	detailShare = 40_000
)

// overviews are the answers that every saved report has, and the bytes that each may take.
var overviews = []overview{
	{key: "histogram?by=class", share: 200_000, lane: sizesLane},
	{key: "waste", share: 80_000, lane: ownersLane},
	{key: "diff", share: 80_000, lane: ownersLane},
	{key: "treemap", share: 250_000, lane: sizesLane},
	{key: "threads", share: 150_000},
	{key: "loaders", share: 80_000},
	{key: "top", share: detailShare},
	{key: "incident", share: 200_000},
	{key: "areas", share: 60_000},
	{key: "evidence", share: 30_000},
	{key: "gc", share: timelineShare},
	{key: "histogram?by=package", share: 40_000, lane: sizesLane},
	{key: "histogram?by=loader", share: 20_000, lane: sizesLane},
}

type overview struct {
	key   key
	share int
	lane  lane
}

// A lane is answers that are worked out one after another, since each takes memory for every object.
type lane int

const (
	// indexLane starts when ownersLane has given its memory back, since the index's tables stay.
	indexLane lane = iota
	ownersLane
	sizesLane
	laneCount
)

// A savedAnswer is an answer that is cut to its share of a report.
type savedAnswer struct {
	key     key
	encoded []byte
}

// Saved returns the views as one file that needs no server. It has the answers that readers are likeliest
// to want, until it is full. It has values from the heap only if the Explorer shows them.
func (e *Explorer) Saved() ([]byte, error) {
	answers, err := e.savedOverviews()
	if err != nil {
		return nil, err
	}
	citedFiles, otherFiles := e.savedFiles()
	answers = append(answers, citedFiles...)
	var details []savedAnswer
	if e.Heap != nil {
		if details, err = e.savedDetails(); err != nil {
			return nil, err
		}
	}
	start := e.start(true)
	empty, err := e.page(start)
	if err != nil {
		return nil, err
	}
	room := MaxSaved - len(empty)
	for i, answer := range slices.Concat(answers, details, otherFiles) {
		size := len(answer.key) + len(answer.encoded) + len(`"":,`)
		isFull := i >= len(answers) && room < detailShare/10
		if answer.encoded != nil && start.Answers[answer.key] == nil && size <= room && !isFull {
			start.Answers[answer.key] = answer.encoded
			room -= size
		}
	}
	return e.page(start)
}

// savedOverviews also makes the tables that the details need.
func (e *Explorer) savedOverviews() ([]savedAnswer, error) {
	overviews := slices.Concat(overviews, e.otherGCRuns())
	answers := make([]savedAnswer, len(overviews))
	problems := make([]error, len(overviews))
	var lanes [laneCount][]func()
	if e.Heap != nil {
		_, first, _ := e.index.Preparations()
		lanes[indexLane] = each(first, e.guard)
	}
	for i, overview := range overviews {
		task := func() { _, answers[i], problems[i] = e.save(overview.key, overview.share) }
		lanes[overview.lane] = append(lanes[overview.lane], task)
	}
	together(func() { inTurn(lanes[sizesLane]...) }, func() {
		inTurn(lanes[ownersLane]...)
		together(lanes[indexLane]...)
	})
	for _, err := range problems {
		if err != nil && !errors.Is(err, errNoQuestion) {
			return nil, err
		}
	}
	return answers, nil
}

func (e *Explorer) savedValue(k key) (any, error) { return e.value(context.Background(), k, true) }

func (e *Explorer) save(k key, share int) (any, savedAnswer, error) {
	value, err := e.savedValue(k)
	if err != nil {
		return nil, savedAnswer{}, err
	}
	encoded, err := fit(value, share)
	return value, savedAnswer{key: k, encoded: encoded}, err
}
