package perfdata

import (
	"bytes"
	"encoding/binary"
	"slices"
	"testing"
)

// A changing file has other content from its second read on.
type changing struct{ now, next []byte }

func (c *changing) ReadAt(p []byte, offset int64) (int, error) {
	defer func() { c.now = c.next }()
	return bytes.NewReader(c.now).ReadAt(p, offset)
}

func TestAFileThatChangesAfterItsPrologue(t *testing.T) {
	whole := file(binary.LittleEndian, 1)
	for size := range len(whole) {
		if _, err := Read(&changing{whole, whole[:size]}); err != errDamaged {
			t.Errorf("cut to %d bytes, it gives %v", size, err)
		}
		overwritten := slices.Concat(whole[:size], bytes.Repeat([]byte{0xff}, len(whole)))
		if c, err := Read(&changing{whole, overwritten}); err != nil || size >= prologueSize+40 && c.Numbers["sun.counter"] != 4711 {
			t.Errorf("overwritten from %d on, it gives %v and %v", size, c, err)
		}
	}
}
