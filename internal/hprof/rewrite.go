package hprof

import (
	"cmp"
	"encoding/binary"
	"io"
	"slices"
)

// Exceptions are what a redacted copy keeps, besides the records' structure. All else is zero.
type Exceptions struct {
	// Masks has, by class, 0xFF for each byte of an instance's fields to keep. It must cover the references.
	Masks map[ID][]byte
	// Statics has, by class, whether to keep each primitive static field.
	Statics map[ID][]bool
	// Objects has the bytes that single instances and primitive arrays start with instead.
	Objects map[ID][]byte
	// FieldNames are kept, like the names of classes and methods. The JVM's other symbols include every string literal.
	FieldNames map[string]bool
}

func appendRecordHeader(b []byte, tag byte, length int64) []byte {
	return binary.BigEndian.AppendUint32(append(b, tag, 0, 0, 0, 0), uint32(length))
}

// AppendRedactedStart appends what a redacted copy has before its segments: the header, the names and the stacks.
func (d *Dump) AppendRedactedStart(b []byte, keep *Exceptions) ([]byte, error) {
	b = append(b, "JAVA PROFILE "+max(d.Version, "1.0.2")+"\x00"...) // the first version with segments
	b = binary.BigEndian.AppendUint64(binary.BigEndian.AppendUint32(b, uint32(d.IDSize)), uint64(d.Time.UnixMilli()))
	b = appendRecordHeader(b, tagString, int64(d.IDSize+len(redactedMark)))
	b = append(appendID(b, redactedMarkID, d.IDSize), redactedMark...)

	var others []byte
	id, named := int64(d.IDSize), map[ID]bool{}
	err := d.eachOther(func(w *window, tag byte, length int64) {
		var body []byte
		switch {
		case tag == tagLoadClass && length >= 2*id+8:
			body = w.take(int(2*id + 8))
			named[lastID(body, d.IDSize)] = true
		case tag == tagFrame && length >= 4*id+8:
			body = w.take(int(4*id + 8))
			for name := 2 * d.IDSize; name <= min(4*d.IDSize, len(body)); name += d.IDSize { // the method, its signature and its file
				named[lastID(body[:name], d.IDSize)] = true
			}
		case tag == tagTrace && length >= 12:
			body = slices.Clone(w.take(12))
			depth := min(int64(binary.BigEndian.Uint32(body[len(body)-4:])), (length-12)/id)
			body = append(body, w.take(int(depth*id))...)
		default:
			return
		}
		others = append(appendRecordHeader(others, tag, int64(len(body))), body...)
	})
	if err != nil {
		return nil, err
	}
	androidHeaps := []string{"default", "app", "image", "zygote"}
	err = d.eachOther(func(w *window, tag byte, length int64) {
		if tag != tagString || length < id {
			return
		}
		name, text := w.id(), w.take(int(min(length-id, maxNameSize)))
		if named[name] || keep.FieldNames[decodeModifiedUTF8(text)] || slices.Contains(androidHeaps, string(text)) {
			b = append(appendID(appendRecordHeader(b, tagString, id+int64(len(text))), name, d.IDSize), text...)
		}
	})
	return append(b, others...), err
}

func lastID(b []byte, size int) ID { return DecodeID(b[len(b)-size:], size) }

// AppendEnd appends the record that says that a dump is whole.
func AppendEnd(b []byte) []byte { return appendRecordHeader(b, tagDumpEnd, 0) }

// A Redactor copies a dump's heap records. It writes only what it has understood,
// so nothing of a damaged stretch gets through. Use one per goroutine.
type Redactor struct {
	*Scanner
	keep *Exceptions
	// maybeKept has a bit for each key of keep.Objects, by its hash, and saves most objects a look-up.
	maybeKept [1 << 12]uint64
	masks     [1 << 8]cachedMask

	out     io.Writer
	pending []byte
	segment int // where in pending the open segment starts, or -1
	failure error
}

type cachedMask struct {
	class ID
	mask  []byte
}

func hashOf(id ID, bits int) uint64 { return id * 0x9E3779B97F4A7C15 >> (64 - bits) }

// NewRedactor returns a Redactor.
func (d *Dump) NewRedactor(keep *Exceptions) *Redactor {
	r := &Redactor{Scanner: d.NewScanner(), keep: keep, segment: -1}
	for id := range keep.Objects {
		bit := hashOf(id, 18)
		r.maybeKept[bit/64] |= 1 << (bit % 64)
	}
	return r
}

