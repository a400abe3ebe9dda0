package cli

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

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
	command.PreRunE = func(*cobra.Command, []string) error {
		if command.Flags().Changed("show") && out.asked() {
			return errors.New("--show prints YAML, and takes neither --json nor -o; save it with --show > FILE")
		}
		return nil
	}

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
		for options.Files = map[string]string{}; err == nil; {
			var result sim.Result
			if result, err = program.run(command.Context(), options); err == nil {
				return out.write(report.Simulation(result))
			} else if name, missing := errors.AsType[sizing.MissingFile](err); missing {
				options.Files[string(name)], err = (&planner{inputReader: reader}).readOptionsFile(string(name))
			}
		}
		return workError{err}
	}
	return command
}
