package cli

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"whyoom/internal/evidence"
	"whyoom/internal/evidence/gclog"
	"whyoom/internal/hprof"
	"whyoom/internal/intake"
	"whyoom/internal/lab"
	"whyoom/internal/model/sim"
	"whyoom/internal/model/sim/workload"
	"whyoom/internal/model/sizing"
	"whyoom/internal/report"
)

func newSimulate(streams Streams) *cobra.Command {
	command := &cobra.Command{
		Use: "simulate SCENARIO|FILE... [-- JVM_FLAGS]", Short: "Run a scenario, a workload or a GC log's program on a model of the JVM",
		Long: "Tells whether, when and how a program runs out of memory under your flags, with no JVM. The program is\n" +
			"a scenario of 'whyoom lab list', a workload file, or the one that wrote a GC log (several files, if it\n" +
			"was rotated). --show prints its workload, as a start for your own.",
		Example: "  whyoom simulate heap-fill --jdk 17 -- -Xmx64m -XX:+UseG1GC\n  whyoom simulate string-intern --jdk 6\n" +
			"  whyoom simulate gc.log -- -Xmx8g\n  whyoom simulate tomcat-heap --show > shop.yaml\n  whyoom simulate shop.yaml --memory 1g --duration 7d",
		Args: cobra.ArbitraryArgs,
		ValidArgsFunction: func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
			return scenarioNames(), cobra.ShellCompDirectiveDefault
		},
	}
	out, reader := newOutput(command, streams), (&inputReader{Streams: streams}).withEncoding(command)
	var options sim.Options
	flags := command.Flags()
	flags.IntVar(&options.JDK, "jdk", 0, fmt.Sprintf("simulate JDK `N`, %d to %d (default the file's, or %[2]d)", sizing.OldestJDK, sizing.NewestJDK))
	flags.IntVar(&options.CPUs, "cpus", 0, "give the process `N` CPUs (default the file's, or 2)")
	flags.BoolVar(&options.ExpandableStacks, "expandable-stacks", false, "let stacks grow, as the specification allows and HotSpot does not")
	memory := flags.String("memory", "", "kill the process past `SIZE` of RAM, as a container's limit does")
	flags.Func("duration", "simulate this `TIME`, such as 90s, 12h or 7d (default the file's, or a day)", func(text string) (err error) {
		if options.Duration, err = workload.ParseDuration(text); err == nil && options.Duration == 0 {
			return errors.New("it must be more than 0")
		}
		return err
	})
	show := flags.Bool("show", false, "print the workload, and do not run it")
	command.MarkFlagsMutuallyExclusive("show", "json")
	command.MarkFlagsMutuallyExclusive("show", "output")

	command.RunE = func(_ *cobra.Command, args []string) error {
		var names []string
		if names, options.Flags = splitAtDash(command, args); len(names) == 0 {
			return usage(command)
		}
		limit, err := parseSize("--memory", *memory)
		switch options.Memory = int64(limit); {
		case flags.Changed("jdk") && (options.JDK < sizing.OldestJDK || options.JDK > sizing.NewestJDK):
			return fmt.Errorf("--jdk %d: JDK %d to %d are modelled", options.JDK, sizing.OldestJDK, sizing.NewestJDK)
		case flags.Changed("cpus") && options.CPUs < 1:
			return fmt.Errorf("--cpus %d: a process needs at least one", options.CPUs)
		}
		if err = cmp.Or(err, checkJVMFlags(options.Flags), out.prepare(names...)); err != nil {
			return err
		}
		program, err := reader.simulated(names, options.Flags)
		if err != nil {
			return err
		}
		if *show {
			return program.show(streams.Out)
		}
		result, err := program.run(command, options)
		if err != nil {
			return workError{err}
		}
		return out.write(report.Simulation(result))
	}
	return command
}

// A simulated program is a workload, and where it is from.
type simulated struct {
	name     string
	scenario bool
	text     []byte
	notes    []string
}

func (s simulated) show(out io.Writer) error {
	for line := range strings.Lines(string(s.text)) {
		if _, err := fmt.Fprintln(out, report.Visible(strings.TrimRight(line, "\r\n"))); err != nil {
			return workError{err}
		}
	}
	return nil
}

func (s simulated) run(command *cobra.Command, options sim.Options) (sim.Result, error) {
	if s.scenario {
		return sim.RunScenario(command.Context(), s.name, options)
	}
	result, err := sim.Run(command.Context(), s.text, options)
	if wrong := new(workload.Error); errors.As(err, &wrong) {
		return result, problem{s.name, err}
	}
	result.Workload, result.Notes = cmp.Or(result.Workload, filepath.Base(s.name)), slices.Concat(s.notes, result.Notes)
	return result, err
}

// simulated finds the scenario, the workload or the GC log that the names stand for.
func (r *inputReader) simulated(names, jvmFlags []string) (simulated, error) {
	if _, known := lab.Find(names[0]); known && len(names) == 1 {
		text, err := sim.ScenarioWorkload(names[0])
		return simulated{name: names[0], scenario: true, text: text}, err
	} else if _, err := os.Stat(names[0]); err != nil && !known && names[0] != intake.StandardInput && !strings.ContainsAny(names[0], `./\`) {
		_, err = findScenario(names[0])
		return simulated{}, err
	}

	errDump := errors.New("it is a heap dump, which tells no rates; give a GC log or a workload")
	errOther := fmt.Errorf("line 1: this is no GC log, and a workload starts with \"version: %d\"", workload.Version)
	var logs []gclog.Log
	var workloads []simulated
	problems := r.walk(names, func(string, *hprof.Dump) error { return errDump }, func(name string, content io.Reader) error {
		content = evidence.Decoded(content, r.encoding)
		start, err := io.ReadAll(io.LimitReader(content, workload.MaxSize+1))
		if err != nil {
			return err
		}
		if _, wrong := workload.Parse(start, 0, sizing.NewestJDK); wrong != nil {
			texts, err := evidence.Read(name, io.MultiReader(bytes.NewReader(start), content), nil)
			if i := slices.IndexFunc(texts, func(t evidence.Text) bool { return t.GC != nil }); i >= 0 {
				logs = append(logs, *texts[i].GC)
				return err
			}
			if extension := filepath.Ext(name); extension != ".yaml" && extension != ".yml" && !bytes.Contains(start, []byte("version:")) {
				return errOther
			}
		}
		workloads = append(workloads, simulated{name: name, text: start})
		return nil
	})
	switch {
	case len(logs) > 0:
		for _, p := range problems {
			if p.err != errOther && p.err != errDump {
				r.warn("%v", p)
			}
		}
		text, notes, err := sim.Describe(gclog.Join(logs), jvmFlags)
		if err != nil {
			return simulated{}, workError{problem{names[0], err}}
		}
		return simulated{name: names[0], text: text, notes: notes}, nil
	case len(problems) > 0:
		return simulated{}, asWorkError(problems)
	case len(workloads) != 1:
		return simulated{}, workError{errors.New("give one workload, or the files of one GC log")}
	}
	return workloads[0], nil
}
