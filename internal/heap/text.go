package heap

import (
	"encoding/binary"
	"math"
	"slices"
	"unicode/utf16"
	"unicode/utf8"

	"whyoom/internal/base/humanize"
	"whyoom/internal/heap/hprof"
)

// Text returns up to limit characters of a String or a char array, and whether o is one.
func (h *Heap) Text(o Object, limit int) (string, bool) {
	chars, ok := h.CharsOf(o)
	if !ok {
		return "", false
	}
	return h.Decode(chars, limit), true
}

// Decode returns up to limit of the characters.
func (h *Heap) Decode(chars Chars, limit int) string {
	raw := h.readElements(chars.Array, chars.From*chars.Width, min(chars.Length, limit)*chars.Width)
	if chars.Width == 1 && !slices.ContainsFunc(raw, func(b byte) bool { return b >= utf8.RuneSelf }) {
		return string(raw)
	}
	units := make([]uint16, len(raw)/chars.Width)
	for i := range units {
		if chars.Width == 1 {
			units[i] = uint16(raw[i])
		} else {
			units[i] = chars.Order.Uint16(raw[2*i:])
		}
	}
	return string(utf16.Decode(units))
}

// Bytes returns up to limit elements of a byte array.
func (h *Heap) Bytes(array Object, limit int) []byte { return h.readElements(array, 0, limit) }

// Chars says where the characters of a text are.
type Chars struct {
	Array        Object
	From, Length int // in characters
	Width        int // of a character in bytes: 1 for Latin-1, or 2 for UTF-16
	Order        byteOrder
}

type byteOrder interface {
	binary.ByteOrder
	binary.AppendByteOrder
}

// CharsOf finds the characters of a String or a char array, and reports whether o is one.
func (h *Heap) CharsOf(o Object) (Chars, bool) {
	if h.IsPHD() {
		return Chars{}, false
	}
	chars := Chars{Array: o, Width: 1, Order: binary.BigEndian}
	count := math.MaxInt
	if class := h.ClassOf(o); class != nil && class.Name == StringClass {
		var offset, size Value
		chars.Array = None
		h.eachValue(o, func(v Value) {
			switch v.Name {
			case "value":
				chars.Array = v.Target
			case "coder":
				chars.Width += int(v.Bits & 1)
			case "offset":
				offset = v
			case "count":
				size = v
			}
		})
		if offset.Type == hprof.Int { // before JDK 7u6 strings shared their arrays
			chars.From = max(0, int(offset.Int()))
			count = int(size.Int())
		}
	} else if h.KindOf(o).Elem != hprof.Char {
		return Chars{}, false
	}
	return h.measured(chars, count)
}

// CharsOfBuilder is CharsOf for a StringBuilder or a StringBuffer.
func (h *Heap) CharsOfBuilder(o Object) (Chars, bool) {
	if h.IsPHD() || !h.ClassOf(o).Extends("java.lang.AbstractStringBuilder") || h.KindOf(o).Elem != 0 {
		return Chars{}, false
	}
	fields := h.Fields(o)
	chars := Chars{Array: fields.Get("value").Target, Width: 1 + int(fields.Get("coder").Bits&1), Order: binary.BigEndian}
	return h.measured(chars, int(fields.Get("count").Int()))
}

// measured adds what the array tells, of which at most count characters are in use.
func (h *Heap) measured(chars Chars, count int) (Chars, bool) {
	switch array := h.KindOf(chars.Array); array.Elem {
	case hprof.Char:
		chars.Width, chars.Length = 2, int(array.Length)
	case hprof.Byte:
		chars.Length = int(array.Length) / chars.Width
		if chars.Width == 2 {
			chars.Order = h.byteOrder()
		}
	}
	chars.Length = max(0, min(chars.Length-chars.From, count))
	return chars, chars.Array != None
}

// readElements returns up to n bytes of an array's elements, after the first skip.
func (h *Heap) readElements(array Object, skip, n int) (raw []byte) {
	h.read(array, func(s *hprof.Scanner) {
		for len(raw) < n {
			b := s.Elements()
			if len(b) == 0 {
				return
			}
			skipped := min(skip, len(b))
			b, skip = b[skipped:], skip-skipped
			raw = append(raw, b[:min(len(b), n-len(raw))]...)
		}
	})
	return raw
}

// byteOrder returns the byte order of the JVM's machine, which strings use for UTF-16 in byte arrays.
func (h *Heap) byteOrder() byteOrder {
	shift, _ := h.byName["java.lang.StringUTF16"].Static("HI_BYTE_SHIFT")
	if shift.Bits == 8 {
		return binary.BigEndian
	}
	return binary.LittleEndian
}

// maxName bounds the names of threads and loaders, which programs choose freely.
const maxName = 200

// NameOf returns the harmless part of the name of a thread or a class loader, or "".
func (h *Heap) NameOf(o Object) string { return humanize.Harmless(h.WholeNameOf(o)) }

// WholeNameOf is NameOf for a user who asked for values.
func (h *Heap) WholeNameOf(o Object) string {
	if class := h.ClassOf(o); !class.Extends(ThreadClass) && !class.Extends(LoaderClass) {
		return ""
	}
	for _, field := range h.Fields(o) {
		if field.Name == "name" && (field.Owner.Name == ThreadClass || field.Owner.Name == LoaderClass) {
			name, _ := h.Text(field.Target, maxName)
			return name
		}
	}
	return ""
}
