// Package unwrap undoes what collectors, containers and terminals do to a
// program's output, so that readers of evidence see the lines as it wrote them.
package unwrap

import (
	"bytes"
	"cmp"
	"regexp"
	"strings"

	"whyoom/internal/base/lazy"
	"whyoom/internal/evidence/parse"
	"whyoom/internal/evidence/record"
)

// A Line is a line as the program wrote it.
type Line struct {
	Text   string
	Number int    // in the file; lines that were folded into one share it
	Source string // the process, where a prefix names it: "billing[4182]"
	// Stamp is the time of the structured record that had the line, or nil.
	Stamp *parse.Stamp
}

// Partial splits off the text of a line that a container runtime cut, and that the next line continues.
func Partial(raw []byte) (prefix, text []byte, isPartial bool) {
	const mark, farthest = " P ", 48
	start := raw[:min(len(raw), farthest)]
	if bytes.IndexByte(start, 'P') < 0 { // every line of a log comes here
		return nil, nil, false
	}
	at := bytes.Index(start, []byte(mark))
	if at < 0 || !bytes.HasSuffix(raw[:at], []byte(" stdout")) && !bytes.HasSuffix(raw[:at], []byte(" stderr")) {
		return nil, nil, false
	}
	return raw[:at], raw[at+len(mark):], true
}

const isoTime = `\d{4}-\S{15,32}`

// A prefix is what comes before a program's line.
type prefix struct {
	// mark is a text that it always has. Most lines lack it, and are spared the expression.
	mark string
	// A group in form is the process.
	form func() *regexp.Regexp
}

func marked(mark, form string) prefix { return prefix{mark: mark, form: lazy.Regexp(`^` + form)} }

var prefixes = []prefix{
	// CRI
	marked(" F ", isoTime+` std(?:out|err) F `),
	// Syslog and journald. Without a process ID, the tag could as well be a logger's name.
	marked(":", `(?:[A-Z][a-z]{2} [ \d]\d [\d:.]{8,15}|`+isoTime+`) `+
		`[\w.-]+ (?:([\w./@-]+\[\d+\]|kernel)|[a-z][a-z0-9_/-]*): ?`),
	// Heroku
	marked("]:", isoTime+` ([a-z]+\[[a-z]+\.\d+\]): ?`),
	// Loki's logcli, with the labels that differ between lines
	marked("} ", isoTime+` \{(?:(?:pod="([\w.-]+)"|\w+="[^"]*")(?:, )?)*\} `),
	// aws logs tail
	marked("+00:00 ", `\d{4}-[\d-]{5}T[\d:.]{8,15}\+00:00 ([\w.-]+/[\w./\[\]$-]+) `),
	// Text that Grafana saves, or that is copied from a table
	marked("\t", `(?:\d{13}\t)?\d{4}-[\d-]{5}[T ][\d:.]{8,18}(?:Z|[+-][\d:]{5})?\t`),
	// The Java Service Wrapper
	marked("|", `(?:INFO|ERROR|WARN|STATUS|FATAL|DEBUG) *\| (?:jvm \d+|wrapper) *\| [\d/]{10} [\d:.]+ \| ?`),
	// CI, and logs --timestamps
	marked("Z", `\[?\d{4}-[\d-]{5}T[\d:.]+Z\]? `),
	// Compose
	marked("|", `([a-z][\w.-]*[-_]\d+) +\| ?`),
	// kubectl --prefix
	marked("[pod/", `\[(pod/[\w./-]+)\] `),
	// Maven and Ant
	marked("] ", `\[(?:INFO|ERROR|WARNING|java|exec)\] `),
	// logcat, in two forms
	marked("-", `\d\d-\d\d [\d:.]{12} +\d+ +\d+ [EWIDF] [\w.]+: `),
	marked("): ", `[EWIDF]/[\w.]+\( *\d+\): `),
}

// findPrefix returns the first prefix that fits and its groups, or nil.
func findPrefix(text string) []string {
	for _, p := range prefixes {
		if !strings.Contains(text, p.mark) {
			continue
		}
		if found := p.form().FindStringSubmatch(text); found != nil {
			return found
		}
	}
	return nil
}

