package sizing

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
)

// A MissingFile is the error for a file of options that is not in Launch.Files. It is the file's name.
type MissingFile string

func (name MissingFile) Error() string {
	return "the options are in the file " + string(name) + ", which was not given"
}

// Parse returns a Launch's options, in the order in which that JDK reads them.
// Arguments that set no flag, such as system properties, are left out.
func Parse(launch Launch) (Options, error) {
	p := parse(launch)
	return p.options, p.err
}

// Misplaced returns the options that stand after the main class or the jar, where the JVM does not read them.
func Misplaced(launch Launch) Options { return parse(launch).misplaced }

const mostOptions, mostFiles = 1000, 50

func parse(launch Launch) *parser {
	p := &parser{Launch: launch}
	p.add(ToolOptions, Fields(launch.Env[string(ToolOptions)]))
	if launch.JDK >= 9 {
		p.addLauncher(LauncherOptions, Fields(launch.Env[string(LauncherOptions)]))
	}
	p.addLauncher(CommandLine, launch.Args)
	p.add(LastOptions, Fields(launch.Env[string(LastOptions)]))
	if len(p.options) > mostOptions {
		p.err = fmt.Errorf("there are more than %d JVM options", mostOptions)
	}
	return p
}

type parser struct {
	Launch
	options, misplaced Options
	filesRead          int
	err                error
}

func (p *parser) file(name string) string {
	text, given := p.Files[name]
	if p.filesRead++; p.filesRead > mostFiles {
		p.err = fmt.Errorf("the options name more than %d files", mostFiles)
		return ""
	}
	if !given && p.err == nil {
		p.err = MissingFile(name)
	}
	return text
}

// add takes arguments as the VM does.
func (p *parser) add(source Source, args []string) {
	for _, arg := range args {
		if name, ok := strings.CutPrefix(arg, "-XX:Flags="); ok {
			p.addSettings(source, p.file(name))
			continue
		}
		inner := []string{arg}
		if name, ok := strings.CutPrefix(arg, "-XX:VMOptionsFile="); ok && p.JDK >= 9 {
			inner = Fields(p.file(name))
		}
		for _, arg := range inner {
			p.options = append(p.options, read(arg, source, p.JDK)...)
		}
	}
}

// addSettings takes a file of flags that lack their -XX:. They are weaker than all others.
func (p *parser) addSettings(source Source, text string) {
	var settings Options
	for _, setting := range argFileFields(text) {
		settings = append(settings, read("-XX:"+setting, source, p.JDK)...)
	}
	p.options = append(settings, p.options...)
}

// takesValue are the launcher's options whose value is the next argument.
var takesValue = []string{"-cp", "-classpath", "--class-path", "-p", "--module-path", "--upgrade-module-path", "--add-modules",
	"--enable-native-access", "--limit-modules", "--add-exports", "--add-opens", "--add-reads", "--patch-module", "--source"}

// addLauncher takes arguments as `java` does: it expands @files, and stops at the program.
func (p *parser) addLauncher(source Source, args []string) {
	isValue, inProgram := false, false
	for _, given := range args {
		expanded := []string{given}
		if name, ok := strings.CutPrefix(given, "@"); ok && !inProgram && p.JDK >= 9 && name != "" && name[0] != '@' {
			expanded = argFileFields(p.file(name))
		}
		for _, arg := range expanded {
			switch {
			case inProgram:
				p.misplaced = append(p.misplaced, read(arg, source, p.JDK)...)
			case isValue:
				isValue = false
			case p.passesForClass(arg):
				p.options = append(p.options, unknown("Could not find or load main class ", arg, source)...)
			case !strings.HasPrefix(arg, "-") || strings.HasPrefix(arg, "--module="):
				inProgram = true
			default:
				isValue = slices.Contains(takesValue, arg)
				p.add(source, []string{arg})
			}
		}
	}
}

// passesForClass reports whether the launcher takes for the main class what is meant as an option:
// one with a word processor's dash or none, an @file before JDK 9, or a $VARIABLE that no shell expanded.
func (p *parser) passesForClass(arg string) bool {
	options := read("-"+strings.TrimLeft(arg, "‐‑‒–—−"), CommandLine, p.JDK)
	isOption := len(options) > 0 && strings.ContainsAny(arg, "X") && strings.ContainsAny(arg, "0123456789:")
	unexpanded := strings.HasPrefix(arg, "$") && !strings.HasPrefix(arg, "$(")
	return unexpanded || arg != "" && arg[0] != '-' && isOption || strings.HasPrefix(arg, "@") && p.JDK < 9
}

// Fields splits the value of a variable as the JVM does: at blanks, but not within quotes.
func Fields(text string) []string {
	var fields []string
	var field strings.Builder
	var quote rune
	for _, r := range text + " " {
		switch {
		case r == quote && quote != 0:
			quote = 0
		case quote == 0 && (r == '"' || r == '\''):
			quote = r
		case quote != 0 || !unicode.IsSpace(r):
			field.WriteRune(r)
		case field.Len() > 0:
			fields = append(fields, field.String())
			field.Reset()
		}
	}
	return fields
}

// argFileFields splits an @file. Beyond Fields it has comments, and within quotes a
// backslash escapes a character or joins two lines. A quote ends with its line.
func argFileFields(text string) []string {
	var fields []string
	var field []byte
	var quote byte
	end := func() {
		if len(field) > 0 {
			fields = append(fields, string(field))
		}
		field, quote = nil, 0
	}
	for ; text != ""; text = text[min(1, len(text)):] {
		switch c := text[0]; {
		case c == '\n' || c == '\r' || quote == 0 && strings.IndexByte(" \t\f", c) >= 0:
			end()
		case c == '#' && quote == 0:
			field, text = nil, text[strings.IndexAny(text+"\n", "\r\n"):]
		case c == quote:
			quote = 0
		case quote == 0 && (c == '"' || c == '\''):
			quote = c
		case c == '\\' && quote != 0 && len(text) > 1:
			if text[1] == '\n' || text[1] == '\r' {
				text = text[len(text)-len(strings.TrimLeft(text[1:], " \t\f\r\n"))-1:]
			} else {
				field, text = append(field, text[1]), text[1:]
			}
		default:
			field = append(field, c)
		}
	}
	end()
	return fields
}
