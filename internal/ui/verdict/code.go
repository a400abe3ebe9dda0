package verdict

import (
	"cmp"
	"path/filepath"
	"slices"

	"whyoom/internal/base/humanize"
	"whyoom/internal/diagnose"
	"whyoom/internal/heap/refpath"
	"whyoom/internal/incident/facts"
	"whyoom/internal/jvm/area"
	"whyoom/internal/jvm/origin"
	"whyoom/internal/jvm/usage"
)

// withHolderCode adds what the program's classes show of the account's holder.
func withHolderCode(a account, p *facts.Process, f diagnose.Finding) account {
	if a.holder == nil {
		return a
	}
	if openings := p.Code.Unclosed[a.holder]; len(openings) > 0 && f.Kind != diagnose.Backlog {
		return withUnclosed(a, p.Code, f, openings)
	}
	u := p.Code.Usages[a.holder]
	evidence := usageEvidence(p.Code, u, f.Kind)
	// A library fills its own buffers for each request. The calls that start the server are no lead.
	if known := a.holder.Known; known != nil && known.Kind == string(diagnose.ConcurrentRequests) && len(known.FilledBy) == 0 {
		evidence = nil
	}
	if len(u.Fillers) == 0 && !a.holder.IsRequestData() {
		evidence = callerEvidence(p.Dump, a.holder.OOM)
	}
	if u.Created.Class != "" && (f.Kind == diagnose.Backlog || a.holder.Pattern.Cache != nil) {
		evidence = slices.Insert(evidence, 0, createdEvidence(p.Code, u))
	}
	if u.Created.Class == "" {
		evidence = slices.Concat(makerEvidence(p.Code, p.Code.Makers[a.holder]), evidence)
	}
	if f.Kind == diagnose.Leak {
		key, isWrong := p.Code.Keys[a.holder]
		if isWrong {
			evidence = append(evidence, keyEvidence(p.Code, key))
			a.fix = sentences(keyFix(key), onlyDelays(area.Heap))
		} else if fix := emptierFix(u, a.holder); fix != "" {
			a.fix = sentences(fix, onlyDelays(area.Heap))
		} else if u.Subscribed && a.holder.Known == nil {
			a.cause = "a leak; listeners that are never removed"
			a.fix = sentences(subscribedFix(u), onlyDelays(area.Heap))
		} else if u.Lent && a.holder.Known == nil {
			a.fix = lentFix(u, a.holder)
		} else if a.holder.Known == nil && a.holder.Pattern.Kind == facts.NoPattern {
			a.fix = cmp.Or(unknownLibraryFix(u, a.holder), a.fix)
		}
		evidence = slices.Concat(finishedEvidence(p.Dump, a.holder.Finished()), evidence)
	}
	a.evidence = slices.Insert(a.evidence, min(1, len(a.evidence)), evidence...)
	return a
}

// callerEvidence is a lead where no line is known to fill a library's holder.
func callerEvidence(d *facts.Dump, c facts.Contact) []Evidence {
	if c.Caller == nil {
		return nil
	}
	line := frameName(c.Caller) + ", which was calling " + methodName(facts.PlaceOfFrame(c.Callee)) + " at the failure"
	return []Evidence{note("Used by", inFile(d.Path), line).withFrames(c.Caller).inThread(d.OOM.Thread)}
}

// unknownLibraryFix is "" unless a line leads to a holder that is not the program's own.
func unknownLibraryFix(u usage.Usage, h *facts.Holder) string {
	library := libraryObject(h)
	switch {
	case u.Made && (library != "" || !h.HasOwnStep()):
		return madeFix(u)
	case len(u.Fillers) == 0 && library != "" && h.OOM.Caller != nil && !h.IsThreadLocal():
		return "This grows inside " + library + ", probably with each call in " + frameName(h.OOM.Caller) + ". " +
			"Look for a missing call there that ends, removes or closes it, or for a setting that limits it."
	}
	return ""
}

// madeFix is for objects that the program makes, and that a library or the JDK then keeps.
func madeFix(u usage.Usage) string {
	maker := "the program"
	if len(u.Fillers) == 1 {
		maker = placeName(u.Fillers[0][0])
	}
	return "Each " + simpleName(u.Class) + " that " + maker + " makes is kept. " +
		"Make one and reuse it, or close, unsubscribe or unregister each after its use."
}

