package hprof

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/klauspost/compress/gzip"
)

// A File is a heap dump file, uncompressed and open for random access.
type File struct {
	// Dumps are the heap dumps in the file, in order. There is at least one.
	Dumps []*Dump
	// Size is the file's size, uncompressed.
	Size       int64
	Compressed bool

	data *os.File
}

const (
	magic     = "JAVA PROFILE 1.0."
	gzipMagic = "\x1f\x8b"
)

// NotDump is the error for a file that is no HPROF dump at all.
type NotDump struct {
	// Instead says what it is, if that is known.
	Instead string
}

func (e NotDump) Error() string {
	return "not an HPROF heap dump: " + cmp.Or(e.Instead, `it does not start with "JAVA PROFILE"`)
}

// Open opens the dump at path, which may be compressed or a pipe. Those are
// first copied to a temporary file, and progress hears how many bytes of how
// many were consumed; the total is 0 for a pipe.
func Open(path string, progress func(done, total int64)) (*File, error) {
	source, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	info, err := source.Stat()
	if err == nil && info.IsDir() {
		err = errors.New("it is a folder; name the heap dump in it")
	}
	if err != nil {
		source.Close()
		return nil, err
	}
	if info.Mode().IsRegular() && startsWithMagic(source) {
		return outline(&File{Size: info.Size(), data: source}, nil)
	}
	defer source.Close()
	return Read(&countingReader{Reader: source, report: func(done int64) { progress(done, info.Size()) }})
}

func startsWithMagic(file io.ReaderAt) bool {
	start := make([]byte, len(magic))
	_, err := file.ReadAt(start, 0)
	return err == nil && string(start) == magic
}

// Read copies a dump, which may be compressed, to a temporary file and opens
// that. The file has no name, so it goes when the process does.
func Read(source io.Reader) (*File, error) {
	file := &File{}
	content := bufio.NewReaderSize(source, 1<<20)
	if start, _ := content.Peek(len(gzipMagic)); string(start) == gzipMagic {
		inflated, err := gzip.NewReader(content)
		if err != nil {
			return nil, fmt.Errorf("its gzip header is damaged: %w", err)
		}
		content, file.Compressed = bufio.NewReader(inflated), true
	}
	start, err := content.Peek(tarMagicEnd)
	if !bytes.HasPrefix(start, []byte(magic)) {
		if err != nil && err != io.EOF {
			return nil, fmt.Errorf("cannot read its start: %w", err)
		}
		return nil, NotDump{describe(start)}
	}
	copied, err := spool(io.MultiReader(content, failedWith{err}))
	if err != nil {
		return nil, err
	}
	file.data, file.Size = copied.file, copied.size
	return outline(file, copied.readErr)
}

// Close releases the file, and the temporary copy if there is one.
func (f *File) Close() error { return f.data.Close() }

const tarMagicEnd = 262

// lookalikes are files that people take for heap dumps.
var lookalikes = []struct {
	offset       int
	magic, story string
}{
	{0, "PK\x03\x04", "it is a zip archive; unpack it first"},
	{0, "\x28\xb5\x2f\xfd", "it is compressed with zstd; unpack it first"},
	{0, "\xfd7zXZ", "it is compressed with xz; unpack it first"},
	{0, "BZh", "it is compressed with bzip2; unpack it first"},
	{0, "7z\xbc\xaf", "it is a 7-Zip archive; unpack it first"},
	{0, gzipMagic, "it is compressed twice; unpack it once first"},
	{257, "ustar", "it is a tar archive; unpack it first"},
	{0, "\x00\x12portable heap dump", "it is an OpenJ9 PHD dump, which whyoom cannot read"},
	{0, "\x7fELF", "it is a program or a core file; `jhsdb jmap --binaryheap` makes a heap dump from a core"},
	{0, "FLR\x00", "it is a flight recording"},
	{0, "\xff\xfeJ\x00A\x00V\x00A\x00", "it was re-encoded as UTF-16, as PowerShell's > does, which destroys it; copy the original as a binary file"},
	{0, "\xef\xbb\xbfJAVA PROFILE", "it was saved as text, which destroys it; copy the original as a binary file"},
	{0, "\x1c\x00\x00\x00\x00", "it looks like a .p0 or .p1 part of a dump that the JVM did not finish; append the parts to the main file with cat"},
}

// describe says what a file that is no dump seems to be, or nothing.
func describe(start []byte) string {
	if len(start) == 0 {
		return "it is empty"
	}
	if bytes.HasPrefix([]byte(magic), start) {
		return "it ends inside its header"
	}
	for _, known := range lookalikes {
		if bytes.HasPrefix(start[min(known.offset, len(start)):], []byte(known.magic)) {
			return known.story
		}
	}
	return ""
}

type countingReader struct {
	io.Reader
	done   int64
	report func(done int64)
}

func (r *countingReader) Read(p []byte) (int, error) {
	n, err := r.Reader.Read(p)
	r.done += int64(n)
	r.report(r.done)
	return n, err
}

// failedWith repeats an error that Peek took from a reader.
type failedWith struct{ err error }

func (f failedWith) Read([]byte) (int, error) {
	if f.err == nil {
		return 0, io.EOF
	}
	return 0, f.err
}
