package area

import (
	"regexp"
	"strings"
	"sync"

	"whyoom/internal/base/lazy"
	"whyoom/internal/base/sieve"
	"whyoom/internal/jvm/catalog"
)

// A Match is a message found in a line.
type Match struct {
	Message
	// Said is the part of the line that matched. Nothing in it is the application's own text.
	Said string
	// Bare says that the line has only an error's name, as a list of classes has too.
	Bare bool
	// Mention says that the line talks about the message, as a test's name, an alert rule or documentation does.
	Mention bool
	// Retold says that these are a platform's words, and not the JVM's or the kernel's.
	Retold bool
	// Known is the ID of the catalogue's failure that has those words.
	Known string
}

// patterns are the messages' texts as expressions, in the same order.
var patterns = sync.OnceValue(func() (all []func() *regexp.Regexp) {
	for _, m := range messages() {
		all = append(all, sync.OnceValue(m.compile))
	}
	return all
})

var numberInText = lazy.Regexp(`\bN(KB)?\b`)

func (m Message) compile() *regexp.Regexp {
	return regexp.MustCompile(`(?i)` + numberInText().ReplaceAllString(regexp.QuoteMeta(m.Text), `(?:\d+|N)$1`))
}

// messageKeywords are in the same order.
var messageKeywords = sync.OnceValue(func() (all []string) {
	for _, m := range messages() {
		all = append(all, m.keyword())
	}
	return all
})

// thrown is an error's name, and what follows it if that can be the rest of a throwable's first line.
var thrown = lazy.Regexp(`(?:^|[^\w.+-]|[^:]-)` +
	`((?:java\.lang\.)?(?:OutOfMemory|StackOverflow|VirtualMachine)Error|[\w.]*OutOfDirectMemoryError)` +
	`(?:: ?([^+%].*|$)|\s*$| -> \[Help|\s+at [\w./$]+\(|\\[rn]|"[,}])`)

// MatchLine finds the message that a line of a log has, wherever in the line it is.
func MatchLine(line string) (Match, bool) {
	match, found := matchMessage(line)
	if found && (match.Mention || match.Area != Unknown && match.Nature != Aside) {
		return match, true
	}
	for _, failure := range catalog.FailuresIn(line) {
		if failure.Role != catalog.Fails {
			continue
		}
		if quote, isReported := Reported(failure, line); isReported {
			message := Message{Text: quote.Words, Area: ID(failure.Area), Meaning: failure.Fix}
			return Match{Message: message, Said: quote.Words, Retold: true, Known: failure.ID}, true
		}
	}
	return match, found
}

// Reported finds one of the catalog's failures in a line that does more than talk about it.
func Reported(failure *catalog.Failure, line string) (catalog.Quote, bool) {
	quote, found := failure.Says.Find(line)
	return quote, found && !isMention(line[:quote.Start], line[quote.End:])
}

// findThrown spares most lines the expression.
func findThrown(line string) []int {
	if !strings.Contains(line, "Error") {
		return nil
	}
	return thrown().FindStringSubmatchIndex(line)
}

func matchMessage(line string) (Match, bool) {
	var class, text string
	var classAt int
	if at := findThrown(line); at != nil {
		classAt = at[2]
		name := line[at[2]:at[3]]
		class = name[strings.LastIndexByte(name, '.')+1:]
		if at[4] >= 0 {
			text = inEnglish(line[at[4]:])
		}
	}
	for i, m := range messages() {
		switch {
		case m.Error == "":
			if !strings.Contains(line, messageKeywords()[i]) {
				continue
			}
			at := patterns()[i]().FindStringIndex(line)
			if m.Text == oomKilled {
				at = killIn(line)
			}
			if at != nil {
				mention := isMention(line[:at[0]], line[at[1]:])
				return Match{Message: m, Said: line[at[0]:at[1]], Mention: mention}, true
			}
		case class != "" && strings.HasSuffix(m.Error, "."+class):
			if at := patterns()[i]().FindStringIndex(text); at != nil && at[0] == 0 {
				said := Message{Error: m.Error, Text: text[:at[1]]}
				mention := isMention(line[:classAt], text[at[1]:]) || m.Text == "" && isCount().MatchString(text)
				isBare := text == "" && !strings.Contains(line[classAt:], " -> [Help") // Maven's end of a failure
				return Match{Message: m, Said: said.String(), Bare: isBare, Mention: mention}, true
			}
		}
	}
	return Match{}, false
}

// keyword is a part of the text that is always spelled the same.
func (m Message) keyword() string {
	start, _, _ := strings.Cut(m.Text, " N ")
	start, _, _ = strings.Cut(start, " NKB ")
	return start
}

// Keywords returns texts of which a line must have one for MatchLine to find anything.
func Keywords() []string {
	keywords := []string{"MemoryError", "StackOverflowError", "VirtualMachineError"}
	for _, m := range messages() {
		if m.Error == "" {
			keywords = append(keywords, m.keyword())
		}
	}
	return append(keywords, catalog.FailureTriggers()...)
}

// MatchPasted is MatchLine for what a person pastes or types, which may be
// several lines, lack the error's name, or have it in any case.
func MatchPasted(text string) (Message, bool) {
	var weak *Message
	keywords := sieve.New(Keywords())
	for line := range strings.Lines(text) {
		if len(keywords.Append(nil, []byte(line))) == 0 {
			continue
		}
		match, ok := MatchLine(strings.TrimSpace(line))
		if ok && match.Area != Unknown && match.Nature != Aside {
			return match.Message, true
		} else if ok && weak == nil {
			weak = &match.Message
		}
	}
	const typed = 8 << 10 // a longer text is a log, which has its messages as they are printed
	flat := strings.ToLower(strings.Join(strings.Fields(text[:min(len(text), typed)]), " "))
	for i, m := range messages() {
		start, _, _ := strings.Cut(strings.ToLower(m.keyword()), " (")
		name := strings.ToLower(m.Error[strings.LastIndexByte(m.Error, '.')+1:])
		hasText := m.Text != "" && (patterns()[i]().MatchString(flat) || flat == start)
		hasOnlyName := m.Text == "" && weak == nil && strings.Contains(flat, name)
		if hasText || hasOnlyName {
			return m, true
		}
	}
	if weak != nil {
		return *weak, true
	}
	return Message{}, false
}
