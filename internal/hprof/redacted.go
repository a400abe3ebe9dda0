package hprof

import (
	"bytes"
	"encoding/binary"
)

// A redacted dump starts with a string that says so, and that nothing refers to.
const (
	redactedMark   = "whyoom redacted 1: the contents of strings, arrays and fields are blank"
	redactedPrefix = "whyoom redacted "
	redactedMarkID = 0x7FFFFFF1
)

func appendID(b []byte, id ID, size int) []byte {
	return append(b, binary.BigEndian.AppendUint64(nil, id)[8-size:]...)
}

// atRedactedMark reports whether the next record is the mark.
func (w *window) atRedactedMark() bool {
	b := w.peek(recordHeaderSize + w.idSize + len(redactedPrefix))
	return len(b) > recordHeaderSize && b[0] == tagString &&
		bytes.HasPrefix(b[recordHeaderSize:], append(appendID(nil, redactedMarkID, w.idSize), redactedPrefix...))
}
