package query

import (
	"iter"
	"strings"

	"whyoom/internal/heap"
)

// A table has rows about objects, its subjects. Constraints choose the
// subjects, so that a query never makes the rows of the others.
type table struct {
	name, about string
	columns     []column
	// has says which classes' instances have rows. nil means all.
	has func(*heap.Class) bool
	// ofClasses says that the subjects are the class objects, which a class's name then chooses.
	ofClasses bool
	// subjects replaces the choice by class, in a table with few subjects.
	subjects func(*session) iter.Seq[heap.Object]
	// onePerSubject says that a row is just its subject, and ofMembers that it is an entry of a collection.
	onePerSubject, ofMembers bool
	// count, if it is set, says how many rows a subject has.
	count func(*session, heap.Object) int
	// listed replaces subjects and rows, in a table whose columns have no roles.
	listed func(*session) iter.Seq[row]
	// inPHD is why a PHD cannot fill the table, or nil.
	inPHD error
	// rows makes a subject's rows, and returns false once yield has.
	// It may leave out those that the filter rejects.
	rows func(s *session, subject heap.Object, filter rowFilter, yield func(row) bool) bool
}

// A rowFilter chooses among one subject's rows. A join may ask for each of millions of rows in turn.
type rowFilter struct {
	target heap.Object // None for any
	depth  int64       // negative for any
}

// A row has what any table's columns are made from.
type row struct {
	subject heap.Object
	number  int // among its subject's rows
	heap.Value
	key    heap.Object
	via    heap.Via
	depth  int // of a frame; in a summary, the number of the group
	class  *heap.Class
	thread *heap.Thread
}

// A column has either a value or an object, which shows as its address.
type column struct {
	name    string
	kind    string // the type in SQL
	value   func(*session, *row) cell
	object  func(*session, *row) heap.Object
	role    role
	depends dependence
	hidden  bool // from SELECT *
}

// A dependence is what decides a column's value. The less that is, the less a grouping reads.
type dependence int

const (
	onRow  dependence = iota
	onKind            // of the subject
	onSubject
	onField      // its declaration, in a table of instances' fields
	onSlot       // the subject's kind, and which of its fields or other ways of referring the row is
	onTargetKind // where each target is an edge of the subject
)

// A role is the way in which a constraint on a column can choose the subjects.
type role int

const (
	noRole        role = iota
	subjectRole        // it is the subject
	dominatorRole      // the subjects are its children
	targetRole         // the subjects are its referrers
	classRole          // it names the subjects' class
	fieldRole          // the subjects' class has a field of that name
	depthRole          // it chooses among a thread's rows
	retainedRole       // the subjects can come largest first
)

func text(name string, value func(*session, *row) cell) column {
	return column{name: name, kind: "TEXT", value: value}
}

func integer(name string, value func(*session, *row) cell) column {
	return column{name: name, kind: "INTEGER", value: value}
}

// address has no type, so that SQLite passes on a number such as 0x7c0a41f28 unchanged.
func address(name string, object func(*session, *row) heap.Object) column {
	return column{name: name, object: object}
}

func (c column) as(r role) column {
	c.role = r
	return c
}

func (c column) depending(d dependence) column {
	c.depends = d
	return c
}

func (c column) hide() column {
	c.hidden = true
	return c
}

func (c *column) of(s *session, r *row) cell {
	if c.object != nil {
		return objectCell(c.object(s, r))
	}
	return c.value(s, r)
}

// A Table describes a table, for help texts.
type Table struct {
	Name    string   `json:"name"`
	About   string   `json:"about"`
	Columns []string `json:"columns"`
}

func (t Table) String() string { return t.Name + "(" + strings.Join(t.Columns, ", ") + ")" }

// Tables describes the tables.
func Tables() (described []Table) {
	for _, t := range tables() {
		described = append(described, t.describe())
	}
	return described
}

func (t *table) describe() Table {
	described := Table{Name: t.name, About: t.about}
	for _, c := range t.columns {
		described.Columns = append(described.Columns, c.name)
	}
	return described
}

func (t *table) declaration() string {
	var columns []string
	for _, c := range t.columns {
		declared := `"` + c.name + `" ` + c.kind
		if c.hidden {
			declared += " HIDDEN"
		}
		columns = append(columns, declared)
	}
	return "CREATE TABLE x(" + strings.Join(columns, ", ") + ")"
}

// Guide lists the tables and the functions, for a person or a program that is about to write a query.
func Guide() string {
	var b strings.Builder
	b.WriteString("Tables, of the live objects only. An address is text, as in '0x7c0a41f28'.\n")
	for _, t := range Tables() {
		b.WriteString("  " + t.String() + "\n      " + t.About + "\n")
	}
	b.WriteString("Functions, besides SQLite's own and REGEXP:\n")
	for _, f := range Functions() {
		b.WriteString("  " + f.Call + "\n      " + f.About + "\n")
	}
	return b.String()
}

// A Function describes a function, for help texts.
type Function struct {
	Call  string `json:"call"`
	About string `json:"about"`
}

// Functions describes those that whyoom adds to SQLite's.
func Functions() (described []Function) {
	for _, f := range functions() {
		described = append(described, Function{Call: f.name + "(" + strings.Join(f.parameters, ", ") + ")", About: f.about})
	}
	return append(described, Function{
		Call:  retainedSetName + "(address)",
		About: "An aggregate: what would be freed without all those objects.",
	})
}