func subscribedFix(u usage.Usage) string {
	subscriber, _ := ends(u.Fillers[0])
	return "Undo what " + placeName(subscriber) + " subscribes when its owner is closed: remove the listener, " +
		"or dispose of what that call returns. Or subscribe only once."
}

// lentFix is for a library's collection that the program itself adds to.
func lentFix(u usage.Usage, h *facts.Holder) string {
	filler, _ := ends(u.Fillers[0])
	return placeName(filler) + " adds to the same " + simpleName(libraryObject(h)) + " each time. " +
		"Do that once, where the object is set up, or remove what was added."
}

func keyEvidence(code facts.Code, key usage.Equality) Evidence {
	has := "has neither equals() nor hashCode()"
	switch {
	case key.IsWhole():
		has = "has equals() and hashCode(), yet keys with the same content are there many times"
	case !key.Equals && key.Overload.Class != "":
		has = "has an equals() that does not take Object, so no collection calls it: " + key.Overload.Location()
	case key.Equals:
		has = "has equals(), but no hashCode()"
	case key.HashCode:
		has = "has hashCode(), but no equals()"
	}
	e := note("Key", inFile(code.Sources[key.Class]), key.Class+" "+has)
	if !key.Equals && key.Overload.Class != "" {
		return e.withCode(key.Overload)
	}
	return e
}

func keyFix(key usage.Equality) string {
	switch {
	case key.IsWhole():
		return "Check equals() and hashCode() of " + key.Class + ": both must use the same fields, " +
			"compare arrays and objects by content, and not change while it is a key."
	case key.Equals:
		return "Give " + key.Class + " a hashCode() over the fields that its equals() compares."
	case key.HashCode:
		return "Give " + key.Class + " an equals(Object) over the fields that its hashCode() uses."
	}
	return equalKeysFix(key.Class)
}

// classesEvidence says which of the given classes could not be used.
func classesEvidence(p *facts.Process) (evidence []Evidence) {
	const shown = 2
	code := p.Code
	for _, m := range code.Mismatches[:min(len(code.Mismatches), shown)] {
		differs := "has other fields than in the dump"
		if m.ByLines {
			differs = "has other lines than in the dump's stacks"
		}
		evidence = append(evidence, note("Classes", inFile(m.Source),
			filepath.Base(m.Source)+" is from another build, and is not used: "+m.Class+" "+differs))
	}
	if more := len(code.Mismatches) - shown; more > 0 {
		evidence[shown-1].Lines = append(evidence[shown-1].Lines, "and so are "+humanize.Count(more)+" more")
	}
	if len(code.Damaged) > 0 {
		evidence = append(evidence, note("Classes", inFile(bestSource(p).Path),
			humanize.Plural(len(code.Damaged), "class file")+" could not be read, such as "+filepath.Base(code.Damaged[0])))
	}
	if code.Unrelated && p.Dump != nil {
		evidence = append(evidence, note("Classes", inFile(p.Dump.Path), "the JVM had loaded none of the given classes"))
	}
	return evidence
}

// classesHint is "" unless the program's classes would take the verdict to a line.
func classesHint(p *facts.Process, v Verdict) string {
	if v.Holder == nil || p.HasPHD() || !v.Status.IsTrouble() || len(p.Code.Usages[v.Holder].Fillers) > 0 {
		return ""
	}
	class := ""
	if len(v.Holder.Contents) > 0 && origin.IsApplication(v.Holder.Contents[0].Class) {
		class = v.Holder.Contents[0].Class
	}
	for _, step := range v.Holder.Path {
		if hasOwnField(step) {
			class = step.Owner
		}
	}
	switch {
	case class == "":
		return ""
	case !p.Code.Given:
		return "Add the program's jar or folder of classes, to see the lines that fill this holder."
	case p.Code.Absent[class] && len(p.Code.Mismatches) == 0:
		return "Add the jar that has " + class + ", to see the lines that fill this holder."
	}
	return ""
}

func hasOwnField(step refpath.Step) bool { return step.Field != "" && origin.IsApplication(step.Owner) }
