package diagnose

import (
	"slices"

	"whyoom/internal/area"
	"whyoom/internal/evidence"
	"whyoom/internal/evidence/ending"
)

func (s scene) crashed() bool {
	return slices.ContainsFunc(s.Texts, func(t evidence.Text) bool { return t.Crashed })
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
	if text, ok := s.endedWith(ending.Killed); ok && (text.Cgroup.KillsLine == 0 || text.Cgroup.Kills > 0) {
		return Verdict{
			Area: area.Unknown, Kind: Unexplained, Confidence: Low, Summary: "Something killed the JVM, perhaps the kernel for its memory",
			Fix:      "Look for \"Killed process\" in the output of `dmesg` or `journalctl -k`, and give whyoom those lines.",
			Evidence: []Evidence{{"Ending", []string{text.Ending.String() + ", which a person or a supervisor can send too."}, text.Path, 1}},
			Next:     []string{"whyoom", "explain", string(area.Container)},
		}, true
	}
	return Verdict{}, false
}

// noSignOfFailure is what is left. It is sure only of a JVM that is known to have ended well.
func noSignOfFailure(s scene) (Verdict, bool) {
	v := Verdict{
		Area: area.None, Kind: NoFailure, Confidence: Low, Summary: "No memory failure: these files have no message of one",
		Fix: "Nothing needs fixing on this evidence.",
	}
	if _, ok := s.endedWith(0); ok {
		v.Confidence = High
	}
	for _, text := range s.Texts {
		if text.Crashed {
			v.Summary, v.Fix = "No memory failure: the JVM crashed for another reason", "Start from the \"Problematic frame\" in the hs_err file."
		}
		if text.Ending != nil {
			v.Evidence = append(v.Evidence, Evidence{"Ending", []string{text.Ending.String()}, text.Path, 1})
		}
	}
	return v, true
}
