package diagnose

import (
	"cmp"
	"maps"
	"slices"

	"whyoom/internal/evidence/applog"
)

// A process is the evidence that is taken to be about one JVM.
type process struct {
	Incident
	identity
}

// A piece is one text or one dump.
type piece struct {
	process
	ties    []tie
	gravity int
	joined  *piece // to an earlier one, which then stands for both
}

func (p *piece) whole() *piece {
	for p.joined != nil {
		p = p.joined
	}
	return p
}

// byProcess sorts evidence by the JVM that it is about. Pieces are joined, the
// most tightly tied first, unless something shows that they cannot be one JVM's.
func byProcess(incident Incident) (processes []process) {
	pieces := piecesOf(incident)
	tied := map[tie][]*piece{}
	// A piece that would fit several processes goes to the one in the gravest trouble.
	for _, p := range slices.SortedStableFunc(slices.Values(pieces), func(a, b *piece) int { return cmp.Compare(b.gravity, a.gravity) }) {
		for _, t := range p.ties {
			tied[t] = append(tied[t], p)
		}
	}
	tightestFirst := func(a, b tie) int {
		return cmp.Or(cmp.Compare(a.looseness, b.looseness), cmp.Compare(a.value, b.value))
	}
	for _, t := range slices.SortedFunc(maps.Keys(tied), tightestFirst) {
		join(tied[t])
	}

	index := map[*piece]int{}
	for _, p := range pieces {
		if _, known := index[p.whole()]; !known {
			index[p.whole()], processes = len(processes), append(processes, process{identity: p.whole().identity})
		}
		into := &processes[index[p.whole()]]
		into.Dumps, into.Texts = append(into.Dumps, p.Dumps...), append(into.Texts, p.Texts...)
	}
	return processes
}

// join puts each piece with the first before it that it does not conflict with.
func join(pieces []*piece) {
	const mostTried = 50 // so that thousands of processes in one folder take no longer each
	var apart []*piece
	for _, p := range pieces {
		p = p.whole()
		i := slices.IndexFunc(apart, func(other *piece) bool { return other == p || other.conflict(p.identity) == "" })
		if i < 0 && len(apart) < mostTried {
			apart = append(apart, p)
		} else if i >= 0 && !slices.Contains(apart, p) {
			apart[i].absorb(p.identity)
			p.joined = apart[i]
		}
	}
}

func piecesOf(incident Incident) (pieces []*piece) {
	const failedGravity = 10 // above any GC log's
	for i, text := range incident.Texts {
		id := textIdentity(text)
		p := &piece{process: process{Incident{Texts: incident.Texts[i : i+1]}, id}, ties: textTies(text, id), gravity: joinedGC(incident.Texts[i : i+1]).gravity()}
		if first := text.FirstFailure(); first != nil {
			p.gravity = failedGravity + int(first.Weight())
		}
		pieces = append(pieces, p)
	}
	for i, dump := range incident.Dumps {
		id := dump.identity()
		p := &piece{process: process{Incident{Dumps: incident.Dumps[i : i+1]}, id}, ties: dump.ties(id)}
		if dump.failed() {
			p.gravity = failedGravity + int(applog.Exhausts)
		}
		pieces = append(pieces, p)
	}
	return pieces
}