var (
	colour = lazy.Regexp("(\x1b|#033)\\[[0-9;]*[A-Za-z]")
	unfold = strings.NewReplacer(
		"#012", "\n", "#011", "\t", "#015", "", "\u2028", "\n", "\x00", "",
		`\r\n\t`, "\n\t", `\n\t`, "\n\t", `\nCaused`, "\nCaused",
	)
)

// Lines calls use with each line that a line of a file stands for.
func Lines(raw Line, use func(Line)) { lines(raw, 0, use) }

// SourceOf returns the process that a line's prefix names, or nothing.
func SourceOf(raw string) string { return withoutPrefixes(Line{Text: raw}).Source }

// One collector's output is often fed to another, but not without end.
const maxLayers = 4

func lines(line Line, layer int, use func(Line)) {
	line = withoutPrefixes(line)
	if layer == maxLayers {
		use(line)
		return
	}
	if records, isJSON := record.FromLine(asObject(line.Text), line.Number); isJSON {
		for _, r := range records {
			inner := line
			if inner.Stamp == nil && !r.Stamp.IsZero() {
				inner.Stamp = &r.Stamp
			}
			for _, part := range r.Parts {
				split(inner, part, layer+1, use)
			}
		}
		return
	}
	line.Text = unfolded(line.Text)
	if strings.Contains(line.Text, "\n") {
		split(line, record.Part{Text: line.Text}, layer+1, use)
		return
	}
	use(line)
}

// split unwraps each line of a part that came out of the outer line.
func split(outer Line, part record.Part, layer int, use func(Line)) {
	for inner := range part.Lines() {
		outer.Text = inner
		lines(outer, layer, use)
	}
}

// WithoutColour removes a terminal's control codes.
func WithoutColour(text string) string {
	if strings.IndexByte(text, 0x1b) < 0 && !strings.Contains(text, "#033") {
		return text
	}
	return colour().ReplaceAllString(text, "")
}

func withoutPrefixes(line Line) Line {
	line.Text = strings.ReplaceAll(line.Text, "\u00a0", " ") // text that was copied from a web page
	line.Text = WithoutColour(line.Text)
	for n := 0; n < maxLayers && mayHavePrefix(line.Text); n++ {
		found := findPrefix(line.Text)
		if found == nil {
			break
		}
		line.Text = line.Text[len(found[0]):]
		line.Source = cmp.Or(line.Source, strings.Join(found[1:], ""))
	}
	return line
}

// mayHavePrefix spares the expression the lines that GC logs and traces are made of.
func mayHavePrefix(text string) bool {
	if len(text) < 8 || text[0] == '\t' || text[0] == ' ' || text[0] == '<' {
		return false
	}
	if text[0] <= '9' && text[1] >= 'A' && text[1] <= 'Z' && text[0] >= '0' { // a javacore's tag
		return false
	}
	first, _, _ := strings.Cut(text[:min(len(text), 40)], " ")
	if text[0] == '[' && text[1] >= '0' && text[1] <= '9' {
		return strings.HasSuffix(first, "Z]")
	}
	return text[0] > '9' || !strings.HasSuffix(first, ":") || strings.Contains(first, "\t")
}

// asObject puts braces around a member of an indented record that has several lines, or a frame.
func asObject(text string) string {
	if !strings.Contains(text, `\n`) && !strings.Contains(text, `\tat `) {
		return text
	}
	member := strings.Trim(text, " ,")
	if !strings.HasPrefix(member, `"`) || !strings.Contains(member, `": "`) {
		return text
	}
	return "{" + member + "}"
}

// unfolded restores the line ends that syslog and one-line layouts replace.
func unfolded(text string) string {
	if strings.Contains(text, "\r") {
		return strings.ReplaceAll(text, "\r", "\n")
	}
	for _, mark := range [...]string{`\`, "\x00", "#01", "\u2028"} {
		if strings.Contains(text, mark) {
			return unfold.Replace(text)
		}
	}
	return text
}
