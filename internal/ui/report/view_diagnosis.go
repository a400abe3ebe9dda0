package report

import (
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"whyoom/internal/base/humanize"
	"whyoom/internal/base/shell"
	"whyoom/internal/ui/verdict"
)

// Diagnosis shows a verdict on one screen.
func Diagnosis(d verdict.Diagnosis) Report {
	return Report{[]any{d}, func() Page { return diagnosisPage(d) }}
}

func diagnosisPage(d verdict.Diagnosis) Page {
	v := d.Verdict
	page := Page{Title: v.Summary, Alarm: v.Status.IsTrouble()}
	if v.Status.IsTrouble() {
		page.Title += " (confidence: " + v.Confidence + ")"
	}
	if evidence := append(diagnosisEvidence(d), SkippedFiles(d)...); len(evidence) > 0 {
		page.Blocks = append(page.Blocks, evidence)
	}
	page.Blocks = append(page.Blocks, slices.Concat(Facts{fact("Fix", v.Fix)}, closeAlternatives(d), NextSteps(d)))
	return page
}

func diagnosisEvidence(d verdict.Diagnosis) (evidence Facts) {
	shown := map[string]bool{}
	for _, e := range d.Verdict.Evidence {
		f := fact(e.Label, slices.Concat(e.Lines, sourceLines(e.Code, shown))...)
		if e.Line > 0 {
			f = cited(f, filepath.Base(e.Source)+":"+strconv.Itoa(e.Line))
		} else if e.NamesFile && len(d.Inputs) > 1 {
			f = cited(f, filepath.Base(e.Source))
		}
		evidence = append(evidence, f)
	}
	return evidence
}

// SkippedFiles says which files could not be read.
func SkippedFiles(d verdict.Diagnosis) (evidence Facts) {
	const skippedShown = 5
	unreadable := d.Unreadable()
	for _, input := range unreadable[:min(len(unreadable), skippedShown)] {
		evidence = append(evidence, fact("Skipped", input.Error))
	}
	if more := len(unreadable) - skippedShown; more > 0 {
		evidence = append(evidence, fact("Skipped",
			humanize.Plural(more, "more file")+", which --json lists under inputs"))
	}
	return evidence
}

// sourceLines leaves out those that are already shown.
func sourceLines(places []verdict.Code, shown map[string]bool) (lines []string) {
	const most = 3
	for _, code := range places {
		line := code.Location() + " | " + code.Text
		if code.Text != "" && !shown[line] && len(lines) < most {
			lines, shown[line] = append(lines, line), true
		}
	}
	return lines
}

func closeAlternatives(d verdict.Diagnosis) (advice Facts) {
	const alternativesShown = 2
	for _, a := range d.Alternatives[:min(len(d.Alternatives), alternativesShown)] {
		if a.Brief != "" {
			advice = append(advice, fact("Or", strings.TrimSpace(capitalised(a.Brief)+". "+a.Check)))
		}
	}
	return advice
}

// NextSteps says what is missing, and how to dig further.
func NextSteps(d verdict.Diagnosis) (advice Facts) {
	for _, m := range d.Missing {
		advice = append(advice, fact("Missing", capitalised(m.What)+". "+m.How))
	}
	if d.Hint != "" {
		advice = append(advice, fact("Hint", d.Hint))
	}
	if len(d.Verdict.Next) > 0 {
		advice = append(advice, command("Next", d.Verdict.Next...))
	}
	return advice
}

func cited(f Fact, source string) Fact {
	return fact(f.Label, append([]string{f.Lines[0] + "  [" + source + "]"}, f.Lines[1:]...)...)
}

func command(label string, args ...string) Fact {
	return Fact{Label: label, Lines: shell.Lines(args...), Command: true}
}
