package cli

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"whyoom/internal/heap"
	"whyoom/internal/heap/inspect"
	"whyoom/internal/ui/questions"
	"whyoom/internal/ui/report"
)

func newHeap(streams Streams) *cobra.Command {
	group := newGroup("heap", "Examine a heap dump", takingPaths(2, newDiff(streams)),
		takingPaths(1, newQuery(streams)), takingPaths(1, newRedact(streams)), takingPaths(1, newPprof(streams)))
	for _, q := range questions.Reports {
		group.AddCommand(takingPaths(1, newQuestion(streams, q)))
	}
	return group
}

// newQuestion returns the command that takes a dump and shows the answer to a question.
func newQuestion(streams Streams, q questions.Any) *cobra.Command {
	info := q.Describe()
	command := questionCommand(q)
	out := newOutput(command, streams)
	reader := newInputReader(command, streams)
	options := inspect.Options{ShowValues: info.Values == questions.RequestedValues}
	if info.Top > 0 {
		addTopFlag(command, &options.Top, info.Top)
	}
	if info.Values == questions.OptionalValues {
		command.Flags().BoolVar(&options.ShowValues, "show-values", false,
			"show the text of strings, which may be secret")
	}
	command.RunE = func(command *cobra.Command, args []string) error {
		if err := checkTop(options.Top); err != nil {
			return err
		}
		ask, err := q.Prepare(inputOf(command, q, args[1:]))
		if err != nil {
			return withFlagName(err)
		}
		if err := out.prepare(args[0]); err != nil {
			return err
		}
		reader.options.InDepth = info.FindsOwners
		var answer report.Report
		release, err := reader.useHeap(command.Context(), args[0], func(h *heap.Heap) (err error) {
			answer, err = ask(questions.Request{Context: command.Context(), Options: options, Heap: h})
			return err
		})
		defer release()
		if err != nil {
			return err
		}
		out.hasValues = options.ShowValues
		return out.write(answer)
	}
	return command
}

// describedCommand returns a command with a question's help.
func describedCommand(info questions.Info, operands ...string) *cobra.Command {
	command := &cobra.Command{
		Use:     strings.Join(slices.Insert(operands, 0, info.Name), " "),
		Short:   info.Summary,
		Long:    info.Details,
		Example: info.Example,
	}
	if info.Values == questions.RequestedValues {
		command.Long += "\nThe output can include the text of strings."
	}
	return command
}

// questionCommand returns a command with a question's help, flags and operands. The first operand is the dump.
func questionCommand(q questions.Any) *cobra.Command {
	var flags []questions.Argument
	var alternatives []string
	operands := []string{"DUMP"}
	least, most := 1, 1
	for _, argument := range q.Arguments() {
		switch argument.Use {
		case questions.Flag:
			flags = append(flags, argument)
		case questions.Optional:
			operands = append(operands, "["+argument.Placeholder+"]")
			most = 2
		case questions.Required:
			operands = append(operands, argument.Placeholder)
			least, most = 2, 2
		case questions.Repeated:
			operands = append(operands, argument.Placeholder+"...")
			least, most = 2, math.MaxInt
		case questions.Alternative:
			alternatives = append(alternatives, argument.Placeholder)
			least, most = 2, 2
		}
	}
	if len(alternatives) > 0 {
		operands = append(operands, strings.Join(alternatives, "|"))
	}
	command := describedCommand(q.Describe(), operands...)
	command.Args = takes(least, most)
	for _, flag := range flags {
		// Cobra shows the word in back quotes as the flag's value.
		help := strings.Replace(flag.Help, flag.Placeholder, "`"+flag.Placeholder+"`", 1)
		command.Flags().String(flag.Name, flag.Default, help)
	}
	return command
}

// inputOf names the flags that were given, and the operands after the dump.
func inputOf(command *cobra.Command, q questions.Any, operands []string) questions.Input {
	input := questions.Input{}
	for _, argument := range q.Arguments() {
		switch {
		case argument.Use == questions.Flag:
			if flag := command.Flags().Lookup(argument.Name); flag.Changed {
				input[argument.Name] = []string{flag.Value.String()}
			}
		case len(operands) > 0 && argument.Takes(operands[0]):
			input[argument.Name] = operands
			operands = nil
		}
	}
	return input
}

// withFlagName turns "by x: use ..." into "--by x: use ...".
func withFlagName(err error) error {
	if refused, ok := errors.AsType[questions.ArgumentError](err); ok && refused.Argument.Use == questions.Flag {
		return fmt.Errorf("--%w", err)
	}
	return err
}

func addTopFlag(command *cobra.Command, top *int, usual int) {
	command.Flags().IntVar(top, "top", usual, "show the first `N`; 0 for all")
}

func checkTop(top int) error {
	if top < 0 {
		return fmt.Errorf("--top %d: use a positive number, or 0 for all", top)
	}
	return nil
}
