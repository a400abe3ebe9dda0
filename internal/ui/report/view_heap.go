package report

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"whyoom/internal/base/humanize"
	"whyoom/internal/heap/inspect"
	"whyoom/internal/ui/verdict"
)

// OfHeap shows the result of a question about a dump. Any damage to the dump is shown first.
func OfHeap[T any](result T, condition inspect.Condition, view func(T) Page) Report {
	return Report{Values: []any{result, condition}, Page: func() Page {
		page := view(result)
		if condition.Truncated {
			page.Blocks = append([]Block{Facts{fact("Damage", condition.Lines()...)}}, page.Blocks...)
		}
		return withFormat(page, condition.Lacks)
	}}
}

// withFormat adds a note on what a dump's format lacks, if anything.
func withFormat(page Page, lacks string) Page {
	if lacks != "" {
		page.add(Paragraph(lacks))
	}
	return page
}

// withRest adds a note on the rows that --top left out.
func withRest(page Page, shown, total int) Page {
	if shown < total {
		page.add(Paragraph(humanize.Count(total-shown) + " more; --top 0 shows all."))
	}
	return page
}

// describe says what an object is, with its text if that is to be shown.
func describe(s inspect.Sized) string {
	switch {
	case s.Text == nil:
		return s.Subject.String()
	case s.TextLength > 0 && s.Length == nil:
		return s.Subject.String() + " of length " + humanize.Count(s.TextLength) + " " + strconv.Quote(*s.Text)
	}
	return s.Subject.String() + " " + strconv.Quote(*s.Text)
}

func bytesInObjects(bytes uint64, objects int) string {
	return humanize.Bytes(bytes) + " in " + humanize.Plural(objects, "object")
}

