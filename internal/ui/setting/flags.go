package setting

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"whyoom/internal/jvm/sizing"
)

var (
	// beforeJava are the words that come along when a command is copied from a terminal or a script.
	beforeJava = []string{"$", "exec", "nohup", "sudo"}
	// lineJoiners continue a command on the next line in sh, cmd and PowerShell.
	lineJoiners = []string{`\`, "^", "`"}
)

// FlagsIn reads JVM flags, or a whole java command, from one text.
func FlagsIn(text string) ([]string, error) {
	if sizing.LeavesQuoteOpen(text) {
		return nil, errors.New("a quote in the flags is not closed")
	}
	words := slices.DeleteFunc(sizing.Fields(text), func(word string) bool { return slices.Contains(lineJoiners, word) })
	return Flags(words)
}

// Flags returns the JVM's arguments from words that are flags, or a whole java command.
func Flags(words []string) ([]string, error) {
	first := slices.IndexFunc(words, func(word string) bool { return !slices.Contains(beforeJava, word) })
	switch {
	case len(words) == 0:
		return nil, nil
	case first >= 0 && isLauncher(words[first]):
		return words[first+1:], nil
	case isMeantAsFlag(words[0]):
		return words, nil
	}
	return nil, fmt.Errorf("%q is not a JVM flag", words[0])
}

func isLauncher(word string) bool { return sizing.IsJava(word) && !strings.HasPrefix(word, "-") }

// isMeantAsFlag is also true of a slip such as Xmx1g, which the model of the JVM can explain.
func isMeantAsFlag(word string) bool {
	if strings.HasPrefix(word, "-") || strings.HasPrefix(word, "@") {
		return true
	}
	options, _ := sizing.Parse(sizing.Launch{JDK: sizing.DefaultJDK, Args: []string{word}})
	return len(options) > 0
}
