package explorer

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"whyoom/internal/heap"
	"whyoom/internal/heap/diff"
	"whyoom/internal/heap/heaptest"
	"whyoom/internal/heap/inspect"
	"whyoom/internal/incident"
)

func dumpOf(path string, h *heap.Heap) Dump {
	return Dump{Path: path, Snapshot: func() (*diff.Snapshot, error) { return diff.Take(path, h), nil }}
}

// portals loads three dumps of one program, each named heap.hprof. The last is the explored one.
func portals(t *testing.T) (Evidence, heaptest.Portal) {
	var paths []string
	var last heaptest.Portal
	folder := t.TempDir()
	for i, name := range []string{"morning", "noon", "night"} {
		last = heaptest.WritePortal(t, 20*(i+1))
		paths = append(paths, filepath.Join(folder, name, "heap.hprof"))
		if err := os.Mkdir(filepath.Dir(paths[i]), 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.Rename(last.Path, paths[i]); err != nil {
			t.Fatal(err)
		}
	}
	evidence, release, err := Load(context.Background(), paths, incident.Options{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(release)
	return evidence, last
}

func TestBrowserHeapViews(t *testing.T) {
	evidence, portal := portals(t)
	p := openTab(t, serve(t, evidence).URL())
	p.do(chromedp.EmulateViewport(1024, 700))
	for _, check := range []func(tab, heaptest.Portal){
		seeTheHolderFirst, seeEntriesWithKeys, seeWholeTexts, findThreads, tellLoadersApart,
		queryAndSave, compareAnyTwo, keepRowsAndDraft, seeHeapViewsFit,
	} {
		check(p, portal)
	}

	p = p.with(evidence)
	p.do(chromedp.EmulateViewport(390, 800))
	seeHeapViewsFit(p, portal)
	p.visit("object", at(portal.Sessions))
	p.see(".hidden-values", "save the report with --show-values")
	p.visit("threads", "q=Ledger.post")
	p.see(".roster", "worker-5")
	p.visit("diff", "")
	p.click(".pair a", "Swap")
	p.see("h2", "shrank")
}

// with shows the saved report of the evidence in the same tab, which spares a browser's start.
func (p tab) with(evidence Evidence) tab {
	page, err := New(evidence, false).Saved()
	path := filepath.Join(p.t.TempDir(), "report.html")
	if err == nil {
		err = os.WriteFile(path, page, 0o666)
	}
	if err != nil {
		p.t.Fatal(err)
	}
	if strings.Contains(string(page), heaptest.PortalText[:12]) {
		p.t.Error("the report has a text from the heap")
	}
	p.do(chromedp.Navigate("file:///" + strings.TrimPrefix(filepath.ToSlash(path), "/")))
	p.see(".menu", "Saved report")
	return p
}

func at(address heap.Address) string { return "at=" + address.String() }

func seeTheHolderFirst(p tab, portal heaptest.Portal) {
	p.visit("object", at(portal.Session)+"&tab=paths")
	p.see(".holder:first-child", "Its holder")
	p.see(".holder:first-child .arrow", "sessions")
	p.see(".holder:nth-child(2) .arrow", "local variable")
	p.click("a.button", "All instances")
	p.see(".holder:only-child", "100% of the instances")
	p.see(".holder:only-child .arrow", "sessions")
}

func seeEntriesWithKeys(p tab, portal heaptest.Portal) {
	p.visit("object", at(portal.Sessions))
	p.see(".entry:nth-child(2) .key", "length 5,000")
	p.see(".entry:nth-child(2) .share", "4.9") // KiB, nearly all in the key
	p.until(`((row) => row.querySelector(".what > .object a").getBoundingClientRect().right <= row.querySelector(".what").getBoundingClientRect().right)(document.querySelector(".entry"))`)
	p.click(".entry", "")
	p.see(`[aria-level="2"]`, "key")
	p.see(`[aria-level="3"]`, "visits")
}

func seeWholeTexts(p tab, portal heaptest.Portal) {
	p.text(`navigator.clipboard.writeText = async (text) => { window.copied = text; }`)
	p.visit("object", at(portal.Log))
	p.see(".text-view", "first 2,000 of 3,001 characters")
	p.click(".text-view button", "Copy")
	p.until(`window.copied === %s`, heaptest.PortalText)
	p.click(".text-view button", "Show the rest")
	p.until(`document.querySelector(".text-view .extent").textContent === "3,001 characters"`)

	p.visit("object", at(portal.Upload))
	p.see(".text-view", "as UTF-8")
	p.click(".text-view button", "Copy")
	p.see(".text-view [role=status]", "Copied: first 1,000,000 of 1,000,010 bytes")
	p.until(`window.copied.length === ` + fmt.Sprint(inspect.LongestText))
	p.visit("object", at(portal.Image))
	p.see(".text-view .hex", "89 50 4e 47")

	p.visit("dominators", "")
	p.see(".hidden-values", "--show-values")
}

func findThreads(p tab, _ heaptest.Portal) {
	p.visit("threads", "")
	p.fill("[data-filter]", "ledger.POST")
	p.until(`document.querySelectorAll(".roster li").length === 1`)
	p.see(".roster small", "BLOCKED Ledger.post")
	p.see(".frames .matching", "Ledger.post")
	p.fill("[data-filter]", "timed_waiting")
	p.see(".card h2", "59 of 61")

	p.visit("threads", "name=main") // on the second page
	p.see(".roster [aria-current=true]", "main")
	p.see("h2", "main RUNNABLE")
	p.click(".pager a[title*=first]", "")
	p.click(".roster a", "worker-27")
	p.see("h2 a", "worker-27")
	p.visit("threads", "name=worker")
	p.see(".empty", `no thread named "worker"`)
}

func tellLoadersApart(p tab, portal heaptest.Portal) {
	p.visit("loaders", "q=newest")
	p.see("tbody tr:only-child", "kept by static field portal.Portal.current")
	p.visit("loaders", "q=Portal.listeners")
	p.see("tbody tr:last-child", "copy 1 of 3 with plugin.Plugin")
	p.click("tbody tr:last-child td.number a", "1")
	p.see("tbody tr:only-child", "of loader "+portal.OldestLoader.String())
	p.click("tbody a", "Plugin")
	p.click("a.button", "Query the instances")
	p.see(".card h2", "1 row")
}

func queryAndSave(p tab, _ heaptest.Portal) {
	p.visit("query", "")
	p.see(".guide", "retained_set(address)")
	p.click(".chip", "Retained by a set")
	p.see("thead", "bytes")
	p.click(".guide a", "java.lang.String")
	p.see("[role=alert]", "looks like MAT's OQL")
	p.click("a.button", "Run that SQL")
	p.see("tbody", "… (5,000 characters)")

	p.text(`HTMLAnchorElement.prototype.click = function () { if (this.download) window.offered = this.download; else HTMLElement.prototype.click.call(this); }`)
	p.click("button", "Save all as CSV")
	p.until(`window.offered === "rows.csv"`)
	// The page shows only the first rows, so the error comes before the file's first byte, or long after it.
	for _, row := range []int{1005, 50_000} {
		p.visit("query", fmt.Sprintf("sql=WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i %%2B 1 FROM n) SELECT json(iif(i < %d, 1, '{')) AS x%[1]d FROM n", row))
		p.see("thead", fmt.Sprint("x", row))
		p.click("button", "Save all as CSV")
		p.see("[role=alert]", "malformed JSON")
	}
}

func compareAnyTwo(p tab, _ heaptest.Portal) {
	choose := func(side, name string) {
		p.text(`((e) => { e.value = [...e.options].find((o) => o.text === %[2]s).value; e.dispatchEvent(new Event("change")); })(document.querySelector(%[1]s))`,
			"select[name="+side+"]", name+"/heap.hprof")
	}
	p.visit("diff", "")
	p.see("tbody", "from 20 to 60 entries")
	choose("after", "noon")
	p.see("tbody", "from 20 to 40 entries")
	p.until(`!document.querySelector("tbody a[href]")`) // its objects are not in the explored dump
	choose("before", "night")
	p.see("tbody", "from 60 to 40 entries")
	choose("after", "night")
	p.see("tbody", "from 40 to 60 entries")
}

func keepRowsAndDraft(p tab, portal heaptest.Portal) {
	const rows = `document.querySelectorAll("[role=treeitem]").length`
	comeBack := func(check func()) {
		p.click(".menu a", "Histogram")
		p.see("h1", "Histogram")
		p.text("history.back()")
		check()
		p.do(chromedp.Reload())
		check()
	}
	byTheMenu := func(view string) {
		p.click(".menu a", "Histogram")
		p.see("h1", "Histogram")
		p.click(".menu a", view)
	}
	p.visit("dominators", "")
	p.click("[role=treeitem][aria-expanded=false]", "Thread")
	p.see("[role=treeitem][aria-expanded=true]", "Thread")
	byTheMenu("Dominator tree")
	p.see("[role=treeitem][aria-expanded=true]", "Thread")

	p.visit("object", at(portal.Sessions)+"&tab=fields")
	p.click("[role=treeitem]", "table")
	p.click(".row.aside button", "48 more")
	p.click(".row.aside button", "10 more")
	p.until(rows + " === 62")
	p.click(`[aria-level="2"]`, "[59]")
	p.see(`[aria-level="3"]`, "key")
	comeBack(func() { p.see(`[aria-level="3"]`, "key") })

	p.visit("query", "sql=SELECT 1")
	for _, draft := range []string{"SELECT 'not run yet'", ""} {
		p.fill("textarea", draft)
		isKept := func() { p.until(`document.querySelector("textarea")?.value === %s`, draft) }
		byTheMenu("Query")
		isKept()
		comeBack(isKept)
	}
}

// seeHeapViewsFit checks that neither the page nor a list scrolls sideways.
func seeHeapViewsFit(p tab, portal heaptest.Portal) {
	views := []string{"treemap?", "dominators?", "histogram?", "threads?", "loaders?", "waste?", "diff?",
		"object?" + at(portal.Sessions), "object?tab=paths&" + at(portal.Sessions)}
	for _, link := range views {
		view, arguments, _ := strings.Cut(link, "?")
		p.visit(view, arguments)
		const wide = `[...document.querySelectorAll("html, .scrolls, .tree, .tabs")].filter((e) => e.scrollWidth > e.clientWidth + 1)`
		if found := p.text(wide + `.map((e) => e.className || e.tagName)`); found != "" {
			p.t.Errorf("at a width of %s, %s is too wide in %s", p.text("innerWidth"), found, link)
		}
	}
}
