package cli

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"golang.org/x/text/encoding"

	"whyoom/internal/base/humanize"
	"whyoom/internal/diagnose/rules"
	"whyoom/internal/evidence"
	"whyoom/internal/incident"
	"whyoom/internal/jvm/manifest"
	"whyoom/internal/jvm/plan"
	"whyoom/internal/jvm/sizing"
)

// read returns a request for each JVM in the manifests at the paths or, with no manifest, for the one in the evidence.
func (p *planner) read(ctx context.Context, paths []string) ([]plan.Request, error) {
	manifests := &manifestReader{encoding: p.options.Encoding}
	p.options.ReadText = manifests.read
	loaded, err := p.load(ctx, paths...)
	none, onlyManifests := errors.AsType[incident.NoEvidence](err)
	if err == nil {
		defer loaded.Close()
	}
	if len(manifests.broken) > 0 {
		return nil, workError{errors.Join(manifests.broken...)}
	}
	if err != nil && (!onlyManifests || !manifests.any) {
		return nil, err
	}
	var observed plan.Request
	skipped := none.Skipped
	if !onlyManifests {
		observed, skipped = rules.PlanRequest(rules.Judge(loaded.Incident).Outcome), loaded.Skipped
	}
	for _, file := range skipped {
		p.warn("skipped %v", file)
	}
	if containers := manifests.Containers(); len(containers) > 0 || onlyManifests {
		return p.requestsFor(containers, observed)
	}
	if observed.JDK == 0 && p.given.JDK == 0 {
		observed.JDK = plan.LikelyJDK(observed.Args)
		observed.Assumed = append(observed.Assumed,
			fmt.Sprintf("JDK %d, since the evidence names none; --jdk gives another.", observed.JDK))
	}
	observed.Assumed = append(observed.Assumed, "The JVM has no memory flags but those in the evidence.")
	return []plan.Request{observed}, nil
}

// A manifestReader takes the Kubernetes manifests among the files, and reads the rest as evidence.
type manifestReader struct {
	manifest.Set
	encoding encoding.Encoding
	any      bool
	broken   []error
}

func (m *manifestReader) read(name string, content io.Reader) ([]evidence.Text, error) {
	text := bufio.NewReaderSize(evidence.Decoded(content, m.encoding), manifest.Sampled)
	if start, _ := text.Peek(manifest.Sampled); !manifest.Is(start) {
		return evidence.ReadKnown(name, text, nil)
	}
	m.any = true
	whole, err := readAtMost(text, manifest.MaxSize)
	if err == nil {
		err = m.Add(whole)
	}
	if err != nil {
		m.broken = append(m.broken, about(name, err))
	}
	return nil, nil
}

func (p *planner) requestsFor(containers []manifest.Container, observed plan.Request) ([]plan.Request, error) {
	containers, err := manifest.Choose(containers, p.container)
	if err != nil {
		return nil, workError{err}
	}
	var requests []plan.Request
	for _, c := range containers {
		if c.Err != nil && p.given.Memory == 0 {
			return nil, workError{fmt.Errorf("%s: %w", c.Name, c.Err)}
		}
		if c.Memory == 0 && p.given.Memory == 0 {
			c.Warnings = append(c.Warnings, c.NoLimit())
		}
		if len(containers) == 1 { // with more, nothing says whose the evidence is
			c.Load, c.JDK = observed.Load, cmp.Or(observed.JDK, c.JDK)
			c.Incident, c.Blamed = observed.Incident, observed.Blamed
		}
		requests = append(requests, c.Request)
	}
	return requests, nil
}

func readAtMost(text io.Reader, most int) (string, error) {
	whole, err := io.ReadAll(io.LimitReader(text, int64(most)+1))
	if len(whole) > most {
		return "", errors.New("it is larger than " + humanize.Bytes(uint64(most)))
	}
	return string(whole), err
}

// withOptionsFiles does work with a JVM's options, and reads into files those that they turn out to name.
func withOptionsFiles[T any](r *inputReader, files *map[string]string, work func() (T, error)) (T, error) {
	if *files == nil {
		*files = map[string]string{}
	}
	for {
		result, err := work()
		name, missing := errors.AsType[sizing.MissingFile](err)
		if !missing {
			return result, err
		}
		(*files)[string(name)], err = r.readOptionsFile(string(name))
		if err != nil {
			return result, err
		}
	}
}

func (r *inputReader) readOptionsFile(name string) (string, error) {
	const largest = 16 << 20
	file, err := os.Open(name)
	if err != nil {
		return "", fmt.Errorf("cannot read the file of options: %w", err)
	}
	defer file.Close()
	r.optionsFiles = append(r.optionsFiles, name)
	text, err := readAtMost(evidence.Decoded(file, r.options.Encoding), largest)
	if err != nil {
		return "", about(name, err)
	}
	return text, nil
}
