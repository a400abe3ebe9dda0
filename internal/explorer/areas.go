package explorer

import (
	"whyoom/internal/area"
	"whyoom/internal/report"
)

// An areaEntry is a box of the map, and what explain says of it.
type areaEntry struct {
	ID      area.ID     `json:"id"`
	Name    string      `json:"name"`
	Within  area.ID     `json:"within,omitempty"`
	Summary string      `json:"summary"`
	Page    report.Page `json:"page"`
}

// areas are those of the dump's JDK, or else of all.
func (e *Explorer) areas(request) (any, error) {
	jdk := 0
	if e.Focus.Dump != nil {
		jdk = e.Focus.Dump.JDK
	}
	var entries []areaEntry
	for _, a := range area.All() {
		if a.JDKs.Has(jdk) || e.Diagnosis.Verdict.Area == a.ID {
			entries = append(entries, areaEntry{a.ID, a.Name, a.Within, a.Summary, report.Area(a, nil, jdk).Page()})
		}
	}
	return map[string]any{"areas": entries}, nil
}
