package plan

import (
	"slices"
	"strings"

	"whyoom/internal/jvm/sizing"
)

// Edits turn the given flags into the recommended ones. Every argument that they do not name stays.
type Edits struct {
	Add    []string `json:"add"`
	Change []Change `json:"change"`
	Remove []Flag   `json:"remove"`
}

// A Change replaces a given flag where it stands.
type Change struct {
	Flag
	To string `json:"to"`
}

// Apply edits the arguments of a java command. What is added follows the first flags, before any -jar or main class.
func (e Edits) Apply(jdk int, args []string) []string {
	var edited []string
	for _, arg := range args {
		flag := Flag{Text: arg, Source: sizing.CommandLine}
		if options, _ := sizing.Parse(sizing.Launch{JDK: jdk, Args: []string{arg}}); len(options) > 0 {
			flag = flagOf(options[0])
		}
		changed := slices.IndexFunc(e.Change, func(change Change) bool { return change.Flag == flag })
		switch {
		case changed >= 0:
			edited = append(edited, e.Change[changed].To)
		case !slices.Contains(e.Remove, flag):
			edited = append(edited, arg)
		}
	}
	end := 0
	for end < len(edited) && (strings.HasPrefix(edited[end], "-X") || strings.HasPrefix(edited[end], "-D")) {
		end++
	}
	return slices.Insert(edited, end, e.Add...)
}

// editsTo compares the given options with the recommended ones.
func (c configuration) editsTo(recommended sizing.Options) Edits {
	staying := without(c.given, func(o sizing.Option) bool { return !c.stays(o, recommended) })
	leaving := without(c.given, func(o sizing.Option) bool { return c.stays(o, recommended) })

	edits := Edits{Add: []string{}, Change: []Change{}, Remove: []Flag{}}
	for _, option := range slices.CompactFunc(slices.Clone(recommended), sameArgument) {
		if staying.Has(option.Name) {
			continue
		}
		old, given := leaving.Get(option.Name)
		if !given {
			edits.Add = append(edits.Add, option.Shown())
			continue
		}
		edits.Change = append(edits.Change, Change{Flag: flagOf(old), To: option.Shown()})
		leaving = slices.DeleteFunc(leaving, func(o sizing.Option) bool { return sameArgument(o, old) })
	}
	for _, option := range leaving {
		if !slices.Contains(edits.Remove, flagOf(option)) {
			edits.Remove = append(edits.Remove, flagOf(option))
		}
	}
	return edits
}

// stays reports whether a given option needs no edit.
func (c configuration) stays(given sizing.Option, recommended sizing.Options) bool {
	if given.Text == string(given.Source) { // a variable with an open quote, which a warning explains
		return true
	}
	accepted := slices.ContainsFunc(c.jvm.Options, func(o sizing.Option) bool { return sameArgument(o, given) })
	if !accepted {
		return false
	}
	if c.isOpaque(given) {
		return true
	}
	return slices.ContainsFunc(recommended, func(o sizing.Option) bool {
		return o.Text == given.Text || sameSize(o, given)
	})
}

// isOpaque reports whether the model cannot judge an option: its value is free text, or no OpenJDK has it.
func (c configuration) isOpaque(option sizing.Option) bool {
	return option.Shown() != option.Text || sizing.StatusOf(option.Name, c.jvm.JDK) == sizing.Unlisted
}

// sameArgument is true also of the two options that one argument such as -Xmn sets.
func sameArgument(a, b sizing.Option) bool { return a.Text == b.Text && a.Source == b.Source }

// sameSize is true of -Xmx1g and -Xmx1024m.
func sameSize(a, b sizing.Option) bool {
	size := sizing.Options{a}.Bytes(a.Name, 0)
	return size > 0 && size == sizing.Options{b}.Bytes(a.Name, 0)
}

func flagOf(option sizing.Option) Flag { return Flag{Text: option.Shown(), Source: option.Source} }
