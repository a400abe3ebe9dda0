package diagnose

import (
	"whyoom/internal/heap"
	"whyoom/internal/trail"
)

// requestData applies when the holder is a local variable of a method that
// returns, so that it would have been freed had the work finished.
func requestData(d Dump) (Verdict, bool) {
	top := d.Holders[0]
	frame := localFrame(top.Trail)
	switch {
	case frame == nil:
		return Verdict{}, false
	case top.Similar > 1:
		return d.blameHolder(ConcurrentRequests, "many threads at once, each with its own data",
			"Limit how many of these run at the same time, or make each hold less by working in pieces. "+
				"Raise -Xmx only to fit a limited number of them."), true
	case frame.Method == "main" || frame.Method == "run": // these last as long as the program
		return Verdict{}, false
	}
	return d.blameHolder(HugeRequest, "one piece of work holds too much",
		"Have this method work in pieces, by paging or streaming, and limit the size of its input. "+
			"Raise -Xmx only if it needs all of it at once."), true
}

func localFrame(t trail.Trail) *heap.Frame {
	if len(t) > 1 && t[1].Frame != nil && !heap.IsPlatformClass(t[1].Frame.Class) {
		return t[1].Frame
	}
	return nil
}
