package plan

import (
	"fmt"
	"slices"
	"strings"

	"whyoom/internal/model/sizing"
)

// ScriptVariables are the variables in which start scripts take options. No JVM reads them.
var ScriptVariables = []string{"JAVA_OPTS", "JAVA_OPTIONS", "JVM_OPTS", "JVM_OPTIONS", "JVM_ARGS", "JAVA_ARGS", "CATALINA_OPTS"}

func (c configuration) unreadFlags() (all []Warning) {
	if misplaced := shown(sizing.Misplaced(c.launch)); len(misplaced) > 0 {
		all = append(all, Warning{"after-the-program", strings.Join(misplaced, " "),
			"What follows the jar or the main class goes to the program, and the JVM does not read it.", "Move it before -jar or the class."})
	}
	for _, name := range append([]string{string(sizing.LauncherOptions)}, ScriptVariables...) {
		options, _ := sizing.Parse(sizing.Launch{JDK: c.jvm.JDK, Args: sizing.Fields(c.launch.Env[name])})
		unread := slices.DeleteFunc(shown(options), func(text string) bool { return slices.Contains(shown(c.given), text) })
		all = append(all, warnIf(len(unread) > 0, "unread-variable", strings.Join(unread, " "),
			fmt.Sprintf("JDK %d does not read %s, and nothing passes it on.", c.jvm.JDK, name), "Use JAVA_TOOL_OPTIONS, which every JVM reads.")...)
	}
	return all
}

// shown returns options as a report may have them.
func shown(options sizing.Options) (texts []string) {
	for _, option := range options {
		texts = append(texts, option.Shown())
	}
	return slices.Compact(texts)
}

const permGenFix = "Remove it: PermGen is gone since JDK 8. -XX:MaxMetaspaceSize limits the classes now."

func isPermGen(option sizing.Option) bool {
	return option.Name == "PermSize" || option.Name == "MaxPermSize"
}

func (c configuration) refused(refusals []refusal) (all []Warning) {
	for _, r := range refusals {
		fix := "Correct it or remove it."
		switch status := sizing.StatusOf(r.option.Name, c.jvm.JDK); {
		case isPermGen(r.option) && c.jvm.JDK >= 8:
			fix = permGenFix
		case status == sizing.Unrecognized && sizing.Meant(r.option.Name) != r.option.Name:
			fix = "Did you mean " + sizing.Meant(r.option.Name) + "?"
		case status == sizing.Unrecognized:
			fix = fmt.Sprintf("Remove it: JDK %d has no such flag.", c.jvm.JDK)
		case strings.HasPrefix(r.option.Text, "@"):
			fix = "Put its options on the command line: only JDK 9 and later read such a file."
		case !strings.HasPrefix(r.option.Text, "-"):
			fix = "Start it with a plain hyphen."
		case status == sizing.Experimental && !c.jvm.Options.Has("UnlockExperimentalVMOptions"):
			fix = "Put -XX:+UnlockExperimentalVMOptions before it."
		case r.option.Name == "ThreadStackSize":
			fix = "Write -Xss256k to -Xss1g. -XX:ThreadStackSize counts in KiB."
		case strings.HasSuffix(r.option.Name, "RAMPercentage"):
			fix = "Write a number up to 100 with a decimal point, as in 75.0, and no percent sign."
		case slices.Contains(sizing.CollectorFlags(), r.option.Name):
			fix = "Choose one collector. A later one does not replace an earlier one."
		case len(r.Flags) > 1 && c.given.Has(r.Flags[1]) && r.Flags[1] != r.option.Name && !strings.HasPrefix(r.Message, "Too small"):
			fix = "Make it agree with " + setBy(c.given, r.Flags[1]) + "."
		case strings.HasSuffix(r.option.Name, "Size"):
			fix = "A size is a whole number and one letter, as in 512m or 2g. With no letter it is bytes."
		}
		all = append(all, Warning{RefusedRule, r.option.Shown(), "The JVM does not start: " + strings.TrimSuffix(r.Message, ".") + ".", fix})
	}
	return all
}

func (c configuration) ignoredFlags() (all []Warning) {
	lenient := c.given.Bool("IgnoreUnrecognizedVMOptions", false)
	for _, option := range c.given {
		switch status := sizing.StatusOf(option.Name, c.jvm.JDK); {
		case !strings.HasPrefix(option.Text, "-XX:"):
		case status == sizing.Ignored || status == sizing.Unrecognized && lenient:
			fix := "Remove it."
			if isPermGen(option) {
				fix = permGenFix
			}
			all = append(all, Warning{"ignored", option.Shown(), fmt.Sprintf("JDK %d ignores it.", c.jvm.JDK), fix})
		case status == sizing.Unlisted && !lenient:
			all = append(all, Warning{"unknown-flag", option.Shown(), "No OpenJDK has this flag. Unless your vendor's has, the JVM does not start.", "Check its spelling."})
		}
	}
	return all
}

func (c configuration) overriddenFlags() (all []Warning) {
	j := c.jvm
	for _, name := range []string{"MaxHeapSize", "MaxRAMPercentage", "MaxMetaspaceSize", "MaxDirectMemorySize", "ThreadStackSize"} {
		last, _ := j.Options.Get(name)
		for _, option := range j.Options {
			// One that is tried out is meant to override.
			if option.Name == name && option.Value != last.Value && option.Source != last.Source && !c.tried.Has(name) {
				all = append(all, Warning{"overridden", option.Text, fmt.Sprintf("It is in %s, and %s in %s wins.", place(option), last.Text, place(last)), "Keep one of them."})
			}
		}
	}
	share := setBy(j.Options, "MaxRAMPercentage", "MaxRAMFraction")
	if j.Options.Has("MaxHeapSize") {
		return append(all, warnIf(share != "" && !c.tried.Has("MaxHeapSize"), "overridden", share,
			"It has no effect, since "+setBy(j.Options, "MaxHeapSize")+" wins wherever it stands.", "Keep one of them.")...)
	}
	wanted := uint64(float64(j.Memory) * j.Options.Float("MaxRAMPercentage", 0) / 100)
	return append(all, warnIf(j.Memory < 250*mib && wanted > j.Heap.Limit && !j.Options.Has("MaxRAM"), "small-memory", share,
		"Below 250 MiB it has no effect: there -XX:MinRAMPercentage sets the largest heap.", "Give -Xmx.")...)
}

func place(option sizing.Option) string {
	if option.Source == sizing.CommandLine {
		return "the command line"
	}
	return string(option.Source)
}
