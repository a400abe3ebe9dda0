package export

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"os"
	"slices"

	"whyoom/internal/base/spool"
	"whyoom/internal/evidence/parse"
	"whyoom/internal/evidence/record"
)

const (
	// maxRecords bounds the index, which is all that stays in memory.
	maxRecords = 20_000_000
	// The text of the records goes to a temporary file in blocks of this size.
	blockSize = 8 << 20
)

var errTooManyRecords = fmt.Errorf("it has more than %d million records; export a shorter time", maxRecords/1_000_000)

// A store holds the records of a file until all have been read, and can be sorted.
type store struct {
	order   order
	entries []entry
	sources sources

	file    *os.File // nil while all fits in one block
	written int64
	block   []byte // what comes after the file's end
	pages   [127]page
	err     error
}

// An entry is where a record's source and parts are.
type entry struct {
	stamp   parse.Stamp
	offset  int64
	size    uint32
	isDated bool // the stamp is its own
}

func (s *store) add(r record.Record) {
	if len(s.entries) == maxRecords {
		s.err = errTooManyRecords
	}
	if s.err != nil {
		return
	}
	s.sources.add(r)
	start := len(s.block)
	s.block = appendText(s.block, r.Source)
	for _, part := range r.Parts {
		s.block = appendText(binary.AppendUvarint(s.block, uint64(part.Line)), part.Text)
	}
	stamp := s.order.add(r)
	s.entries = append(s.entries, entry{
		stamp:   stamp,
		offset:  s.written + int64(start),
		size:    uint32(len(s.block) - start),
		isDated: stamp == r.Stamp,
	})
	if len(s.block) >= blockSize {
		s.err = s.writeBlock()
	}
}

func appendText(to []byte, text string) []byte {
	return append(binary.AppendUvarint(to, uint64(len(text))), text...)
}

func cutNumber(data []byte) (int, []byte) {
	number, size := binary.Uvarint(data)
	return int(number), data[size:]
}

func cutText(data []byte) (string, []byte) {
	length, data := cutNumber(data)
	return string(data[:length]), data[length:]
}

func (s *store) writeBlock() error {
	if s.file == nil {
		file, err := spool.Empty()
		if err != nil {
			return err
		}
		s.file = file
	}
	if _, err := s.file.WriteAt(s.block, s.written); err != nil {
		return spool.UnpackError(err)
	}
	s.written += int64(len(s.block))
	s.block = s.block[:0]
	return nil
}

func (s *store) close() {
	if s.file != nil {
		s.file.Close()
	}
}

// replay calls use with each record, oldest first.
func (s *store) replay(use func(record.Record)) error {
	s.sort()
	for _, e := range s.entries {
		data, err := s.dataOf(e)
		if err != nil {
			return err
		}
		use(s.decode(e, data))
	}
	return s.err
}

// A page is a part of the file that has been read. It may go on to the end of its last record.
type page struct {
	start int64
	data  []byte
}

// dataOf keeps some pages, since sorting takes the records from a few runs, each forwards or backwards.
func (s *store) dataOf(e entry) ([]byte, error) {
	const pageSize = 16 << 10
	end := e.offset + int64(e.size)
	if e.offset >= s.written {
		return s.block[e.offset-s.written : end-s.written], nil
	}
	number := e.offset / pageSize
	p := &s.pages[number%int64(len(s.pages))]
	if e.size > pageSize {
		p = &page{} // too large to keep
	}
	if e.offset < p.start || end > p.start+int64(len(p.data)) {
		p.start = number * pageSize
		size := int(min(max(end, p.start+pageSize), s.written) - p.start)
		p.data = slices.Grow(p.data[:0], size)[:size]
		if _, err := s.file.ReadAt(p.data, p.start); err != nil {
			return nil, err
		}
	}
	return p.data[e.offset-p.start : end-p.start], nil
}

func (s *store) decode(e entry, data []byte) record.Record {
	var r record.Record
	source, data := cutText(data)
	if s.sources.areSeveral() {
		r.Source = source
	}
	if e.isDated {
		r.Stamp = e.stamp
	}
	for len(data) > 0 {
		var part record.Part
		part.Line, data = cutNumber(data)
		part.Text, data = cutText(data)
		r.Parts = append(r.Parts, part)
	}
	return r
}

func (s *store) sort() {
	reading := s.reading()
	direction := 1
	if s.order.reversesTies() {
		direction = -1
	}
	slices.SortFunc(s.entries, func(a, b entry) int {
		byTime := cmp.Compare(a.stamp.Readings[reading], b.stamp.Readings[reading])
		return cmp.Or(byTime, direction*cmp.Compare(a.offset, b.offset))
	})
}

// reading chooses how to read dates that can mean two days: so that all are possible, and closest together.
func (s *store) reading() int {
	var impossible [2]int
	var first, last [2]int64
	for _, e := range s.entries {
		for i, at := range e.stamp.Readings {
			if at == 0 {
				impossible[i]++
				continue
			}
			first[i] = min(cmp.Or(first[i], at), at)
			last[i] = max(last[i], at)
		}
	}
	if cmp.Or(cmp.Compare(impossible[1], impossible[0]), cmp.Compare(last[1]-first[1], last[0]-first[0])) < 0 {
		return 1
	}
	return 0
}
