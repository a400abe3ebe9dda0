package explorer

import (
	"path/filepath"

	"whyoom/internal/evidence/gclog"
)

const timelinePoints = 900

// A gcView is a GC log, for the timeline.
type gcView struct {
	File         string         `json:"file"`
	OtherProcess bool           `json:"other_process"`
	Failed       bool           `json:"failed"`
	Summary      gclog.Summary  `json:"summary"`
	Timeline     gclog.Timeline `json:"timeline"`
}

func (e *Explorer) timeline() gcView {
	p := e.Judgement.WithGC()
	return gcView{
		File:         filepath.Base(p.GC.Run.Path),
		OtherProcess: p != e.Judgement.Process,
		Failed:       p.Error != nil || p.HasOOMDump(),
		Summary:      *p.GC,
		Timeline:     p.GC.Timeline(timelinePoints, p.FailedAt()),
	}
}