// Summary is the view of a dump's totals.
func Summary(s inspect.Summary) Page {
	facts := Facts{
		fact("Live", bytesInObjects(s.Bytes, s.Objects)),
		fact("Garbage", bytesInObjects(s.UnreachableBytes, s.UnreachableObjects)+" that no root reaches"),
	}
	if s.MaxHeap > 0 {
		facts = append(facts, fact("Limit", "about "+humanize.Bytes(s.MaxHeap)))
	}
	facts = append(facts,
		fact("Classes", humanize.Count(s.Classes)+" in "+humanize.Plural(s.ClassLoaders, "loader")),
		fact("Threads", humanize.Count(s.Threads)),
		fact("Roots", humanize.Count(s.GCRoots)),
		fact("Layout", fmt.Sprintf("%d-byte references, %d-byte headers, %d-byte alignment",
			s.ReferenceSize, s.HeaderSize, s.Alignment)),
	)
	if s.IsPHD {
		isUnknown := func(f Fact) bool { return f.Label == "Garbage" || f.Label == "Threads" || f.Label == "Roots" }
		facts = slices.DeleteFunc(facts, isUnknown)
	}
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
func Histogram(h inspect.Histogram) Page {
	table := Table{Columns: []string{"Objects", "Shallow", "Share", "Retained", capitalised(string(h.By))}}
	for _, row := range h.Rows() {
		name := row.Name()
		if row.Duplicated {
			name += " of loader " + row.DefinedBy.String()
		}
		if h.By == inspect.ByLoader {
			name += " at " + row.Address.String()
		}
		table.add(
			humanize.Count(row.Objects), humanize.Bytes(row.Shallow), humanize.Percent(row.Shallow, h.Bytes),
			humanize.Bytes(row.Retained), name,
		)
	}
	title := fmt.Sprintf("Live objects by %s, of %s", h.By, humanize.Bytes(h.Bytes))
	return withRest(Page{Title: title, Blocks: []Block{table}}, len(table.Rows), h.Total)
}

func capitalised(text string) string {
	_, size := utf8.DecodeRuneInString(text)
	return strings.ToUpper(text[:size]) + text[size:]
}

// Dominators is the view of one level of the dominator tree.
func Dominators(d inspect.Dominators) Page {
	title := "The top level of the dominator tree, of " + humanize.Bytes(d.Bytes)
	if d.Parent != nil {
		title = fmt.Sprintf("What %s at %s retains, of %s",
			d.Parent.Subject, d.Parent.Address, humanize.Bytes(d.Parent.Retained))
	}
	if d.Total == 0 {
		return Page{Title: title, Blocks: []Block{Paragraph("It retains only itself.")}}
	}
	table := Table{Columns: []string{"Retained", "Share", "Shallow", "Address", "Object"}}
	for _, o := range d.Objects {
		what := describe(o.Sized)
		if o.Reference != "" {
			what = o.Reference + " -> " + what
		}
		table.add(
			humanize.Bytes(o.Retained), humanize.Percent(o.Retained, d.Bytes), humanize.Bytes(o.Shallow),
			o.Address.String(), what,
		)
	}
	return withRest(Page{Title: title, Blocks: []Block{table}}, len(d.Objects), d.Total)
}

// Suspects is the view of the largest holders.
func Suspects(s inspect.Suspects) Page {
	const wholePath = 100
	page := Page{Title: "The largest holders, of " + humanize.Bytes(s.Bytes)}
	for i, h := range s.Suspects {
		heading := fmt.Sprintf("%d. %s (%s) at %s",
			i+1, humanize.Bytes(h.Bytes), humanize.Percent(h.Bytes, s.Bytes), h.Path.Last().Address)
		page.add(Heading(heading), Listing(verdict.HolderLines(h, s.Bytes, wholePath)))
	}
	if len(s.Suspects) == 0 {
		page.Blocks = []Block{Paragraph("Nothing holds even 1% of the heap.")}
	}
	return page
}

// Loaders is the view of the class loaders.
func Loaders(l inspect.Loaders) Page {
	table := Table{Columns: []string{"Classes", "Instances", "Their size", "Retained", "Address", "Parent", "Loader"}}
	for _, loader := range l.Loaders {
		parent := "-"
		if loader.Parent != nil {
			parent = loader.Parent.String()
		}
		table.add(
			humanize.Count(loader.Classes), humanize.Count(loader.Instances), humanize.Bytes(loader.InstanceBytes),
			humanize.Bytes(loader.Retained), loader.Address.String(), parent, describe(loader.Sized),
		)
		for _, line := range LoaderLines(loader.Traits) {
			table.add("", "", "", "", "", "", line)
		}
	}
	page := Page{Title: humanize.Plural(l.Total, "class loader"), Blocks: []Block{table}}
	page = withRest(page, len(l.Loaders), l.Total)
	if len(l.Duplicates) > 0 {
		copies := Table{Columns: []string{"Copies", "Class"}}
		for _, d := range l.Duplicates {
			copies.add(humanize.Count(d.Copies), d.Class)
		}
		page.add(Heading("Classes loaded more than once"), copies)
	}
	return page
}

// LoaderLines tell a loader from others of its class. The first says which it is, and the second what keeps it.
func LoaderLines(t inspect.Traits) (lines []string) {
	var parts []string
	if t.State != "" {
		parts = append(parts, string(t.State))
	}
	switch {
	case t.Copy > 0 && t.Copy == t.Copies:
		parts = append(parts, "the newest of "+humanize.Count(t.Copies)+" with "+t.Example)
	case t.Copy > 0:
		parts = append(parts, "copy "+humanize.Count(t.Copy)+" of "+humanize.Count(t.Copies)+" with "+t.Example)
	case t.Copies > 0:
		parts = append(parts, "one of "+humanize.Count(t.Copies)+" with "+t.Example)
	case t.Example != "":
		parts = append(parts, "has "+t.Example)
	}
	if t.UsedBy != "" {
		parts = append(parts, "on the stack of "+t.UsedBy)
	}
	if len(parts) > 0 {
		lines = append(lines, strings.Join(parts, "; "))
	}
	if t.KeptBy != "" {
		lines = append(lines, "kept by "+t.KeptBy)
	}
	return lines
}
