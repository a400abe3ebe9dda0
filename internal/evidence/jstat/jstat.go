// Package jstat reads the samples of `jstat -gc`, `-gcutil` and `-gccause`.
package jstat

import (
	"slices"
	"strings"

	"whyoom/internal/evidence/parse"
	"whyoom/internal/evidence/unwrap"
)

// Samples sums up a series.
type Samples struct {
	Line    int `json:"-"`
	Samples int `json:"samples"`
	// The old generation's use of its present capacity.
	FirstOldPercent float64 `json:"first_old_percent"`
	LastOldPercent  float64 `json:"last_old_percent"`
	// These are of the sampled time only.
	YoungGCs      int     `json:"young_gcs"`
	FullGCs       int     `json:"full_gcs"`
	FullGCSeconds float64 `json:"full_gc_seconds"`
	// FutileFullGCs are the latest ones, since the old generation was last seen with room.
	FutileFullGCs int `json:"futile_full_gcs"`
}

// A Reader takes a file's lines.
type Reader struct {
	Samples *Samples
	columns []string
	first   row
	room    row // the last in which the old generation was not nearly full
	last    row
}

// A row is the columns of a sample that matter.
type row struct{ oldPercent, youngGCs, fullGCs, fullSeconds float64 }

func (r *Reader) rowOf(cells []string) row {
	cell := func(column string) float64 {
		if i := slices.Index(r.columns, column); i >= 0 {
			return parse.Number(cells[i])
		}
		return 0
	}
	old := cell("O")
	if capacity := cell("OC"); capacity > 0 {
		old = float64(int(10000*cell("OU")/capacity)) / 100
	}
	return row{oldPercent: old, youngGCs: cell("YGC"), fullGCs: cell("FGC"), fullSeconds: cell("FGCT")}
}

// Triggers are texts of the heading, whose spacing differs by JDK.
var Triggers = []string{"FGC    ", "  FGCT"}

const nearlyFull = 95

func isHeading(cells []string) bool {
	has := func(column string) bool { return slices.Contains(cells, column) }
	return has("YGC") && has("FGC") && (has("O") || has("OU"))
}

// Add takes a line, and reports whether the next one is needed whatever it has.
func (r *Reader) Add(line unwrap.Line) bool {
	cells := strings.Fields(line.Text)
	if isHeading(cells) {
		r.columns = cells
		return true
	}
	if len(r.columns) == 0 || len(cells) < len(r.columns) || strings.Trim(cells[0], "0123456789.,-") != "" {
		return false
	}
	row := r.rowOf(cells)
	if r.Samples == nil {
		r.Samples = &Samples{FirstOldPercent: row.oldPercent}
		r.first, r.room, r.last = row, row, row
	}
	if row.oldPercent < nearlyFull {
		r.room = row
	}
	s := r.Samples
	s.Line = line.Number
	s.Samples++
	s.LastOldPercent = row.oldPercent
	s.YoungGCs = int(row.youngGCs - r.first.youngGCs)
	if r.lacksEden(cells) {
		r.addShenandoah(row)
		return true
	}
	s.FullGCs = int(row.fullGCs - r.first.fullGCs)
	s.FutileFullGCs = int(row.fullGCs - r.room.fullGCs)
	s.FullGCSeconds = float64(int(1000*(row.fullSeconds-r.first.fullSeconds))) / 1000
	return true
}

// lacksEden is true of Shenandoah's rows. The other collectors with no Eden have no FGC either.
func (r *Reader) lacksEden(cells []string) bool {
	eden := max(slices.Index(r.columns, "E"), slices.Index(r.columns, "EU"))
	return eden >= 0 && cells[eden] == "-"
}

// addShenandoah takes a row whose FGC counts every phase of every cycle, a dozen for each, and whose FGCT is mostly
// concurrent work. All that it shows is that a collection left the heap full from one sample to the next.
func (r *Reader) addShenandoah(row row) {
	switch {
	case row.oldPercent < nearlyFull:
		r.Samples.FutileFullGCs = 0
	case r.last.oldPercent >= nearlyFull && row.fullGCs > r.last.fullGCs:
		r.Samples.FullGCs++
		r.Samples.FutileFullGCs++
	}
	r.last = row
}
