package catalog

import (
	"slices"
	"strings"
	"sync"
)

// A Holder is a common place for memory to pile up, for which there is better advice than the general rules give.
type Holder struct {
	ID string
	// Classes match a class near the end of the path to the memory, or the class that fills it.
	Classes Patterns
	// Fields match the last field on that path, and Through any field near its end.
	Fields, Through Patterns
	// Frames match the library's methods that fill it: in a failure's trace, or between the application's
	// code and the local variable that has the memory.
	Frames Patterns
	// Buffers are its fields with a ByteBuffer whose array other objects share, so that no path need go through it.
	Buffers []string
	// Single says that the advice is for one such object that is too large. It does not fit
	// where the program has collected many, such as documents in a cache.
	Single bool
	// Kind is the verdict's kind. Without one, the general rules decide.
	Kind          string
	Headline, Fix string
	// Capacity is the setting that bounds it, if it is a queue.
	Capacity string
	// Called stands for the path to it, where that is a matter of chance, and no program's doing.
	Called string
	// FilledBy and EmptiedBy are the methods through which a program adds to it and removes from it. Each is written
	// as "a.b.Class.method", with the class or interface that the program's own code names. "@a.b.Name" is
	// for the program's methods that have that annotation.
	FilledBy  []string `yaml:"filled_by"`
	EmptiedBy []string `yaml:"emptied_by"`
	// MadeBy are the calls that make it, or that set its size.
	MadeBy []string `yaml:"made_by"`
	// OpenedBy are the calls that open its entries, where it keeps each until that is closed.
	OpenedBy []string `yaml:"opened_by"`
}

// A Place is what a Holder is recognised by.
type Place struct {
	Classes, LastFields, Fields []string
	// Many says that the place is one of many like it in a collection.
	Many bool
}

var holders = collect(func(e Entry) []Holder { return e.Holders })

// Holders returns all the known holders.
func Holders() []Holder { return holders() }

// HolderAt returns the known holder that a place is, or nil. The last field says more than the way to it.
func HolderAt(place Place) *Holder {
	fits := func(h Holder) bool { return !h.Single || !place.Many }
	if exact := first(holders(), func(h Holder) bool { return fits(h) && h.Fields.Match(place.LastFields...) }); exact != nil {
		return exact
	}
	return first(holders(), func(h Holder) bool {
		return fits(h) && (h.Classes.Match(place.Classes...) || h.Through.Match(place.Fields...))
	})
}

// HolderFilledIn returns the known holder that a stack trace is filling, or nil.
func HolderFilledIn(frames []string) *Holder {
	return first(holders(), func(h Holder) bool { return h.Frames.Match(frames...) })
}

// A Pin is a common way for an old class loader to be kept alive.
type Pin struct {
	ID string
	// Through match a field on the path to the loader.
	Through Patterns
	Fix     string
}

var pins = collect(func(e Entry) []Pin { return e.Pins })

// PinThrough returns the known pin that a path through those fields is, or nil.
func PinThrough(fields []string) *Pin {
	return first(pins(), func(p Pin) bool { return p.Through.Match(fields...) })
}

// A Cache is a class that can evict its entries.
type Cache struct {
	// Name is what a verdict calls it, in place of the classes that it is made of.
	Name string
	// Classes match the class or one of its superclasses.
	Classes Patterns
	// Maximum is the field with its bound, in entries or by weight.
	// That is missing, zero or negative where it has none.
	Maximum string
	// Fix says how to give it a bound.
	Fix string
}

var caches = collect(func(e Entry) []Cache { return e.Caches })

// CacheOf returns the cache that a class is, given its name and those of its superclasses, or nil.
func CacheOf(classes []string) *Cache {
	return first(caches(), func(c Cache) bool { return c.Classes.Match(classes...) })
}

// A Loader is a server's class loader, which says whether its application still runs.
type Loader struct {
	// Classes match the class or one of its superclasses.
	Classes Patterns
	// State is the chain of fields that leads to the name of its state, and Stopped the names that mean it has stopped.
	State, Stopped []string
	// Started is the boolean field that a version without State has.
	Started string
}

var loaders = collect(func(e Entry) []Loader { return e.Loaders })

// LoaderOf returns the loader that a class is, given its name and those of its superclasses, or nil.
func LoaderOf(classes []string) *Loader {
	return first(loaders(), func(l Loader) bool { return l.Classes.Match(classes...) })
}

// A Generator makes classes at run time.
type Generator struct {
	Name string
	// Frames match the methods in which it makes one, and Classes the name of such a class or of its loader.
	Frames, Classes Patterns
	// MadeBy are the calls with which a program has it make one, written as in a Holder.
	MadeBy []string `yaml:"made_by"`
	// Reuse is what to keep, and not make again.
	Reuse string
}

