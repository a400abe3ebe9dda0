package diagnose

import (
	"fmt"
	"strings"

	"whyoom/internal/area"
	"whyoom/internal/words"
)

// No ordinary application has this many classes of one name.
const largeFamily = 200

// classMetadata applies when the heap has room and classes were being defined.
// The JVM writes the same dump for a full Metaspace as for a full heap, and
// does not say which it was.
func classMetadata(d Dump) (Verdict, bool) {
	fullness, known := d.fullness()
	defining := len(d.Failure.Frames) > 0 && definesClass(d.Failure.Frames[0].Method)
	multiplied := d.Family.Classes >= max(largeFamily, d.Classes/5)
	if known && fullness > 0.6 || !(defining && (known || multiplied) || known && multiplied && fullness < nearlyEmpty) {
		return Verdict{}, false
	}

	v := Verdict{Area: area.Metaspace, Kind: LimitTooLow, Confidence: Medium, Next: d.command("loaders")}
	name, flag := "Metaspace", "-XX:MaxMetaspaceSize"
	if d.JDK < 8 {
		v.Area, name, flag = area.PermGen, "PermGen", "-XX:MaxPermSize"
	}
	v.Summary = name + " exhausted: the limit is too low for the program's classes"
	v.Culprit = words.Plural(d.Classes, "class") + ", none of them loaded again and again"
	v.Fix = "Raise " + flag + "."
	if multiplied {
		v.Kind, v.Summary = Leak, name+" exhausted: a leak of classes"
		v.Culprit = fmt.Sprintf("%s named %s, in %s", words.Plural(d.Family.Classes, "class"), d.Family.Pattern, words.Plural(d.Family.Loaders, "class loader"))
		v.Fix = "Generate or load these classes once and reuse them, or let go of their loaders. A larger " + flag + " only delays the failure."
		v.Next = d.command("paths", d.Family.Example.String())
	}
	v.Evidence = []Evidence{{"Classes", []string{v.Culprit, "The error's message, in the program's log, confirms the area."}, d.Path}}
	return v, true
}

func definesClass(method string) bool {
	return strings.HasPrefix(method, "defineClass") || method == "defineAnonymousClass" || method == "defineAnonymousClass0" ||
		method == "forName0" || method == "findBootstrapClass"
}
