package plan

import (
	"cmp"
	"fmt"
	"strings"

	"whyoom/internal/base/align"
	"whyoom/internal/base/humanize"
	"whyoom/internal/jvm/sizing"
)

// A Load is what the application uses besides the heap, which the flags do not show. Zero is unknown.
type Load struct {
	Classes int `json:"classes"`
	// Threads are the application's, without the JVM's own.
	Threads int    `json:"threads"`
	Direct  uint64 `json:"direct"`
	// Metaspace and Code, where they were measured, count instead of what the classes suggest.
	Metaspace uint64 `json:"metaspace,omitempty"`
	Code      uint64 `json:"code,omitempty"`
}

// Check refuses a load that no JVM has.
func (l Load) Check() error {
	const (
		maxCount = 100_000_000
		maxBytes = 1 << 50
	)
	badCount := min(l.Classes, l.Threads) < 0 || max(l.Classes, l.Threads) > maxCount
	if badCount || max(l.Direct, l.Metaspace, l.Code) > maxBytes {
		return fmt.Errorf("there can be 0 to %s classes or threads, and up to %s of buffers, Metaspace or code",
			humanize.Count(maxCount), humanize.Bytes(maxBytes))
	}
	return nil
}

// Or returns the load, with what it does not know taken from other.
func (l Load) Or(other Load) Load {
	return Load{
		Classes:   cmp.Or(l.Classes, other.Classes),
		Threads:   cmp.Or(l.Threads, other.Threads),
		Direct:    cmp.Or(l.Direct, other.Direct),
		Metaspace: cmp.Or(l.Metaspace, other.Metaspace),
		Code:      cmp.Or(l.Code, other.Code),
	}
}

// Over is Or for a load that the user gives. Its classes also replace the sizes that were measured for others.
func (l Load) Over(measured Load) Load {
	if l.Classes > 0 {
		measured.Metaspace, measured.Code = 0, 0
	}
	return l.Or(measured)
}

// Options returns what is known of the load as the options of `whyoom plan`.
func (l Load) Options() (options []string) {
	count := func(option string, count int) {
		if count > 0 {
			options = append(options, option, fmt.Sprint(count))
		}
	}
	size := func(option string, bytes uint64) {
		if bytes > 0 {
			options = append(options, option, FlagSize(align.Up(bytes, kib)))
		}
	}
	count("--classes", l.Classes)
	count("--threads", l.Threads)
	size("--direct", l.Direct)
	size("--metaspace", l.Metaspace)
	size("--code", l.Code)
	return options
}

// UsualLoad is the load of a typical service that is given this much memory.
func UsualLoad(memory uint64) Load {
	mebibytes := memory / mib
	classes := align.Down(mebibytes*16, 500)
	threads := align.Down(mebibytes/8, 10)
	direct := align.Down(memory/64, mib)
	return Load{
		Classes: int(min(max(classes, 1000), 20_000)),
		Threads: int(min(max(threads, 10), 200)),
		Direct:  min(max(direct, mib), 256*mib),
	}
}

// orUsual fills in what is unknown. A limit on direct memory says that the application needs no more.
func (l Load) orUsual(jvm sizing.JVM) Load {
	usual := UsualLoad(jvm.Memory)
	usual.Direct = min(usual.Direct, jvm.Direct.Limit)
	return l.Or(usual)
}

// assumptions lists the parts of the completed load that l did not have.
func (l Load) assumptions(completed Load) []string {
	var guessed []string
	if l.Classes == 0 {
		guessed = append(guessed, humanize.Plural(completed.Classes, "class"))
	}
	if l.Threads == 0 {
		guessed = append(guessed, humanize.Plural(completed.Threads, "thread"))
	}
	if l.Direct == 0 {
		guessed = append(guessed, humanize.Bytes(completed.Direct)+" of direct buffers")
	}
	if len(guessed) == 0 {
		return nil
	}
	const reason = ", as is usual for a service of this size; --classes, --threads and --direct give your own."
	return []string{strings.Join(guessed, ", ") + reason}
}
