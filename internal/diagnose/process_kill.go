package diagnose

import (
	"whyoom/internal/area"
	"whyoom/internal/words"
)

// containerKill applies when the kernel ended the JVM, and no Java error came first.
func containerKill(s scene) (Verdict, bool) {
	v := Verdict{
		Area: area.Container, Kind: Unexplained, Confidence: High, Summary: "The kernel killed the JVM for its memory",
		Culprit: "the process as a whole: the heap and everything outside it",
		Fix:     area.Get(area.Container).Causes[0].Fix + " If it is killed again, something outside the heap is growing.",
		Next:    []string{"whyoom", "explain", string(area.Container)},
	}
	if s.logged != nil && s.logged.Nature != area.Aside && !s.loggedIn(area.Container) || s.dump != nil && s.dump.failed() {
		return Verdict{}, false
	}
	for _, text := range s.Texts {
		if group := text.Cgroup; group.Kills > 0 {
			line := "the cgroup counts " + words.Plural(int(group.Kills), "kill") + " for memory"
			if group.Limit > 0 {
				line += ", at a limit of " + words.Bytes(group.Limit)
			}
			v.Evidence = append(v.Evidence, Evidence{"Kernel", []string{line, "A kill leaves no Java error and no dump."}, text.Path, group.KillsLine})
		}
	}
	return v, len(v.Evidence) > 0 || s.loggedIn(area.Container)
}
