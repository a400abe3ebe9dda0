// Package demo holds the incident that `whyoom demo` diagnoses: the heap dump
// that QuoteService.java left when it ran out of memory.
package demo

import (
	"bytes"
	_ "embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
)

//go:generate go run ../../tools/makedemo QuoteService.java quotes.hprof.gz

// Name is the dump's file name.
const Name = "quotes.hprof.gz"

// Dump is the gzipped dump.
//
//go:embed quotes.hprof.gz
var Dump []byte

// Save writes the dump into the current folder, and overwrites nothing.
func Save() error {
	file, err := os.OpenFile(Name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if errors.Is(err, fs.ErrExist) {
		if saved, _ := os.ReadFile(Name); bytes.Equal(saved, Dump) {
			return nil
		}
		return fmt.Errorf("another %s is in the way", Name)
	}
	if err != nil {
		return err
	}
	_, err = file.Write(Dump)
	return errors.Join(err, file.Close())
}
