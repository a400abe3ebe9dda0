package heap

// What a dump takes at the peak of a diagnosis, in bytes. docs/large-dumps.md states these.
const (
	// These are in arrays, which can go to files.
	bytesForObject    = 24
	bytesForReference = 4

	// These are on Go's heap.
	bytesForClass  = 1000
	bytesForField  = 80
	bytesForThread = 300
	bytesForFrame  = 40
	bytesForRoot   = 40 // a local variable is one too
	bytesForSets   = 1  // for each object
)

// reserve sets aside what cannot go to files.
func (h *Heap) reserve(found inventory, options Options) error {
	bytes := bytesForClass*found.Classes.Count + bytesForField*found.Fields + bytesForSets*found.Objects
	bytes += bytesForThread*found.Threads + bytesForFrame*h.dump.Frames + bytesForRoot*found.Roots.Count
	if options.InDepth {
		bytes = bytes * 5 / 2
	}
	err := h.arena.Reserve(bytes)
	h.arena.Expect(bytesForObject*found.Objects + bytesForReference*found.References)
	return err
}
