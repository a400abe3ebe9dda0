package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"charm.land/lipgloss/v2"
	"github.com/spf13/cobra"
	"golang.org/x/term"

	"whyoom/internal/explorer"
	"whyoom/internal/report"
)

// output is where a command's report goes, and in which format.
type output struct {
	Streams
	json   bool
	file   string
	format report.Format
}

func newOutput(command *cobra.Command, streams Streams) *output {
	o := &output{Streams: streams}
	command.Flags().BoolVar(&o.json, "json", false, "write JSON")
	command.Flags().StringVarP(&o.file, "output", "o", "", "write to `FILE`, as its extension says: .txt, .md, .json or .html")
	return o
}

var formatByExtension = map[string]report.Format{
	".txt": report.Text, ".md": report.Markdown, ".markdown": report.Markdown,
	".json": report.JSON, ".html": report.HTML, ".htm": report.HTML,
}

// prepare settles the format, and finds before any long work what would make writing fail or do harm.
func (o *output) prepare(inputs ...string) error {
	if o.json {
		o.format = report.JSON
	}
	if o.file == "" {
		return nil
	}
	extension := strings.ToLower(filepath.Ext(o.file))
	format, known := formatByExtension[extension]
	switch {
	case !known && extension != "":
		return fmt.Errorf("-o %s: the name must end in .txt, .md, .json or .html", o.file)
	case known && o.json && format != report.JSON:
		return fmt.Errorf("--json and -o %s ask for different formats", o.file)
	case known:
		o.format = format
	}
	if _, err := os.Stat(filepath.Dir(o.file)); err != nil {
		return workError{fmt.Errorf("cannot write %s: %w", o.file, errors.Unwrap(err))}
	}
	existing, _ := os.Stat(o.file)
	for _, input := range inputs {
		if info, err := os.Stat(input); err == nil && os.SameFile(info, existing) {
			return fmt.Errorf("-o %s would overwrite the input", o.file)
		}
	}
	return refuseDump(o.file)
}

// asked reports whether a flag asks for a report.
func (o *output) asked() bool { return o.json || o.file != "" }

func (o *output) write(r report.Report) error {
	if o.file == "" {
		return writeError(r.Write(o.Out, o.format, styleFor(o.Out)))
	}
	return writeError(writeFile(o.file, func(w io.Writer) error { return r.Write(w, o.format, report.Style{}) }))
}

// save writes the explorer's views to the file, which stays as it was if they cannot be made.
func (o *output) save(evidence explorer.Evidence, showValues bool) error {
	working := startProgress(o.Err)
	working.update("Preparing the report", 0, 0)
	page, err := explorer.New(evidence, showValues).Saved()
	working.stop()
	if err == nil {
		err = os.WriteFile(o.file, page, 0o666)
	}
	return writeError(err)
}

func writeError(err error) error {
	if err != nil {
		return workError{fmt.Errorf("cannot write the report: %w", err)}
	}
	return nil
}

func writeFile(name string, write func(io.Writer) error) error {
	file, err := os.Create(name)
	if err != nil {
		return err
	}
	return errors.Join(write(file), file.Close())
}

func isTerminal(stream any) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// terminal returns w as a file if it is a terminal that understands escape sequences.
func terminal(w io.Writer) (*os.File, bool) {
	if !isTerminal(w) || os.Getenv("TERM") == "dumb" {
		return nil, false
	}
	file := w.(*os.File)
	lipgloss.EnableLegacyWindowsANSI(file)
	return file, true
}

func styleFor(w io.Writer) report.Style {
	const widestReadable = 120
	file, ok := terminal(w)
	if !ok {
		return report.Style{}
	}
	width, _, _ := term.GetSize(int(file.Fd()))
	return report.Style{Width: min(width, widestReadable), Colour: os.Getenv("NO_COLOR") == ""}
}
