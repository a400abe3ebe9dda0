package capture

import (
	"bufio"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"
)

// mostGCLog is how much of the end of a GC log is kept.
const mostGCLog = 64 << 20

// addGCLog numbers the files of a rotated set by their age, whatever their own names.
func (c *capture) addGCLog() {
	type log struct {
		*os.File
		os.FileInfo
	}
	var logs []log
	for _, file := range c.gcLog {
		if info, err := file.Stat(); err == nil && info.Size() > 0 {
			logs = append(logs, log{file, info})
		}
	}
	slices.SortStableFunc(logs, func(a, b log) int { return b.ModTime().Compare(a.ModTime()) })
	room := int64(mostGCLog)
	for i, l := range logs {
		// The JVM keeps the last run's file in the same set.
		if room == 0 || i > 0 && l.ModTime().Before(c.jvm.Started) {
			break
		}
		kept := min(room, l.Size())
		content := bufio.NewReader(io.NewSectionReader(l.File, l.Size()-kept, kept))
		if kept < l.Size() {
			_, _ = content.ReadString('\n') // the rest of a line
		}
		name := "gc.log"
		if i > 0 {
			name += "." + strconv.Itoa(i)
		}
		c.archive.add(name, withPlainFlags(content))
		room -= kept
	}
}

// withPlainFlags filters the line in which JDK 8 repeats its flags, at the head of each file.
func withPlainFlags(log *bufio.Reader) io.Reader {
	const label, within = "CommandLine flags:", 6
	var head strings.Builder
	for range within {
		line, _ := log.ReadString('\n') // an error comes again with the rest
		if flags, found := strings.CutPrefix(line, label); found {
			line = label + " " + strings.Join(plainFlags(strings.Fields(flags)), " ") + "\n"
		}
		head.WriteString(line)
	}
	return io.MultiReader(strings.NewReader(head.String()), log)
}
