package report

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"whyoom/internal/survey"
	"whyoom/internal/words"
)

// OfHeap shows the result of a question about a dump, after any damage to that dump.
func OfHeap[T any](result T, condition survey.Condition, view func(T) Page) Report {
	return Report{[]any{result, condition}, func() Page {
		page := view(result)
		if condition.Truncated {
			page.Blocks = append([]Block{Facts{fact("Damage", condition.Lines()...)}}, page.Blocks...)
		}
		return page
	}}
}

// withRest adds a note on the rows that --top left out.
func withRest(page Page, shown, total int) Page {
	if shown < total {
		page.Blocks = append(page.Blocks, Paragraph(words.Count(total-shown)+" more; --top 0 shows all."))
	}
	return page
}

// describe says what an object is, with its text if that is to be shown.
func describe(s survey.Sized) string {
	if s.Text != nil {
		return s.Subject.String() + " " + strconv.Quote(*s.Text)
	}
	return s.Subject.String()
}

// Summary is the view of a dump's totals.
func Summary(s survey.Summary) Page {
	facts := Facts{
		fact("Live", words.Bytes(s.Bytes)+" in "+words.Plural(s.Objects, "object")),
		fact("Garbage", words.Bytes(s.UnreachableBytes)+" in "+words.Plural(s.UnreachableObjects, "object")+" that no root reaches"),
	}
	if s.MaxHeap > 0 {
		facts = append(facts, fact("Limit", "about "+words.Bytes(s.MaxHeap)))
	}
	facts = append(facts,
		fact("Classes", words.Count(s.Classes)+" in "+words.Plural(s.ClassLoaders, "loader")),
		fact("Threads", words.Count(s.Threads)),
		fact("Roots", words.Count(s.GCRoots)),
		fact("Layout", fmt.Sprintf("%d-byte references, %d-byte headers, %d-byte alignment", s.ReferenceSize, s.HeaderSize, s.Alignment)),
	)
	origin := []string{fmt.Sprintf("%s with %d-byte identifiers", s.Format, s.IdentifierSize)}
	if s.JavaVersion != "" {
		origin = append(origin, "from Java "+s.JavaVersion)
	}
	if !s.Written.IsZero() {
		origin = append(origin, "written "+s.Written.Format(time.DateTime)+" UTC")
	}
	return Page{Title: "Heap summary", Blocks: []Block{append(facts, fact("File", strings.Join(origin, ", ")))}}
}

// Histogram is the view of objects by class, package or loader.
func Histogram(h survey.Histogram) Page {
	table := Table{Columns: []string{"Objects", "Shallow", "Share", "Retained", strings.ToUpper(string(h.By[:1])) + string(h.By[1:])}}
	for _, row := range h.Rows() {
		name := row.Name()
		if h.By == survey.ByLoader {
			name += " at " + row.Address.String()
		}
		table.Rows = append(table.Rows, []string{
			words.Count(row.Objects), words.Bytes(row.Shallow), words.Percent(row.Shallow, h.Bytes), words.Bytes(row.Retained), name,
		})
	}
	title := fmt.Sprintf("Live objects by %s, of %s", h.By, words.Bytes(h.Bytes))
	return withRest(Page{Title: title, Blocks: []Block{table}}, len(table.Rows), h.Total)
}

// Dominators is the view of one level of the dominator tree.
func Dominators(d survey.Dominators) Page {
	title := "Objects that no other object keeps alive alone, of " + words.Bytes(d.Bytes)
	if d.Parent != nil {
		title = fmt.Sprintf("What %s at %s retains, of %s", d.Parent.Subject, d.Parent.Address, words.Bytes(d.Parent.Retained))
	}
	if d.Total == 0 {
		return Page{Title: title, Blocks: []Block{Paragraph("Nothing but itself.")}}
	}
	table := Table{Columns: []string{"Retained", "Share", "Shallow", "Address", "Object"}}
	for _, o := range d.Objects {
		what := describe(o.Sized)
		if o.Reference != "" {
			what = o.Reference + " -> " + what
		}
		table.Rows = append(table.Rows, []string{
			words.Bytes(o.Retained), words.Percent(o.Retained, d.Bytes), words.Bytes(o.Shallow), o.Address.String(), what,
		})
	}
	return withRest(Page{Title: title, Blocks: []Block{table}}, len(d.Objects), d.Total)
}

// Suspects is the view of the largest holders.
func Suspects(s survey.Suspects) Page {
	const wholePath = 100
	page := Page{Title: "The largest holders, of " + words.Bytes(s.Bytes)}
	for i, h := range s.Suspects {
		heading := fmt.Sprintf("%d. %s (%s) at %s", i+1, words.Bytes(h.Bytes), words.Percent(h.Bytes, s.Bytes), h.Trail.Last().Address)
		page.Blocks = append(page.Blocks, Heading(heading), Listing(h.Lines(s.Bytes, wholePath)))
	}
	if len(s.Suspects) == 0 {
		page.Blocks = []Block{Paragraph("Nothing holds even 1% of the heap.")}
	}
	return page
}

// Loaders is the view of the class loaders.
func Loaders(l survey.Loaders) Page {
	table := Table{Columns: []string{"Classes", "Instances", "Their size", "Retained", "Address", "Parent", "Loader"}}
	for _, loader := range l.Loaders {
		parent := "-"
		if loader.Parent != nil {
			parent = loader.Parent.String()
		}
		table.Rows = append(table.Rows, []string{
			words.Count(loader.Classes), words.Count(loader.Instances), words.Bytes(loader.InstanceBytes),
			words.Bytes(loader.Retained), loader.Address.String(), parent, describe(loader.Sized),
		})
	}
	page := withRest(Page{Title: words.Plural(l.Total, "class loader"), Blocks: []Block{table}}, len(l.Loaders), l.Total)
	if len(l.Duplicates) > 0 {
		copies := Table{Columns: []string{"Copies", "Class"}}
		for _, d := range l.Duplicates {
			copies.Rows = append(copies.Rows, []string{words.Count(d.Copies), d.Class})
		}
		page.Blocks = append(page.Blocks, Heading("Classes loaded more than once"), copies)
	}
	return page
}
