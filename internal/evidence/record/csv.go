package record

import (
	"encoding/csv"
	"io"
	"slices"
	"strings"

	"whyoom/internal/base/lazy"
)

// A Table is the form of a CSV file.
type Table struct {
	separator rune
	columns   []string
	message   int // the column, or -1
}

const inColumnName = `\pL\pN_@#. \[\]()/-`

var (
	columnName = lazy.Regexp(`^[` + inColumnName + `]*$`)
	headerForm = lazy.Regexp(`^[",;\t|\r` + inColumnName + `]*$`)
)

// TableOf reports whether a text starts with the header of a table of log records.
func TableOf(text string) (Table, bool) {
	header, _, _ := strings.Cut(text, "\n")
	if !headerForm().MatchString(header) { // a reader is costly to make, and every file's first lines come here
		return Table{}, false
	}
	for _, separator := range ",;\t|" {
		if !strings.ContainsRune(header, separator) && separator != '|' {
			continue
		}
		t := Table{separator: separator}
		t.columns, _ = t.reader(strings.NewReader(header)).Read()
		if t.isHeader() {
			t.message = t.messageColumn()
			return t, true
		}
	}
	return Table{}, false
}

func (t Table) isHeader() bool {
	if slices.ContainsFunc(t.columns, func(name string) bool { return !columnName().MatchString(name) }) {
		return false
	}
	if len(t.columns) == 1 {
		return strings.EqualFold(strings.TrimPrefix(t.columns[0], "@"), "message") || t.columns[0] == "_raw"
	}
	return hasRole(t.columns, messageRole) || hasRole(t.columns, timeRole)
}

func (t Table) messageColumn() int {
	best := -1
	for i, name := range t.columns {
		m := meaningOf(name)
		if m.role == messageRole && (best < 0 || m.rank < meaningOf(t.columns[best]).rank) {
			best = i
		}
	}
	return best
}

func (t Table) reader(text io.Reader) *csv.Reader {
	r := csv.NewReader(text)
	r.Comma = t.separator
	r.FieldsPerRecord = -1
	r.LazyQuotes = true
	return r
}

// Read calls use with each row after the header, which is the line with that number.
func (t Table) Read(text io.Reader, firstLine int, use func(Record)) (lastLine int, err error) {
	rows := t.reader(text)
	rows.ReuseRecord = true
	row := value{kind: objectKind}
	for {
		cells, err := rows.Read()
		if err == io.EOF {
			return lastLine, nil
		}
		if err != nil {
			return lastLine, err
		}
		line, _ := rows.FieldPos(len(cells) - 1)
		lastLine = firstLine + line - 1 + strings.Count(cells[len(cells)-1], "\n")
		if slices.Equal(cells, t.columns) {
			continue
		}
		row.members = row.members[:0]
		for i, cell := range cells {
			line, _ := rows.FieldPos(i)
			row.members = append(row.members, value{text: cell, line: firstLine + line - 1})
		}
		use(t.record(&row))
	}
}

func (t Table) record(row *value) Record {
	extra := len(row.members) - len(t.columns)
	if extra > 0 && t.message >= 0 { // the message has the separator, and no quotes around it
		t.join(row, t.message, t.message+extra+1)
	}
	if len(row.members) != len(t.columns) { // the next line of such a message
		t.join(row, 0, len(row.members))
		return Record{Parts: splitLines([]Part{{Text: row.members[0].text, Line: row.members[0].line}})}
	}
	row.name(t.columns)
	record := fieldsOf(row).record(row, "")
	record.Parts = splitLines(record.Parts)
	return record
}

// join makes one cell of several.
func (t Table) join(row *value, from, to int) {
	var texts []string
	for _, cell := range row.members[from:to] {
		texts = append(texts, cell.text)
	}
	row.members[from].text = strings.Join(texts, string(t.separator))
	row.members = slices.Delete(row.members, from+1, to)
}

// splitLines gives each line of a cell its own number, as its line ends are the file's.
func splitLines(cells []Part) (parts []Part) {
	for _, cell := range cells {
		number := cell.Line
		for line := range cell.Lines() {
			parts = append(parts, Part{Text: line, Line: number})
			number++
		}
	}
	return parts
}
