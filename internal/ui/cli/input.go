package cli

import (
	"context"
	"errors"

	"github.com/spf13/cobra"
	"golang.org/x/text/encoding/htmlindex"

	"whyoom/internal/base/cache"
	"whyoom/internal/heap"
	"whyoom/internal/incident"
	"whyoom/internal/incident/facts"
	"whyoom/internal/ui/explorer"
	"whyoom/internal/ui/verdict"
)

// inputReader has the flags that say how to read a command's files, and shows progress while they are read.
type inputReader struct {
	Streams
	options  incident.Options
	number   uint // of the dump in a file with several, from 1; 0 if not chosen
	progress *progress
	// optionsFiles are the files of JVM options that were read.
	optionsFiles []string
}

func newInputReader(command *cobra.Command, streams Streams) *inputReader {
	r := &inputReader{Streams: streams}
	command.Flags().UintVar(&r.number, "dump", 0, "in a file with several dumps, read the `N`th (default the first)")
	r.addDumpFlags(command)
	return r
}

// addDumpFlags adds the flags that say what reading a dump may use.
func (r *inputReader) addDumpFlags(command *cobra.Command) {
	limitMemory := r.addMemoryFlag(command)
	off := command.Flags().Bool("no-cache", false, "neither use the cache of large dumps nor add to it")
	command.PreRunE = func(*cobra.Command, []string) error {
		limitMemory()
		size, err := cache.AskedSize()
		r.options.Cached = !*off && size > 0
		return err
	}
}

// withEncoding adds the flag for commands that read text.
func (r *inputReader) withEncoding(command *cobra.Command) *inputReader {
	const usage = "read text with no byte order mark as `NAME`, such as gbk or utf-16le (default utf-8)"
	command.Flags().Func("encoding", usage, func(name string) error {
		encoding, err := htmlindex.Get(name)
		if err != nil {
			return errors.New("no such encoding")
		}
		r.options.Encoding = encoding
		return nil
	})
	return r
}

// withSource adds the flag for commands that give a verdict.
func (r *inputReader) withSource(command *cobra.Command) *inputReader {
	addSourceFlag(command, &r.options.SourceFolders)
	return r
}

func addSourceFlag(command *cobra.Command, folders *[]string) {
	command.Flags().StringArrayVar(folders, "source", nil, "show the lines that the verdict names, from the source files in `DIR`")
}

// reading runs work with a progress line. Its warnings come after that line is gone, and its error is not wrong usage.
func (r *inputReader) reading(work func(incident.Options) error) error {
	var warnings []string
	r.progress = startProgress(r.Err)
	options := r.options
	options.Stdin = r.In
	options.DumpNumber = int(r.number)
	options.Progress = r.progress.update
	options.Warn = func(message string) { warnings = append(warnings, message) }
	err := work(options)
	r.progress.end()
	for _, message := range warnings {
		r.warn("%s", message)
	}
	if err != nil {
		return workError{err}
	}
	return nil
}

func (r *inputReader) walk(ctx context.Context, paths []string, visit incident.Visitor) (skipped []facts.SkippedFile) {
	_ = r.reading(func(options incident.Options) error {
		skipped = incident.Walk(ctx, paths, options, visit)
		return nil
	})
	return skipped
}

// load reads an incident, which the caller must close.
func (r *inputReader) load(ctx context.Context, paths ...string) (loaded *incident.Incident, err error) {
	err = r.reading(func(options incident.Options) (err error) {
		loaded, err = incident.Load(ctx, paths, options)
		return err
	})
	return loaded, err
}

// diagnose is for commands that judge the files which they have just made.
func (r *inputReader) diagnose(paths ...string) (verdict.Diagnosis, error) {
	// The user may have pressed Ctrl-C to end the program, and still wants the verdict.
	loaded, err := r.load(context.Background(), paths...)
	if err != nil {
		return verdict.Diagnosis{}, err
	}
	defer loaded.Close()
	return verdict.On(loaded.Incident), nil
}

// explore reads an incident, and keeps the heap that the verdict is about until release.
func (r *inputReader) explore(
	ctx context.Context, paths ...string,
) (found explorer.Evidence, release func(), err error) {
	err = r.reading(func(options incident.Options) (err error) {
		found, release, err = explorer.Load(ctx, paths, options)
		return err
	})
	return found, release, err
}

// useHeap calls do with the first heap at path. Call release when the answer is written, also on an error.
func (r *inputReader) useHeap(ctx context.Context, path string, do func(*heap.Heap) error) (release func(), err error) {
	err = r.reading(func(options incident.Options) (err error) {
		release, err = incident.UseHeap(ctx, path, options, do)
		return err
	})
	return release, err
}

// use is useHeap for a caller that has nothing to write afterwards.
func (r *inputReader) use(ctx context.Context, path string, do func(*heap.Heap) error) error {
	release, err := r.useHeap(ctx, path, do)
	release()
	return err
}

// about puts a file's name before an error.
func about(name string, err error) error { return facts.SkippedFile{Path: name, Err: err} }
