package incident

import (
	"context"
	"errors"
	"fmt"
	"io"

	"golang.org/x/text/encoding"

	"whyoom/internal/base/humanize"
	"whyoom/internal/evidence"
	"whyoom/internal/evidence/classpath"
	"whyoom/internal/evidence/input"
	"whyoom/internal/heap"
	"whyoom/internal/heap/hprof"
	"whyoom/internal/incident/facts"
)

// Options say how to read files. The zero Options work.
type Options struct {
	// Stdin is what the path "-" stands for.
	Stdin io.Reader
	// StdinName, if set, is what a dump from there is called.
	StdinName string
	// Encoding is that of text with no byte order mark. Nil is UTF-8.
	Encoding encoding.Encoding
	// DumpNumber chooses among the dumps in one file, from 1. 0 takes the first, with a warning if there are more.
	DumpNumber int
	// Cached allows the cache of large dumps.
	Cached bool
	// Explore keeps each dump's file open, so that Incident.Heap works.
	Explore bool
	// InDepth is as in heap.Options.
	InDepth bool
	// SourceFolders have the program's source, from which a verdict shows the lines that it names.
	SourceFolders []string
	// ClassPath is that of a JVM which ran in the working folder.
	ClassPath string
	// RanHere says that the dumps are of a JVM that whyoom has just run, so that their class paths can be followed.
	RanHere bool
	// ReadText replaces evidence.Read, for a caller that also takes files of other kinds.
	ReadText func(name string, content io.Reader) ([]evidence.Text, error)

	// Progress and Warn may be nil.
	Progress heap.Progress
	Warn     func(message string)
}

func (o Options) dumpNumber() int { return max(o.DumpNumber, 1) }

func (o Options) forHeap() heap.Options {
	return heap.Options{Progress: o.Progress, InDepth: o.InDepth}
}

func (o Options) report(stage string, done, total int64) {
	if o.Progress != nil {
		o.Progress(stage, done, total)
	}
}

func (o Options) warn(format string, args ...any) {
	if o.Warn != nil {
		o.Warn(fmt.Sprintf(format, args...))
	}
}

// A Visitor takes what Walk finds. Without Text, all but dumps is an error.
type Visitor struct {
	// Dump may read the dump only until it returns, unless it calls Keep.
	Dump func(name string, dump *hprof.Dump) error
	Text func(name string, content io.Reader) error
	// Classes, if set, takes the jars and class files.
	Classes *classpath.Path
}

// Walk visits all that is in the files, folders and archives at the paths. It returns the files that gave an error.
func Walk(ctx context.Context, paths []string, options Options, visit Visitor) (skipped []facts.SkippedFile) {
	walker := input.Walker{
		Stdin:    options.Stdin,
		Classes:  visit.Classes,
		Cached:   options.Cached,
		Progress: func(done, total int64) { options.report("Reading", done, total) },
		Failed: func(name string, err error) {
			skipped = append(skipped, facts.SkippedFile{Path: name, Err: err,
				NotNeeded: errors.Is(err, evidence.ErrNotNeeded)})
		},
		Dump: func(name string, file *hprof.File) error {
			if err := ctx.Err(); err != nil {
				return err
			}
			dump, err := choose(name, file, options)
			if err != nil {
				return err
			}
			if name == input.StandardInputName && options.StdinName != "" {
				name = options.StdinName
			}
			return visit.Dump(name, dump)
		},
	}
	if visit.Text != nil {
		walker.Other = func(name string, content io.Reader) error {
			return visit.Text(name, cancellable{ctx: ctx, Reader: content})
		}
	}
	for _, path := range paths {
		options.report("Reading", 0, 0)
		walker.Walk(path)
	}
	return skipped
}

func choose(name string, file *hprof.File, options Options) (*hprof.Dump, error) {
	count := len(file.Dumps)
	if options.dumpNumber() > count {
		return nil, fmt.Errorf("there is no dump %d: it holds %s", options.DumpNumber, humanize.Plural(count, "dump"))
	}
	if count > 1 && options.DumpNumber == 0 {
		options.warn("%s holds %d dumps; this is the first, and --dump N chooses another", name, count)
	}
	return file.Dumps[options.dumpNumber()-1], nil
}

type cancellable struct {
	io.Reader
	ctx context.Context
}

func (c cancellable) Read(p []byte) (int, error) {
	if err := c.ctx.Err(); err != nil {
		return 0, err
	}
	return c.Reader.Read(p)
}

// ErrorOf joins the reasons why files were skipped, for when nothing else is left.
func ErrorOf(skipped []facts.SkippedFile) error {
	const shown = 20
	var all []error
	for _, file := range skipped[:min(len(skipped), shown)] {
		all = append(all, file)
	}
	return errors.Join(all...)
}
