// Package sieve finds which of a thousand texts a line has, at a cycle or two for each byte.
//
// A text of six bytes or more always covers a piece of five bytes that starts at an even position
// of the line. So it is enough to look up those pieces, and to compare a text only where one of its own turns up.
package sieve

import (
	"bytes"
	"encoding/binary"
)

// Shortest is the length of the shortest text that a Sieve can find.
const Shortest = pieceSize + stride - 1

const (
	pieceSize = 5
	stride    = 2
	hashBits  = 18
	buckets   = 1 << 15
)

// A Sieve is safe for use by several goroutines.
type Sieve struct {
	texts [][]byte
	// used has the hashes of the texts' pieces. Most of a line gets no further.
	used [1 << hashBits]uint8
	// first has the index of each bucket's first place. Index 0 stands for none.
	first  [buckets]uint16
	places []place
}

// A place is where a text has a piece.
type place struct {
	text, offset int
	next         uint16 // in the same bucket
}

func hash(piece []byte) uint64 {
	return hashOfLow(uint64(binary.LittleEndian.Uint32(piece)) | uint64(piece[4])<<32)
}

// hashOfLow takes a piece from the low bytes of a word. The factor shifts the others out.
func hashOfLow(word uint64) uint64 {
	const factor = 0x9E3779B97F << (64 - 8*pieceSize)
	return word * factor >> (64 - hashBits)
}

// New takes up to 30,000 texts, each of at least Shortest bytes.
func New(texts []string) *Sieve {
	s := &Sieve{places: make([]place, 1, 1+len(texts)*stride)}
	for number, text := range texts {
		s.texts = append(s.texts, []byte(text))
		for first := range stride {
			offset := rarestPiece(text, first)
			piece := hash(s.texts[number][offset:])
			s.used[piece] = 1
			head := &s.first[piece%buckets]
			s.places = append(s.places, place{text: number, offset: offset, next: *head})
			*head = uint16(len(s.places) - 1)
		}
	}
	return s
}

// rarestPiece returns the offset of the piece that logs are least likely to have, of those at each stride from first.
func rarestPiece(text string, first int) (rarest int) {
	lowest := 1 << 30
	for offset := first; offset+pieceSize <= len(text); offset += stride {
		if score := commonness(text[offset : offset+pieceSize]); score <= lowest {
			rarest, lowest = offset, score
		}
	}
	return rarest
}

// commonness prefers a piece that joins two words to one that a single word has, and rare letters to common ones.
func commonness(piece string) (score int) {
	joinsWords := false
	for i := range pieceSize {
		score += int(letterScores[piece[i]])
		if piece[i] != ' ' || i == 0 {
			continue
		}
		joinsWords = joinsWords || i < pieceSize-1
		if piece[i-1] == ' ' { // logs pad their columns
			score += 8
		}
	}
	if !joinsWords {
		score += 8
	}
	return score
}

var letterScores = func() (scores [256]uint8) {
	for rank, letter := range "bygwfpmucdlhrsnioate" {
		scores[letter] = uint8(rank / 5)
	}
	return scores
}()

// Append adds to found the index of a text for each time that the line has it.
func (s *Sieve) Append(found []int, line []byte) []int {
	for at := s.skip(line, 0); at >= 0; at = s.skip(line, at+stride) {
		for i := s.first[hash(line[at:])%buckets]; i != 0; i = s.places[i].next {
			p := &s.places[i]
			if at >= p.offset && bytes.HasPrefix(line[at-p.offset:], s.texts[p.text]) {
				found = append(found, p.text)
			}
		}
	}
	return found
}

// skip returns the next position whose piece a text may have, or -1. Alone, its loop keeps all in registers.
//
//go:noinline
func (s *Sieve) skip(line []byte, at int) int {
	// Two words hold four pieces, which need only one branch.
	for ; at >= 0 && at <= len(line)-12; at += 4 * stride {
		words := line[at : at+12 : at+12]
		first, second := binary.LittleEndian.Uint64(words), binary.LittleEndian.Uint64(words[4:])
		used := s.used[hashOfLow(first)] | s.used[hashOfLow(first>>(8*stride))]
		used |= s.used[hashOfLow(second)] | s.used[hashOfLow(second>>(8*stride))]
		if used != 0 {
			break
		}
	}
	for ; at >= 0 && at <= len(line)-pieceSize; at += stride {
		if s.used[hash(line[at:at+pieceSize])] != 0 {
			return at
		}
	}
	return -1
}
