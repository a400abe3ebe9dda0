package sizing

import (
	"math/bits"
	"slices"
	"strconv"
	"strings"
)

// A Source is where an option was given: the CommandLine, or one of the Variables.
type Source string

// The sources, in the order in which they are read. A later one overrides an earlier one.
const (
	ToolOptions     Source = "JAVA_TOOL_OPTIONS"
	LauncherOptions Source = "JDK_JAVA_OPTIONS"
	CommandLine     Source = "command line"
	LastOptions     Source = "_JAVA_OPTIONS"
)

// Variables are the environment variables that a JVM takes options from.
var Variables = []Source{ToolOptions, LauncherOptions, LastOptions}

// seenByLauncher reports whether `java` reads these options and passes them on. The VM reads the others itself.
func (s Source) seenByLauncher() bool { return s == CommandLine || s == LauncherOptions }

// An Option sets one of HotSpot's flags. One that sets two, as -Xmn does, is two Options.
type Option struct {
	// Name is the flag's, whatever the spelling: MaxHeapSize for -Xmx.
	Name string
	// Value is a number with its unit, "true", "false" or any text.
	Value string
	// Text is the option as it was written.
	Text   string
	Source Source
}

// short reports whether the option is spelled like -Xmx, and not with -XX:.
func (o Option) short() bool { return !strings.HasPrefix(o.Text, "-XX:") }

// Options are in the order in which the JVM reads them, so the last of a name wins.
type Options []Option

// Get returns the option that sets a flag.
func (o Options) Get(name string) (Option, bool) {
	for _, option := range slices.Backward(o) {
		if option.Name == name {
			return option, true
		}
	}
	return Option{}, false
}

// Has reports whether any of the flags is given.
func (o Options) Has(names ...string) bool {
	return slices.ContainsFunc(o, func(option Option) bool { return slices.Contains(names, option.Name) })
}

// Bool returns a switch such as DisableExplicitGC, or fallback if it is not given.
func (o Options) Bool(name string, fallback bool) bool {
	if option, given := o.Get(name); given {
		return option.Value == "true"
	}
	return fallback
}

// Bytes returns a flag's size or count, or fallback if it is not given.
func (o Options) Bytes(name string, fallback uint64) uint64 {
	option, isGiven := o.Get(name)
	if !isGiven {
		return fallback
	}
	if value, ok := parseSize(option.Value); ok {
		return value
	}
	return fallback
}

// Float returns a flag's percentage or ratio, or fallback if it is not given.
func (o Options) Float(name string, fallback float64) float64 {
	option, isGiven := o.Get(name)
	if !isGiven {
		return fallback
	}
	if value, err := strconv.ParseFloat(option.Value, 64); err == nil {
		return value
	}
	return fallback
}

// Without returns the options except for the arguments that set these flags.
func (o Options) Without(names ...string) Options {
	dropped := map[string]bool{}
	for _, option := range o {
		dropped[option.Text] = dropped[option.Text] || slices.Contains(names, option.Name)
	}
	return slices.DeleteFunc(slices.Clone(o), func(option Option) bool { return dropped[option.Text] })
}

// Shown is the option as a report may print it. A free-text value is left out, since it may be a secret.
func (o Option) Shown() string {
	if kind := kindOf(o.Name); kind == integerKind || kind == floatKind || o.Name == "NativeMemoryTracking" {
		return o.Text
	}
	if name, value, hasValue := strings.Cut(o.Text, "="); hasValue && value != "true" && value != "false" {
		return name + "=..."
	}
	return o.Text
}

// Shown returns the options as a report may print them, each argument once.
func (o Options) Shown() []string {
	texts := make([]string, len(o))
	for i, option := range o {
		texts[i] = option.Shown()
	}
	return slices.Compact(texts)
}

// SeesContainer reports whether a JVM sizes itself by its container, and not by the host.
// JDK 8 has done so since 8u191.
func (o Options) SeesContainer(jdk int) bool {
	if o.Bool("UseCGroupMemoryLimitForHeap", false) {
		return true
	}
	return (jdk == 8 || jdk >= 10) && o.Bool("UseContainerSupport", true)
}

// parseSize reads a whole number as HotSpot does: decimal or 0x, and then at most one of k, m, g and t.
func parseSize(text string) (uint64, bool) {
	shift := 0
	if text != "" {
		if unit := strings.IndexByte("kmgt", foldCase(text[len(text)-1])); unit >= 0 {
			text = text[:len(text)-1]
			shift = 10 * (unit + 1)
		}
	}
	base := 10
	if strings.HasPrefix(strings.ToLower(text), "0x") {
		text = text[2:]
		base = 16
	}
	value, err := strconv.ParseUint(text, base, 64)
	return value << shift, err == nil && bits.LeadingZeros64(value) >= shift
}

// foldCase makes an ASCII letter lower case.
func foldCase(letter byte) byte { return letter | 0x20 }
