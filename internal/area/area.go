// Package area names the parts of a JVM's memory.
package area

// An ID is an area's name, as JSON reports give it.
type ID string

// The areas that a heap dump can show to have failed.
const (
	Heap      ID = "heap"
	Metaspace ID = "metaspace"
	PermGen   ID = "permgen"
)

// None is a verdict's area when nothing failed.
const None ID = "none"
