package diagnose

import (
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"

	"whyoom/internal/area"
	"whyoom/internal/evidence"
	"whyoom/internal/evidence/applog"
	"whyoom/internal/evidence/gclog"
	"whyoom/internal/evidence/hserr"
	"whyoom/internal/evidence/jvmflags"
	"whyoom/internal/evidence/nmt"
)

// A scene is the part of an Incident that the verdict is about.
type scene struct {
	Incident
	logged *logged // the first failure in any text
	dump   *Dump   // the first that shows a failure, or else the last
	gc     *gcFacts
	flags  jvmflags.Flags
	hints  found[applog.Hints]
	crash  found[hserr.Crash]
	nmt    found[nmt.Report]
}

// found is facts and their file. The facts are nil where no file has them.
type found[T any] struct {
	facts *T
	path  string
}

// find prefers the file with the failure, and else takes the last.
func find[T any](s scene, pick func(*evidence.Text) *T) (result found[T]) {
	for i, text := range s.Texts {
		if facts := pick(&s.Texts[i]); facts != nil {
			if result = (found[T]{facts, text.Path}); s.logged != nil && s.logged.path == text.Path {
				break
			}
		}
	}
	return result
}

func onlyIf[T any](has bool, facts *T) *T {
	if !has {
		return nil
	}
	return facts
}

func newScene(incident Incident) scene {
	s := scene{Incident: incident, flags: jvmflags.Flags{}, gc: mostTellingGC(incident.Texts)}
	for _, text := range s.Texts {
		maps.Copy(s.flags, text.Flags)
		for _, first := range text.FirstFailures() {
			if first.Area == area.Container && killedOthersOnly(text) {
				continue
			}
			if s.logged == nil || precedes(logged{first, text.Path}, *s.logged) {
				s.logged = newLogged(first, text.Path)
			}
		}
	}
	if n := len(s.Dumps); n > 0 {
		if s.dump = &s.Dumps[n-1]; slices.ContainsFunc(s.Dumps, Dump.failed) {
			s.dump = &s.Dumps[slices.IndexFunc(s.Dumps, Dump.failed)]
		}
	}
	// A stack overflow ends one task and exhausts nothing, so it cannot be why a dump was written.
	if s.loggedIn(area.Stack) && s.dump != nil && s.dump.failed() {
		s.logged = firstOutOfMemory(s.Texts)
	}
	s.hints = find(s, func(t *evidence.Text) *applog.Hints {
		return onlyIf(t.Hints.Redeploys > 0 || t.Hints.BufferLeakLine > 0 || t.Hints.RefusedCommit > 0, &t.Hints)
	})
	s.crash = find(s, func(t *evidence.Text) *hserr.Crash { return onlyIf(t.Crash != nil && t.Crash.MemoryFailure, t.Crash) })
	s.nmt = find(s, func(t *evidence.Text) *nmt.Report { return onlyIf(t.NMT != nil && t.NMT.Enabled, t.NMT) })
	return s
}

func firstOutOfMemory(texts []evidence.Text) *logged {
	for _, text := range texts {
		if i := slices.IndexFunc(text.Failures, func(f applog.Failure) bool { return f.Error == area.OutOfMemoryError }); i >= 0 {
			return newLogged(text.Failures[i], text.Path)
		}
	}
	return nil
}

func (d Dump) failed() bool { return d.Failure != nil }

func (s scene) loggedIn(id area.ID) bool { return s.logged != nil && s.logged.Area == id }

// precedes orders failures by time where they have one, and else by how much they tell.
func precedes(a, b logged) bool {
	switch {
	case (a.Nature == area.Aside) != (b.Nature == area.Aside):
		return b.Nature == area.Aside
	case a.Area != b.Area && (a.Time.Earlier(b.Time) || b.Time.Earlier(a.Time)):
		return a.Time.Earlier(b.Time)
	case a.Area != b.Area && a.path == b.path:
		return a.Line < b.Line
	}
	return len(a.Frames) > 0 && len(b.Frames) == 0
}

var rotation = regexp.MustCompile(`(\.\d+|\.current|\.gz|\.zst)+$`)

// mostTellingGC joins each rotated set, and keeps other logs apart, since they may be other processes'.
func mostTellingGC(texts []evidence.Text) (best *gcFacts) {
	sets := map[string][]gclog.Log{}
	for _, text := range texts {
		if text.GC != nil {
			name := rotation.ReplaceAllString(text.Path, "")
			sets[name] = append(sets[name], *text.GC)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(sets)) {
		if facts := (&gcFacts{gclog.Join(sets[name]).Summarize()}); best == nil || facts.gravity() >= best.gravity() {
			best = facts
		}
	}
	return best
}

func place(path string, line int) string { return filepath.Base(path) + ":" + strconv.Itoa(line) }
