package hprof_test

import (
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"io"
	"math"
	"math/rand/v2"
	"slices"
	"sync/atomic"
	"testing"

	"whyoom/internal/heap"
	"whyoom/internal/heap/diff"
	"whyoom/internal/heap/hprof"
	"whyoom/internal/heap/inspect"
	"whyoom/internal/heap/pprof"
	"whyoom/internal/heap/query"
	"whyoom/internal/heap/redact"
	"whyoom/internal/heap/waste"
	"whyoom/internal/incident/facts"
	"whyoom/internal/learn/demo"
)

// A changing file has other content once it has been read so many times.
type changing struct {
	before, after []byte
	changesAt     int64
	reads         atomic.Int64
}

func (c *changing) ReadAt(p []byte, offset int64) (int, error) {
	if c.reads.Add(1) > c.changesAt {
		return bytes.NewReader(c.after).ReadAt(p, offset)
	}
	return bytes.NewReader(c.before).ReadAt(p, offset)
}

// changed returns the ways in which a file changes: it is cut, grows, or is written again.
func changed(file []byte, r *rand.Rand) [][]byte {
	at, flipped := r.IntN(len(file)), slices.Clone(file)
	for range 1 + len(file)/(200<<r.IntN(8)) {
		flipped[r.IntN(len(file))] ^= 1 << r.IntN(8)
	}
	return [][]byte{
		file[:at], slices.Concat(file, file), flipped, slices.Concat(file[:at], make([]byte, len(file)-at)),
		slices.Concat(file[:at], file[r.IntN(len(file)):], file),
	}
}

var questions = map[string]func(*heap.Heap) error{
	"diagnose": func(h *heap.Heap) error { facts.ExamineDump(facts.DumpFile{}, h); return nil },
	"threads":  func(h *heap.Heap) error { inspect.NewThreads(h, inspect.Options{ShowValues: true}); return nil },
	"waste":    func(h *heap.Heap) error { waste.Find(h, inspect.Options{ShowValues: true}); return nil },
	"diff":     func(h *heap.Heap) error { diff.Take("", h); return nil },
	"pprof":    func(h *heap.Heap) error { pprof.Profile(h); return nil },
	"redact": func(h *heap.Heap) error {
		return redact.Write(context.Background(), io.Discard, h, false, func(string, int64, int64) {})
	},
	"query": func(h *heap.Heap) error {
		const sql = "SELECT (SELECT count(value) FROM fields), (SELECT max(text) FROM strings), (SELECT count(field) FROM refs), max(address), max(entries) FROM objects"
		_, err := query.New(h).Run(context.Background(), sql, query.Options{})
		return err
	},
}

func ask(file *changing, question func(*heap.Heap) error) error {
	opened, err := hprof.Open(file, int64(len(file.before)), nil)
	if err != nil {
		return err
	}
	h, err := heap.Load(opened.Dumps[0], heap.Options{})
	if err != nil {
		return err
	}
	err = question(h)
	h.Close()
	return errors.Join(err, h.Err())
}

func mustSurviveChanges(t *testing.T, file []byte, rounds int) {
	for name, question := range questions {
		t.Run(name, func(t *testing.T) {
			steady := &changing{before: file, changesAt: math.MaxInt64}
			if err := ask(steady, question); err != nil {
				t.Fatal(err)
			}
			reads, r := steady.reads.Load(), rand.New(rand.NewPCG(3, uint64(len(name))))
			if err := ask(&changing{before: file, changesAt: reads / 2}, question); !errors.Is(err, hprof.ErrChanged) {
				t.Errorf("a file that is emptied halfway gives %v", err)
			}
			for range rounds {
				for _, after := range changed(file, r) {
					err := ask(&changing{before: file, after: after, changesAt: r.Int64N(reads)}, question)
					if err != nil && bytes.HasPrefix(after, file) {
						t.Errorf("a file that only grew gives %v", err)
					}
				}
			}
		})
	}
}

func TestASmallDumpThatChanges(t *testing.T) { mustSurviveChanges(t, smallDump(8), 20) }

func TestARealDumpThatChanges(t *testing.T) {
	packed, _ := gzip.NewReader(bytes.NewReader(demo.Dump))
	file, err := io.ReadAll(packed)
	if err != nil {
		t.Fatal(err)
	}
	mustSurviveChanges(t, file, 1)
}
