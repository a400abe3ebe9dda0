package diagnose

import (
	"regexp"
	"strconv"

	"whyoom/internal/area"
	"whyoom/internal/words"
)

// directFigures are in the JDK's message from 13 on, and in Netty's: the request, the use and the limit.
var directFigures = regexp.MustCompile(`(\d+) byte.*: (\d+), \w+: (\d+)`)

// directMemory applies when direct buffers reached their own limit.
func directMemory(s scene) (Verdict, bool) {
	if !s.loggedIn(area.Direct) {
		return Verdict{}, false
	}
	flag := area.Get(area.Direct).LimitFlag()
	kind, story, notes := Unexplained, "Direct memory exhausted", []string{}
	fix := "Release or reuse direct buffers. If they are all needed, raise " + flag + "."
	if found := directFigures.FindStringSubmatch(s.logged.Said); found != nil {
		var n [3]uint64
		for i := range n {
			n[i], _ = strconv.ParseUint(found[i+1], 10, 64)
		}
		notes = append(notes, words.Bytes(n[0])+" more was asked for, with "+words.Bytes(n[1])+" of "+words.Bytes(n[2])+" in use.")
		if n[0] > n[2]/2 {
			kind, story, fix = HugeAllocation, story+": one huge buffer", "Check the size that this code asks for. Raise "+flag+" only if it needs that much at once."
		}
	}
	return s.logged.verdict(kind, story, s.logged.at("direct buffers allocated"), fix, notes...), true
}
