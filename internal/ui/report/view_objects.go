package report

import (
	"fmt"
	"strconv"

	"whyoom/internal/base/humanize"
	"whyoom/internal/heap/inspect"
)

// Objects is the view of objects and their fields.
func Objects(result inspect.Objects) Page {
	page := Page{Title: humanize.Plural(len(result.Objects), "object")}
	for _, o := range result.Objects {
		name := fmt.Sprint(o.Subject, " at ", o.Address)
		if len(result.Objects) == 1 {
			page.Title = name
		} else {
			page.add(Heading(name))
		}
		page.add(objectFacts(o))
		if len(o.Fields) > 0 {
			page.add(fieldTable(o.Fields))
		}
		if o.Entries != nil && o.Length != nil {
			page = withRest(page, len(o.Fields), *o.Entries)
		} else if o.Length != nil && len(o.Fields) > 0 { // a PHD has no elements to show
			page = withRest(page, len(o.Fields), *o.Length)
		}
		if o.Contents != nil {
			page.add(memberTable(*o.Contents))
			page = withRest(page, len(o.Contents.Members), o.Contents.Total)
		}
	}
	return page
}

func objectFacts(o inspect.Object) Facts {
	facts := Facts{fact("Class", o.Class), fact("Shallow", humanize.Bytes(o.Shallow))}
	owner := "no single object"
	if o.Dominator != nil {
		owner = o.Dominator.String()
	} else if o.Root != "" {
		owner = "itself: it is a root (" + o.Root + ")"
	}
	if o.Reachable {
		facts = append(facts, fact("Retained", humanize.Bytes(o.Retained)), fact("Kept by", owner))
	} else {
		facts = append(facts, fact("Kept by", "nothing: it is garbage"))
	}
	if o.Text != nil {
		facts = append(facts, Fact{Label: "Text", Lines: []string{strconv.Quote(*o.Text)}, Command: true})
	}
	if o.TextLength > 0 {
		facts = append(facts, fact("Length", humanize.Count(o.TextLength)+"; --top 0 shows the whole text"))
	}
	return facts
}

func fieldTable(fields []inspect.Field) Table {
	table := Table{Columns: []string{"Retained", "Field"}}
	for _, field := range fields {
		retained := ""
		value := fmt.Sprint(field.Value)
		switch {
		case field.Target != nil:
			retained = humanize.Bytes(field.Target.Retained)
			value = describe(*field.Target) + " at " + value
		case field.Value == nil:
			value = "null"
		case field.Type == "object":
			value += ", which is not in the dump"
		case field.Type == "char":
			value = "'" + value + "'"
		}
		table.add(retained, field.Name+" = "+value)
	}
	return table
}

// memberTable sizes each entry of a map with its key.
func memberTable(contents inspect.Members) Table {
	nameOf := func(s *inspect.Sized) string {
		if s == nil {
			return "null"
		}
		return describe(*s) + " at " + s.Address.String()
	}
	table := Table{Columns: []string{"Retained", "Entry"}}
	for _, member := range contents.Members {
		entry := nameOf(member.Value)
		if contents.IsMap {
			entry = nameOf(member.Key) + " -> " + entry
		}
		table.add(humanize.Bytes(member.Retained), entry)
	}
	return table
}

// Paths is the view of the paths from the roots to an object or a class's instances.
func Paths(p inspect.Paths) Page {
	page := Page{Title: "Paths from a root to " + p.Target}
	if p.Objects > 0 {
		page.Title = fmt.Sprintf("Paths from a root to %s of %s",
			humanize.Plural(p.Objects, "instance"), p.Target)
	}
	if p.Weak {
		page.add(Paragraph("There is no strong path. " +
			"These go through weak or soft references, which a collection can clear."))
	} else if len(p.Paths) == 0 {
		page.add(Paragraph("There is none: it is garbage, or the class has no live instance."))
	}
	shown := 0
	for i, path := range p.Paths {
		heading := fmt.Sprintf("Path %d", i+1)
		if path.Holder {
			heading += ", from its holder"
		}
		shown += path.Objects
		if path.Objects > 0 {
			heading = fmt.Sprintf("%s (%s), such as this",
				humanize.Plural(path.Objects, "instance"), humanize.Bytes(path.Bytes))
		}
		table := Table{Columns: []string{"Address", "Reference -> object"}}
		for _, step := range path.Steps {
			table.add(step.Address.String(), step.String())
		}
		page.add(Heading(heading), table)
	}
	return withRest(page, shown, p.Objects)
}
