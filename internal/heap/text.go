package heap

import (
	"encoding/binary"
	"unicode/utf16"

	"whyoom/internal/hprof"
)

// Text returns up to limit characters of a String or a char array, and whether o is one.
func (h *Heap) Text(o Object, limit int) (string, bool) {
	array, from, wide := o, 0, false
	if class := h.ClassOf(o); class != nil && class.Name == StringClass {
		fields := h.Fields(o)
		array, wide = fields.Get("value").Target, fields.Get("coder").Bits == 1
		// Before JDK 7u6 strings shared their arrays.
		if offset := fields.Get("offset"); offset.Type == hprof.Int {
			from, limit = int(offset.Int()), min(limit, int(fields.Get("count").Int()))
		}
	} else if h.KindOf(o).Elem != hprof.Char {
		return "", false
	}

	var units []uint16
	var pair [2]byte
	order := h.byteOrder()
	for i, element := range h.Elements(array) {
		switch pair[i%2] = byte(element.Bits); {
		case len(units) >= limit:
			return string(utf16.Decode(units)), true
		case wide && i%2 == 1:
			units = append(units, order.Uint16(pair[:]))
		case !wide && i >= from:
			units = append(units, uint16(element.Bits))
		}
	}
	return string(utf16.Decode(units)), array != None
}

// byteOrder is that of the JVM's machine, in which strings keep UTF-16 in byte arrays.
func (h *Heap) byteOrder() binary.ByteOrder {
	shift, _ := h.byName["java.lang.StringUTF16"].Static("HI_BYTE_SHIFT")
	if shift.Bits == 8 {
		return binary.BigEndian
	}
	return binary.LittleEndian
}

// maxName bounds the names of threads and loaders, which programs choose freely.
const maxName = 200

// NameOf returns the name of a thread or a class loader, or "".
func (h *Heap) NameOf(o Object) string {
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
