package mem

import (
	"io"
	"os"
	"slices"
	"unsafe"

	"whyoom/internal/spool"
)

// temporaryBlock returns zeros in a nameless file.
func temporaryBlock(size int) (block, error) {
	file, err := spool.Reserve(int64(size))
	if err != nil {
		return block{}, err
	}
	defer file.Close()
	return fileBlock(file, size, true)
}

func fileBlock(file *os.File, size int, writable bool) (block, error) {
	bytes, err := mapFile(file, size, writable)
	if err == nil {
		watch(bytes)
	}
	return block{bytes, true}, err
}

// Cool moves an array to a file if memory is Short, once it is no longer used at random. The result takes its place.
func Cool[T any](a *Arena, array []T) []T {
	size := sizeOf[T](len(array))
	if b, _ := a.blockAt(startOf(array)); !Short() || b.inFile || size < spilledFrom {
		return array
	}
	file, err := spool.Reserve(int64(size))
	if err != nil {
		panic(Exhausted{err})
	}
	defer file.Close()
	var moved block
	if err = Drain(a, io.NewOffsetWriter(file, 0), array); err == nil {
		moved, err = fileBlock(file, size, true)
	}
	if err != nil {
		panic(Exhausted{err})
	}
	return unsafe.Slice((*T)(a.own(moved)), len(array))
}

// Drain writes an array's bytes and frees it. It frees as it goes, so
// that the system's cache of the file can take over the very same pages.
func Drain[T any](a *Arena, w io.Writer, array []T) error {
	const pieceBytes = 4 << 20
	_, mapped := a.blockAt(startOf(array))
	defer Free(a, array)
	for piece := range slices.Chunk(bytesOf(array), pieceBytes) {
		if _, err := w.Write(piece); err != nil {
			return err
		}
		if mapped {
			letGo(piece)
		}
	}
	return nil
}

// Map returns the array that Drain wrote to a file, for reading only. It outlives the file's descriptor.
func Map[T any](a *Arena, file *os.File) ([]T, error) {
	info, err := file.Stat()
	if err != nil || info.Size() == 0 {
		return nil, err
	}
	b, err := fileBlock(file, int(info.Size()), false)
	if err != nil {
		return nil, err
	}
	return unsafe.Slice((*T)(a.own(b)), len(b.bytes)/sizeOf[T](1)), nil
}
