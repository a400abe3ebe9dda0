package evidence_test

import (
	"encoding/json"
	"io"
	"math/rand/v2"
	"os"
	"regexp"
	"strings"
	"testing"

	"whyoom/internal/diagnose/rules"
	"whyoom/internal/evidence"
	"whyoom/internal/evidence/gclog"
	"whyoom/internal/incident"
	"whyoom/internal/incident/facts"
	"whyoom/internal/ui/report"
	"whyoom/internal/ui/verdict"
)

// Each target starts from the texts of one file in testdata, so that it spends its time behind the sieve.

func FuzzGCLog(f *testing.F)     { fuzz(f, "gc") }
func FuzzLog(f *testing.F)       { fuzz(f, "log") }
func FuzzCrash(f *testing.F)     { fuzz(f, "crash") }
func FuzzThreads(f *testing.F)   { fuzz(f, "threads") }
func FuzzContainer(f *testing.F) { fuzz(f, "container") }
func FuzzWrapped(f *testing.F)   { fuzz(f, "wrapped") }
func FuzzTables(f *testing.F)    { fuzz(f, "tables") }
func FuzzSystem(f *testing.F)    { fuzz(f, "system") }
func FuzzJavacore(f *testing.F)  { fuzz(f, "javacore") }
func FuzzVerboseGC(f *testing.F) { fuzz(f, "verbosegc") }
func FuzzNative(f *testing.F)    { fuzz(f, "native") }

func samples(t testing.TB, name string) []string {
	content, err := os.ReadFile("testdata/" + name + ".txt")
	if err != nil {
		t.Fatal(err)
	}
	return strings.Split(string(content), "%%\n")
}

func fuzz(f *testing.F, name string) {
	for _, text := range samples(f, name) {
		if _, err := evidence.Read("a", strings.NewReader(text), nil); err != nil {
			f.Fatalf("%v:\n%s", err, text)
		}
		for seed := range uint64(4) {
			f.Add(text, seed)
		}
	}
	f.Fuzz(func(t *testing.T, text string, seed uint64) {
		text = distorted(text, seed)
		t.Log(text)
		mustCope(t, text)
	})
}

var number = regexp.MustCompile(`\d+`)

// distorted makes the changes that a fuzzer of bytes seldom finds: extreme numbers, and whole lines repeated or swapped.
func distorted(text string, seed uint64) string {
	if seed == 0 {
		return text
	}
	random := rand.New(rand.NewPCG(seed, uint64(len(text))))
	lines := strings.SplitAfter(text, "\n")
	for range random.IntN(4) {
		lines[random.IntN(len(lines))] = lines[random.IntN(len(lines))]
	}
	extremes := []string{"", "0", "1", "-1", "0.000000000001", "4294967295", "4294967296", "999999999999999", "999999999999999999", "18446744073709551615"}
	rarity := 2 << random.IntN(6)
	return number.ReplaceAllStringFunc(strings.Join(lines, ""), func(digits string) string {
		if random.IntN(rarity) > 0 {
			return digits
		}
		return extremes[random.IntN(len(extremes))]
	})
}

// mustCope does with a text all that any command would.
func mustCope(t *testing.T, text string) {
	texts, err := evidence.Read("a.log", strings.NewReader(text), nil)
	if len(texts) == 0 {
		if err == nil {
			t.Error("nothing was read, and there is no error")
		}
		return
	}
	var parts []evidence.Part
	for _, read := range texts {
		if parts = append(parts, read.Parts()...); read.GC != nil {
			mustChart(t, *read.GC)
		}
	}
	judgement := rules.Judge(incident.Assemble(facts.Evidence{Texts: texts}))
	judgement.Process.PlanRequest()
	for _, r := range []report.Report{report.Inspection(parts), report.Diagnosis(verdict.Of(judgement))} {
		for _, format := range []report.Format{report.JSON, report.Text} {
			if err := r.Write(io.Discard, format, report.Style{}); err != nil {
				t.Error(err)
			}
		}
	}
}

// mustChart relies on JSON's refusal of infinities and NaN.
func mustChart(t *testing.T, log gclog.Log) {
	summary := log.Summarize()
	axis := summary.Run.Axis()
	points := axis.Points(gclog.Window{From: axis.Start(), To: axis.End(), Points: 5})
	full, fullest, _ := axis.Distress(summary)
	gaveUp, _ := axis.GaveUp(summary)
	if _, err := json.Marshal([]any{summary.Demand(), points, full, fullest, gaveUp, axis.Drift()}); err != nil {
		t.Error(err)
	}
}
