package diagnose

import (
	"slices"
	"strings"

	"whyoom/internal/area"
	"whyoom/internal/evidence"
	"whyoom/internal/evidence/ending"
	"whyoom/internal/words"
)

func (s scene) crashed() bool {
	return slices.ContainsFunc(s.Texts, func(t evidence.Text) bool { return t.Crash != nil })
}

// endedWith returns the text that says the JVM ended with that status by itself.
func (s scene) endedWith(status int) (evidence.Text, bool) {
	for _, text := range s.Texts {
		if text.Ending != nil && text.Ending.Status == status && text.Ending.Stopped == "" {
			return text, true
		}
	}
	return evidence.Text{}, false
}

func (s scene) endedBadly() bool {
	_, silent := silentCrash(s)
	return silent
}

// silentCrash applies when a signal ended the JVM and it said nothing.
func silentCrash(s scene) (Verdict, bool) {
	if text, ok := s.endedWith(ending.Segfault); ok && !s.crashed() {
		const reason = "The JVM reports every other crash in an hs_err file. It cannot when there is no stack left to do so."
		return Verdict{
			Area: area.Stack, Kind: Recursion, Confidence: Medium, Summary: "Stack overflow in native code",
			Culprit: "a native library's recursion, or its large local variables", Fix: area.Get(area.NativeStack).Causes[0].Fix,
			Evidence: []Evidence{{"Ending", []string{text.Ending.String() + ", with no Java error and no hs_err file.", reason}, text.Path, 1}},
			Next:     []string{"whyoom", "explain", string(area.NativeStack)},
		}, true
	}
	if text, ok := s.endedWith(ending.Killed); ok && !slices.ContainsFunc(s.Texts, countsNoKill) {
		return Verdict{
			Area: area.Unknown, Kind: Unexplained, Confidence: Low, Summary: "Something killed the JVM, perhaps the kernel for its memory",
			Fix:      "Look for \"Killed process\" in the output of `dmesg` or `journalctl -k`, and give whyoom those lines.",
			Evidence: []Evidence{{"Ending", []string{text.Ending.String() + ", which a person or a supervisor can send too."}, text.Path, 1}},
			Next:     []string{"whyoom", "explain", string(area.Container)},
		}, true
	}
	return Verdict{}, false
}

func countsNoKill(t evidence.Text) bool { return t.Cgroup.KillsLine > 0 && t.Cgroup.Kills == 0 }

// noSignOfFailure is what is left. It is sure only of a JVM that is known to have ended well.
func noSignOfFailure(s scene) (Verdict, bool) {
	v := Verdict{
		Area: area.None, Kind: NoFailure, Confidence: Low, Summary: "No memory failure: these files have no message of one",
		Fix: "Nothing needs fixing on this evidence.",
	}
	if s.gc != nil {
		v.Summary, v.Confidence = "No memory failure: the collector keeps up", Medium
	}
	if _, ok := s.endedWith(0); ok {
		v.Confidence = High
	}
	for _, text := range s.Texts {
		if text.Threads != nil && text.Threads.Deadlocks > 0 {
			line := words.Plural(text.Threads.Deadlocks, "deadlock") + ", among " + strings.Join(text.Threads.Deadlocked, ", ")
			v.Evidence = append(v.Evidence, Evidence{"Deadlock", []string{line}, text.Path, text.Threads.Line})
			v.Fix = "Memory needs no fixing on this evidence, but the deadlock does: take those locks in one order."
		}
		if killedOthersOnly(text) {
			victim := text.Kernel.Kills[0]
			v.Summary, v.Fix = "No JVM failed: the kernel killed another program for its memory", "If a JVM shares that machine or container, check that both fit."
			v.Evidence = append(v.Evidence, Evidence{"Kernel", []string{"killed " + victim.Name + ", which had " + words.Bytes(victim.Resident)}, text.Path, victim.Line})
		}
		if text.Crash != nil {
			v.Summary, v.Fix = "No memory failure: the JVM crashed for another reason", "Start from the \"Problematic frame\" in the hs_err file."
		}
		if text.Ending != nil {
			v.Evidence = append(v.Evidence, Evidence{"Ending", []string{text.Ending.String()}, text.Path, 1})
		}
	}
	return v, true
}
