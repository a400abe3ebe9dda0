package explorer

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"whyoom/internal/learn/step"
)

// wideRecording writes a run that has an object with many fields, a list and a long array, and prints at each step.
func wideRecording(t *testing.T, program string) string {
	wide := step.Object{ID: 1, Class: "Wide"}
	for i := range 40 {
		wide.Fields = append(wide.Fields, step.Field{Name: fmt.Sprint("field", i), Value: "7"})
	}
	wide.Fields = append(wide.Fields, step.Field{Name: "name", Value: "#2"}, step.Field{Name: "numbers", Value: "#3"}, step.Field{Name: "names", Value: "#4"})
	list := []step.Field{{Name: "elementData", Value: "#5", Library: true}, {Name: "size", Value: "1", Library: true}}
	first := step.Step{
		Thread: 1, NewLine: true, Line: 1,
		Threads: []step.Thread{{ID: 1, Name: "main", Status: step.Running}},
		Push:    []step.Frame{{}},
		Statics: []step.Static{{Class: "Wide", Name: "only", Type: "Wide", Value: "#1"}},
		Objects: []step.Object{
			wide,
			{ID: 2, Class: "java.lang.String", Text: "Ada", Length: 3},
			{ID: 3, Class: "int[]", Length: 1000, Elements: slices.Repeat([]step.Value{"0"}, 128)},
			{ID: 4, Class: "java.util.ArrayList", Base: "java.util.ArrayList", Fields: list},
			{ID: 5, Class: "java.lang.Object[]", Length: 2, Elements: []step.Value{"#2", step.Null}},
		},
	}
	printing := step.Step{Thread: 1, NewLine: true, Line: 1, Output: []step.Output{{Stream: "stdout", Text: strings.Repeat("more\n", 30)}}}
	encoded, err := json.Marshal(step.Recording{
		Format: step.Format, Version: step.Version, Program: program, JDK: "21",
		Sources: []step.Source{{Name: program, Lines: []string{"for (;;) print();"}}},
		Methods: []step.Method{{Class: "Wide", Name: "main", Source: program, Code: []step.Instruction{{Line: 1, Text: "nop"}}}},
		Steps:   []step.Step{first, printing, printing, printing, {Kind: step.Exit}},
	})
	path := filepath.Join(t.TempDir(), "recording.json")
	if err == nil {
		err = os.WriteFile(path, encoded, 0o666)
	}
	if err != nil {
		t.Fatal(err)
	}
	return path
}

func TestBrowserPlayerShowsAllAndKeepsItsPlace(t *testing.T) {
	p := openTab(t, serve(t, Evidence{}).URL()+"#/step")
	p.do(chromedp.EmulateViewport(1024, 700))
	choose := func(program string) {
		p.do(chromedp.SetUploadFiles(chromedp.CSS("input[type=file]"), []string{wideRecording(t, program)}))
		p.see("h1", program)
		p.see("output", "1 of 5")
	}
	choose("Wide.java")
	p.see(".heap-object li", "field39 7")
	p.see(".heap-object li", `name #2 "Ada"`)
	p.see(".heap-object p", `#2 String "Ada"`)
	p.see(".heap-object li", `[0] #2 "Ada"`)
	p.see(".heap-object li", "872 more elements, not recorded")
	p.click(".heap-object button", "Show 116 more elements")
	p.see(".heap-object li", "[127] 0")
	p.click("a", "Show the JDK's internals")
	p.see(".heap-object li", "elementData #5")
	p.see(".heap-object p", "#5 Object[2]")
	p.until(scrollsNot)

	for _, n := range []string{"2", "3"} {
		p.press(kb.ArrowRight)
		p.see("output", n+" of 5")
		p.until(`((e) => e.scrollTop > 0 && e.scrollHeight - e.scrollTop - e.clientHeight < 2)(document.querySelector(".output"))`)
	}
	isBack := func() {
		t.Helper()
		p.see("h1", "Wide.java")
		p.see("output", "3 of 5")
		p.see(".heap-object li", "[127] 0")
	}
	choose("Other.java")
	p.text("history.back()")
	isBack()
	p.do(chromedp.Reload())
	isBack()
	p.click(".menu a", "Memory areas")
	p.see("main[data-view=areas]", "")
	p.click(".menu a", "Play a recording")
	isBack()
}
