package container

import (
	"slices"
	"strings"
	"unicode"

	"whyoom/internal/evidence/parse"
)

// A key starts a line of YAML, of indented JSON or of a description.
type key struct {
	name, value string
	indent      int
	startsItem  bool // of a list in YAML
	quoted      bool
}

const (
	spaces     = " \t\n\f\r"
	longestKey = 80
)

func keyOf(line string) (key, bool) {
	head, rest, hasColon := strings.Cut(line, ":")
	if !hasColon {
		return key{}, false
	}
	head = strings.TrimLeft(head, spaces)
	head, startsItem := strings.CutPrefix(head, "- ")
	head = strings.TrimLeft(head, " ")
	indent := len(line) - len(rest) - len(":") - len(head)
	name, quoted := strings.CutPrefix(head, `"`)
	name = strings.TrimSuffix(name, `"`)
	value, isValue := valueIn(rest)
	if !isValue || !isKeyName(name) {
		return key{}, false
	}
	return key{name: name, value: strings.TrimSpace(value), indent: indent, startsItem: startsItem, quoted: quoted}, true
}

func isKeyName(name string) bool {
	if name == "" || len(name) > longestKey || !unicode.IsLetter(rune(name[0])) {
		return false
	}
	isForeign := func(r rune) bool { return !parse.IsWordRune(r) && !strings.ContainsRune(" ./-", r) }
	return !strings.ContainsFunc(name, isForeign)
}

// valueIn takes what follows a colon. Only compact JSON has no space there.
func valueIn(rest string) (value string, isValue bool) {
	if value, isCompact := strings.CutPrefix(rest, `"`); isCompact {
		return upToAny(value, `",`), true
	}
	value = strings.TrimLeft(rest, spaces)
	if value == rest {
		return "", rest == ""
	}
	if strings.HasPrefix(value, `"`) || strings.HasPrefix(value, "'") {
		value = value[1:]
	}
	return upToAny(value, `"',`), true
}

func upToAny(text, ends string) string {
	if end := strings.IndexAny(text, ends); end >= 0 {
		return text[:end]
	}
	return text
}

// opens reports whether the key's value is on the lines below it.
func (k key) opens() bool { return k.value == "" || k.value == "{" || k.value == "[" }

// listsContainers is true of Containers, initContainers, containerStatuses and the like.
func (k key) listsContainers() bool {
	endsIn := func(end string) bool { return strings.EqualFold(k.name[max(0, len(k.name)-len(end)):], end) }
	return k.opens() && (endsIn("containers") || endsIn("containerstatuses"))
}

// isDescribed tells a description's key from those of the API, which start with a small letter.
func (k key) isDescribed() bool { return k.name[0] < 'a' }

// An outline is the latest key, after those that it stands under.
type outline []key

const maxDepth = 64

func (o outline) with(k key) outline {
	for len(o) > 0 && (o[len(o)-1].indent >= k.indent || len(o) == maxDepth) {
		o = o[:len(o)-1]
	}
	return append(o, k)
}

// up returns the name of the latest key, for 0, or of one that is some levels above it.
func (o outline) up(levels int) string {
	if levels >= len(o) {
		return ""
	}
	return o[len(o)-1-levels].name
}

func (o outline) has(name string) bool {
	return slices.ContainsFunc(o, func(k key) bool { return strings.EqualFold(k.name, name) })
}

// inList returns the part that starts with a list of containers, or nil.
func (o outline) inList() outline {
	at := slices.IndexFunc(o, key.listsContainers)
	if at < 0 {
		return nil
	}
	return o[at:]
}
