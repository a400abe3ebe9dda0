package incident

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"whyoom/internal/heap"
	"whyoom/internal/heap/hprof"
	"whyoom/internal/heap/query"
)

// A HeapLRU keeps the heaps that were used last loaded, for a server that is asked again and again.
// It is for one goroutine at a time.
type HeapLRU struct {
	Options Options
	// Keep bounds the memory of the heaps besides the one in use.
	Keep uint64

	loaded []*LoadedHeap // the last used last
}

// A LoadedHeap is a heap, and its tables for queries.
type LoadedHeap struct {
	*heap.Heap
	Tables *query.DB

	info   os.FileInfo
	number int
	file   io.Closer
}

// Each heap keeps a file open, and one that was compressed also its room in the temporary folder.
const mostHeaps = 4

// bytes allows for the indexes that queries add.
func (l *LoadedHeap) bytes() uint64 { return 40*uint64(l.Graph.Len()) + 8*uint64(l.Graph.EdgeCount()) }

func (l *LoadedHeap) close() {
	l.Heap.Close()
	l.file.Close()
}

func (l *LoadedHeap) isCurrent(info os.FileInfo) bool {
	return l.info.Size() == info.Size() && l.info.ModTime().Equal(info.ModTime()) && l.Err() == nil
}

// Get returns the dump of that number in a regular file. It stays valid until the next call of any method.
func (c *HeapLRU) Get(ctx context.Context, path string, number int) (*LoadedHeap, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	if info.IsDir() {
		return nil, fmt.Errorf("%s is a folder; give the dump's own path", path)
	}
	found := c.take(info, number)
	if found == nil {
		found, err = c.load(ctx, path, info, number)
	}
	if err != nil {
		return nil, err
	}
	c.trim(c.Keep, mostHeaps-1)
	c.loaded = append(c.loaded, found)
	return found, nil
}

// take removes a heap from the list, and returns it unless its file has changed.
func (c *HeapLRU) take(info os.FileInfo, number int) *LoadedHeap {
	i := slices.IndexFunc(c.loaded, func(l *LoadedHeap) bool { return os.SameFile(l.info, info) && l.number == number })
	if i < 0 {
		return nil
	}
	found := c.loaded[i]
	c.loaded = slices.Delete(c.loaded, i, i+1)
	if !found.isCurrent(info) {
		found.close()
		return nil
	}
	return found
}

func (c *HeapLRU) load(ctx context.Context, path string, info os.FileInfo, number int) (loaded *LoadedHeap, err error) {
	options := c.Options
	options.DumpNumber = number
	err = firstDump(ctx, path, options, func(dump *hprof.Dump) error {
		file, err := dump.Keep()
		if err != nil {
			return err
		}
		c.trim(c.Keep, mostHeaps-1)
		h, err := heap.Load(dump, options.forHeap())
		if err != nil {
			return errors.Join(err, file.Close())
		}
		loaded = &LoadedHeap{Heap: h, Tables: query.New(h), info: info, number: number, file: file}
		return nil
	})
	return loaded, err
}

// MakeRoom brings all the heaps within Keep, before other work that needs memory.
func (c *HeapLRU) MakeRoom() { c.trim(c.Keep, mostHeaps) }

// Clear closes all the heaps.
func (c *HeapLRU) Clear() { c.trim(0, 0) }

// trim closes the heaps that were used longest ago, until the rest are within the bounds.
func (c *HeapLRU) trim(bytes uint64, count int) {
	var total uint64
	for _, l := range c.loaded {
		total += l.bytes()
	}
	for len(c.loaded) > count || total > bytes {
		total -= c.loaded[0].bytes()
		c.loaded[0].close()
		c.loaded = slices.Delete(c.loaded, 0, 1)
	}
}
