package gclog

import (
	"slices"
	"testing"
	"time"

	"whyoom/internal/evidence/parse"
)

// leaking is a run in which the live set rises by 1 MiB in 100 s, and one pause stands out.
func leaking(seconds int, start float64) Log {
	run := &Run{Start: parse.FindMoment("2026-03-01T00:00:00Z")}
	for i := range seconds {
		live := uint32(min(100<<10+i<<10/100, 1020<<10))
		run.Events = append(run.Events, Event{
			Time: start + float64(i), Pause: 600, Line: int32(i + 1), Traits: Paused | Full | Thorough,
			Before: min(live+200<<10, 1024<<10), After: live, Capacity: 1024 << 10,
		})
	}
	run.Events[seconds/2].Pause = 9000
	return Log{Runs: []*Run{run}}
}

func countOf(points []Point) (events int) {
	for _, p := range points {
		events += p.Count
	}
	return events
}

func TestTimelineOfARunThatFails(t *testing.T) {
	summary := leaking(95_000, 10).Summarize()
	axis := summary.Run.Axis()
	points := axis.Points(Window{From: axis.Start(), To: axis.End(), Points: 500, Apart: []int{777}})
	if len(points) != 502 || countOf(points) != 95_000 || !slices.ContainsFunc(points, func(p Point) bool { return p.FullPause == 9000 }) {
		t.Errorf("%d points have %d events, or the longest pause is lost", len(points), countOf(points))
	}
	if !slices.ContainsFunc(points, func(p Point) bool { return p.Line == 778 && p.Count == 1 && p.X == 787 }) {
		t.Error("the event that was to stay apart did not")
	}
	if from, to, _ := axis.Distress(summary); from != float64(summary.Line+9) || to != axis.End() {
		t.Errorf("the distress is from %v to %v", from, to)
	}
	near := axis.Points(Window{From: 1000, To: 1099.5, Points: 500})
	if len(near) != 102 || near[0].X != 999 || near[101].X != 1100 {
		t.Errorf("a window has %d points, from %v", len(near), near[0].X)
	}
	for _, w := range []Window{{From: -9, To: -1}, {From: 1e12, To: 1e13}, {From: 50.5, To: 20}, {From: 50, To: 50}} {
		if outside := axis.Points(w); len(outside) == 0 || len(outside) > 3 {
			t.Errorf("%v has %d points", w, len(outside))
		}
	}
}

func TestAxisOfDates(t *testing.T) {
	start := time.Date(2026, 3, 1, 0, 0, 0, 0, time.UTC)
	run := leaking(100, float64(start.Unix())).Runs[0]
	axis := run.Axis()
	if axis.Start() != 0 || axis.IsUptime() || !axis.Date(60).Equal(start.Add(time.Minute)) || axis.Drift() != 0 {
		t.Errorf("it starts at %v, and a minute later is %v", axis.Start(), axis.Date(60))
	}
	run.lastStamp = "[2026-03-01T01:01:39.000+0000]"
	if drift := run.Axis().Drift(); drift != 3600 {
		t.Errorf("after an hour's sleep the drift is %v", drift)
	}
}

func TestAxisCountsWhereTimesTellNothing(t *testing.T) {
	for _, at := range []float64{NoTime, 5} {
		run := leaking(3, 0).Runs[0]
		for i := range run.Events {
			run.Events[i].Time = at
		}
		if axis := run.Axis(); axis.Timed || axis.End() != 3 || !axis.Date(1).IsZero() {
			t.Errorf("with the time %v, the axis is %+v", at, axis)
		}
	}
	if axis := leaking(1, 5).Runs[0].Axis(); !axis.IsUptime() || axis.End() != 5 {
		t.Errorf("the axis of one event is %+v", axis)
	}
}

func TestStretchesOfARotatedLog(t *testing.T) {
	older, newer := leaking(100, 10), leaking(50, 110)
	older.Runs[0].Path = "gc.log.0"
	newer.Runs[0].Path, newer.Runs[0].Start = "gc.log", parse.Moment{}
	run := Join([]Log{newer, older}).Runs[0]
	stretches := run.Stretches()
	if len(stretches) != 2 || stretches[1].Path != "gc.log" || stretches[1].Distance(53) != 3 || stretches[1].Nearest(7) != 106 {
		t.Fatalf("the stretches are %+v", stretches)
	}
	for _, p := range run.Axis().Points(Window{From: 10, To: 159, Points: 8}) {
		if p.LastLine-p.Line+1 != p.Count {
			t.Errorf("%+v has events of two files", p)
		}
	}
}
