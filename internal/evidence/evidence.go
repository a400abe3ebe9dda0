// Package evidence reads the text that a failure leaves behind. It goes through
// a file once, and offers each line to the reader for each kind of evidence,
// so that a file's name does not matter and kinds can be mixed.
package evidence

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"whyoom/internal/area"
	"whyoom/internal/evidence/applog"
	"whyoom/internal/evidence/cgroup"
	"whyoom/internal/evidence/ending"
)

// A Text is what one file says.
type Text struct {
	Path     string
	Failures []applog.Failure
	Crashed  bool // the JVM reported a fatal error
	Cgroup   cgroup.Facts
	Ending   *ending.Ending
}

// ErrNotText is returned for binary content.
var ErrNotText = errors.New("it is not text in UTF-8, or in UTF-16 with a byte order mark")

// MaxLine is how much of a line is read. A trace folded onto one line fits.
const MaxLine = 1 << 20

// Read reads one file's content.
func Read(path string, content io.Reader) (Text, error) {
	lines := bufio.NewReaderSize(Decoded(content), MaxLine)
	if start, _ := lines.Peek(512); bytes.IndexByte(start, 0) >= 0 {
		return Text{}, ErrNotText
	}
	text := Text{Path: path}
	var log applog.Reader
	err := EachLine(lines, func(number int, line string) {
		switch {
		case log.Add(number, line):
		case strings.HasPrefix(line, "The JVM ended"):
			if end, ok := ending.Parse(line); ok {
				text.Ending = &end
			}
		case strings.Contains(line, "memory.") || strings.HasPrefix(line, "oom_kill"):
			text.Cgroup.Add(number, line)
		}
	})
	text.Failures, text.Crashed = log.Failures(), log.Crashed
	return text, err
}

// Decoded returns text as UTF-8, following a byte order mark if it has one.
func Decoded(text io.Reader) io.Reader {
	return transform.NewReader(text, unicode.BOMOverride(transform.Nop))
}

// EachLine calls use with the start of each line, up to the size of the reader's buffer.
func EachLine(lines *bufio.Reader, use func(number int, line string)) error {
	for number, continued := 0, false; ; {
		line, more, err := lines.ReadLine()
		if err == io.EOF {
			return nil
		} else if err != nil {
			return err
		}
		if !continued {
			number++
			use(number, string(line))
		}
		continued = more
	}
}

// Kind names the file by the most telling evidence in it.
func (t Text) Kind() string {
	switch {
	case t.Crashed:
		return "hs_err"
	case len(t.Failures) > 0:
		return "log"
	case t.Cgroup != cgroup.Facts{}:
		return "cgroup"
	case t.Ending != nil:
		return "exit-status"
	}
	return "log"
}

// FirstFailure returns the first failure that is more than an aside, or else the
// first. The JVM announces a dump with the bare error, so a repeat with a trace is preferred.
func (t Text) FirstFailure() (applog.Failure, bool) {
	if len(t.Failures) == 0 {
		return applog.Failure{}, false
	}
	first := max(0, slices.IndexFunc(t.Failures, func(f applog.Failure) bool { return f.Nature != area.Aside }))
	traced := slices.IndexFunc(t.Failures[first:], func(f applog.Failure) bool { return f.Said == t.Failures[first].Said && len(f.Frames) > 0 })
	return t.Failures[first+max(0, traced)], true
}
