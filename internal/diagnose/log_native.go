package diagnose

import (
	"strings"

	"whyoom/internal/area"
)

// nativeMemory applies when the system refused memory that no JVM flag limits.
func nativeMemory(s scene) (Verdict, bool) {
	if !s.loggedIn(area.Native) {
		return Verdict{}, false
	}
	const limits = "the process's limits (ulimit -d and -v) and the machine's free memory. A larger -Xmx makes it worse."
	culprit, fix := s.logged.at("native memory allocated"), "Free each block when it is finished with, and check "+limits
	switch {
	case strings.Contains(s.logged.Said, "Map failed"):
		culprit, fix = s.logged.at("files mapped"), "Map less at a time, since a mapping lasts until its buffer is collected. Check vm.max_map_count, "+limits
	case s.logged.Error == "":
		culprit, fix = "a request of the JVM's own, after something had taken all that the process may have", "Find what takes native memory, and check "+limits
	}
	var notes []string
	if s.dump != nil {
		notes = append(notes, "The heap dump cannot show this memory, which is outside the heap.")
	}
	return s.logged.verdict(Unexplained, "Native memory exhausted", culprit, fix, notes...), true
}
