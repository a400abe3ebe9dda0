package diagnose

import (
	"fmt"
	"slices"

	"whyoom/internal/area"
	"whyoom/internal/evidence"
	"whyoom/internal/evidence/histo"
	"whyoom/internal/origin"
	"whyoom/internal/words"
)

const (
	onlyDelays   = " A larger -Xmx only delays the failure."
	dumpFirst    = "Capture a heap dump of the next failure before changing any limit: a leak would fill a larger one too."
	checkTheSize = "Check the size that this code asks for, and process the data in pieces. Raise -Xmx only if it needs that much at once."
)

// withSuspect names what fills the heap, from a dump or a histogram that was taken at some other time.
func (s scene) withSuspect(v Verdict) Verdict {
	if s.dump != nil {
		if s.loggedInClasses() && s.dump.redeployed() {
			v.Kind, v.Culprit, v.Fix = Leak, "stopped class loaders, one kept by "+s.dump.Stopped.Pin.Brief(stepsShown), stopWhatIsLeft
			return v
		}
		v.Evidence, v.Next = append(v.Evidence, s.dump.holderEvidence("Largest", worthMention)...), s.dump.pathsToHolder()
		if v.Area == area.Heap && s.dump.share() >= dominantShare && s.dump.Holders[0].Bytes > idleHeap {
			v.Culprit = s.dump.Holders[0].Name()
		}
		return v
	}
	table := find(s, func(t *evidence.Text) *histo.Histogram { return t.Histogram })
	if table.facts == nil || v.Area != area.Heap {
		return v
	}
	// Strings and arrays top every histogram. The class that owns them is further down.
	rows := table.facts.Rows
	i := slices.IndexFunc(rows, func(row histo.Row) bool {
		return row.Name[0] != '[' && row.Name[0] != '<' && !origin.IsPlatform(row.Name)
	})
	if i >= 0 && rows[i].Bytes >= table.facts.Bytes/100 {
		v.Culprit = fmt.Sprintf("%s objects of %s", words.Count(rows[i].Instances), rows[i].Name)
		line := v.Culprit + ", " + words.Bytes(rows[i].Bytes) + " without what they refer to"
		v.Evidence = append(v.Evidence, Evidence{"Suspect", []string{line}, table.path, table.facts.Line})
	}
	return v
}
