package explorer

import (
	"context"
	"fmt"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// restartedLog has a short run on lines 1 to 11. A second one, from line 12, has a collection each second: it is
// level for an hour, rises for an hour, and fails.
func restartedLog() string {
	var log strings.Builder
	line := func(hour, second int, text string, args ...any) {
		at := time.Date(2026, 3, 1, hour, 0, second, 0, time.UTC).Format("2006-01-02T15:04:05")
		fmt.Fprintf(&log, "[%s.000+0200][%d.000s][info][gc] %s\n", at, second, fmt.Sprintf(text, args...))
	}
	line(8, 0, "Using G1")
	for i := 1; i <= 10; i++ {
		line(8, i, "GC(%d) Pause Young (Normal) (G1 Evacuation Pause) 60M->%dM(512M) 3.000ms", i, 10+i)
	}
	line(10, 0, "Using G1")
	for i := 1; i <= 7200; i++ {
		after := 50 + max(0, i-3600)*455/3600
		line(10, i, "GC(%d) Pause Full (G1 Compaction Pause) %dM->%dM(512M) %d.000ms", i, min(after+100, 510), after, after)
	}
	return log.String() + "2026-03-01 12:00:05.000 ERROR java.lang.OutOfMemoryError: Java heap space\n"
}

func (p tab) number(script string, arguments ...any) float64 {
	p.t.Helper()
	n, err := strconv.ParseFloat(p.text(script, arguments...), 64)
	if err != nil {
		p.t.Fatal(err)
	}
	return n
}

// onPlot returns a place on the first chart, at a share of its width.
func (p tab) onPlot(share float64) (x, y float64) {
	p.t.Helper()
	p.until(`!document.querySelector("[aria-busy=true]")`)
	const box = `document.querySelector(".u-over").getBoundingClientRect()`
	return p.number(box+".x") + share*p.number(box+".width"), p.number(box+".y") + 50
}

// swipe moves each finger from one share of the plot's width to another.
func (p tab) swipe(fingers ...[2]float64) {
	p.t.Helper()
	left, y := p.onPlot(0)
	right, _ := p.onPlot(1)
	touch := func(kind input.DispatchTouchEventType, way float64, fingers [][2]float64) {
		params := input.DispatchTouchEventParams{Type: kind, TouchPoints: []*input.TouchPoint{}}
		for i, f := range fingers {
			x := left + (right-left)*(f[0]+way*(f[1]-f[0]))
			params.TouchPoints = append(params.TouchPoints, &input.TouchPoint{X: x, Y: y, ID: new(float64(i))})
		}
		p.do(chromedp.Func(func(ctx context.Context, target *chromedp.Target) error {
			_, err := cdp.Call(ctx, target, input.DispatchTouchEvent, params)
			return err
		}))
	}
	touch(input.DispatchTouchEventTypeTouchStart, 0, fingers)
	touch(input.DispatchTouchEventTypeTouchMove, 0.5, fingers)
	touch(input.DispatchTouchEventTypeTouchMove, 1, fingers)
	touch(input.DispatchTouchEventTypeTouchEnd, 1, nil)
}

const (
	wholeRun   = "2026-03-01 10:00:01 to 2026-03-01 12:00:05"
	heapTop    = `document.querySelector("[data-chart=Heap] .marks").dataset.highest / 2**20`
	scrollsNot = `document.documentElement.scrollWidth <= document.documentElement.clientWidth`
)

// followLinksToRuns does what works alike in the explorer and in a report.
func followLinksToRuns(p tab, evidence Evidence) {
	p.t.Helper()
	p.visit("gc", "")
	p.see(".zoom-bar output", wholeRun)
	p.see(".note", "UTC+02:00")
	p.see(".trend", "the live set was level at 5")
	p.until(`document.querySelectorAll(".marks .line").length === ` + strconv.Itoa(len(evidence.Judgement.Process.GC.Trend.Phases)))
	p.see("[data-chart=Pauses] .signpost", "Failure")
	p.until(`!document.querySelector("[data-chart=Pauses] .marks path")`)
	p.until(`new Set([...document.querySelectorAll(".signpost:has(.strong)")].map((e) => e.getBoundingClientRect().x)).size === 1`)
	p.until(scrollsNot)

	cited := strconv.Itoa(evidence.Judgement.Process.GC.Line)
	p.visit("gc", "file=app.log&line="+cited)
	p.see("[data-part=linked]", "app.log:"+cited+": a full collection, at 2026-03-01 11:")
	p.see("[data-chart=Heap] .signpost", "Line "+cited)
	p.visit("gc", "file=app.log&line=4")
	p.see("[data-part=linked]", "a collection, at 2026-03-01 08:00:03.000. Heap before: 60.0 MiB. After: 13.0 MiB.")
	p.see(".callout.warning", "The verdict is about run 2")
	p.until(`!document.querySelector(".trend, .marks .line, .signpost .strong")`)
	p.text(`((e) => { e.value = 2; e.dispatchEvent(new Event("change")); })(document.querySelector("select"))`)
	p.see(".zoom-bar output", wholeRun)
	p.visit("gc", "file=other.log&line=4")
	p.see("[data-part=linked]", "is in none of the runs")
	p.visit("gc", "from=x&to=1e999")
	p.see(".zoom-bar output", wholeRun)
}

func TestBrowserZoomsTheTimeline(t *testing.T) {
	evidence := evidenceOf(t, "", restartedLog())
	p := openTab(t, serve(t, evidence).URL())
	p.do(chromedp.EmulateViewport(1024, 700))
	followLinksToRuns(p, evidence)
	p.see(".note", "7,200 collections are drawn as 900 points")

	from, y := p.onPlot(0.2)
	to, _ := p.onPlot(0.25)
	p.do(chromedp.MouseEvent(chromedp.MousePressed, from, y, chromedp.ButtonLeft, chromedp.ClickCount(1)))
	p.do(chromedp.MouseEvent(chromedp.MouseMoved, to, y, chromedp.ButtonLeft))
	p.do(chromedp.MouseEvent(chromedp.MouseReleased, to, y, chromedp.ButtonLeft, chromedp.ClickCount(1)))
	p.see(".note", "collections on show")
	p.until(heapTop + " < 170")
	zoomed := p.text(`document.querySelector(".zoom-bar output").textContent`)
	p.do(chromedp.Reload())
	p.see(".zoom-bar output", zoomed)
	p.text("history.back()")
	p.see(".zoom-bar output", wholeRun)

	p.press("++" + kb.ArrowLeft)
	p.see(".zoom-bar output", "11:22:33 to 2026-03-01 11:52:34")
	p.press("0")
	p.see(".zoom-bar output", wholeRun)

	// Each of these shows a chart at once, or a sentence.
	const collection = "[%s][info][gc] GC(0) Pause Young (Normal) (G1 Evacuation Pause) %s\n"
	for _, c := range []struct{ log, selector, text string }{
		{fmt.Sprintf(collection, "0.512s", "3000M->20M(3072M) 2.000ms"), ".zoom-bar output", "0.512 s"},
		{fmt.Sprintf(collection, "2026-03-01T00:00:00.000+0000", "30M->20M(64M) 2.000ms"), ".note", "1 collection on show"},
		{strings.Repeat(fmt.Sprintf(collection, "7.000s", "30M->20M(64M) 2.000ms"), 5), ".zoom-bar output", "Collection 1 to 5"},
		{fmt.Sprintf(collection, "1.000s", "0M->0M(0M) 0.000ms"), ".empty", "nothing to draw"},
		{fmt.Sprintf(collection+collection, "1.000s", "0M->0M(0M) 1.000ms", "93784.000s", "0M->0M(0M) 1.000ms"), ".zoom-bar output", "1 s to 1 d 2 h 3 min 4 s"},
	} {
		p.do(chromedp.Navigate(serve(t, evidenceOf(t, "", c.log)).URL() + "#/gc"))
		p.see(c.selector, c.text)
		p.until(`document.querySelectorAll(".marks").length === document.querySelectorAll(".chart").length`)
	}
}

func TestBrowserZoomsASavedTimelineByTouch(t *testing.T) {
	evidence := evidenceOf(t, "", restartedLog())
	p := openSaved(t, evidence)
	p.do(chromedp.EmulateViewport(390, 800, chromedp.EmulateTouch))
	followLinksToRuns(p, evidence)
	p.visit("gc", "file=app.log&line=1000")
	p.see("[data-part=linked]", "one of 8 collections")

	p.visit("gc", "")
	p.see(".zoom-bar output", wholeRun)
	p.swipe([2]float64{0.1, 0.4})
	p.until(heapTop + " < 170")
	p.see(".note", "run 'whyoom open'")
	p.swipe([2]float64{0.05, 0.42}, [2]float64{0.95, 0.58})
	p.see(".zoom-bar output", wholeRun)
}
