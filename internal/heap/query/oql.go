package query

import (
	"errors"
	"regexp"
	"strings"
)

// explainOQL returns an error with the SQL for a query in the language of Eclipse MAT, or nil for any other.
func explainOQL(oql string) error {
	sql := FromOQL(oql)
	if sql == "" {
		return nil
	}
	return errors.New("this looks like MAT's OQL, but the query must be SQL, where a class is not a table. " +
		"Use field(address, 'name') for x.name, text(address) for toString(x), " +
		"shallow for @usedHeapSize, and retained for @retainedHeapSize. " +
		"Start with: " + sql)
}

// FromOQL returns the SQL for the objects that a query in MAT's language is about. It is empty for any other query.
func FromOQL(sql string) string {
	const name = `[\pL_$][\pL\d_$]*`
	from := regexp.MustCompile(`(?is)\bfrom\s+(instanceof\s+)?` +
		`(?:"([^"]*\.[^"]*)"|(` + name + `(?:(?:\.` + name + `)+(?:\[\])*|(?:\[\])+)))`)
	found := from.FindStringSubmatch(regexp.MustCompile(`'[^']*'`).ReplaceAllString(sql, "''"))
	if found == nil || strings.HasPrefix(strings.ToLower(found[3]), "main.") {
		return ""
	}
	withSubclasses, pattern, class := found[1] != "", found[2], found[3]
	test := "= '" + class + "'"
	if pattern != "" {
		test = "REGEXP '^(" + pattern + ")$'"
	}
	if withSubclasses {
		test = "IN (SELECT class FROM supertypes WHERE super " + test + ")"
	}
	selected := "*"
	switch words := tokenize(sql); {
	case words.is(1, "as") && words.is(2, "retained"):
		selected = retainedSetName + "(address)"
	case words.is(1, "count"):
		selected = "count(*)"
	case class == "java.lang.String":
		selected = "*, text(address)"
	}
	return "SELECT " + selected + " FROM objects WHERE class " + test
}
