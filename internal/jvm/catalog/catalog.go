// Package catalog is what whyoom knows of libraries and platforms. Each has one file in data/,
// which the rules, redaction and docs/libraries.md all read. To add one, write its file and a test,
// and run go generate.
//
// A pattern in those files is a class's name, or "Class.field", in which * stands for any text.
package catalog

import (
	_ "embed"
	"fmt"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/go-json-experiment/json"
)

// An Entry is one library or platform.
type Entry struct {
	Name string
	// Packages are the prefixes of its classes' names.
	Packages []string
	// Shaded are texts that are in the names of its classes where another library has a copy of them.
	Shaded []string
	// Platform says that those classes are a part of the runtime, as the JDK's are.
	Platform bool

	Holders    []Holder
	Pins       []Pin
	Caches     []Cache
	Loaders    []Loader
	Generators []Generator
	Natives    []Native
	Allocator  Allocator
	Tools      []Tool
	// Views are classes with the address of native memory that is counted elsewhere, named as in a Form.
	Views []string
	// StartupFrames are patterns for the methods that run only while an application starts.
	StartupFrames Patterns `yaml:"startup_frames"`

	Messages []Message
	Warnings []Warning
	JVMs     []JVM `yaml:"jvms"`
	Failures []Failure

	// ReadFields and ReadStatics are the further numbers that whyoom reads from a dump, which redaction must keep.
	ReadFields  Patterns `yaml:"read_fields"`
	ReadStatics Patterns `yaml:"read_statics"`
}

// Patterns match names.
type Patterns []string

// Match reports whether any of the patterns matches any of the names.
func (p Patterns) Match(names ...string) bool {
	for _, pattern := range p {
		words := firstWords(pattern)
		for _, name := range names {
			if !strings.Contains(name, words) {
				continue
			}
			// A test checks that each pattern is well formed.
			if matches, _ := path.Match(pattern, name); matches {
				return true
			}
		}
	}
	return false
}

// firstWords returns a text that each match of a pattern has. Looking for it is far quicker than matching.
func firstWords(pattern string) string {
	pattern = strings.TrimLeft(pattern, "*")
	if end := strings.IndexAny(pattern, `*?[\`); end >= 0 {
		return pattern[:end]
	}
	return pattern
}

// compiled has all of data/. Every command waits for the catalog, and YAML takes five times as long to read.
//
//go:generate go test -run TestTheCatalogIsCompiled -update
//go:embed compiled.json
var compiled []byte

// All returns the entries. A library's come before a platform's, since its advice is more exact.
func All() []Entry { return entries() }

var entries = sync.OnceValue(load)

func load() (all []Entry) {
	if err := json.Unmarshal(compiled, &all); err != nil {
		panic(fmt.Sprint("catalog: ", err))
	}
	return all
}

// collect joins one list of every entry, when it is first asked for.
func collect[T any](list func(Entry) []T) func() []T {
	return sync.OnceValue(func() (all []T) {
		for _, entry := range All() {
			all = append(all, list(entry)...)
		}
		return all
	})
}

// first returns the first item that is wanted, or nil.
func first[T any](items []T, wanted func(T) bool) *T {
	i := slices.IndexFunc(items, wanted)
	if i < 0 {
		return nil
	}
	return &items[i]
}
