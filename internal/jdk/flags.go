package jdk

import (
	"regexp"
	"slices"

	"whyoom/internal/lazy"
)

// The usual names of the files that a run leaves.
const (
	DumpFile   = "heap.hprof"
	CrashFile  = "hs_err.log"
	GCLogFile  = "gc.log"
	EndingFile = "exit.txt"
)

var (
	collectorFlag = lazy.Regexp(`^-XX:\+Use(Serial|Parallel|ParallelOld|ConcMarkSweep|G1|Z|Shenandoah|Epsilon)GC$`)
	maxHeapFlag   = lazy.Regexp(`^-Xmx|^-XX:MaxHeapSize=`)
	minHeapFlag   = lazy.Regexp(`^-Xms`)
)

// Override returns base followed by the user's flags. Mostly the later flag
// wins; this drops those of base that would instead keep the JVM from starting.
func Override(base, user []string) []string {
	userSets := func(flag func() *regexp.Regexp) bool { return slices.ContainsFunc(user, flag().MatchString) }
	kept := slices.DeleteFunc(slices.Clone(base), func(flag string) bool {
		return collectorFlag().MatchString(flag) && userSets(collectorFlag) || minHeapFlag().MatchString(flag) && userSets(maxHeapFlag)
	})
	return append(kept, user...)
}
