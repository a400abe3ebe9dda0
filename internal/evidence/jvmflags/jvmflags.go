// Package jvmflags picks the memory flags out of any line that has a JVM's
// options. It takes nothing else, because other options hold passwords.
package jvmflags

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// Flags maps a flag, such as "-Xmx" or "-XX:MaxRAMPercentage", to its value. A switch has its sign, and no value.
type Flags map[string]string

// Triggers are texts of which such a line has one. -Xmx alone is too short for one.
var Triggers = []string{"-XX:Max", "-XX:Reserved", "-XX:+DisableExp", "-XX:+Use", "JAVA_OPTS", "_OPTIONS", "jvm_args", "Command Line:", "java -X", "argument: -X", `": "-X`, "value: -X"}

const (
	sizes = `(?:Max|Initial)HeapSize|(?:Max|Min|Initial)RAM(?:Percentage|Fraction)|MaxRAM|(?:Max)?(?:Metaspace|Perm|New)Size|NewRatio|SurvivorRatio|` +
		`MaxDirectMemorySize|ReservedCodeCacheSize|CompressedClassSpaceSize|ThreadStackSize|G1HeapRegionSize|ActiveProcessorCount|TieredStopAtLevel|ObjectAlignmentInBytes`
	switches = `DisableExplicitGC|Use(?:Serial|Parallel|ConcMarkSweep|G1|Z|Shenandoah)GC|UseContainerSupport|UseCompressedOops|AlwaysPreTouch|TieredCompilation`
)

var pattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?:^|[\s"'=:,\[])(?:(-Xm[xsn]|-Xss)|(-XX:(?:` + sizes + `))=)(\d{1,15}(?:\.\d+)?[kKmMgGtT]?)\b|(-XX:[+-](?:` + switches + `))\b`)
})

var shortNames = strings.NewReplacer("-XX:MaxHeapSize", "-Xmx", "-XX:InitialHeapSize", "-Xms")

// Find returns the flags in a line. The last of a name wins, as in the JVM.
func Find(line string) Flags {
	flags := Flags{}
	for _, found := range pattern().FindAllStringSubmatch(line, -1) {
		if name := found[4]; name != "" {
			delete(flags, "-XX:+"+name[len("-XX:+"):])
			delete(flags, "-XX:-"+name[len("-XX:-"):])
		}
		flags[shortNames.Replace(found[1]+found[2]+found[4])] = found[3]
	}
	return flags
}

// Spell writes a flag as it is given.
func (f Flags) Spell(name string) string {
	if strings.HasPrefix(name, "-XX:") && f[name] != "" {
		return name + "=" + f[name]
	}
	return name + f[name]
}

// Args returns the flags as a JVM's arguments.
func (f Flags) Args() []string {
	args := slices.Sorted(maps.Keys(f))
	for i, name := range args {
		args[i] = f.Spell(name)
	}
	return args
}

func (f Flags) String() string { return strings.Join(f.Args(), " ") }
