package explorer

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"strconv"
	"strings"

	"whyoom/internal/base/humanize"
	"whyoom/internal/evidence/gclog"
)

const (
	timelinePoints = 900
	// listedRuns bounds the list of runs. Choosing one near its end brings the next ones.
	listedRuns = 200
)

// A gcView is one run of a GC log, for the timeline. Places on its axis are called x.
type gcView struct {
	Run     int         `json:"run"`
	Runs    []runChoice `json:"runs"`
	AllRuns int         `json:"all_runs"`
	File    string      `json:"file"`
	// Warning says how the run stands to the verdict, unless it is the verdict's.
	Warning  string     `json:"warning,omitempty"`
	Distress string     `json:"distress,omitempty"`
	Figures  []gcFigure `json:"figures"`

	Axis   gcAxis        `json:"axis"`
	Points []gclog.Point `json:"points"`
	Limit  *gcLimit      `json:"limit,omitempty"`
	Trend  *gcTrend      `json:"trend,omitempty"`
	// Full is where the log first shows an area to be full.
	Full    *gcMoment `json:"full,omitempty"`
	Failure *gcMoment `json:"failure,omitempty"`
	// ClassesFirst says that Metaspace matters more than the heap.
	ClassesFirst bool     `json:"classes_first"`
	Notes        []string `json:"notes"`

	// Marked is the collection nearest to the line that was asked for.
	Marked *gclog.Point `json:"marked,omitempty"`
	// Stretches let a saved report find a line by itself. Only its first answer has them.
	Stretches []gcStretch `json:"stretches,omitempty"`
}

// A gcAxis is the x axis that a run's charts share.
type gcAxis struct {
	From float64 `json:"from"`
	To   float64 `json:"to"`
	// Timed says that x is in seconds. Otherwise it counts the collections.
	Timed bool `json:"timed"`
	// Epoch is the date at which x is 0, in seconds since 1970 on the log's own clock.
	Epoch *float64 `json:"epoch,omitempty"`
	About string   `json:"about"`
}

type gcFigure struct {
	Label string `json:"label"`
	Value string `json:"value"`
}

type gcLimit struct {
	Label string `json:"label"`
	Bytes uint64 `json:"bytes"`
}

func (e *Explorer) timeline(r request) (gcView, error) {
	runs := e.gcRuns()
	number, badRun := r.number("run")
	line, badLine := r.number("line")
	if err := errors.Join(badRun, badLine); err != nil {
		return gcView{}, err
	}
	run, err := runs.numbered(number)
	if err != nil {
		return gcView{}, err
	}
	linked, event := runs.atLine(r.Get("file"), line)
	if linked != nil {
		run = linked
	}
	view := e.viewOf(run)
	if linked != nil && line > 0 {
		view.Marked = new(run.axis.Point(event))
	}
	if r.saved {
		return e.withSavedParts(view, run), nil
	}
	view.Runs = each(runs.around(run, listedRuns), e.choiceOf)
	view.Points = run.axis.Points(run.whole(timelinePoints))
	return view, nil
}

func (r *gcRun) whole(points int) gclog.Window {
	return gclog.Window{From: r.axis.Start(), To: r.axis.End(), Points: points}
}

// viewOf has all but the lists of runs and points.
func (e *Explorer) viewOf(run *gcRun) gcView {
	view := gcView{
		Run:          run.number,
		AllRuns:      len(e.gcRuns().all),
		File:         filepath.Base(run.Run.Path),
		Warning:      e.warningOf(run),
		Axis:         run.wholeAxis(),
		Limit:        run.limit(),
		Trend:        e.trendOf(run),
		Failure:      run.failure(),
		ClassesFirst: run.Exhausted == "metaspace" || run.isJudged() && run.process.ClassesExhausted(),
	}
	view.Figures = e.figuresOf(run)
	if from, _, found := run.axis.Distress(*run.Summary); found {
		view.Full = &gcMoment{Label: run.fullArea(), X: from}
		view.Distress = run.fullArea() + ": " + run.Distress + "."
	}
	if view.Failure != nil {
		view.Axis.include(view.Failure.X)
	} else if run.hasFailed() {
		view.Notes = append(view.Notes, "The failure is not marked, because its time cannot be matched to this log.")
	}
	if view.Trend != nil {
		view.Axis.include(view.Trend.Pieces[len(view.Trend.Pieces)-1].End)
	}
	if drift := run.axis.Drift(); drift != 0 {
		const note = "The dates here are counted from the first collection. By the last one, the log's own dates differ by %s."
		view.Notes = append(view.Notes, fmt.Sprintf(note, humanize.Span(math.Abs(drift))))
	}
	return view
}

