package explorer

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"slices"
	"sync"

	"whyoom/internal/learn/step"
	"whyoom/internal/ui/report"
)

// A player plays one recording.
type player struct {
	// id is in the page's links. It follows from the file's content, so that they stay valid if it is chosen again.
	id string
	mu sync.Mutex
	*step.Player
	step.Navigator
}

func newPlayer(id string, r *step.Recording) *player {
	return &player{id: id, Player: step.NewPlayer(r), Navigator: step.NewNavigator(r)}
}

// players keeps earlier recordings too, so that the browser's Back returns to them.
type players struct {
	// given is from the command line, and has no id. It may be nil.
	given  *player
	mu     sync.Mutex
	chosen []*player // the latest first
}

func (all *players) add(p *player) {
	const most = 8
	all.mu.Lock()
	defer all.mu.Unlock()
	others := slices.DeleteFunc(all.chosen, func(other *player) bool { return other.id == p.id })
	all.chosen = slices.Concat([]*player{p}, others[:min(len(others), most-1)])
}

func (all *players) find(id string) (*player, error) {
	if id == "" && all.given != nil {
		return all.given, nil
	}
	all.mu.Lock()
	defer all.mu.Unlock()
	for _, p := range all.chosen {
		if p.id == id {
			return p, nil
		}
	}
	return nil, errors.New("that recording is no longer open; choose its file again")
}

// An upload is the answer to a recording that the page sent.
type upload struct {
	ID string `json:"id"`
}

// takeRecording opens a file that the user chose in the page.
func (e *Explorer) takeRecording(file io.Reader) ([]byte, error) {
	hash := sha256.New()
	recording, err := step.Load(io.TeeReader(file, hash))
	if err != nil {
		return nil, err
	}
	id := hex.EncodeToString(hash.Sum(nil)[:6])
	e.players.add(newPlayer(id, recording))
	return encode(upload{ID: id})
}

// A recordingView is the part of a recording that is the same at every step.
type recordingView struct {
	Program string        `json:"program"`
	JDK     string        `json:"jdk"`
	Sources []step.Source `json:"sources"`
	Methods []step.Method `json:"methods"`
}

func (e *Explorer) recording(r request) (recordingView, error) {
	p, err := e.players.find(r.Get("id"))
	if err != nil {
		return recordingView{}, err
	}
	return recordingView{Program: p.Program, JDK: p.JDK, Sources: p.Sources, Methods: p.Methods}, nil
}

// A moment is the state at one step. Its Heap takes the place of the State's Objects.
type moment struct {
	step.State
	Heap  []step.Box `json:"heap"`
	Event string     `json:"event"`
	Moves moves      `json:"moves"`
}

// moves has the steps that each move leads to, backwards and forwards. 0 means that there is none.
type moves struct {
	Into      [2]int `json:"into"`
	Over      [2]int `json:"over"`
	Out       [2]int `json:"out"`
	Exception [2]int `json:"exception"`
}

func (e *Explorer) step(r request) (moment, error) {
	p, err := e.players.find(r.Get("id"))
	if err != nil {
		return moment{}, err
	}
	n, err := r.number("n")
	if err != nil {
		return moment{}, err
	}
	return p.moment(n, !r.Has("bytecode"), r.Has("internals")), nil
}

func (p *player) moment(n int, byLine, internals bool) moment {
	p.mu.Lock()
	defer p.mu.Unlock()
	state := p.StateAt(n)
	state.Objects = nil
	targets := func(move step.Move) [2]int {
		backwards, _ := p.Move(state.Step, move, -1, byLine)
		forwards, _ := p.Move(state.Step, move, 1, byLine)
		return [2]int{backwards, forwards}
	}
	return moment{
		State: state,
		Heap:  p.Boxes(internals),
		Event: report.StepEvent(p.Recording, state),
		Moves: moves{
			Into:      targets(step.Into),
			Over:      targets(step.Over),
			Out:       targets(step.Out),
			Exception: targets(step.Exception),
		},
	}
}
