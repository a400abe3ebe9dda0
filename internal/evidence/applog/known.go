package applog

import (
	"slices"

	"whyoom/internal/evidence/unwrap"
	"whyoom/internal/jvm/area"
	"whyoom/internal/jvm/catalog"
)

// A Known is the first line that a log has of one of the catalog's failures.
type Known struct {
	*catalog.Failure
	catalog.Quote
	Line int
}

func (h *Hints) addKnown(line unwrap.Line) {
	for _, failure := range catalog.FailuresIn(line.Text) {
		if !slices.Contains(h.RuledOut, failure) {
			h.addRuledOut(failure, line)
		}
		if slices.ContainsFunc(h.Known, func(k Known) bool { return k.Failure == failure }) {
			continue
		}
		if quote, found := area.Reported(failure, line.Text); found {
			h.Known = append(h.Known, Known{Failure: failure, Quote: quote, Line: line.Number})
		}
	}
}

func (h *Hints) addRuledOut(failure *catalog.Failure, line unwrap.Line) {
	if _, found := failure.Unless.Find(line.Text); found {
		h.RuledOut = append(h.RuledOut, failure)
	}
}

// withoutRuledOut leaves out a platform's words where the log shows that they stand for another of its failures.
func (h *Hints) withoutRuledOut(failures []Failure) []Failure {
	others := slices.DeleteFunc(slices.Clone(failures), func(f Failure) bool {
		return slices.ContainsFunc(h.RuledOut, func(ruledOut *catalog.Failure) bool { return ruledOut.ID == f.Known })
	})
	if !slices.ContainsFunc(others, func(f Failure) bool { return f.Weight() == Exhausts }) {
		return failures
	}
	return others
}
