package evidence

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"io"

	"whyoom/internal/base/lazy"
	"whyoom/internal/evidence/export"
	"whyoom/internal/evidence/jfr"

	"golang.org/x/text/encoding"
)

var (
	errNotText = errors.New("it is not a heap dump or a text file; " +
		"if it is in UTF-16 with no byte order mark, add --encoding utf-16le")
	errUnknown    = errors.New("it is text, but not a log or report that whyoom knows")
	errToolFailed = errors.New("it has only the error of the command that should have filled it")

	// What kubectl, docker and the JDK's tools print in place of what was asked for.
	toolError = lazy.Regexp(`\A(\d+:\s+)?(Error from server|Error response from daemon|` +
		`Error: No such (container|object)|Unable to open socket file|.*AttachNotSupportedException)`)

	// These tell a log in which nothing was found from other text.
	logName  = lazy.Regexp(`(?i)\.(log|out)\b[^/\\]*$`)
	logMarks = lazy.Regexp(`\d:\d\d|\b(INFO|WARN|DEBUG|ERROR|JVM|JDK)|[Jj]ava|JAVA|Exception|Error\b|` +
		`-XX:|"(level|msg|message)"`)
)

// sampled is how much of a file decides what it is.
const sampled = 16 << 10

// Read reads one file's content, and returns a Text for each process in it.
// With an error, it still returns any evidence that came before that.
// A text in which nothing is recognised gives one Text with no facts.
func Read(path string, content io.Reader, e encoding.Encoding) ([]Text, error) {
	raw := bufio.NewReader(content)
	if start, err := raw.Peek(len(jfr.Magic)); string(start) == jfr.Magic {
		return readRecording(path, raw)
	} else if err != nil && err != io.EOF {
		return nil, err
	}
	head, text := peek(Decoded(raw, e), export.Sampled)
	start := head[:min(len(head), sampled)]
	if looksBinary(start[:min(len(start), 1024)]) {
		return nil, cmp.Or(notNeeded(path), errNotText)
	}
	if texts, err := savedAccount(path, head); texts != nil || err != nil {
		return texts, err
	}
	if isOwnReport(start, len(start) < sampled) {
		return nil, errOwnReport
	}
	if err := replayError(path, start); err != nil {
		return nil, err
	}
	isLog := logName().MatchString(path) || logMarks().Match(start)
	texts, err := scan(path, head, text)
	if !texts[0].blank() {
		return texts, err
	}
	if texts[0].Lines < 20 && toolError().Match(start) {
		return nil, errToolFailed
	}
	if err := cmp.Or(err, notNeeded(path)); err != nil {
		return nil, err
	}
	texts[0].unknown = !isLog
	return texts, nil
}

// peek returns the start of a text, and all of the text. Its room grows with what it reads, for small files' sake.
func peek(text io.Reader, size int64) (head []byte, all io.Reader) {
	head, err := io.ReadAll(io.LimitReader(text, size))
	if err != nil {
		text = failedReader{err}
	}
	return head, io.MultiReader(bytes.NewReader(head), text)
}

type failedReader struct{ err error }

func (f failedReader) Read([]byte) (int, error) { return 0, f.err }

// fullReads waits until it has filled the buffer, so that a block is worth sharing between cores.
type fullReads struct{ io.Reader }

func (r fullReads) Read(p []byte) (n int, err error) {
	for n < len(p) && err == nil {
		var more int
		more, err = r.Reader.Read(p[n:])
		n += more
	}
	return n, err
}

// returnsAsLineEnds reads a text whose lines end in a carriage return alone.
type returnsAsLineEnds struct{ io.Reader }

func (r returnsAsLineEnds) Read(p []byte) (int, error) {
	n, err := r.Reader.Read(p)
	copy(p, bytes.ReplaceAll(p[:n], []byte("\r"), []byte("\n")))
	return n, err
}

// scan reads a text that starts with head.
func scan(path string, head []byte, text io.Reader) (texts []Text, err error) {
	if bytes.IndexByte(head, '\n') < 0 && bytes.IndexByte(head, '\r') >= 0 { // as Excel for the Mac saves CSV
		head = bytes.ReplaceAll(head, []byte("\r"), []byte("\n"))
		text = returnsAsLineEnds{text}
	}
	s := NewScanner(path)
	if format, isExport := export.Detect(string(head)); isExport {
		s.lines, err = format.Read(text, s.addRecord)
	} else if pasted, isCopy := asConsoleCopy(head); isCopy {
		pasted.eachLine(s.Add)
		_, err = io.Copy(io.Discard, text)
	} else {
		err = s.addText(text)
	}
	return s.Texts(), err
}

// ReadKnown is Read, but refuses a text that has no facts and does not even look like a log.
func ReadKnown(path string, content io.Reader, e encoding.Encoding) ([]Text, error) {
	texts, err := Read(path, content, e)
	if len(texts) == 1 && texts[0].unknown {
		return nil, errUnknown
	}
	return texts, err
}

func readRecording(path string, content io.Reader) (texts []Text, err error) {
	recordings, err := jfr.Read(path, content)
	for _, r := range recordings {
		texts = append(texts, Text{Path: path, Flags: r.Flags, Recording: r})
	}
	return texts, err
}

// looksBinary judges by the start of a file.
func looksBinary(start []byte) bool {
	start = bytes.TrimLeft(start, "\x00")
	controls := 0
	for _, b := range start {
		if b < '\t' || b > '\r' && b < ' ' && b != 0x1b {
			controls++
		}
	}
	return controls > len(start)/20
}
