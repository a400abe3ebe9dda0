package cli

import (
	"io"
	"os"
	"path/filepath"
	"strings"

	"whyoom/internal/diagnose"
	"whyoom/internal/evidence"
	"whyoom/internal/heap"
	"whyoom/internal/hprof"
	"whyoom/internal/intake"
)

// diagnose judges all that is at the paths. It fails only if nothing at all can be read.
func (r *inputReader) diagnose(paths ...string) (diagnose.Diagnosis, error) {
	var incident diagnose.Incident
	problems := r.walk(paths, func(name string, dump *hprof.Dump) error {
		var facts diagnose.Dump
		err := r.load(dump, func(h *heap.Heap) error {
			facts = diagnose.Examine(name, r.chosen(), h)
			return nil
		})
		if facts.Argument = argumentFor(name); err == nil {
			incident.Dumps = append(incident.Dumps, facts)
		}
		return err
	}, func(name string, content io.Reader) error {
		texts, err := evidence.Read(name, content, r.encoding)
		incident.Texts = append(incident.Texts, texts...)
		return err
	})
	if len(incident.Dumps)+len(incident.Texts) == 0 {
		return diagnose.Diagnosis{}, asWorkError(problems)
	}
	for _, p := range problems {
		incident.Unreadable = append(incident.Unreadable, diagnose.Input{Path: p.name, Kind: "unknown", Error: p.Error()})
	}
	incident.Compare(r.snapshot)
	return diagnose.Diagnose(incident), nil
}

// argumentFor returns what opens a file again: itself, or the archive that it is in.
func argumentFor(name string) string {
	if strings.HasPrefix(name, intake.StandardInputName) {
		return intake.StandardInput
	}
	for path := name; path != filepath.Dir(path); path = filepath.Dir(path) {
		if _, err := os.Stat(path); err == nil {
			return path
		}
	}
	return name
}
