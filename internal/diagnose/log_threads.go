package diagnose

import "whyoom/internal/area"

// noMoreThreads applies when the system refused a thread. The message cannot say which limit that was.
func noMoreThreads(s scene) (Verdict, bool) {
	if !s.loggedIn(area.Threads) {
		return Verdict{}, false
	}
	return s.logged.verdict(Unexplained, "The system refused another thread", s.logged.at("threads started"),
		"Start fewer threads, with one bounded pool. If the number is right, raise the limit that it met: "+
			"ulimit -u, the container's pids limit, or the memory for stacks. A larger -Xmx does not help."), true
}
