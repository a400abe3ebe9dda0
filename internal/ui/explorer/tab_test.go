package explorer

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"whyoom/internal/base/testenv"
)

// A tab is a page in a Chromium of its own. An error in its console fails the test.
type tab struct {
	t   *testing.T
	ctx context.Context
	// evaluate returns the value of an expression, which is a string.
	evaluate func(script string) (string, error)
}

const patience = 2 * time.Minute

func openTab(t *testing.T, url string) tab {
	t.Helper()
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(testenv.Chromium(t)), chromedp.WindowSize(1400, 900), chromedp.DisableGPU, chromedp.WSURLReadTimeout(patience),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0), chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"))
	ctx, stopBrowser := chromedp.NewExecAllocator(context.Background(), options...)
	ctx, closeTab := chromedp.NewContext(ctx)
	messages, heard := chromedp.Console(ctx), make(chan struct{})
	go func() {
		defer close(heard)
		for message, err := range messages {
			if err != nil {
				return
			}
			// A refused request is for the page to tell of. One that it may not make is a matter of security.
			if message.Source != "network" && (message.IsException() || message.Type == "error") {
				t.Errorf("the console says: %v", message)
			}
		}
	}()
	t.Cleanup(func() {
		closeTab()
		stopBrowser()
		<-heard
	})
	p := tab{t: t, ctx: ctx, evaluate: func(script string) (string, error) {
		ctx, cancel := context.WithTimeout(ctx, patience)
		defer cancel()
		return chromedp.Run(ctx, chromedp.Evaluate[string](script))
	}}
	p.do(chromedp.Navigate(url))
	p.see("main", "")
	return p
}

// openSaved opens the report of some evidence from a file.
func openSaved(t *testing.T, evidence Evidence) tab {
	t.Helper()
	return openReport(t, New(evidence, false))
}

func openReport(t *testing.T, e *Explorer) tab {
	t.Helper()
	return openTab(t, saveReport(t, e))
}

// saveReport returns the URL of its file.
func saveReport(t *testing.T, e *Explorer) string {
	t.Helper()
	page, err := e.Saved()
	path := filepath.Join(t.TempDir(), "report.html")
	if err == nil {
		err = os.WriteFile(path, page, 0o666)
	}
	if err != nil {
		t.Fatal(err)
	}
	return "file:///" + strings.TrimPrefix(filepath.ToSlash(path), "/")
}

func (p tab) do(action chromedp.Action[chromedp.Void]) {
	p.t.Helper()
	ctx, cancel := context.WithTimeout(p.ctx, patience)
	defer cancel()
	if err := chromedp.Do(ctx, action); err != nil {
		p.t.Fatal(err)
	}
}

// text returns the value of a script, in which each %s is an argument as a string.
func (p tab) text(script string, arguments ...any) string {
	p.t.Helper()
	for i, argument := range arguments {
		arguments[i], _ = json.Marshal(argument)
	}
	value, err := p.evaluate("String(" + fmt.Sprintf(script, arguments...) + ")")
	if err != nil {
		p.t.Fatalf("%s: %v", script, err)
	}
	return value
}

// until waits for a script to give true.
func (p tab) until(script string, arguments ...any) {
	p.t.Helper()
	for began := time.Now(); p.text(script, append([]any{}, arguments...)...) != "true"; time.Sleep(10 * time.Millisecond) {
		if time.Since(began) > patience/2 {
			p.t.Fatalf("never true: %s with %q\nat %s, which shows:\n%.3000s", script, arguments, p.text("location.hash"), p.text("document.body.innerText"))
		}
	}
}

const finding = `[...document.querySelectorAll(%s)].find((e) => e.textContent.includes(%s))`

// see waits for an element with a text.
func (p tab) see(selector, text string) {
	p.t.Helper()
	p.until(finding+" !== undefined", selector, text)
}

// click waits for an element with a text, and clicks it in the same moment, lest it move.
func (p tab) click(selector, text string) {
	p.t.Helper()
	p.until("((e) => (e?.click(), e !== undefined))("+finding+")", selector, text)
}

func (p tab) press(keys string) {
	p.t.Helper()
	p.do(chromedp.KeyEvent(keys))
}

// fill replaces the text of a field, as pasting does.
func (p tab) fill(selector, text string) {
	p.t.Helper()
	p.see(selector, "")
	p.text(`((e) => { e.focus(); e.select(); document.execCommand("insertText", false, %[2]s); })(document.querySelector(%[1]s))`, selector, text)
}

// visit follows a link within the page, and waits until its view has loaded without a problem.
func (p tab) visit(view, arguments string) {
	p.t.Helper()
	p.text("location.hash = %s", "#/"+view+"?"+arguments)
	p.see("main[data-view="+view+"] h1", "")
	p.until(`!document.querySelector("[aria-busy=true]")`)
	if problem := p.text(`document.querySelector("[role=alert]")?.textContent ?? ""`); problem != "" {
		p.t.Fatalf("%s?%s: %s", view, arguments, problem)
	}
}

func (p tab) menu() []string {
	return strings.Fields(p.text(`[...document.querySelectorAll(".menu nav a")].map((a) => a.hash.slice(2).split("?")[0]).join(" ")`))
}
