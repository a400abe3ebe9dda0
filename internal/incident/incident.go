// Package incident loads what a failure left behind, and owns the heaps for as long as they are in memory.
// The command line, the explorer and the MCP server all read files through it.
//
// incident/facts is what it finds, and incident/correlate sorts that by process.
package incident

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"

	"whyoom/internal/evidence"
	"whyoom/internal/evidence/classpath"
	"whyoom/internal/evidence/input"
	"whyoom/internal/evidence/sourcetree"
	"whyoom/internal/heap"
	"whyoom/internal/heap/hprof"
	"whyoom/internal/incident/correlate"
	"whyoom/internal/incident/facts"
)

// An Incident is the facts, and the way back to the dumps that they are from. At most one heap stays loaded.
type Incident struct {
	*facts.Incident
	options Options
	// open has the dumps whose files are kept open.
	open  map[*facts.Dump]openDump
	heap  *heap.Heap
	owner *facts.Dump // of the heap
}

type openDump struct {
	*hprof.Dump
	file io.Closer
}

// Load reads all that is at the paths. It fails only if nothing at all can be read.
// Close the result after the answer is written, since that may take a while to fill the cache.
func Load(ctx context.Context, paths []string, options Options) (*Incident, error) {
	i := &Incident{options: options, open: map[*facts.Dump]openDump{}}
	readText := options.ReadText
	if readText == nil {
		readText = func(name string, content io.Reader) ([]evidence.Text, error) {
			return evidence.Read(name, content, options.Encoding)
		}
	}
	var all facts.Evidence
	if len(options.SourceFolders) > 0 {
		tree, err := sourcetree.Open(options.SourceFolders, options.Encoding)
		if err != nil {
			return nil, err
		}
		all.SourceTree = tree
	}
	var classes classpath.Path
	defer classes.Close()
	classes.Follow(options.ClassPath, "")
	all.Skipped = Walk(ctx, paths, options, Visitor{
		Classes: &classes,
		Dump: func(name string, dump *hprof.Dump) error {
			examined, err := i.examine(name, dump)
			if err != nil {
				return err
			}
			all.Dumps = append(all.Dumps, examined)
			if options.RanHere {
				classes.Follow(i.heap.SystemProperty("java.class.path"), i.heap.SystemProperty("user.dir"))
			}
			return nil
		},
		Text: func(name string, content io.Reader) error {
			texts, err := readText(name, content)
			all.Texts = append(all.Texts, texts...)
			return err
		},
	})
	if err := ctx.Err(); err != nil {
		i.Close()
		return nil, err
	}
	for _, path := range paths {
		classes.MarkAsMain(path)
	}
	all.Classes = classes.Sources
	all = withResourcesSetAside(all, &classes)
	if len(all.Dumps)+len(all.Texts) == 0 {
		i.Close()
		return nil, NoEvidence{Skipped: all.Skipped, HasClasses: len(all.Classes) > 0}
	}
	all.Growth = i.compare(ctx, all.Dumps)
	i.Incident = Assemble(all)
	return i, nil
}

// NoEvidence is the error where no file gave any.
type NoEvidence struct {
	Skipped    []facts.SkippedFile
	HasClasses bool
}

func (n NoEvidence) Error() string {
	if n.HasClasses && len(facts.Evidence{Skipped: n.Skipped}.Unreadable()) == 0 {
		return "a program's classes alone show no failure; give a heap dump or a log with them"
	}
	if len(n.Skipped) == 0 {
		return "there is no evidence in these files"
	}
	return ErrorOf(n.Skipped).Error()
}

// Assemble sorts evidence by process, and works out what it says of each.
func Assemble(all facts.Evidence) *facts.Incident {
	incident := &facts.Incident{Evidence: all}
	for _, group := range correlate.Split(all) {
		incident.Processes = append(incident.Processes, facts.NewProcess(group, all))
	}
	return incident
}

func (i *Incident) examine(name string, dump *hprof.Dump) (*facts.Dump, error) {
	i.unload()
	file := facts.DumpFile{Path: name, Argument: argumentFor(name), Number: i.options.dumpNumber()}
	var kept io.Closer = io.NopCloser(nil)
	keeps := i.options.Explore || !canReadAgain(file.Argument)
	if keeps {
		var err error
		kept, err = dump.Keep()
		if err != nil {
			return nil, err
		}
	}
	h, err := heap.Load(dump, i.options.forHeap())
	if err != nil {
		return nil, errors.Join(err, kept.Close())
	}
	i.options.report("Analysing", 0, 0)
	i.heap, i.owner = h, facts.ExamineDump(file, h)
	if keeps {
		i.open[i.owner] = openDump{Dump: dump, file: kept}
	}
	return i.owner, h.Err()
}

// argumentFor returns what opens a file again: itself, or the archive that it is in.
func argumentFor(name string) string {
	if strings.HasPrefix(name, input.StandardInputName) {
		return input.StandardInput
	}
	for path := name; path != filepath.Dir(path); path = filepath.Dir(path) {
		if _, err := os.Stat(path); err == nil {
			return path
		}
	}
	return name
}

// canReadAgain is false for a pipe.
func canReadAgain(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular() && path != input.StandardInput
}

// Heap returns a dump's heap as its facts saw it, in the place of any other. The Options must have had Explore.
func (i *Incident) Heap(d *facts.Dump) (*heap.Heap, error) {
	if d == i.owner {
		return i.heap, nil
	}
	i.unload()
	h, err := heap.Load(i.open[d].Dump, i.options.forHeap())
	if err != nil {
		return nil, facts.SkippedFile{Path: d.Path, Err: err}
	}
	if d.AssumedLive {
		h.AssumeAllLive()
	}
	i.heap, i.owner = h, d
	return h, nil
}

func (i *Incident) unload() {
	if i.heap != nil {
		i.heap.Close()
	}
	i.heap, i.owner = nil, nil
}

// Close frees the heap and the files. The facts stay valid.
func (i *Incident) Close() {
	i.unload()
	for _, dump := range i.open {
		dump.file.Close()
	}
	clear(i.open)
}
