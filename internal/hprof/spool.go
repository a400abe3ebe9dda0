package hprof

import (
	"bytes"
	"fmt"
	"io"
	"os"
)

// spooled is a stream's content in a temporary file.
type spooled struct {
	file    *os.File
	size    int64
	readErr error // why the stream ended early, if it did
}

const spoolBlock = 1 << 20

func spool(stream io.Reader) (spooled, error) {
	file, err := createNameless()
	if err != nil {
		return spooled{}, spoolError(err)
	}
	// One goroutine reads, which for gzip is the slow half, and this one writes.
	full, empty := make(chan []byte, 2), make(chan []byte, 2)
	empty <- make([]byte, spoolBlock)
	empty <- make([]byte, spoolBlock)
	defer close(empty)
	var readErr error
	go func() {
		defer close(full)
		for block := range empty {
			n := 0
			for n < len(block) && readErr == nil {
				var more int
				more, readErr = stream.Read(block[n:])
				n += more
			}
			if full <- block[:n]; readErr != nil {
				return
			}
		}
	}()

	var size int64
	zeros := make([]byte, spoolBlock)
	for block := range full {
		// Huge empty arrays are common, and a hole takes no disk.
		if !bytes.Equal(block, zeros) {
			if _, err := file.WriteAt(block, size); err != nil {
				file.Close()
				return spooled{}, spoolError(err)
			}
		}
		size += int64(len(block))
		empty <- block
	}
	if err := file.Truncate(size); err != nil {
		file.Close()
		return spooled{}, spoolError(err)
	}
	if readErr == io.EOF {
		readErr = nil
	}
	return spooled{file, size, readErr}, nil
}

func spoolError(err error) error {
	return fmt.Errorf("cannot unpack it into the temporary folder %s (set %s to one with room): %w", os.TempDir(), tempVariable, err)
}
