package sizing

import (
	_ "embed"
	"slices"
	"strings"
)

//go:generate go run ../../../tools/makeflags

//go:embed flags.txt
var flagTable string

// tabledJDKs are the versions that the table has a status for.
var tabledJDKs = []int{7, 8, 11, 17, 21, 25}

// A Status is what a JDK does with a flag.
type Status byte

// The statuses, as the table writes them.
const (
	Taken        Status = 'y'
	Diagnostic   Status = 'd' // taken after -XX:+UnlockDiagnosticVMOptions
	Experimental Status = 'e' // taken after -XX:+UnlockExperimentalVMOptions
	Ignored      Status = 'i' // with a warning
	Unrecognized Status = '-'
	// Unlisted is a flag that no OpenJDK has, though a vendor's may.
	Unlisted Status = '?'
)

// The kinds of value, as the table writes them.
const (
	switchKind  = 'b'
	integerKind = 'n'
	floatKind   = 'f'
)

// A change is a flag's status from a JDK on.
type change struct {
	since  int
	status Status
}

// histories date the changes of the flags that matter most here, which the
// table knows only to within some versions. Before its first, a flag is unrecognized.
var histories = map[string][]change{
	"PermSize":                    {{6, Taken}, {8, Ignored}, {17, Unrecognized}},
	"MaxPermSize":                 {{6, Taken}, {8, Ignored}, {17, Unrecognized}},
	"UseParNewGC":                 {{6, Taken}, {10, Ignored}, {11, Unrecognized}},
	"UseConcMarkSweepGC":          {{6, Taken}, {14, Ignored}, {15, Unrecognized}},
	"UseG1GC":                     {{6, Experimental}, {7, Taken}},
	"UseZGC":                      {{11, Experimental}, {15, Taken}},
	"ZGenerational":               {{21, Taken}, {24, Ignored}},
	"UseShenandoahGC":             {{11, Taken}, {12, Experimental}, {15, Taken}},
	"UseEpsilonGC":                {{11, Experimental}},
	"UseCompactObjectHeaders":     {{24, Experimental}, {25, Taken}},
	"UseCGroupMemoryLimitForHeap": {{8, Experimental}, {11, Unrecognized}},
	"UseContainerSupport":         {{8, Taken}, {9, Unrecognized}, {10, Taken}},
	"MaxRAMPercentage":            {{8, Taken}, {9, Unrecognized}, {10, Taken}},
	"UnlockExperimentalVMOptions": {{6, Taken}},
	"UnlockDiagnosticVMOptions":   {{6, Taken}},
	"MinHeapSize":                 {{13, Taken}},
}

// StatusOf returns what a JDK does with a flag. Between two tabled versions, the more lenient one counts.
func StatusOf(name string, jdk int) Status {
	status, _ := lookUp(name, jdk)
	return status
}

func lookUp(name string, jdk int) (status Status, kind byte) {
	_, row, listed := strings.Cut(flagTable, "\n"+name+" ")
	if !listed || strings.ContainsAny(name, " \n") {
		if name != "" && strings.Contains(strings.ToLower(flagTable), "\n"+strings.ToLower(name)+" ") {
			return Unrecognized, 0 // a slip of the shift key is no vendor's flag
		}
		return Unlisted, 0
	}
	kind, statuses := row[0], row[2:]
	if history, dated := histories[name]; dated {
		status = Unrecognized
		for _, change := range history {
			if jdk >= change.since {
				status = change.status
			}
		}
		return status, kind
	}
	if strings.HasPrefix(name, "Shenandoah") && jdk == 11 {
		jdk = 17 // most builds of 11 have it
	}
	later, exact := slices.BinarySearch(tabledJDKs, jdk)
	status = Status(statuses[later])
	if !exact && later > 0 {
		const leniency = "ydei-"
		status = Status(leniency[min(strings.IndexByte(leniency, statuses[later-1]), strings.IndexByte(leniency, statuses[later]))])
	}
	return status, kind
}
