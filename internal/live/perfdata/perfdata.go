// Package perfdata reads the counters that HotSpot keeps in a file, hsperfdata_USER/PID.
// The layout is that of perfMemory.hpp, version 2.
package perfdata

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
)

// Counters are a JVM's, by name.
type Counters struct {
	Numbers map[string]int64
	Texts   map[string]string
}

// ErrStarting says that the JVM has not finished setting its counters up.
var ErrStarting = errors.New("it is still starting")

var errDamaged = errors.New("its file of counters is damaged")

const (
	magic        = "\xca\xfe\xc0\xc0"
	prologueSize = 32
	entrySize    = 20
	// -XX:PerfDataMemorySize can be no larger.
	largest = 2 << 20
)

// Read reads the file as it is now. The JVM only appends entries, and changes values in place.
func Read(file io.ReaderAt) (Counters, error) {
	var prologue [prologueSize]byte
	if _, err := file.ReadAt(prologue[:], 0); err == io.EOF || prologue == [prologueSize]byte{} && err == nil {
		return Counters{}, ErrStarting
	} else if err != nil {
		return Counters{}, err
	}
	var order binary.ByteOrder = binary.LittleEndian
	if prologue[4] == 0 {
		order = binary.BigEndian
	}
	switch {
	case string(prologue[:4]) != magic:
		return Counters{}, errDamaged
	case prologue[5] != 2:
		return Counters{}, fmt.Errorf("its counters are of version %d, and only 2 is known", prologue[5])
	case prologue[7] == 0:
		return Counters{}, ErrStarting
	}
	used, first, entries := order.Uint32(prologue[8:]), order.Uint32(prologue[24:]), order.Uint32(prologue[28:])
	if used > largest || first > used {
		return Counters{}, errDamaged
	}
	content := make([]byte, used)
	if _, err := file.ReadAt(content, 0); err != nil {
		return Counters{}, errDamaged
	}
	return parse(content[first:], int(min(entries, used/entrySize)), order), nil
}

// parse stops at an entry that is not whole, since the JVM counts one before it has filled it in.
func parse(content []byte, entries int, order binary.ByteOrder) Counters {
	c := Counters{Numbers: make(map[string]int64, entries), Texts: map[string]string{}}
	for ; entries > 0 && len(content) >= entrySize; entries-- {
		length, nameAt, valueAt := order.Uint32(content), order.Uint32(content[4:]), order.Uint32(content[16:])
		if length < entrySize || uint64(length) > uint64(len(content)) || nameAt >= valueAt || valueAt > length {
			break
		}
		name, value := upToNUL(content[nameAt:valueAt]), content[valueAt:length]
		switch kind := content[12]; {
		case kind == 'J' && len(value) >= 8:
			c.Numbers[name] = int64(order.Uint64(value))
		case kind == 'B':
			c.Texts[name] = upToNUL(value)
		}
		content = content[length:]
	}
	return c
}

func upToNUL(b []byte) string {
	text, _, _ := bytes.Cut(b, []byte{0})
	return string(text)
}
