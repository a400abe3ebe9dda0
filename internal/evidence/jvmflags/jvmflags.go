// Package jvmflags picks the memory flags out of any line that has a JVM's
// options. It takes nothing else, because other options hold passwords.
package jvmflags

import (
	"maps"
	"regexp"
	"slices"
	"strings"
)

// Flags maps a flag, such as "-Xmx" or "-XX:MaxRAMPercentage", to its value.
type Flags map[string]string

// Triggers are texts of which such a line has one. -Xmx alone is too short for one.
var Triggers = []string{"-XX:Max", "-XX:Reserved", "-XX:+DisableExp", "JAVA_OPTS", "_OPTIONS", "jvm_args", "java -X", "argument: -X", `": "-X`, "value: -X"}

var pattern = regexp.MustCompile(`(?:^|[\s"'=:,\[])(?:(-Xm[xs]|-Xss)|(-XX:(?:Max(?:HeapSize|RAMPercentage|MetaspaceSize|PermSize|DirectMemorySize)|ReservedCodeCacheSize))=)(\d{1,15}(?:\.\d+)?[kKmMgGtT]?)\b|(-XX:\+DisableExplicitGC)`)

// Find returns the flags in a line. The last of a name wins, as in the JVM.
func Find(line string) Flags {
	flags := Flags{}
	for _, found := range pattern.FindAllStringSubmatch(line, -1) {
		flags[strings.Replace(found[1]+found[2]+found[4], "-XX:MaxHeapSize", "-Xmx", 1)] = found[3]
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

func (f Flags) String() string {
	names := slices.Sorted(maps.Keys(f))
	for i, name := range names {
		names[i] = f.Spell(name)
	}
	return strings.Join(names, " ")
}
