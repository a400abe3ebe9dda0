package cli

import (
	"bytes"
	"errors"
	"math"

	"github.com/spf13/cobra"

	"whyoom/internal/demo"
	"whyoom/internal/diagnose"
	"whyoom/internal/heap"
	"whyoom/internal/report"
)

func newDiagnose(streams Streams) *cobra.Command {
	command := &cobra.Command{
		Use:   "diagnose PATH...",
		Short: "Name what filled the heap, and the fix",
		Long: "Reads heap dumps (HPROF, plain or gzipped; - for standard input) and names the field or\n" +
			"local variable that holds the memory. The report shows no string contents.",
		Example: "  whyoom diagnose heap.hprof\n  whyoom diagnose heap.hprof.gz -o report.md",
		Args:    takes(1, math.MaxInt),
	}
	out, reader := newOutput(command, streams), newDumpReader(command, streams)
	exitCode := command.Flags().Bool("exit-code", false, "exit with status 3 if the evidence shows a failure")
	command.RunE = func(_ *cobra.Command, paths []string) error {
		if err := out.prepare(paths...); err != nil {
			return err
		}
		diagnosis, err := diagnosePaths(reader, paths)
		if err != nil {
			return err
		}
		if err = out.write(report.Diagnosis(diagnosis)); err == nil && *exitCode && diagnosis.Verdict.Failed() {
			return errFailureFound
		}
		return err
	}
	return command
}

// diagnosePaths fails only if nothing at all can be read.
func diagnosePaths(reader *dumpReader, paths []string) (diagnose.Diagnosis, error) {
	var dumps []diagnose.Dump
	var unreadable []diagnose.Input
	var problems []error
	for _, path := range paths {
		var dump diagnose.Dump
		err := reader.use(path, func(h *heap.Heap) error {
			dump = diagnose.Examine(path, reader.chosen(), h)
			return nil
		})
		if err != nil {
			problems, unreadable = append(problems, err), append(unreadable, diagnose.Input{Path: path, Kind: "unknown", Error: err.Error()})
			continue
		}
		dumps = append(dumps, dump)
	}
	if len(dumps) == 0 {
		return diagnose.Diagnosis{}, errors.Join(problems...)
	}
	return diagnose.Diagnose(dumps, unreadable), nil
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
		reader := &dumpReader{Streams: Streams{bytes.NewReader(demo.Dump), streams.Out, streams.Err}}
		var dump diagnose.Dump
		err := reader.use(standardInput, func(h *heap.Heap) error {
			dump = diagnose.Examine(demo.Name, 1, h)
			return nil
		})
		if err != nil {
			return err
		}
		diagnosis := diagnose.Diagnose([]diagnose.Dump{dump}, nil)
		if !*save {
			diagnosis.Verdict.Next = []string{"whyoom", "demo", "--save"}
		}
		return out.write(report.Diagnosis(diagnosis))
	}
	return command
}
