package diagnose

import "whyoom/internal/heap"

// requestData applies when the holder is a local variable of a method that
// returns, so that it would have been freed had the work finished.
func requestData(d Dump) (Verdict, bool) {
	top := d.Holders[0]
	if len(top.Trail) < 2 || top.Trail[1].Via != heap.ViaLocal {
		return Verdict{}, false
	}
	switch local := top.Trail[1]; {
	case local.Lasting && top.Similar == 1:
		return Verdict{}, false
	case top.Similar > 1:
		return d.blameHolder(ConcurrentRequests, "many threads at once, each with its own data",
			"Limit how many of these run at the same time, or make each hold less by working in pieces. "+
				"Raise -Xmx only to fit a limited number of them."), true
	}
	return d.blameHolder(HugeRequest, "one piece of work holds too much",
		"Have this method work in pieces, by paging or streaming, and limit the size of its input. "+
			"Raise -Xmx only if it needs all of it at once."), true
}
