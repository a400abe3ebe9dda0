package heap

import (
	"math"
	"sync/atomic"

	"whyoom/internal/graph"
	"whyoom/internal/hprof"
	"whyoom/internal/mem"
	"whyoom/internal/parallel"
)

// A block is a piece of a segment: the unit of work for the second pass, and
// the way back from an Object to its record.
type block struct {
	span      hprof.Span
	first     Object
	objects   int
	low, high hprof.ID // the range of its objects' addresses
	marks     []int64  // the offset of every markEvery'th object
	runs      []run    // its objects' addresses, until the index is built
}

const (
	blockBytes = 2 << 20
	markEvery  = 64
)

// An inventory is what the first pass finds, in one segment or in all.
type inventory struct {
	blocks     []*block
	classes    []*hprof.Class
	roots      []rootRecord
	damage     []hprof.Damage
	objects    int
	references int    // no fewer than there are
	primitives uint16 // a bit for each hprof.Type that has an array
	clues      layoutClues
}

type rootRecord struct {
	tag            hprof.Tag
	object         hprof.ID
	thread, number uint32
}

// scan is the first pass. The blocks' runs go in the arena.
func scan(dump *hprof.Dump, arena *mem.Arena, progress Progress) (inventory, error) {
	meter := newMeter(progress, "Reading objects", dump.Segments)
	parts := make([]inventory, len(dump.Segments))
	scanners := make([]*segmentScanner, parallel.Workers())
	var failure firstError
	parallel.Each(len(parts), func(worker, i int) {
		if scanners[worker] == nil {
			scanners[worker] = &segmentScanner{Scanner: dump.NewScanner(), idSize: dump.IDSize, arena: arena, meter: meter}
		}
		parts[i] = scanners[worker].scan(dump.Segments[i])
		failure.set(scanners[worker].Err())
	})
	var all inventory
	for _, part := range parts {
		all.add(part)
	}
	if all.objects+len(all.classes) > graph.MaxNodes-2*maxInvented {
		failure.set(graph.ErrTooLarge)
	}
	return all, failure.get()
}

func (all *inventory) add(part inventory) {
	for _, b := range part.blocks {
		b.first = Object(all.objects + 1)
		all.objects += b.objects
	}
	all.blocks = append(all.blocks, part.blocks...)
	all.classes = append(all.classes, part.classes...)
	all.roots = append(all.roots, part.roots...)
	all.damage = append(all.damage, part.damage...)
	all.references += part.references
	all.primitives |= part.primitives
	all.clues.add(part.clues)
}

// A segmentScanner is one worker of the first pass.
type segmentScanner struct {
	*hprof.Scanner
	idSize int
	meter  *meter
	runs   runList // of the open block
	arena  *mem.Arena
	slab   []run // where closed blocks' runs go
}

func (s *segmentScanner) scan(segment hprof.Span) (found inventory) {
	s.Reset(segment)
	open := newBlock(segment.Start)
	var fieldBytes int
	for s.Next() {
		switch s.Tag {
		case hprof.Instance:
			fieldBytes += int(s.Length)
		case hprof.ObjectArray:
			found.references += int(s.Length)
			found.clues.seeObjectArray(s.ID, s.Length)
		case hprof.PrimitiveArray:
			found.primitives |= 1 << s.Elem
		case hprof.ClassDump:
			found.classes = append(found.classes, s.ClassDump)
			found.clues.seeAddress(s.ID)
			continue
		default:
			if s.Tag.RootName() != "" {
				found.roots = append(found.roots, rootRecord{s.Tag, s.ID, s.Thread, s.Number})
			}
			continue
		}
		if open.objects%markEvery == 0 {
			if s.Offset-open.span.Start >= blockBytes {
				s.close(open, s.Offset, &found)
				open = newBlock(s.Offset)
			}
			open.marks = append(open.marks, s.Offset)
		}
		open.objects++
		open.low, open.high = min(open.low, s.ID), max(open.high, s.ID)
		found.clues.seeAddress(s.ID)
		s.runs.add(s.ID)
	}
	s.close(open, segment.End, &found)
	found.references += fieldBytes / s.idSize
	if damage, ok := s.Damage(); ok {
		found.damage = append(found.damage, damage)
	}
	return found
}

func newBlock(start int64) *block {
	return &block{span: hprof.Span{Start: start}, low: math.MaxUint64}
}

func (s *segmentScanner) close(b *block, end int64, found *inventory) {
	b.span.End = end
	s.meter.advance(b.span)
	if b.objects == 0 {
		return
	}
	runs := s.runs.take()
	if len(runs) > cap(s.slab)-len(s.slab) {
		const largestSlab = 1 << 20
		s.slab = mem.Make[run](s.arena, max(len(runs), min(4*cap(s.slab), largestSlab)))[:0]
	}
	s.slab = append(s.slab, runs...)
	b.runs = s.slab[len(s.slab)-len(runs):]
	found.blocks = append(found.blocks, b)
}

// A meter reports a pass's progress through the segments.
type meter struct {
	report Progress
	stage  string
	done   atomic.Int64
	total  int64
}

func newMeter(report Progress, stage string, segments []hprof.Span) *meter {
	return &meter{report: report, stage: stage, total: segmentBytes(segments)}
}

func segmentBytes(segments []hprof.Span) (total int64) {
	for _, segment := range segments {
		total += segment.End - segment.Start
	}
	return total
}

func (m *meter) advance(over hprof.Span) {
	m.report(m.stage, m.done.Add(over.End-over.Start), m.total)
}
