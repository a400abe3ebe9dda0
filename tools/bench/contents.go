package main

import (
	"io"

	"whyoom/internal/evidence/input"
	"whyoom/internal/heap"
	"whyoom/internal/heap/hprof"
)

// contents is what an input has. Only a dump has more than bytes.
type contents struct {
	bytes                           int64
	objects, references             int
	classes, threads, frames, roots int
}

// memoryTarget is in bytes. docs/performance.md states it.
func (c contents) memoryTarget() int {
	return 48<<20 + 10*c.objects + 4*c.references + 1536*c.classes + 512*c.threads + 64*(c.frames+c.roots)
}

func count(path string) (found contents, err error) {
	walker := input.Walker{
		Failed: func(_ string, failure error) { err = failure },
		Dump: func(_ string, file *hprof.File) error {
			h, err := heap.Load(file.Dumps[0], heap.Options{})
			if err == nil {
				found = contentsOf(h)
				found.bytes = file.Size
				h.Close()
			}
			return err
		},
		Other: func(_ string, text io.Reader) (err error) {
			found.bytes, err = io.Copy(io.Discard, text)
			return err
		},
	}
	walker.Walk(path)
	return found, err
}

func contentsOf(h *heap.Heap) contents {
	found := contents{
		objects:    h.Graph.Len() - 1,
		references: h.Graph.EdgeCount(),
		classes:    len(h.Classes),
		threads:    len(h.Threads),
		roots:      h.RootCount(),
	}
	for _, thread := range h.Threads {
		found.frames += len(thread.Frames)
		found.roots += len(thread.Locals)
	}
	return found
}
