package cli

import (
	"bytes"
	"math"

	"github.com/spf13/cobra"

	"whyoom/internal/demo"
	"whyoom/internal/diagnose"
	"whyoom/internal/heap"
	"whyoom/internal/intake"
	"whyoom/internal/report"
)

func newDiagnose(streams Streams) *cobra.Command {
	command := &cobra.Command{
		Use:   "diagnose PATH...",
		Short: "Name the area that failed, the culprit and the fix",
		Long: "Reads any mix of heap dumps, application and GC logs, hs_err files, thread dumps and reports from the\n" +
			"kernel or a container, in files, folders, archives or - for standard input, and gives one verdict.\n" +
			"The report shows no string contents.",
		Example: "  whyoom diagnose heap.hprof\n  whyoom diagnose app.log heap.hprof.gz -o report.md",
		Args:    takes(1, math.MaxInt),
	}
	out, reader := newOutput(command, streams), newInputReader(command, streams).withEncoding(command)
	exitCode := command.Flags().Bool("exit-code", false, "exit with status 3 if the evidence shows a failure")
	command.RunE = func(_ *cobra.Command, paths []string) error {
		if err := out.prepare(paths...); err != nil {
			return err
		}
		diagnosis, err := reader.diagnose(paths...)
		if err != nil {
			return err
		}
		if err = out.write(report.Diagnosis(diagnosis)); err == nil && *exitCode && diagnosis.Verdict.Failed() {
			return exitStatus(statusFailure)
		}
		return err
	}
	return command
}

func newDemo(streams Streams) *cobra.Command {
	command := &cobra.Command{
		Use:   "demo",
		Short: "Diagnose a small built-in incident",
		Long:  "Runs the real analysis on the heap dump of a small quote service that leaked.",
		Args:  takes(0, 0),
	}
	out := newOutput(command, streams)
	save := command.Flags().Bool("save", false, "also save the dump here as "+demo.Name+", to try the heap commands on")
	command.RunE = func(*cobra.Command, []string) error {
		if err := out.prepare(); err != nil {
			return err
		}
		if *save {
			if err := demo.Save(); err != nil {
				return workError{err}
			}
		}
		reader := &inputReader{Streams: Streams{bytes.NewReader(demo.Dump), streams.Out, streams.Err}}
		var dump diagnose.Dump
		err := reader.use(intake.StandardInput, func(h *heap.Heap) error {
			dump = diagnose.Examine(demo.Name, 1, h)
			return nil
		})
		if err != nil {
			return err
		}
		diagnosis := diagnose.Diagnose(diagnose.Incident{Dumps: []diagnose.Dump{dump}})
		if !*save {
			diagnosis.Verdict.Next = []string{"whyoom", "demo", "--save"}
		}
		return out.write(report.Diagnosis(diagnosis))
	}
	return command
}