var generators = collect(func(e Entry) []Generator { return e.Generators })

// GeneratorIn returns the generator that is at work in a stack trace, or nil.
func GeneratorIn(frames []string) *Generator {
	return first(generators(), func(g Generator) bool { return g.Frames.Match(frames...) })
}

// GeneratorOf returns the generator that made a class in a loader of that class, or nil.
func GeneratorOf(class, loader string) *Generator {
	return first(generators(), func(g Generator) bool { return g.Classes.Match(class, loader) })
}

var startupFrames = collect(func(e Entry) []string { return e.StartupFrames })

// IsStartup reports whether a method, given as "Class.method", runs only while an application starts.
func IsStartup(method string) bool { return Patterns(startupFrames()).Match(method) }

var (
	platformPackages = collect(func(e Entry) []string { return packagesIf(e.Platform, e) })
	libraryPackages  = collect(func(e Entry) []string { return packagesIf(!e.Platform, e) })
)

func packagesIf(wanted bool, e Entry) []string {
	if !wanted {
		return nil
	}
	return e.Packages
}

// InPlatform reports whether a class belongs to a runtime, such as the JDK.
func InPlatform(class string) bool {
	return slices.ContainsFunc(platformPackages(), func(prefix string) bool { return strings.HasPrefix(class, prefix) })
}

// InLibrary reports whether a class belongs to a known library.
func InLibrary(class string) bool {
	isShaded := slices.ContainsFunc(shadedMarks(), func(mark string) bool { return strings.Contains(class, mark) })
	return isShaded || isInLibraryPackage(class)
}

var shadedMarks = collect(func(e Entry) []string { return e.Shaded })

// LibraryOf returns the package of the known library that a class belongs to, or "".
func LibraryOf(class string) (longest string) {
	for _, prefix := range libraryPackages() {
		if strings.HasPrefix(class, prefix) && len(prefix) > len(longest) {
			longest = prefix
		}
	}
	return longest
}

// outerPackages are sorted, and none starts with another. So only one can match a class.
var outerPackages = sync.OnceValue(func() (outer []string) {
	for _, prefix := range slices.Sorted(slices.Values(libraryPackages())) {
		if len(outer) == 0 || !strings.HasPrefix(prefix, outer[len(outer)-1]) {
			outer = append(outer, prefix)
		}
	}
	return outer
})

func isInLibraryPackage(class string) bool {
	after, isEqual := slices.BinarySearch(outerPackages(), class)
	return isEqual || after > 0 && strings.HasPrefix(class, outerPackages()[after-1])
}

var (
	readStatics = collect(func(e Entry) []string { return e.ReadStatics })
	readFields  = collect(func(e Entry) []string {
		fields := slices.Clone(e.ReadFields)
		for _, cache := range e.Caches {
			// A subclass may be the one that declares it.
			for _, class := range cache.Classes {
				fields = append(fields, class[:strings.LastIndexByte(class, '.')]+".*."+cache.Maximum)
			}
		}
		for _, loader := range e.Loaders {
			for _, class := range loader.Classes {
				fields = append(fields, class+"."+loader.Started)
			}
		}
		for _, native := range e.Natives {
			for _, form := range native.Forms {
				fields = append(fields, form.readFields()...)
			}
		}
		return fields
	})
)

// ReadsField reports whether whyoom's verdict depends on the number in an instance field.
func ReadsField(owner, field string) bool { return readFieldsByName().match(owner, field) }

// ReadsStatic reports whether whyoom's verdict depends on the number in a static field.
func ReadsStatic(owner, field string) bool { return readStaticsByName().match(owner, field) }

var (
	readFieldsByName  = sync.OnceValue(func() fieldPatterns { return byFieldName(readFields()) })
	readStaticsByName = sync.OnceValue(func() fieldPatterns { return byFieldName(readStatics()) })
)

// fieldPatterns spare redaction most of the matching, since it asks about every field of every class.
// Those with a * in the field's own name are under "*".
type fieldPatterns map[string]Patterns

func byFieldName(patterns []string) fieldPatterns {
	byName := fieldPatterns{}
	for _, pattern := range patterns {
		name := lastPart(pattern)
		if strings.Contains(name, "*") {
			name = "*"
		}
		byName[name] = append(byName[name], pattern)
	}
	return byName
}

func (p fieldPatterns) match(owner, field string) bool {
	name := owner + "." + field
	return p[field].Match(name) || p["*"].Match(name)
}
