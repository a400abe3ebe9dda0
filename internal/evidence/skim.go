package evidence

import (
	"bytes"
	"io"
	"slices"
	"sync"

	"whyoom/internal/base/parallel"
	"whyoom/internal/evidence/unwrap"
)

// A hit is a line that may be of use.
type hit struct {
	start   int
	readers readerSet
	// isPlain says that the readers are all there is to know: the line has no sign, and needs no repair.
	isPlain bool
	// isRepeat says that it only has a sign that a line before it and one after it have too.
	isRepeat bool
}

// addText is Add for all lines. Nearly all lines of a large log are of no use, so all cores first look for the others.
// The readers take those of one block while the next is read and skimmed.
func (s *Scanner) addText(text io.Reader) error {
	const worthACore = 256 << 10
	var adding sync.WaitGroup
	defer adding.Wait()
	return eachBlock(fullReads{text}, func(b block) {
		hits := s.triggers.skim(b)
		adding.Wait()
		if len(b.text)-b.start < worthACore {
			s.addBlock(b, hits)
			return
		}
		adding.Go(func() { s.addBlock(b, hits) })
	})
}

func (s *Scanner) addBlock(b block, hits []hit) {
	number := b.firstLine
	for _, next := range hits {
		for b.start <= next.start && b.start < len(b.text) {
			if next.isRepeat && s.isIdle() {
				break
			}
			if b.start < next.start && s.isIdle() {
				skipped := countLines(b.text[b.start:next.start])
				number, s.position, b.start = number+skipped, s.position+skipped, next.start
				continue
			}
			found := next
			if b.start < next.start {
				found = hit{isPlain: true}
			}
			line, before := b.next()
			s.addSkimmed(number, line, before, found)
			number++
		}
	}
	s.lines = number - 1
}

// addSkimmed spares most lines a second search for triggers.
func (s *Scanner) addSkimmed(number int, raw, before []byte, found hit) {
	if !found.isPlain || len(s.partial) > 0 {
		s.Add(number, raw, before)
		return
	}
	s.position++
	s.addWanted(unwrap.Line{Number: number}, raw, before, found.readers)
}

// isIdle reports whether the next line matters only if it has a trigger.
func (s *Scanner) isIdle() bool {
	return s.position > 0 && len(s.partial) == 0 && (len(s.open) == 0 || s.position >= s.openUntil)
}

// skim returns the hits of a block, and then one at its end.
func (t *triggers) skim(b block) []hit {
	const pieceSize = 64 << 10
	var pieces []block
	for b.start < len(b.text) {
		end := min(b.start+pieceSize, len(b.text)-1)
		end += bytes.IndexByte(b.text[end:], '\n') + 1
		pieces = append(pieces, block{text: b.text[:end], start: b.start})
		b.start = end
	}
	found := make([][]hit, len(pieces))
	parallel.Each(len(pieces), func(_, i int) { found[i] = t.skimPiece(pieces[i]) })
	return slices.Concat(append(found, []hit{{start: len(b.text)}})...)
}

// skimPiece marks all but the first and the last line of a sign that is on many, as sightings would drop them.
func (t *triggers) skimPiece(b block) (hits []hit) {
	var signs []int
	kinds := signKinds()
	lastOf := map[int]int{} // by a kind of sign that has been seen: the index of its later hit, or -1
	hasNoBreaks := hasNoBreakSpace(b.text[b.start:])
	for b.start < len(b.text) {
		found := hit{start: b.start}
		line, _ := b.next()
		found.readers, signs = t.match(line, signs)
		if len(signs) > 0 {
			signs = slices.DeleteFunc(signs, func(kind int) bool { return !kinds[kind].mayBeIn(line) })
		}
		_, _, isPartial := unwrap.Partial(line)
		needsRepair := isPartial || hasNoBreaks && hasNoBreakSpace(line)
		switch {
		case found.readers != 0 || needsRepair:
			clear(lastOf)
		case len(signs) == 0:
			continue
		case len(signs) == 1 && kinds[signs[0]].phrase.IsTrigger():
			earlier, isSeen := lastOf[signs[0]]
			lastOf[signs[0]] = len(hits)
			if !isSeen {
				lastOf[signs[0]] = -1
			} else if earlier >= 0 {
				hits[earlier].isRepeat = true
			}
		}
		found.isPlain = len(signs) == 0 && !needsRepair
		hits = append(hits, found)
	}
	return hits
}
