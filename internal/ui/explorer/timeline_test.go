package explorer

import (
	"fmt"
	"strings"
	"testing"
)

func timelineOf(t *testing.T, texts ...string) gcView {
	t.Helper()
	view, err := New(evidenceOf(t, "", texts...), false).value(t.Context(), "gc", false)
	if err != nil {
		t.Fatal(err)
	}
	return view.(gcView)
}

// leakUntil is the start of leakLog, in which the heap still has room.
func leakUntil(minute int) string {
	return strings.Join(strings.SplitAfter(leakLog(), "\n")[:minute+1], "")
}

func TestTimelineHasOnlyTheVerdictsTrend(t *testing.T) {
	rising := timelineOf(t, leakUntil(80))
	forecast := rising.Trend.Pieces[len(rising.Trend.Pieces)-1]
	if !forecast.Unsure || forecast.To <= forecast.From || rising.Axis.To != forecast.End || rising.Failure != nil {
		t.Errorf("the trend is %+v, on the axis %+v", rising.Trend, rising.Axis)
	}
	threads := timelineOf(t, leakUntil(80)+"2026-03-01T01:20:30.000+0000 ERROR java.lang.OutOfMemoryError: unable to create new native thread\n")
	if threads.Trend != nil || threads.Failure == nil || threads.Failure.X != 80*60+31 {
		t.Errorf("where threads failed, the trend is %+v and the failure %+v", threads.Trend, threads.Failure)
	}
}

func TestTimelineMarksTheFailureWhereItIsKnown(t *testing.T) {
	for stamp, want := range map[string]float64{
		"2026-03-01T02:05:30.000+0000": 7531,
		"2026-03-01 02:05:30":          7531,
		"2026-03-01 01:05:30":          7501, // another zone, so the log's own trouble tells
		"":                             7501,
	} {
		view := timelineOf(t, leakUntil(125), stamp+" ERROR java.lang.OutOfMemoryError: Java heap space\n")
		if view.Failure == nil || view.Failure.X != want {
			t.Errorf("%q: the failure is %+v", stamp, view.Failure)
		}
	}
	undated := timelineOf(t, leakUntil(80), "java.lang.OutOfMemoryError: Direct buffer memory\n")
	if undated.Failure != nil || len(undated.Notes) != 1 {
		t.Errorf("a failure elsewhere is marked as %+v, with the notes %q", undated.Failure, undated.Notes)
	}
}

func TestReportHasWholeTimelinesOfManyRuns(t *testing.T) {
	var log strings.Builder
	const runs, collections = 30, 1000
	for run := range runs {
		for i := range collections {
			const line = "[%d.123s][info][gc] GC(%d) Pause Full (System.gc()) 912345M->112345M(999999M) 123%02d.678ms\n"
			fmt.Fprintf(&log, line, 100_000*(i+1), i, run)
		}
	}
	_, answers := savedAnswers(t, evidenceOf(t, "", log.String()), false)
	main := decode[gcView](t, string(answers["gc"]))
	if main.Run != runs || main.AllRuns != runs || len(main.Runs) != savedRuns {
		t.Fatalf("it shows run %d, and lists %d of %d", main.Run, len(main.Runs), main.AllRuns)
	}
	for _, choice := range main.Runs {
		view := main
		if choice.Number != main.Run {
			view = decode[gcView](t, string(answers[keyOf("gc", "run", fmt.Sprint(choice.Number))]))
		}
		drawn := 0
		for _, p := range view.Points {
			drawn += p.Count
		}
		if drawn != collections {
			t.Errorf("run %d has %d collections", choice.Number, drawn)
		}
	}
}
