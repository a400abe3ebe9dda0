package cli

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/encoding"

	"whyoom/internal/base/lazy"
	"whyoom/internal/diagnose"
	"whyoom/internal/diagnose/rules"
	"whyoom/internal/evidence"
	"whyoom/internal/evidence/gclog"
	"whyoom/internal/evidence/input"
	"whyoom/internal/incident"
	"whyoom/internal/incident/facts"
	"whyoom/internal/jvm/sizing"
	"whyoom/internal/learn/forecast"
	"whyoom/internal/learn/sim"
	"whyoom/internal/learn/sim/workload"
	"whyoom/internal/ui/report"
)

// A simulated program is a scenario, a workload file or the program of an incident.
type simulated struct {
	name     string
	scenario bool
	text     []byte
	incident *diagnose.Outcome
}

func (s simulated) show(out io.Writer, options sim.Options) error {
	if s.incident != nil {
		s.text = forecast.Workload(*s.incident, forecast.Settings{Options: options})
	}
	for line := range strings.Lines(string(s.text)) {
		if _, err := fmt.Fprintln(out, report.Visible(strings.TrimRight(line, "\r\n"))); err != nil {
			return workError{err}
		}
	}
	return nil
}

func (s simulated) run(ctx context.Context, options sim.Options) (sim.Result, error) {
	if s.scenario {
		return sim.RunScenario(ctx, s.name, options)
	}
	if s.incident != nil {
		return forecast.Run(ctx, *s.incident, forecast.Settings{Options: options})
	}
	result, err := sim.Run(ctx, s.text, options)
	if wrong := new(workload.Error); errors.As(err, &wrong) {
		return result, about(s.name, err)
	}
	result.Workload = cmp.Or(result.Workload, filepath.Base(s.name))
	return result, err
}

// simulated finds the scenario, the workload or the incident that the names stand for.
func (r *inputReader) simulated(ctx context.Context, names []string) (simulated, error) {
	_, unknown := findScenario(names[0])
	if unknown == nil && len(names) == 1 {
		text, err := sim.ScenarioWorkload(names[0])
		return simulated{name: names[0], scenario: true, text: text}, err
	}
	if _, err := os.Stat(names[0]); err != nil && names[0] != input.StandardInput &&
		!strings.ContainsAny(names[0], `./\`) {
		return simulated{}, cmp.Or(unknown, fmt.Errorf("give one scenario, and no %s with it", names[len(names)-1]))
	}
	return r.simulatedFiles(ctx, names)
}

var (
	errNoWorkload = fmt.Errorf("line 1: this is not a GC log or other evidence of a failure, "+
		"and a workload starts with \"version: %d\"", workload.Version)
	errDifferentJVMs = errors.New(
		"these GC logs are of different JVMs, going by their versions, collectors or heap limits; give one JVM's")
)

// A workloadReader sets aside the workloads among a command's files, and reads the others as evidence.
type workloadReader struct {
	encoding  encoding.Encoding
	workloads []simulated
}

var workloadKey = lazy.Regexp(`(?m)^\W*(version|activities):`)

func (w *workloadReader) read(name string, content io.Reader) ([]evidence.Text, error) {
	content = evidence.Decoded(content, w.encoding)
	start, err := io.ReadAll(io.LimitReader(content, workload.MaxSize+1))
	if err != nil {
		return nil, err
	}
	if _, wrong := workload.Parse(start, 0, sizing.DefaultJDK); wrong != nil {
		texts, err := evidence.Read(name, io.MultiReader(bytes.NewReader(start), content), nil)
		// What looks like a workload gets that reader's own error, later.
		isYAML := filepath.Ext(name) == ".yaml" || filepath.Ext(name) == ".yml"
		if slices.ContainsFunc(texts, isOfARun) || !isYAML && !workloadKey().Match(start) {
			return texts, err
		}
	}
	w.workloads = append(w.workloads, simulated{name: name, text: start})
	return nil, nil
}

func isOfARun(text evidence.Text) bool {
	return text.GC != nil || len(text.Failures) > 0 || text.Container != nil || text.Recording != nil
}

func (r *inputReader) simulatedFiles(ctx context.Context, names []string) (simulated, error) {
	files := &workloadReader{encoding: r.options.Encoding}
	r.options.ReadText = files.read
	loaded, err := r.load(ctx, names...)
	none, isEmpty := errors.AsType[incident.NoEvidence](err)
	if err != nil && (!isEmpty || len(none.Skipped) > 0 || len(files.workloads) == 0) {
		return simulated{}, err
	}
	if err == nil {
		defer loaded.Close()
		subject := forecast.Subject(rules.Judge(loaded.Incident))
		if p := subject.Process; p.GC != nil || p.Dump != nil || subject.Verdict.Status.IsTrouble() {
			return r.simulatedIncident(loaded.Incident, subject)
		}
		if len(loaded.Texts) > 0 {
			return simulated{}, workError{about(loaded.Texts[0].Path, errNoWorkload)}
		}
	}
	if len(files.workloads) != 1 {
		return simulated{}, workError{errors.New("give one workload, or the evidence of one incident")}
	}
	return files.workloads[0], nil
}

func (r *inputReader) simulatedIncident(all *facts.Incident, subject diagnose.Outcome) (simulated, error) {
	for _, file := range all.Unreadable() {
		r.warn("%v", file)
	}
	// Nothing says which of several JVMs is meant, unless one has failed.
	if logs := (facts.Group{Texts: all.Texts}).GCLogs(); len(logs) > 1 && subject.Verdict.Status != diagnose.Failed {
		set := gclog.Join(logs)
		if slices.ContainsFunc(logs, func(log gclog.Log) bool { return !log.Fits(set) }) {
			return simulated{}, workError{errDifferentJVMs}
		}
	}
	return simulated{incident: &subject}, nil
}
