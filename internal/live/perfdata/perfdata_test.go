package perfdata

import (
	"bytes"
	"encoding/binary"
	"errors"
	"testing"
)

func file(order binary.AppendByteOrder, marker byte) []byte {
	b := append([]byte(magic), marker, 2, 0, 1)
	for _, word := range []uint32{32 + 2*40, 0, 0, 0, 32, 3} { // the third entry is counted, and not yet there
		b = order.AppendUint32(b, word)
	}
	for _, kind := range []byte("JB") {
		b = order.AppendUint32(order.AppendUint32(order.AppendUint32(b, 40), 20), 0)
		b = append(order.AppendUint32(append(b, kind, 0, 0, 0), 32), "sun.counter\x00"...)
		if kind == 'J' {
			b = order.AppendUint64(b, 4711)
		} else {
			b = append(b, "G1\x00stale"...)
		}
	}
	return b
}

func TestBothByteOrders(t *testing.T) {
	for _, content := range [][]byte{file(binary.BigEndian, 0), file(binary.LittleEndian, 1)} {
		if c, err := Read(bytes.NewReader(content)); err != nil || c.Numbers["sun.counter"] != 4711 || c.Texts["sun.counter"] != "G1" {
			t.Errorf("%+v, %v", c, err)
		}
	}
	for _, early := range [][]byte{nil, make([]byte, 32<<10)} {
		if _, err := Read(bytes.NewReader(early)); !errors.Is(err, ErrStarting) {
			t.Errorf("a file of %d zeros gives %v", len(early), err)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add(file(binary.LittleEndian, 1))
	f.Fuzz(func(t *testing.T, content []byte) {
		if c, err := Read(bytes.NewReader(content)); err == nil && len(c.Numbers)+len(c.Texts) > len(content)/entrySize {
			t.Errorf("%d bytes have %d counters", len(content), len(c.Numbers)+len(c.Texts))
		}
	})
}
