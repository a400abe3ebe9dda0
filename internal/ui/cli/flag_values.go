package cli

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"whyoom/internal/base/humanize"
	"whyoom/internal/evidence/parse"
	"whyoom/internal/jvm/plan"
	"whyoom/internal/jvm/sizing"
	"whyoom/internal/ui/setting"
)

// These read the values of flags, so that one name takes the same spellings in every command.

// into makes a flag's function of one of package setting's readers.
func into[T any](value *T, read func(string) (T, error)) func(string) error {
	return func(text string) (err error) {
		*value, err = read(text)
		return err
	}
}

func sizeInto(size *uint64, least uint64) func(string) error {
	return into(size, func(text string) (uint64, error) { return setting.Size(text, least) })
}

func modelledJDKInto(major *int) func(string) error { return into(major, setting.JDK) }

func cpusInto(count *int) func(string) error { return into(count, setting.CPUs) }

func timeInto(span *time.Duration) func(string) error {
	return func(text string) error {
		parsed, ok := humanize.ParseSpan(text)
		if !ok {
			return errors.New("write a time such as 90s, 10min or 2h")
		}
		*span = parsed
		return nil
	}
}

// jdkInto reads the major version from 8, 1.8 or 21.0.4.
func jdkInto(major *int) func(string) error {
	return func(text string) error {
		*major = parse.MajorVersion(text)
		if *major < 1 {
			return errors.New("write a version such as 8, 1.8 or 21")
		}
		return nil
	}
}

// jvmFlags checks the flags after --, and splits several that were quoted as one argument.
func jvmFlags(args []string) ([]string, error) {
	if len(args) > 0 && !strings.HasPrefix(args[0], "-") && !strings.HasPrefix(args[0], "@") {
		return nil, fmt.Errorf("%q is not a JVM flag", args[0])
	}
	if len(args) == 1 && strings.HasPrefix(args[0], "-X") {
		partOfAValue := func(word string) bool {
			return !strings.HasPrefix(word, "-X") && !strings.HasPrefix(word, "-D")
		}
		if parts := sizing.Fields(args[0]); len(parts) > 1 && !slices.ContainsFunc(parts, partOfAValue) {
			return parts, nil
		}
	}
	return args, nil
}

// modelledFlags reads what follows -- for a model of the JVM. A whole command may be quoted as one argument.
func modelledFlags(args []string) ([]string, error) {
	if len(args) != 1 {
		return setting.Flags(args)
	}
	if name, isFile := strings.CutPrefix(args[0], "@"); isFile {
		if _, err := os.Stat(name); err == nil {
			return args, nil
		}
	}
	return setting.FlagsIn(args[0])
}

// addLoadFlags adds the flags for what an application uses besides its heap.
func addLoadFlags(command *cobra.Command, load *plan.Load) {
	flags := command.Flags()
	flags.Func("direct", "the `SIZE` of the direct buffers that the application needs",
		into(&load.Direct, setting.Buffers))
	flags.Func("classes", "the `NUMBER` of classes that the application loads", into(&load.Classes, setting.Count))
	flags.Func("threads", "the `NUMBER` of threads that the application runs", into(&load.Threads, setting.Count))
}
