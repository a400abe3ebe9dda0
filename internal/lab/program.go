package lab

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"whyoom/internal/area"
	"whyoom/internal/evidence"
	"whyoom/internal/jdk"
	"whyoom/internal/lazy"
)

// A Program is the user's own: a command that starts a JVM.
type Program struct {
	jdk.Process
	// Runtime is the JVM that it starts. If that is not Args[0], the flags go in JAVA_TOOL_OPTIONS.
	Runtime jdk.Runtime
	// Interactive leaves standard output to the terminal, unread, so that System.console() works.
	Interactive bool
}

// Run runs the program with the flags that leave evidence in its Evidence folder.
// It also returns the files that the JVM said it wrote elsewhere.
func (p Program) Run(guard *jdk.Guard) (result jdk.Result, elsewhere []string, err error) {
	flags := p.evidenceFlags()
	if p.Args[0] == p.Runtime.Java {
		p.Args = slices.Concat(p.Args[:1], flags, p.Args[1:]) // so that the user's own win
	} else {
		for i, flag := range flags {
			flags[i] = "'" + flag + "'"
		}
		p.Env = append(os.Environ(), "JAVA_TOOL_OPTIONS="+strings.Join(append(flags, os.Getenv("JAVA_TOOL_OPTIONS")), " "))
	}

	excerpts := []*excerpt{newExcerpt(filepath.Join(p.Evidence, "stderr.log"), &p.Stderr)}
	if !p.Interactive {
		excerpts = append(excerpts, newExcerpt(filepath.Join(p.Evidence, "stdout.log"), &p.Stdout))
	}
	result, err = guard.Run(p.Process)
	for _, e := range excerpts {
		err = errors.Join(err, e.finish())
		elsewhere = append(elsewhere, e.announced...)
	}
	if err == nil {
		err = result.Save(filepath.Join(p.Evidence, jdk.EndingFile))
	}
	return result, elsewhere, err
}

var ownGCLog = lazy.Regexp(`-Xloggc:|-Xlog:gc|-verbose:gc|-XX:\+PrintGC`)

func (p Program) evidenceFlags() []string {
	if !p.Runtime.HotSpot {
		return nil // OpenJ9 writes its dumps unasked
	}
	dump, crash, gcLog := jdk.DumpFile, jdk.CrashFile, jdk.GCLogFile
	if p.Args[0] != p.Runtime.Java { // a launcher may start several JVMs
		dump, crash, gcLog = "", "hs_err_%p.log", "gc_%p.log"
	}
	flags := area.FailureFlags(filepath.Join(p.Evidence, dump), filepath.Join(p.Evidence, crash))
	// Up to JDK 8 there is only one GC log, and these flags would change the user's.
	if p.Runtime.Major > 8 || !slices.ContainsFunc(append(os.Environ(), p.Args...), ownGCLog().MatchString) {
		flags = append(flags, area.GCLogFlags(p.Runtime.Major, filepath.Join(p.Evidence, gcLog), true)...)
	}
	return flags
}

// An excerpt passes a stream on, and keeps only its lines about failures: a
// server's whole output has no bound, and more secrets than a diagnosis needs.
type excerpt struct {
	path      string
	pipe      *io.PipeWriter
	done      chan struct{}
	kept      strings.Builder
	announced []string
}

const maxExcerpt = 8 << 20

var announcement = lazy.Regexp(`^Dumping heap to (.+) \.\.\.$|^# (.*hs_err.*\.log)$`)

func newExcerpt(path string, stream *io.Writer) *excerpt {
	lines, pipe := io.Pipe()
	e := &excerpt{path: path, pipe: pipe, done: make(chan struct{})}
	*stream = io.MultiWriter(*stream, pipe)
	go func() {
		defer close(e.done)
		// After a line that is too long, the program must still be able to write.
		defer io.Copy(io.Discard, lines)
		scanner := evidence.NewScanner(path)
		_ = evidence.EachLine(lines, func(number int, raw, before []byte) {
			line := string(raw)
			if scanner.Add(number, raw, before) && e.kept.Len() < maxExcerpt {
				e.kept.WriteString(line + "\n")
			}
			if strings.HasPrefix(line, "Dumping") || strings.HasPrefix(line, "# ") {
				if found := announcement().FindStringSubmatch(line); found != nil && len(e.announced) < 4 {
					e.announced = append(e.announced, found[1]+found[2])
				}
			}
		})
	}()
	return e
}

func (e *excerpt) finish() error {
	e.pipe.Close()
	<-e.done
	if e.kept.Len() == 0 {
		return nil
	}
	if err := os.WriteFile(e.path, []byte(e.kept.String()), 0o600); err != nil {
		return fmt.Errorf("cannot keep the program's errors: %w", err)
	}
	return nil
}
