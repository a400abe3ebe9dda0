package capture

import (
	"archive/zip"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"
	"time"

	"github.com/klauspost/compress/flate"
)

// An archive keeps its first error, so that adding to it needs no checks.
type archive struct {
	file *os.File
	zip  *zip.Writer
	err  error
}

// createArchive makes a file that only its owner can read, and never replaces one.
func createArchive(path string) (*archive, error) {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if errors.Is(err, fs.ErrExist) {
		return nil, fmt.Errorf("%s exists; name a new file, so that no evidence is lost", path)
	} else if err != nil {
		return nil, fmt.Errorf("cannot write %s: %w", path, errors.Unwrap(err))
	}
	a := &archive{file: file, zip: zip.NewWriter(file)}
	a.zip.RegisterCompressor(zip.Deflate, func(w io.Writer) (io.WriteCloser, error) { return flate.NewWriter(w, flate.BestSpeed) })
	return a, nil
}

func (a *archive) add(name string, content io.Reader) {
	if a.err != nil {
		return
	}
	header := &zip.FileHeader{Name: name, Method: zip.Deflate, Modified: time.Now()}
	header.SetMode(0o600)
	var member io.Writer
	if member, a.err = a.zip.CreateHeader(header); a.err == nil {
		_, a.err = io.Copy(member, content)
	}
}

// addText leaves out a file that would be empty.
func (a *archive) addText(name, content string) {
	if content != "" {
		a.add(name, strings.NewReader(content))
	}
}

func (a *archive) close() error {
	if err := cmp.Or(a.err, a.zip.Close(), a.file.Close()); err != nil {
		os.Remove(a.file.Name())
		return fmt.Errorf("cannot write the archive: %w", err)
	}
	return nil
}

func (a *archive) discard() {
	a.file.Close()
	os.Remove(a.file.Name())
}
