package report

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"

	"whyoom/internal/evidence"
)

// Inspection shows the facts of each kind of evidence that was found. There must be at least one.
func Inspection(parts []evidence.Part) Report {
	value := struct {
		evidence.Part
		Also []evidence.Part `json:"also,omitempty"`
	}{Part: parts[0], Also: parts[1:]}
	return Report{Values: []any{value}, Page: func() (page Page) {
		for i, part := range parts {
			title := part.Path + ": " + part.Kind
			if part.Source != "" {
				title += " of " + part.Source
			}
			if i == 0 {
				page.Title = title
			} else {
				page.add(Heading(title))
			}
			page.add(FactBlocks(part.Facts)...)
		}
		return page
	}}
}

var kindNames = map[string]string{
	"jfr": "Flight recording", "hs_err": "Crash report", "javacore": "Javacore", "threads": "Thread dump",
	"gc": "GC log", "nmt": "Native memory report", "histo": "Class histogram", "jstat": "Samples of jstat",
	"kernel": "Kernel log", "container": "Container status", "cgroup": "Cgroup figures", "proc": "Process figures",
	"oomd": "Log of oomd", "jemalloc": "Profile of jemalloc", "exit-status": "Exit status", "capture": "Capture",
	"log": "Log",
}

// KindName names a kind of evidence for people.
func KindName(kind string) string { return cmp.Or(kindNames[kind], kind) }

// FactBlocks shows a Part's facts. It goes through the JSON, so that both forms have the same facts.
func FactBlocks(facts any) []Block {
	encoded, _ := json.Marshal(facts) // plain structs, with no NaN
	return blocksOf(member{value: encoded}, "")
}

// blocksOf has an object's plain facts under its title, and then a section for each member that has parts.
func blocksOf(object member, title string) []Block {
	var plain Facts
	var sections []Block
	for _, m := range object.members() {
		section := capitalised(m.label())
		if title != "" {
			section = title + ": " + m.label()
		}
		switch inner := m.members(); {
		case !m.isNested():
			plain = append(plain, fact(m.label(), m.text()))
		case len(inner) == 0:
		case !m.isList():
			sections = append(sections, blocksOf(m, section)...)
		case !inner[0].isNested():
			plain = append(plain, fact(m.label(), each(inner, member.text)...))
		case !slices.ContainsFunc(inner, member.hasParts):
			if table := tableOf(inner); len(table.Columns) > 0 {
				sections = append(sections, Heading(section), table)
			}
		default:
			for i, item := range inner {
				sections = append(sections, blocksOf(item, numbered(section, i, len(inner)))...)
			}
		}
	}
	switch {
	case len(plain) == 0:
		return sections
	case title == "":
		return append([]Block{plain}, sections...)
	}
	return append([]Block{Heading(title), plain}, sections...)
}

func numbered(title string, i, count int) string {
	if count == 1 {
		return title
	}
	return fmt.Sprintf("%s, %d of %d", title, i+1, count)
}

// tableOf has a column for each key that any of the objects has.
func tableOf(objects []member) (table Table) {
	rows := make([]map[string]string, len(objects))
	for i, object := range objects {
		rows[i] = map[string]string{}
		for _, m := range object.members() {
			if !slices.Contains(table.Columns, m.label()) {
				table.Columns = append(table.Columns, m.label())
			}
			rows[i][m.label()] = m.text()
			if m.isText() {
				table.Names = max(table.Names, slices.Index(table.Columns, m.label())+1)
			}
		}
	}
	table.Names = min(table.Names, len(table.Columns)-1) // the last is text in any case
	for _, row := range rows {
		table.add(each(table.Columns, func(column string) string { return row[column] })...)
	}
	return table
}
