// Package nmt reads the JVM's native memory tracking: a summary, a detail report or a diff.
package nmt

import (
	"cmp"
	"strings"

	"whyoom/internal/base/lazy"
	"whyoom/internal/evidence/parse"
	"whyoom/internal/evidence/unwrap"
)

// A Report is the last one in a file.
type Report struct {
	Line           int               `json:"-"`
	Enabled        bool              `json:"enabled"`
	TotalReserved  uint64            `json:"total_reserved_bytes,omitempty"`
	TotalCommitted uint64            `json:"total_committed_bytes,omitempty"`
	Threads        int               `json:"threads,omitempty"`
	Classes        int               `json:"classes,omitempty"`
	Committed      map[string]uint64 `json:"committed_bytes,omitempty"`
	// Growth is the change in each category since the baseline, in a diff.
	Growth map[string]int64 `json:"committed_growth_bytes,omitempty"`
	// LargestSite is the function that has allocated most, in a detail report.
	LargestSite      string `json:"largest_malloc_site,omitempty"`
	LargestSiteBytes uint64 `json:"largest_malloc_site_bytes,omitempty"`
}

// A Reader takes a file's lines.
type Reader struct {
	Report *Report
	site   string
	quiet  int
}

// Triggers are the texts with which a report starts.
var Triggers = []string{"Native Memory Tracking:", "Native memory tracking is not enabled", "Total: reserved="}

const size = `\d+(?:[KMG]B)?`

var (
	sizesLine = lazy.Regexp(`^(?:Total: |-\s+([\w ]{1,40}) \()reserved=(` + size + `)[^,]*, +` +
		`committed=(` + size + `)(?: ([+-])(` + size + `))?`)
	countLine = lazy.Regexp(`^\((classes|threads?) #(\d+)`)
	siteLine  = lazy.Regexp(`^\[0x\w+\] ?([\w:<>]{1,100})`)
	siteSize  = lazy.Regexp(`^\(+malloc=(` + size + `)`)
)

const endsAfter = 30

// Add takes a line, and reports whether the next one is needed whatever it has.
func (r *Reader) Add(line unwrap.Line) bool {
	text := strings.TrimSpace(line.Text)
	if strings.Contains(text, Triggers[1]) {
		r.Report = cmp.Or(r.Report, &Report{Line: line.Number})
		return false
	}
	var found []string
	if strings.Contains(text, "reserved=") {
		found = sizesLine().FindStringSubmatch(text)
	}
	if found != nil && found[1] == "" {
		*r = Reader{Report: &Report{
			Line:           line.Number,
			Enabled:        true,
			TotalReserved:  parse.Size(found[2]),
			TotalCommitted: parse.Size(found[3]),
			Committed:      map[string]uint64{},
			Growth:         map[string]int64{},
		}}
		return true
	}
	report := r.Report
	if report == nil || !report.Enabled {
		return strings.Contains(text, Triggers[0])
	}
	r.quiet++
	if strings.HasPrefix(text, "(") || strings.HasPrefix(text, "[0x") {
		r.quiet = 0
	}
	if found != nil {
		report.addCategory(found)
	} else {
		r.addDetail(text)
	}
	return r.quiet < endsAfter
}

// addCategory takes a match of sizesLine.
func (report *Report) addCategory(found []string) {
	category, committed, sign, change := found[1], found[3], found[4], found[5]
	report.Committed[category] = parse.Size(committed)
	switch sign {
	case "+":
		report.Growth[category] = int64(parse.Size(change))
	case "-":
		report.Growth[category] = -int64(parse.Size(change))
	}
}

// addDetail takes a line below a category, or one of a malloc site.
func (r *Reader) addDetail(text string) {
	if text == "" {
		r.site = ""
		return
	}
	if strings.HasPrefix(text, "[0x") {
		r.addSiteFrame(text)
		return
	}
	if found := countLine().FindStringSubmatch(text); found != nil {
		if found[1] == "classes" {
			r.Report.Classes = int(parse.Number(found[2]))
		} else {
			r.Report.Threads = int(parse.Number(found[2]))
		}
		return
	}
	found := siteSize().FindStringSubmatch(text)
	if found != nil && r.site != "" && parse.Size(found[1]) > r.Report.LargestSiteBytes {
		r.Report.LargestSite, r.Report.LargestSiteBytes = r.site, parse.Size(found[1])
	}
}

// addSiteFrame names a site by its first frame that has a name.
func (r *Reader) addSiteFrame(text string) {
	if r.site != "" {
		return
	}
	if found := siteLine().FindStringSubmatch(text); found != nil {
		r.site = found[1]
	}
}
