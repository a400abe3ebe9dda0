package explorer

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"whyoom/internal/heap/heaptest"
)

// leakLog is the GC log of a heap that fills in two hours, and the error at its end.
func leakLog() string {
	var log strings.Builder
	line := func(minute int, text string, args ...any) {
		fmt.Fprintf(&log, "[2026-03-01T%02d:%02d:00.000+0000][%d.000s][info][gc] %s\n", minute/60, minute%60, 60*minute+1, fmt.Sprintf(text, args...))
	}
	line(0, "Using G1")
	for i := 1; i <= 125; i++ {
		after := min(20+4*i, 505)
		line(i, "GC(%d) Pause Full (G1 Compaction Pause) %dM->%dM(512M) 400.000ms", i, min(after+100, 510), after)
	}
	return log.String() + "2026-03-01T02:05:30.000+0000 ERROR java.lang.OutOfMemoryError: Java heap space\n"
}

// walkToTheHolder does what works alike in the explorer and in a report of the demo.
func walkToTheHolder(p tab) {
	p.t.Helper()
	p.see("h1", "Java heap exhausted: a leak")
	p.see("[data-area=heap].failed", "14.0 MiB live")
	p.see(".trail .arrow", "byTicker")
	p.do(chromedp.Click(chromedp.CSS(".trail .marked")))
	p.see("h1", "java.util.HashMap")
	p.see("[role=treeitem]", "com.example.Ticker")
	p.click(".tabs a", "Fields")
	p.see("[role=treeitem]", "HashMap$Node[]")
	p.click(".tabs a", "Incoming")
	p.see("[role=treeitem]", "class com.example.Quotes")
	p.click(".tabs a", "Paths")
	p.see(".paths .arrow", "byTicker")
	p.text("history.back()")
	p.see(".tabs [aria-current=true]", "Incoming")

	p.visit("treemap", "")
	p.click(".tile", "Quote × 23,501")
	p.see(".crumbs [aria-current=true]", "Quote × 23,501")
	p.press(kb.Escape)
	p.see(".crumbs [aria-current=true]", "HashMap$Node × 23,501")

	p.visit("dominators", "")
	p.click("[role=treeitem][aria-expanded=false]", "HashMap$Node[]")
	p.see(`[role=treeitem][aria-level="7"]`, "HashMap$Node")
	p.until(`location.hash.includes("open=")`)
	p.do(chromedp.Reload())
	p.see(`[role=treeitem][aria-level="7"]`, "HashMap$Node")

	p.visit("histogram", "")
	p.press("/")
	p.see("[data-filter]:focus", "")
	p.fill("[data-filter]", "com.EXAMPLE.t")
	p.until(`document.querySelectorAll("tbody tr").length === 1`)
	p.click("tbody a", "Ticker")
	p.see(".paths", "100% of the instances")
	p.visit("histogram", "by=package&sort=Retained")
	p.click("tbody a", "com.example")
	p.see("tbody tr:first-child", "com.example.Quote")

	p.visit("threads", "")
	p.see(".frames", "Report.render(QuoteService.java:61)")
	p.click(".roster a", "main")
	p.see(".frames", "QuoteService.main")
	p.visit("loaders", "")
	p.see("tbody", "AppClassLoader")
	p.visit("waste", "kind=duplicate-strings")
	p.see("tbody", "java.lang.String")
	p.visit("gc", "")
	p.see(".chart canvas", "")
	p.see(".callout.danger", "Java heap full")
}

func TestBrowserExplores(t *testing.T) {
	s := serve(t, evidenceOf(t, demoDump, leakLog()))
	p := openTab(t, s.LaunchURL())
	walkToTheHolder(p)

	// The last of the map's entries, with their values, and on by the keyboard.
	p.press("1")
	p.click(".trail .marked", "")
	p.see("[role=treeitem]", `{symbol="`)
	p.click(".pager a[title*=last]", "")
	p.until(`document.querySelectorAll("[role=treeitem]").length === 1`)
	p.press("j" + kb.ArrowRight)
	p.see(`[role=treeitem][aria-level="3"]`, "double[]")
	p.press(kb.ArrowDown + kb.ArrowLeft + kb.Enter)
	p.see("h1", "com.example.Quote")

	theme := p.text("getComputedStyle(document.body).backgroundColor")
	p.press("t")
	p.until("getComputedStyle(document.body).backgroundColor !== %s", theme)

	p.visit("query", "")
	p.fill("textarea", "SELECT address, entries FROM objects WHERE class = 'java.util.HashMap' ORDER BY retained DESC LIMIT 1")
	p.click("button:enabled", "Run")
	p.see("tbody", "23,501")
	p.fill("textarea", "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT count(*) FROM n")
	p.see("button:enabled", "Run")
	p.do(chromedp.KeyEvent(kb.Enter, chromedp.KeyModifiers(kb.ModifierCtrl)))
	p.see(".loading", "Running the query")
	p.click("button:enabled", "Stop")
	p.see("main", "The query was stopped")
	p.text("location.hash = %s", "#/query?sql=DROP TABLE objects")
	p.see("[role=alert]", "")

	p.fill("#find", "0x1238")
	p.press(kb.Enter)
	p.see("[role=alert]", "no object at 0x1238")
	if elsewhere := p.text(`performance.getEntriesByType("resource").filter((r) => !r.name.startsWith(%s)).length`, s.URL()); elsewhere != "0" {
		t.Errorf("the page made %s requests elsewhere", elsewhere)
	}
	s.Close()
	p.click("button", "Try again")
	p.see("[role=alert]", "still running")
}

