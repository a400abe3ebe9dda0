// Package heaptest loads heaps for tests.
package heaptest

import (
	"bytes"
	"io"
	"os"
	"testing"

	"github.com/klauspost/compress/gzip"

	"whyoom/internal/heap"
	"whyoom/internal/heap/hprof"
	"whyoom/internal/heap/phd"
)

// Open loads the dump of that index in a file, which may be gzipped, for as long as the test lasts.
func Open(t testing.TB, path string, index int) (*heap.Heap, error) {
	source, err := os.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { source.Close() })
	info, _ := source.Stat()
	data := io.ReaderAt(source)
	size := info.Size()
	readErr := error(nil)
	if inflated, err := gzip.NewReader(source); err == nil {
		var content []byte
		content, readErr = io.ReadAll(inflated)
		data = bytes.NewReader(content)
		size = int64(len(content))
	}
	file, err := open(t, data, size, readErr)
	if err != nil {
		return nil, err
	}
	h, err := heap.Load(file.Dumps[index], heap.Options{})
	if err == nil {
		t.Cleanup(h.Close)
	}
	return h, err
}

func open(t testing.TB, data io.ReaderAt, size int64, readErr error) (*hprof.File, error) {
	if !phd.Is(data) {
		return hprof.Open(data, size, readErr)
	}
	file, translation, err := phd.Open("", data, size, readErr)
	if err == nil {
		t.Cleanup(func() { translation.Close() })
	}
	return file, err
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
