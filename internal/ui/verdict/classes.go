package verdict

import (
	"fmt"

	"whyoom/internal/base/humanize"
	"whyoom/internal/diagnose"
	"whyoom/internal/diagnose/rules"
	"whyoom/internal/incident/facts"
	"whyoom/internal/jvm/area"
	"whyoom/internal/jvm/program"
)

func leakedLoaders(p *facts.Process, id area.ID, cause rules.LeakedLoaders) account {
	a := account{
		cause: "a leak of class loaders",
		check: "The number of loaders rises with each reload.",
		next:  heapCommand(p.Dump, "paths", cause.Pin.Last().Address.String()),
	}
	loaders := humanize.Plural(cause.Loaders, "class loader") + " with the same classes, such as " + cause.Example
	if cause.Stopped {
		a.cause = "redeployed applications stay loaded"
		loaders = humanize.Plural(cause.Loaders, "stopped class loader") + ", with classes such as " + cause.Example
	}
	a.culprit = loaders + ", kept by " + cause.Pin.Brief(stepsShown)
	a.short = loaders + ": " + humanize.Plural(cause.Classes, "class") + ", and " + humanize.Bytes(cause.Retained) + " of the heap"
	size := fmt.Sprintf("they have %s, and keep %s of the heap",
		humanize.Plural(cause.Classes, "class"), humanize.Bytes(cause.Retained))
	a.evidence = []Evidence{
		note("Loaders", inFile(p.Dump.Path), loaders, size).about(ClassLoaders),
		note("Kept by", inFile(p.Dump.Path), cause.Pin.Short(stepsShown)...).atEndOf(cause.Pin),
	}
	a.evidence = append(a.evidence, makerEvidence(p.Code, p.Code.LoaderMakers)...)
	a.fix = sentences(pinFix(cause.OldLoaders, p.Code.StarterMakers), onlyDelays(id))
	a.evidence = append(a.evidence, makerEvidence(p.Code, p.Code.StarterMakers)...)
	return a
}

func pinFix(old facts.OldLoaders, starterMakers []program.Place) string {
	switch {
	case old.Starter != nil && len(starterMakers) > 0:
		return "Call " + old.Starter.Stop + " on the " + old.Starter.Name + " that " + placeName(starterMakers[0]) +
			" makes, when the old code stops, as in contextDestroyed()."
	case old.KnownPin != nil:
		return old.KnownPin.Fix
	case old.Pin[0].Root == "thread":
		return "Stop this thread when the old code is unloaded, or keep it from referring to that code."
	case old.Stopped:
		return "Remove this reference when the application stops, in a ServletContextListener. " +
			"Until then, restart instead of redeploying."
	}
	return "Remove this reference when the old code is replaced, or load the code only once and reuse its loader."
}

func classFlood(p *facts.Process, cause rules.ClassFlood) account {
	classes := fmt.Sprintf("%s named %s, in %s",
		humanize.Plural(cause.Classes, "class"), cause.Pattern, humanize.Plural(cause.Loaders, "class loader"))
	fix := "Generate or load these classes once and reuse them, or release their loaders."
	if g := cause.Generator; g != nil {
		classes += ", which " + g.Name + " generates"
		fix = "Keep and reuse " + g.Reuse + "."
	}
	a := account{
		cause:    "a leak of classes",
		culprit:  classes,
		fix:      sentences(fix, onlyDelays(p.Exhausted)),
		short:    classes,
		evidence: []Evidence{note("Classes", inFile(p.Dump.Path), classes).about(ClassLoaders)},
		next:     heapCommand(p.Dump, "paths", cause.Example.String()),
	}
	if cause.Pin != nil {
		a.culprit += ", kept by " + cause.Pin.Brief(stepsShown)
		a.evidence = append(a.evidence, note("Kept by", inFile(p.Dump.Path), cause.Pin.Short(stepsShown)...).atEndOf(cause.Pin))
	}
	a.evidence = append(a.evidence, makerEvidence(p.Code, p.Code.Generating)...)
	if cause.Keeper != nil {
		return withKeeper(a, p, cause.Keeper)
	}
	return a
}

// withKeeper is for classes that the program does keep, in a collection that has too many of them.
func withKeeper(a account, p *facts.Process, keeper *facts.Holder) account {
	a.evidence = append(a.evidence, usageEvidence(p.Code, p.Code.Usages[keeper], diagnose.Leak)...)
	key, isWrong := p.Code.Keys[keeper]
	switch {
	case isWrong:
		a.evidence = append(a.evidence, keyEvidence(p.Code, key))
		a.fix = sentences(keyFix(key), onlyDelays(p.Exhausted))
	case keeper.Pattern.Kind == facts.EqualKeys:
		a.fix = sentences(equalKeysFix(keeper.Pattern.KeyClass), onlyDelays(p.Exhausted))
	default:
		a.fix = sentences("Limit the size of this collection, since each entry keeps its classes.", a.fix)
	}
	return a
}

func notUnloaded(p *facts.Process, cause rules.NotUnloaded) account {
	a := account{
		cause:   "classes are not unloaded, although nothing keeps them",
		culprit: "a flag that switches class unloading off",
		fix: "Look for -Xnoclassgc or -XX:-ClassUnloading among the JVM's flags, and remove it. " +
			"Otherwise, generate these classes once and reuse them.",
		check: "With unloading on, the number of classes would level off.",
	}
	if p.HasOOMDump() {
		a.evidence = classFlood(p, rules.ClassFlood{GeneratedClasses: p.Dump.Generated}).evidence
		a.evidence = append(a.evidence, note("Kept by", inFile(p.Dump.Path), "nothing: their loaders are garbage").about(ClassLoaders))
	}
	if cause.Flag != "" {
		a.cause, a.culprit = "class unloading is switched off", cause.Flag
		a.fix = "Remove " + cause.Flag + ". If the area fills again then, classes are leaking."
		a.evidence = append(a.evidence, note("Flag", p.FlagSource(cause.Flag), cause.Flag))
	}
	return a
}

func generatorInTrace(p *facts.Process, cause rules.GeneratorInTrace) account {
	return account{
		cause:   "generated classes",
		culprit: at("classes that "+cause.Generator.Name+" generates", cause.AtFrame),
		fix:     sentences("Keep and reuse "+cause.Generator.Reuse+".", onlyDelays(p.Exhausted)),
		check:   "With a higher limit, the number of classes would keep rising.",
	}.withCulprit(p.TraceSource(), "One trace cannot prove that most classes come from here.")
}

func tooManyClasses(p *facts.Process, cause rules.TooManyClasses) account {
	flag := area.Get(p.Exhausted).LimitFlag()
	if p.Flags[flag] != "" {
		flag = p.Flags.Spell(flag)
	}
	a := account{
		cause:   "the limit is too low for the program's classes",
		culprit: "the classes that the application loads at its start",
		fix:     "Raise " + flag + ". If the higher limit fills too, classes are leaking.",
		check:   "With a higher limit, the number of classes would level off.",
	}
	if cause.Classes == 0 {
		return a
	}
	a.culprit = humanize.Plural(cause.Classes, "class") + ", few of them loaded more than once"
	a.evidence = []Evidence{note("Classes", inFile(p.Dump.Path), a.culprit).about(ClassLoaders)}
	a.next = heapCommand(p.Dump, "loaders")
	return a
}
