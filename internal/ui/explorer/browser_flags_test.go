package explorer

import (
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

const (
	flagsField = "[name=flags]"
	planned    = "[data-part=plan]"
	simulation = "[data-part=simulation]"
)

// holds waits for a field to have a text.
func (p tab) holds(selector, text string) {
	p.t.Helper()
	p.until("document.querySelector(%s)?.value === %s", selector, text)
}

func (p tab) chooseProgram(name string) {
	p.t.Helper()
	p.text(`((e) => { e.value = %s; e.dispatchEvent(new Event("change")); })(document.querySelector("[name=program]"))`, name)
}

func TestBrowserTriesFlags(t *testing.T) {
	p := openTab(t, serve(t, evidenceOf(t, "", "memory.max:2147483648\nPicked up JAVA_TOOL_OPTIONS: -Xmx512m\n"+leakLog())).URL())
	p.visit("flags", "")
	startsFromTheIncident(p)
	leavesTypingAlone(p)
	readsAsTheCommandLine(p)
	keepsTheSettings(p)
	takesTheAdvice(p)
	keepsAScenariosLimit(p)
}

func takesTheAdvice(p tab) {
	p.fill(flagsField, "java -Xmx2,048m -jar a.jar")
	p.see(planned+" .callout.danger", "does not start")
	p.until("!document.querySelector(%s)", planned+" .budget")
	p.fill(flagsField, "-Dmode=fast -Xmx3g -XX:+UseG1GC")
	p.see(planned+" [data-area=heap]", "up to 3.00 GiB")
	p.click(planned+" a.button", "Try these")
	p.until(`/^-Dmode=fast -Xmx\d+m -XX:\+UseG1GC -XX:Max/.test(document.querySelector(%s).value)`, flagsField)
	p.click("a", "Use the incident's settings")
	p.holds("[name=memory]", "2g")
}

func startsFromTheIncident(p tab) {
	p.holds(flagsField, "-Xmx512m -XX:+UseG1GC")
	p.see("[data-setting=memory]", "measured")
	p.see("[data-setting=cpus]", "guessed")
	p.see(planned+" .callout.danger", "These flags failed in the incident")
	p.see(planned+" [data-area=heap].failed", "up to 512 MiB")
	p.see(simulation+" .callout.danger", "heap")
	if shown := p.text("document.body.innerText"); strings.Contains(shown, "It fits") {
		p.t.Errorf("the flags that failed fit:\n%s", shown)
	}
}

func leavesTypingAlone(p tab) {
	const caretAt = `String(document.activeElement.selectionStart) === %s`
	p.text(`((e) => { e.focus(); e.setSelectionRange(0, 0); })(document.querySelector(%s))`, flagsField)
	p.press(strings.Repeat(kb.Delete, len("-Xmx512m")))
	p.see("[data-setting=flags]", "yours")
	p.holds(flagsField, " -XX:+UseG1GC")
	p.until(caretAt, "0")
	p.press("-Xmx1g")
	p.see(planned+" [data-area=heap]", "up to 1.00 GiB")
	p.holds(flagsField, "-Xmx1g -XX:+UseG1GC")
	p.until(caretAt, "6")

	p.fill(flagsField, "")
	p.see(planned+" [data-area=heap]", "up to 512 MiB") // a quarter of the memory
	p.holds(flagsField, "")
}

func readsAsTheCommandLine(p tab) {
	p.fill("[name=memory]", "2,048m")
	p.see("[role=alert]", "a comma can separate thousands")
	p.holds("[name=memory][aria-invalid=true]", "2,048m")
	p.fill("[name=memory]", "3Gi")
	p.fill("[name=cpus]", "500m")
	p.fill(flagsField, "java -Xmx640m \\\n  -jar shop.jar")
	p.see(planned+" [data-area=heap]", "up to 640 MiB")
	p.see(simulation, "1 CPU, 3.00 GiB of RAM")
}

func keepsTheSettings(p tab) {
	const flags = "  -Xmx700m "
	p.fill("[name=memory]", "")
	p.fill(flagsField, flags)
	kept := func() {
		p.t.Helper()
		p.holds(flagsField, flags)
		p.holds("[name=memory]", "")
		p.see(planned+" [data-area=heap]", "up to 700 MiB")
	}
	p.click(".menu nav a", "Memory areas")
	p.see("main[data-view=areas]", "")
	p.text("history.back()")
	kept()
	p.do(chromedp.Reload())
	kept()
	p.click(".menu nav a", "Memory areas")
	p.see("main[data-view=areas]", "")
	p.click(".menu nav a", "Try flags")
	kept()
	p.click("a", "Use the incident's settings")
	p.holds("[name=memory]", "2g")
}

func keepsAScenariosLimit(p tab) {
	p.chooseProgram("threads")
	p.holds(flagsField, "-XX:+UseSerialGC -Xmx32m -Xss1m")
	p.fill(flagsField, "-XX:+UseSerialGC -Xmx33m -Xss1m")
	p.see(planned+" [data-area=heap]", "up to 34.0 MiB") // the JVM rounds it up
	p.see(planned+" [data-area=threads].failed", "")
	p.see(simulation+" .callout.danger", "out of memory (threads)")
	p.see("[data-part=also]", "208 MiB")
	p.fill(flagsField, "-Xmx36m")
	p.see("[data-part=also]", "keeps its own -XX:+UseSerialGC -Xss1m")
}

func TestBrowserSaysThatItCannotTell(t *testing.T) {
	const log = "Picked up JAVA_TOOL_OPTIONS: -Xmx512m -XX:MaxDirectMemorySize=64m\n" +
		"Exception in thread \"main\" java.lang.OutOfMemoryError: Direct buffer memory\n"
	p := openTab(t, serve(t, evidenceOf(t, "", log)).URL())
	p.visit("flags", "")
	p.see(planned+" .callout.danger", "Direct memory exhausted at 64.0 MiB")
	p.fill(flagsField, "-Xmx512m -XX:MaxDirectMemorySize=1g")
	p.see(planned+" .callout.warning", "the limit is now 1.00 GiB")
	p.see(simulation+" .callout.warning", "cannot tell")
	if green := p.text(`document.querySelector("main .callout.good")?.textContent ?? ""`); green != "" {
		t.Errorf("in green: %s", green)
	}
}