func TestBrowserReadsAReport(t *testing.T) {
	p := openSaved(t, evidenceOf(t, demoDump, leakLog()))
	walkToTheHolder(p)
	want := []string{"verdict", "gc", "evidence", "treemap", "dominators", "histogram", "threads", "loaders", "waste", "areas"}
	if menu := p.menu(); !slices.Equal(menu, want) {
		t.Errorf("the menu has %v", menu)
	}
	p.text("location.hash = %s", "#/object?at=0x1238")
	p.see("[role=alert]", "not in the saved report")
	if requests := p.text(`performance.getEntriesByType("resource").length`); requests != "0" {
		t.Errorf("the report made %s requests", requests)
	}
}

func TestBrowserKeepsNamesText(t *testing.T) {
	const class, thread = "<script><img src=x onerror=alert(1)>", "</SCRIPT><!--<img src=x>"
	evidence := evidenceOf(t, shop(t, class+"\u202e", thread, 500))
	earlier := heaptest.Load(t, shop(t, class+"\u202e", thread, 100))
	evidence.Dumps = []Dump{dumpOf("earlier.hprof", earlier), dumpOf("later.hprof", evidence.Heap)}
	evidence.Dumps[0].Baseline, evidence.Dumps[1].Explored = true, true
	const showValues = true // or the thread's name would be cut before it reaches the page
	live := openTab(t, serveExplorer(t, New(evidence, showValues)).URL())
	for name, p := range map[string]tab{"live": live, "saved": openReport(t, New(evidence, showValues))} {
		for _, view := range p.menu() {
			p.visit(view, "")
			if markup := p.text(`document.querySelectorAll("img, #app script").length`); markup != "0" {
				t.Errorf("%s: %s has %s elements from names", name, view, markup)
			}
		}
		p.visit("threads", "")
		p.see(".roster", thread)
		p.visit("diff", "")
		p.see("tbody", "shop.Store.carts")
		p.visit("histogram", "")
		p.click("tbody a", class)
		p.see("h1", class+`\u202e`)
	}
}

func TestBrowserOpensLogsAlone(t *testing.T) {
	p := openSaved(t, evidenceOf(t, "", "Exception in thread \"main\" java.lang.OutOfMemoryError: Metaspace\n\tat shop.Main.main(Main.java:3)\n"))
	p.see("[data-area=metaspace].failed", "")
	p.see("cite", "app.log:1")
	p.press("]")
	p.see("main[data-view=evidence]", "Metaspace")
	if menu := p.menu(); !slices.Equal(menu, []string{"verdict", "evidence", "areas"}) {
		t.Errorf("the menu has %v", menu)
	}
}

func TestBrowserTriesFlagsAndPlaysARecording(t *testing.T) {
	p := openTab(t, serve(t, Evidence{}).URL())
	p.see("[data-part=plan] [data-area=heap]", "up to 512 MiB")
	p.fill("[name=flags]", "-Xmx64m")
	p.see("[data-part=plan] [data-area=heap]", "up to 64.0 MiB")
	p.see("[data-part=simulation]", "-Xmx64m")
	p.see("[data-part=simulation]", "OutOfMemoryError: Java heap space")
	p.fill("[name=flags]", "-Xmx4g")
	p.see("[data-part=plan] [data-area=container].failed", "")
	p.see("[data-part=simulation] .callout", "killed by the kernel")
	p.fill("[name=memory]", "plenty")
	p.see("[role=alert]", "such as 512m")

	p.visit("step", "")
	choose := func(path ...string) {
		file, _ := filepath.Abs(filepath.Join(path...))
		p.do(chromedp.SetUploadFiles(chromedp.CSS("input[type=file]"), []string{file}))
	}
	choose(demoDump)
	p.see("[role=alert]", "not a recording")
	choose("..", "..", "learn", "step", "testdata", "version1.json")
	p.see("output", "1 of ")
	line := p.text(`document.querySelector(".listing [aria-current=true]").textContent`)
	p.press(kb.ArrowRight)
	p.until(`document.querySelector(".listing [aria-current=true]").textContent !== %s`, line)
	p.press(kb.End)
	p.until(`/^(.+) of \1$/.test(document.querySelector("output").textContent)`)
	p.press(kb.Home)
	p.see(".listing [aria-current=true]", line)
}