func (e *Explorer) warningOf(run *gcRun) string {
	main := e.gcRuns().main
	switch p := e.Judgement.Process; {
	case e.isVerdicts(run):
		return ""
	case run.process != p:
		return "This log seems to be from another process than the verdict is about."
	case p.GC == nil:
		return "This run began after the failure, so the verdict does not use it."
	}
	return fmt.Sprintf("The verdict is about run %d, not this one.", main.number)
}

func (r *gcRun) wholeAxis() gcAxis {
	axis := gcAxis{From: r.axis.Start(), To: r.axis.End(), Timed: r.axis.Timed}
	switch zero := r.axis.Date(0); {
	case !axis.Timed:
		axis.About = "The collections are numbered, because the log has no times that tell them apart."
	case !zero.IsZero():
		_, offset := zero.Zone()
		axis.Epoch = new(float64(zero.UnixMilli())/1000 + float64(offset))
		axis.About = "Dates are on the log's own clock."
		if zero.Zoned {
			axis.About = "Dates are in UTC" + strings.TrimSuffix(zero.Format("Z07:00"), "Z") + ", as in the log."
		}
	case r.axis.IsUptime():
		axis.About = "Times count from the JVM's start, because the log has no dates."
	default:
		axis.About = "Times count from the start of the log."
	}
	return axis
}

func (a *gcAxis) include(x float64) {
	a.From = min(a.From, x)
	a.To = max(a.To, x)
}

// limit is nil if nothing is known of the heap's size.
func (r *gcRun) limit() *gcLimit {
	switch heap := r.process.Heap; {
	case r.LimitStated:
		return &gcLimit{Label: "Heap limit", Bytes: r.Limit}
	case r.isJudged() && heap.Limit > 0 && !heap.AtLeast:
		return &gcLimit{Label: "Heap limit", Bytes: heap.Limit}
	case r.Limit > 0:
		return &gcLimit{Label: "Largest heap", Bytes: r.Limit}
	}
	return nil
}

func (e *Explorer) figuresOf(run *gcRun) (figures []gcFigure) {
	add := func(isKnown bool, label, value string) {
		if isKnown {
			figures = append(figures, gcFigure{Label: label, Value: value})
		}
	}
	limit := cmp.Or(run.limit(), &gcLimit{})
	left := e.secondsLeft(run)
	add(run.Collector != "", "Collector", run.Collector)
	add(limit.Bytes > 0, limit.Label, humanize.Bytes(limit.Bytes))
	add(true, "Pauses", humanize.Count(run.Pauses))
	add(true, "Full collections", humanize.Count(run.FullGCs))
	add(run.Pauses >= 100, "99th percentile", humanize.Span(run.P99MS/1000))
	add(run.Pauses > 0, "Longest pause", humanize.Span(run.MaxPauseMS/1000))
	add(run.Seconds > 0 && run.Pauses > 0, "Throughput", fmt.Sprintf("%.1f%%", run.Throughput))
	add(run.AllocationRate > 0, "Allocation", humanize.Bytes(run.AllocationRate)+"/s")
	add(left > 0, "Full, at this rate, in", humanize.Span(left))
	return figures
}

// A gcDetail is the points of the part of a run that the user has zoomed in on.
type gcDetail struct {
	Points []gclog.Point `json:"points"`
}

func (e *Explorer) timelineDetail(r request) (gcDetail, error) {
	number, badRun := r.number("run")
	from, badFrom := r.place("from")
	to, badTo := r.place("to")
	if err := errors.Join(badRun, badFrom, badTo); err != nil {
		return gcDetail{}, err
	}
	run, err := e.gcRuns().numbered(number)
	if err != nil {
		return gcDetail{}, err
	}
	return gcDetail{Points: run.axis.Points(gclog.Window{From: from, To: to, Points: timelinePoints})}, nil
}

// place reads a place on an axis, which is 0 if it is not given.
func (r request) place(name string) (float64, error) {
	x, err := strconv.ParseFloat(cmp.Or(r.Get(name), "0"), 64)
	if err != nil || math.IsNaN(x) || math.IsInf(x, 0) {
		return 0, fmt.Errorf("%s must be a number", name)
	}
	return x, nil
}
