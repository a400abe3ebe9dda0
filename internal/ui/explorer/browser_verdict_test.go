package explorer

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
)

// errorsLog has six errors, a secret beside each, and a long stack below the first.
func errorsLog() string {
	var log strings.Builder
	for i := range 6 {
		fmt.Fprintf(&log, "2026-03-01 02:05:3%d ERROR token=%s\njava.lang.OutOfMemoryError: Java heap space\n", i, secretText)
		log.WriteString("\tat java.util.Arrays.copyOf(Arrays.java:3)\n\tat shop.Cart.add(Cart.java:7)\n")
		for depth := range 100 {
			fmt.Fprintf(&log, "\tat org.apache.catalina.Valve%d.invoke(Valve.java:1)\n", depth)
		}
	}
	return log.String()
}

const (
	killLog = "[812.5] memory: usage 524288kB, limit 524288kB, failcnt 9\n" +
		"[812.5] Memory cgroup stats for /app: cache:2048KB rss:520000KB shmem:1024KB swap:0KB\n" +
		"[812.5] Memory cgroup out of memory: Killed process 4711 (java) total-vm:4000000kB, anon-rss:520000kB, " +
		"file-rss:100kB, shmem-rss:0kB, UID:0 pgtables:900kB oom_score_adj:0\n"
	nmtReport = "4711:\n\nNative Memory Tracking:\n\nTotal: reserved=2000000KB, committed=500000KB\n" +
		"-                 Java Heap (reserved=131072KB, committed=131072KB)\n" +
		"-                     Other (reserved=360000KB, committed=360000KB)\n"
)

func TestBrowserFollowsClaimsToTheirProof(t *testing.T) {
	p := openSaved(t, evidenceOf(t, demoDump, leakLog()))
	p.see(".chips", "Failed: Java heap")
	p.see(".culprit", "Quotes.byTicker → HashMap with 23,501 entries: 13.")
	p.until(`!document.querySelector("[data-area=permgen]")`)
	follow := func(label string) {
		t.Helper()
		p.click(".menu a", "Verdict")
		p.until(`((e) => (e?.click(), e !== undefined))([...document.querySelectorAll(".claims > div")]
			.find((claim) => claim.firstChild.textContent === %s)?.querySelector(".proof"))`, label)
	}
	follow("Holder")
	p.see("h1", "java.util.HashMap")
	follow("Error")
	p.see(".frames", "Report.render(QuoteService.java:61)")

	// No link leads to something that the report lacks.
	p.click(".menu a", "Verdict")
	p.see(".claims", "")
	for link := range strings.FieldsSeq(p.text(`[...document.querySelectorAll(".proof")].map((a) => a.hash.slice(2)).join(" ")`)) {
		view, arguments, _ := strings.Cut(link, "?")
		p.visit(view, arguments)
	}

	p.do(chromedp.Navigate(saveReport(t, New(evidenceOf(t, "", leakLog()), false))))
	follow("Trend")
	p.see("main[data-view=gc] .chart canvas", "")
	p.until(`location.hash.includes("line=")`)
	follow("Error")
	p.see(".failure[aria-current=true]", "line 127")

	p.do(chromedp.Navigate(saveReport(t, New(evidenceOf(t, "", errorsLog()), false))))
	p.see("[data-area=metaspace]", "")
	p.until(`!document.querySelector("[data-area=permgen]")`)
	p.click(".claims .proof", "app.log:2")
	p.see(".failure[open][aria-current=true] .own", "shop.Cart.add(Cart.java:7)")
	p.see(".failure[open] .trace", "27 more frames")
	p.see("main", "3 of 6 failures are listed")
	p.until(`!document.documentElement.outerHTML.includes(%s)`, secretText)

	p.do(chromedp.Navigate(saveReport(t, New(evidenceOf(t, "", "java.lang.OutOfMemoryError: PermGen space\n"), false))))
	p.see("[data-area=permgen].failed", "")
	p.until(`!document.querySelector("[data-area=metaspace]")`)

	p.do(chromedp.Navigate(saveReport(t, New(evidenceOf(t, "", killLog+nmtReport), false))))
	p.see(".account figcaption", "Limit: 512 MiB")
	p.see(".account li", "direct buffers352 MiB")
	p.click(".menu a", "Logs and reports")
	p.see("main", "488 MiB")
	p.see("tr", "shmem1.00 MiBfiles on a tmpfs")
}

func TestBrowserKeepsThePlace(t *testing.T) {
	p := openTab(t, serve(t, evidenceOf(t, demoDump, leakLog())).URL())
	p.do(chromedp.EmulateViewport(1024, 700))
	p.visit("histogram", "by=class&sort=Objects")
	p.text("scrollTo(0, 400)")
	isBack := func() {
		t.Helper()
		p.see("main[data-view=histogram] tbody", "")
		p.until(`scrollY === 400 && location.hash.includes("sort=Objects")`)
	}
	p.click(".menu a", "Verdict")
	p.see(".culprit", "")
	p.until("scrollY === 0")
	p.click(".menu a", "Histogram")
	isBack()
	p.press("1")
	p.see(".culprit", "")
	p.text("history.back()")
	isBack()
	p.do(chromedp.Reload())
	isBack()

	for _, view := range p.menu() {
		p.visit(view, "")
		p.fits(view)
	}
	p.do(chromedp.Navigate(saveReport(t, New(evidenceOf(t, demoDump, leakLog()), false))))
	p.do(chromedp.EmulateViewport(360, 740))
	p.see("h1", "Java heap")
	for _, view := range p.menu() {
		p.visit(view, "")
		p.fits(view)
		p.until(`document.querySelector(".menu [aria-current=page]").getBoundingClientRect().right <= innerWidth`)
	}
}

// fits waits until the page needs no scrolling to the side.
func (p tab) fits(view string) {
	p.t.Helper()
	p.until(`%s && document.documentElement.scrollWidth <= document.documentElement.clientWidth`, view)
}
