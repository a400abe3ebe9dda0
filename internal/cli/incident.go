package cli

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"whyoom/internal/diagnose"
	"whyoom/internal/evidence"
	"whyoom/internal/heap"
	"whyoom/internal/hprof"
)

// diagnose judges files, and the files directly in folders. It fails only if nothing at all can be read.
func (r *dumpReader) diagnose(paths ...string) (diagnose.Diagnosis, error) {
	var incident diagnose.Incident
	var problems []error
	skip := func(path string, err error) {
		if err != nil {
			problems = append(problems, workError{err})
			incident.Unreadable = append(incident.Unreadable, diagnose.Input{Path: path, Kind: "unknown", Error: err.Error()})
		}
	}
	for _, path := range paths {
		files, err := filesAt(path)
		skip(path, err)
		for _, file := range files {
			skip(file, r.add(&incident, file))
		}
	}
	if len(incident.Dumps)+len(incident.Texts) == 0 {
		return diagnose.Diagnosis{}, errors.Join(problems...)
	}
	return diagnose.Diagnose(incident), nil
}

// filesAt leaves out a folder's empty files, such as the log of a JVM that printed nothing.
func filesAt(path string) (files []string, err error) {
	if info, err := os.Stat(path); err != nil || !info.IsDir() {
		return []string{path}, nil
	}
	entries, err := os.ReadDir(path)
	for _, entry := range entries {
		file := filepath.Join(path, entry.Name())
		if info, err := os.Stat(file); err == nil && info.Mode().IsRegular() && info.Size() > 0 {
			files = append(files, file)
		}
	}
	if err == nil && len(files) == 0 {
		err = errors.New("the folder has no file with anything in it")
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, withoutPath(err))
	}
	return files, nil
}

// add reads a file as a heap dump or, if it is none, as text.
func (r *dumpReader) add(incident *diagnose.Incident, path string) error {
	var dump diagnose.Dump
	err := r.use(path, func(h *heap.Heap) error {
		dump = diagnose.Examine(path, r.chosen(), h)
		return nil
	})
	if err == nil {
		incident.Dumps = append(incident.Dumps, dump)
		return nil
	}
	// A pipe cannot be read a second time.
	if info, statErr := os.Stat(path); !errors.Is(err, hprof.NotDump{}) || statErr != nil || !info.Mode().IsRegular() {
		return err
	}
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	text, err := evidence.Read(path, file)
	if err != nil {
		return fmt.Errorf("%s: it is no heap dump, and %w", path, err)
	}
	incident.Texts = append(incident.Texts, text)
	return nil
}
