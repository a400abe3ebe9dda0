package report

import (
	"regexp"
	"strings"

	"whyoom/internal/diagnose"
)

// Diagnosis shows a verdict on one screen.
func Diagnosis(d diagnose.Diagnosis) Report {
	return Report{[]any{d}, func() Page { return diagnosisPage(d) }}
}

func diagnosisPage(d diagnose.Diagnosis) Page {
	v := d.Verdict
	page := Page{Title: v.Summary, Alarm: v.Failed()}
	if v.Failed() {
		page.Title += " (confidence: " + string(v.Confidence) + ")"
	}

	var evidence Facts
	for _, e := range v.Evidence {
		f := fact(e.Label, e.Lines...)
		if len(d.Inputs) > 1 && (e.Label == "Heap" || e.Label == "Other") {
			f.Lines = append([]string{e.Source + ": " + e.Lines[0]}, e.Lines[1:]...)
		}
		evidence = append(evidence, f)
	}
	for _, input := range d.Inputs {
		if input.Error != "" {
			evidence = append(evidence, fact("Skipped", input.Error))
		}
	}

	advice := Facts{fact("Fix", v.Fix)}
	for _, m := range d.Missing {
		advice = append(advice, fact("Missing", strings.ToUpper(m.What[:1])+m.What[1:]+". "+m.How))
	}
	if len(v.Next) > 0 {
		advice = append(advice, Fact{"Next", []string{commandLine(v.Next)}, true})
	}
	page.Blocks = []Block{evidence, advice}
	return page
}

var plainArgument = regexp.MustCompile(`^[\pL\pN_./:,=+@%-]+$`)

// commandLine quotes arguments, so that pasting the line runs nothing else.
func commandLine(args []string) string {
	quoted := make([]string, len(args))
	for i, arg := range args {
		if quoted[i] = arg; !plainArgument.MatchString(arg) {
			quoted[i] = "'" + strings.ReplaceAll(arg, "'", `'\''`) + "'"
		}
	}
	return strings.Join(quoted, " ")
}