// Past largeRecord, a record is streamed; past flushBytes, what is pending is written.
const (
	largeRecord = 1 << 20
	flushBytes  = 8 << 20
)

// Copy writes the records in spans, each of which starts at a record, as segments.
func (r *Redactor) Copy(out io.Writer, spans []Span) error {
	r.out = out
	for _, span := range spans {
		for r.Reset(span); r.failure == nil && r.Next(); {
			r.copyRecord()
		}
		r.closeSegment(0)
	}
	r.flush()
	return cmp.Or(r.failure, r.Err())
}

func (r *Redactor) flush() {
	if r.failure == nil && len(r.pending) > 0 {
		_, r.failure = r.out.Write(r.pending)
	}
	r.pending = r.pending[:0]
}

// closeSegment sets the open segment's length, which includes so many bytes that are still to come.
func (r *Redactor) closeSegment(more int64) {
	if r.segment >= 0 {
		appendRecordHeader(r.pending[:r.segment], tagSegment, int64(len(r.pending)-r.segment-recordHeaderSize)+more)
		r.segment = -1
	}
}

func (r *Redactor) copyRecord() {
	// A segment's length has 32 bits, so the largest arrays need one each.
	if len(r.pending) >= flushBytes || r.body >= 1<<31 {
		r.closeSegment(0)
		r.flush()
	}
	if r.segment < 0 {
		r.segment, r.pending = len(r.pending), appendRecordHeader(r.pending, tagSegment, 0)
	}
	start := len(r.pending)
	r.appendHead()
	switch head := r.pending[start:]; r.Tag {
	case Instance:
		r.copyInstance()
	case ObjectArray, PrimitiveArray:
		binary.BigEndian.PutUint32(head[1+r.idSize+4:], r.Length) // which is less in an array that is cut short
		r.copyElements()
	case ClassDump:
		r.blankClass(head)
	}
}

// appendHead appends what the Scanner has read of the record, which is all but an object's body.
func (r *Redactor) appendHead() {
	if r.Offset >= r.base {
		r.pending = append(r.pending, r.buffer[r.Offset-r.base:r.pos]...)
		return
	}
	if _, err := r.file.ReadAt(r.appendZeros(int(r.offset()-r.Offset)), r.Offset); err != nil && err != io.EOF {
		r.failure = err
	}
}

func (r *Redactor) appendZeros(n int) []byte {
	r.pending = append(r.pending, make([]byte, n)...)
	return r.pending[len(r.pending)-n:]
}

func (r *Redactor) replacement() []byte {
	if bit := hashOf(r.ID, 18); r.maybeKept[bit/64]>>(bit%64)&1 == 0 {
		return nil
	}
	return r.keep.Objects[r.ID]
}

func (r *Redactor) copyInstance() {
	cached := &r.masks[hashOf(r.Class, 8)]
	if cached.class != r.Class || cached.mask == nil {
		*cached = cachedMask{r.Class, r.keep.Masks[r.Class]}
	}
	from, to, mask := r.Fields(), r.appendZeros(int(r.Length)), cached.mask
	if len(mask) > len(from) { // so its class does not describe it
		return
	}
	i := 0
	for ; i+8 <= len(mask); i += 8 {
		binary.LittleEndian.PutUint64(to[i:], binary.LittleEndian.Uint64(from[i:])&binary.LittleEndian.Uint64(mask[i:]))
	}
	for ; i < len(mask); i++ {
		to[i] = from[i] & mask[i]
	}
	copy(to, r.replacement())
}

func (r *Redactor) copyElements() {
	large := r.body >= largeRecord
	if large {
		r.closeSegment(r.body)
	}
	for left, kept := r.body, r.replacement(); left > 0 && r.failure == nil; {
		n := int(min(left, largeRecord))
		if r.Tag == ObjectArray {
			elements := r.Elements()
			if n, r.pending = len(elements), append(r.pending, elements...); n == 0 {
				return // the Scanner has the error
			}
		} else {
			kept = kept[copy(r.appendZeros(n), kept):]
		}
		if left -= int64(n); large && len(r.pending) >= flushBytes {
			r.flush()
		}
	}
}

func (r *Redactor) blankClass(record []byte) {
	keep, constants := r.keep.Statics[r.ID], len(r.values)-len(r.ClassDump.Statics)
	for i, value := range r.values {
		kept := i >= constants && len(keep) == len(r.ClassDump.Statics) && keep[i-constants]
		if !kept && value.Type != Object {
			clear(record[value.offset-r.Offset:][:value.Size(r.idSize)])
		}
	}
}
