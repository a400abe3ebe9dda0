package cli

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"whyoom/internal/jvm/sizing"
	"whyoom/internal/learn/sim"
	"whyoom/internal/learn/sim/workload"
	"whyoom/internal/ui/report"
	"whyoom/internal/ui/setting"
)

func newSimulate(streams Streams) *cobra.Command {
	command := &cobra.Command{
		Use:   "simulate SCENARIO|FILE... [-- JVM_FLAGS]",
		Short: "Run a scenario, a workload or an incident's program on a model of the JVM",
		Long: "Tells whether, when and how a program runs out of memory under your flags, with no JVM. The program\n" +
			"is a scenario of 'whyoom lab list', a workload file, or the one that left a GC log, an\n" +
			"application log and a heap dump. Where such evidence does not reach, the answer is \"cannot tell\".\n" +
			"--show prints the workload, as a start for your own.",
		Example: "  whyoom simulate heap-fill --jdk 17 -- -Xmx64m -XX:+UseG1GC\n" +
			"  whyoom simulate string-intern --jdk 6\n" +
			"  whyoom simulate gc.log app.log heap.hprof -- -Xmx8g\n" +
			"  whyoom simulate tomcat-heap --show > shop.yaml\n" +
			"  whyoom simulate shop.yaml --memory 1g --duration 7d",
		Args: cobra.ArbitraryArgs,
		ValidArgsFunction: func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
			return scenarioNames(), cobra.ShellCompDirectiveDefault
		},
	}
	out := newOutput(command, streams)
	reader := newInputReader(command, streams).withEncoding(command)
	var options sim.Options
	flags := command.Flags()
	var memory uint64
	jdkHelp := fmt.Sprintf("simulate JDK `N`, %d or later (default from the file, or %d)",
		sizing.OldestJDK, sizing.DefaultJDK)
	flags.Func("jdk", jdkHelp, modelledJDKInto(&options.JDK))
	flags.Func("cpus", "give the process a `NUMBER` of CPUs, such as 2, 1.5 or 500m (default from the file, or 2)",
		cpusInto(&options.CPUs))
	addLoadFlags(command, &options.Load)
	flags.BoolVar(&options.ExpandableStacks, "expandable-stacks", false,
		"let stacks grow, as the specification allows and HotSpot does not")
	flags.Func("memory", "kill the process when it uses more than `SIZE` of RAM, as a container's limit does",
		into(&memory, setting.Memory))
	const durationHelp = "simulate this `TIME`, such as 90s, 12h or 7d (default from the file, or one day)"
	flags.Func("duration", durationHelp, func(text string) (err error) {
		options.Duration, err = workload.ParseDuration(text)
		if err == nil && options.Duration == 0 {
			return errors.New("it must be more than 0")
		}
		return err
	})
	show := flags.Bool("show", false, "print the workload, and do not run it")
	prepareReader := command.PreRunE
	command.PreRunE = func(_ *cobra.Command, args []string) error {
		if command.Flags().Changed("show") && out.asked() {
			return errors.New("--show prints YAML, and takes neither --json nor -o; save it with --show > FILE")
		}
		return prepareReader(command, args)
	}

	command.RunE = func(command *cobra.Command, args []string) (err error) {
		names, passed := splitAtDash(command, args)
		if len(names) == 0 {
			return usage(command)
		}
		options.Memory = int64(memory)
		options.Flags, err = modelledFlags(passed)
		if err := cmp.Or(err, options.Load.Check(), out.prepare(names...)); err != nil {
			return err
		}
		program, err := reader.simulated(command.Context(), names)
		if err != nil {
			return err
		}
		if *show {
			return program.show(streams.Out, options)
		}
		result, err := withOptionsFiles(reader, &options.Files, func() (sim.Result, error) {
			return program.run(command.Context(), options)
		})
		if err != nil {
			return workError{err}
		}
		if err := out.prepare(reader.optionsFiles...); err != nil {
			return err
		}
		return out.write(report.Simulation(result))
	}
	return command
}
