package inspect

import (
	"bytes"
	"encoding/hex"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"whyoom/internal/heap"
	"whyoom/internal/heap/hprof"
)

// A Text is the start of what a string, a builder, or an array of characters or bytes contains.
type Text struct {
	Text string `json:"text"`
	// Shown counts the characters or bytes that Text stands for, and Length those of the whole.
	Shown  int    `json:"shown"`
	Length int    `json:"length"`
	Unit   string `json:"unit"` // "character" or "byte"
	// IsHex says that the bytes are not text, and so are written in hexadecimal.
	IsHex bool `json:"is_hex"`
}

// How much of a text is shown, in characters or bytes.
const (
	previewLength = 100       // in a list
	pageLength    = 2000      // at first, on an object's page
	textLength    = 10_000    // by a command, unless all is asked for
	LongestText   = 1_000_000 // by a page that is asked for all
)

// hexCost is about the characters that one byte takes in hexadecimal, with its offset and its letter.
const hexCost = 5

// readText returns nil for an object that has no text.
func readText(h *heap.Heap, o heap.Object, limit int) *Text {
	chars, isText := h.CharsOf(o)
	if !isText && h.Header.Redacted {
		return nil // a builder's length is blank there, and so is each byte
	}
	if !isText {
		chars, isText = h.CharsOfBuilder(o)
	}
	if isText {
		return &Text{Text: h.Decode(chars, limit), Shown: min(chars.Length, limit), Length: chars.Length, Unit: "character"}
	}
	array := h.KindOf(o)
	if array.Elem != hprof.Byte || array.Length == 0 || h.IsPHD() {
		return nil
	}
	raw := h.Bytes(o, limit)
	text := &Text{Shown: len(raw), Length: int(array.Length), Unit: "byte"}
	text.Text = asUTF8(raw, text.isCut())
	if text.Text == "" {
		text.Shown = min(len(raw), limit/hexCost, LongestText/hexCost)
		text.Text = hex.Dump(raw[:text.Shown])
		text.IsHex = true
	}
	return text
}

func (t *Text) isCut() bool { return t.Shown < t.Length }

// asUTF8 is empty for bytes that are not text. It leaves out the zeros in the unused end of a buffer.
func asUTF8(raw []byte, isCut bool) string {
	raw = bytes.TrimRight(raw, "\x00")
	for dropped := 1; isCut && dropped < utf8.UTFMax && !utf8.Valid(raw); dropped++ {
		raw = raw[:len(raw)-1] // a part of a character
	}
	isBinary := func(r rune) bool { return unicode.IsControl(r) && !strings.ContainsRune("\t\n\r", r) }
	if !utf8.Valid(raw) || bytes.ContainsFunc(raw, isBinary) {
		return ""
	}
	return string(raw)
}

// showText gives s the start of its object's text, if it has one.
func (s *Sized) showText(h *heap.Heap, limit int) {
	s.Text, s.TextLength = nil, 0
	text := readText(h, s.Object, limit)
	if text == nil || text.IsHex {
		return
	}
	s.Text = &text.Text
	if text.isCut() {
		text.Text += "…"
		s.TextLength = text.Length
	}
}

// Preview returns as much of an object's text as a list shows, or nil if it has none.
func Preview(h *heap.Heap, o heap.Object) *string { return textOf(h, o, previewLength) }

func textOf(h *heap.Heap, o heap.Object, limit int) *string {
	var s Sized
	s.Object = o
	s.showText(h, limit)
	return s.Text
}

// Text returns the text of the object at an address, up to LongestText.
func (x *Index) Text(address heap.Address) (Text, error) {
	o, err := x.find(address)
	if err != nil {
		return Text{}, err
	}
	text := readText(x.heap, o, LongestText)
	if text == nil {
		return Text{}, fmt.Errorf("the object at %s has no text", address)
	}
	return *text, nil
}
