package plan

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"whyoom/internal/jvm/sizing"
)

const permGenFix = "Remove it: PermGen is gone since JDK 8. -XX:MaxMetaspaceSize limits the classes now."

func isPermGen(option sizing.Option) bool {
	return option.Name == "PermSize" || option.Name == "MaxPermSize"
}

func (c configuration) refused(refusals []refusal) (all []Warning) {
	for _, r := range refusals {
		all = append(all, Warning{
			Rule:    RefusedRule,
			Flag:    r.option.Shown(),
			Problem: "The JVM does not start: " + strings.TrimSuffix(r.Message, ".") + ".",
			Fix:     cmp.Or(c.spellingFix(r), c.valueFix(r)),
		})
	}
	return all
}

// spellingFix is for an option that the JVM cannot even read, and "" for any other.
func (c configuration) spellingFix(r refusal) string {
	name, text := r.option.Name, r.option.Text
	status := sizing.StatusOf(name, c.jvm.JDK)
	meant := sizing.Meant(name)
	switch {
	case isPermGen(r.option) && c.jvm.JDK >= 8:
		return permGenFix
	case status == sizing.Unrecognized && meant == "":
		return "Give each option as an argument of its own, with only blanks between them."
	case status == sizing.Unrecognized && meant != name:
		return "Did you mean " + meant + "?"
	case status == sizing.Unrecognized:
		return fmt.Sprintf("Remove it: JDK %d has no such flag.", c.jvm.JDK)
	case strings.HasPrefix(r.Message, "Unmatched quote"):
		return "Close the quote, or remove it."
	case strings.HasPrefix(text, "@"):
		return "Put its options on the command line: only JDK 9 and later read such a file."
	case strings.HasPrefix(text, "$"):
		return "Only a shell expands a variable. Start java from a shell, or use JAVA_TOOL_OPTIONS."
	case !strings.HasPrefix(text, "-"):
		return "Start it with a plain hyphen."
	case strings.HasPrefix(text, "-x"):
		return "Write its X as a capital, as in -Xmx and -XX:."
	case status == sizing.Experimental && !c.jvm.Options.Has("UnlockExperimentalVMOptions"):
		return "Put -XX:+UnlockExperimentalVMOptions before it."
	case status == sizing.Diagnostic && !c.jvm.Options.Has("UnlockDiagnosticVMOptions"):
		return "Put -XX:+UnlockDiagnosticVMOptions before it."
	case strings.HasPrefix(r.Message, "Missing +/-"), sizing.IsSwitch(name) && strings.Contains(text, "="):
		return fmt.Sprintf("It takes no value: write -XX:+%s for on, or -XX:-%[1]s for off.", name)
	case strings.HasPrefix(r.Message, "Unexpected +/-"):
		return "It takes a value and no sign: write -XX:" + name + "=VALUE."
	}
	return ""
}

func (c configuration) valueFix(r refusal) string {
	name, value := r.option.Name, r.option.Value
	conflicts := len(r.Flags) > 1 && c.given.Has(r.Flags[1]) && r.Flags[1] != name
	detachedValue := !strings.HasPrefix(r.option.Text, "-XX:") && (value == "" || value[0] == '=')
	switch {
	case name == "ThreadStackSize":
		return "Write -Xss256k to -Xss1g. -XX:ThreadStackSize counts in KiB."
	case strings.HasSuffix(name, "RAMPercentage"):
		return "Write a number up to 100 with a decimal point, as in 75.0, and no percent sign."
	case slices.Contains(sizing.CollectorFlags(), name):
		return "Choose one collector. A later one does not replace an earlier one."
	case conflicts && !strings.HasPrefix(r.Message, "Too small"):
		return "Make it agree with " + setBy(c.given, r.Flags[1]) + "."
	case strings.HasSuffix(name, "Size") && detachedValue:
		return "The size follows with no blank and no equals sign, as in -Xmx512m."
	case strings.HasSuffix(name, "Size") && strings.ContainsAny(value, ",."):
		return "A size has no comma and no point: write a whole number and one letter, as in 2048m or 1536m."
	case strings.HasSuffix(name, "Size"):
		return "A size is a whole number and one letter, as in 512m or 2g. With no letter it is bytes."
	}
	return "Correct it or remove it."
}
