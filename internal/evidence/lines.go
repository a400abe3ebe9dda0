package evidence

import (
	"bytes"
	"io"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"whyoom/internal/evidence/export"
)

// MaxLine is the longest line that is read.
const MaxLine = export.MaxLine

// Decoded returns text as UTF-8. A byte order mark decides, or else the encoding, which may be nil.
func Decoded(text io.Reader, e encoding.Encoding) io.Reader {
	var otherwise transform.Transformer = transform.Nop
	if e != nil {
		otherwise = e.NewDecoder()
	}
	return transform.NewReader(text, unicode.BOMOverride(otherwise))
}

// EachLine calls use with each line, without its end, and with some of the text before it.
func EachLine(text io.Reader, use func(number int, line, before []byte)) error {
	return eachBlock(text, func(b block) {
		for number := b.firstLine; b.start < len(b.text); number++ {
			line, before := b.next()
			use(number, line, before)
		}
	})
}

// kept is how much of the text before a line stays at hand.
const kept = 64 << 10

// A block is the whole lines of text from start on.
type block struct {
	text      []byte
	start     int
	firstLine int
}

// next takes its first line.
func (b *block) next() (line, before []byte) {
	end := b.start + bytes.IndexByte(b.text[b.start:], '\n')
	line, before = bytes.TrimSuffix(b.text[b.start:end], []byte("\r")), b.text[max(0, b.start-kept):b.start]
	b.start = end + 1
	return line, before
}

func countLines(text []byte) int { return bytes.Count(text, []byte("\n")) }

// eachBlock gives each line as soon as it has been read. A block stays as it is until the next call of use returns.
func eachBlock(text io.Reader, use func(block)) error {
	const first, largest = 4 << 10, 2 << 20
	buffer := make([]byte, 0, first) // an archive may have thousands of small files
	var spare []byte
	isLent := false       // buffer has the last block
	number, start := 0, 0 // buffer[start:] has not been used
	for {
		n, err := text.Read(buffer[len(buffer):cap(buffer)])
		searched := len(buffer)
		buffer = buffer[:len(buffer)+n]
		if err != nil && start < len(buffer) && buffer[len(buffer)-1] != '\n' {
			buffer = append(buffer, '\n')
		}
		if last := bytes.LastIndexByte(buffer[searched:], '\n'); last >= 0 {
			end := searched + last + 1
			use(block{text: buffer[:end], start: start, firstLine: number + 1})
			number += countLines(buffer[searched:end])
			start, isLent = end, true
		}
		// Rotating a log in place leaves a hole, of any size, before its next line.
		for start < len(buffer) && buffer[start] == 0 {
			start++
		}
		switch {
		case err == io.EOF:
			return nil
		case err != nil:
			return err
		case len(buffer)-start > MaxLine:
			return export.LongLineError(number + 1)
		case len(buffer) == cap(buffer):
			from := max(0, start-kept)
			rest := buffer[from:]
			size := cap(buffer)
			if 2*len(rest) > size || size < largest {
				size = max(min(16*size, largest), min(2*size, MaxLine+largest))
			}
			if isLent {
				buffer, spare = spare, buffer
			}
			if cap(buffer) < size {
				buffer = make([]byte, 0, size)
			}
			buffer = append(buffer[:0], rest...)
			start, isLent = start-from, false
		}
	}
}
