// Package heaptest loads heaps for tests.
package heaptest

import (
	"testing"

	"whyoom/internal/heap"
	"whyoom/internal/hprof"
)

// Open loads the dump of that index in a file, for as long as the test lasts.
func Open(t testing.TB, path string, index int) (*heap.Heap, error) {
	file, err := hprof.Open(path, func(int64, int64) {})
	if err != nil {
		return nil, err
	}
	t.Cleanup(func() { file.Close() })
	h, err := heap.Load(file.Dumps[index], func(string, int64, int64) {})
	if err == nil {
		t.Cleanup(h.Close)
	}
	return h, err
}

// Load is Open for a file's first dump, which must load.
func Load(t testing.TB, path string) *heap.Heap {
	t.Helper()
	h, err := Open(t, path, 0)
	if err != nil {
		t.Fatal(err)
	}
	return h
}
