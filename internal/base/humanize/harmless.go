package humanize

import (
	"slices"
	"strings"
	"unicode"

	"whyoom/internal/base/lazy"
)

// cutMark stands for what is left out of a name. It is ASCII, as it must fit into a redacted dump's Latin-1 strings.
const cutMark = "***"

// Harmless cuts a thread's or a loader's name at the first part that may be a secret. It keeps only words, short
// numbers and the punctuation of pools' names: servers add the request or the connection that a thread serves,
// and no list of the shapes of secrets is complete. A second call changes nothing.
func Harmless(name string) string {
	// Libraries put a UUID in the middle of a name, so the rest is worth reading. It may be a key too.
	if strings.Count(name, "-") >= 4 {
		name = uuid().ReplaceAllString(name, cutMark)
	}
	if strings.Contains(name, "*") {
		name = paddedMark().ReplaceAllString(name, cutMark)
	}
	end := harmlessEnd(name)
	if end == len(name) {
		return name
	}
	return strings.TrimRight(name[:end], "*") + cutMark
}

const (
	ipAddress = `\d{1,3}(?:\.\d{1,3}){3}`
	port      = `\d{1,5}`
)

var (
	uuid = lazy.Regexp(`(?i)[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}`)
	// A redacted dump keeps each string's length, so there the mark may be shortened or padded.
	paddedMark = lazy.Regexp(`\*+ *$`)

	// idiom matches what well-known libraries write, and the general rules would cut.
	idiom = lazy.Regexp(`^(?:\*\*\*|-> |'[\d:]{1,5}'|'weblogic\.[\w.]+(?: \(self-tuning\))?'|` +
		`(?:/?` + ipAddress + `(?:[:-]` + port + `)?|I/O|(?i:http)/[12](?:\.\d)?|\d{1,4}/\d{1,4}|` +
		`qtp\d{1,10}|r2dbc|C3P0[A-Za-z]*|c3p0|@coroutine)\b)`)
	// identityHash is what Object.toString adds. A dot after it would make it a host.
	identityHash = lazy.Regexp(`^@(?:[0-9a-f]{5,8}|\d{9,10})(?:$|[^\pL\pN.:/])`)
	// Numbers in a row count as one, as in a telephone or card number.
	numbers   = lazy.Regexp(`^\d+(?:[-. ]\d+)*(?:\b|_)`)
	word      = lazy.Regexp(`^[\pL\pM\pN]+`)
	colonPort = lazy.Regexp(`^: ?(?:` + ipAddress + `|` + port + `)\b`)

	// What follows one of these words is its value, however much it looks like a word, unless it names a job.
	secretLabels = []string{
		"password", "passwd", "passphrase", "passcode", "pwd", "secret", "token", "key", "bearer",
		"credential", "credentials",
	}
	// These count only as whole words.
	shortSecretLabels = []string{"pass", "pw", "pin", "otp", "basic"}

	job = lazy.Regexp(`(?i)^(?:thread|pool|worker|task|exec|sched|timer|service|manager|listener|tracker|monitor|` +
		`watch|queue|source|sink|cache|store|load|sync|check|valid|refresh|renew|rotat|reset|expir|clean|reap)[a-z]*$`)
	counterAtEnd = lazy.Regexp(`[-_#]\d{1,3}$`)
	lastWord     = lazy.Regexp(`\p{Lu}?\p{Ll}+$`)
)

// harmlessEnd returns the length of the harmless start of a name.
func harmlessEnd(name string) int {
	for at := 0; at < len(name); {
		before, rest := name[:at], name[at:]
		piece, harmless := nextPiece(before, rest)
		switch {
		case harmless:
			at += len(piece)
		case piece == "":
			return startOfValue(before, rest)
		default:
			return at
		}
	}
	return len(name)
}

// nextPiece returns the word, number or punctuation with which rest starts, or "" for unknown punctuation.
func nextPiece(before, rest string) (piece string, harmless bool) {
	const maxDigits = 8 // a count of threads has no more

	if startsKey(before, rest) {
		return rest, false
	}
	if piece := idiom().FindString(rest); piece != "" {
		return piece, piece == cutMark || !isLabelled(before, piece, rest)
	}
	if piece := numbers().FindString(rest); piece != "" {
		return piece, count(piece, unicode.IsDigit) <= maxDigits && !isLabelled(before, piece, rest)
	}
	if piece := word().FindString(rest); piece != "" {
		return piece, isWord(piece) && !isLabelled(before, piece, rest)
	}
	piece = punctuation(before, rest)
	return piece, piece != ""
}

// punctuation returns the start of rest if pools' names have it in such a place, or else "".
func punctuation(before, rest string) string {
	switch {
	case strings.ContainsAny(rest[:1], " -_.#|$,()[]{}"):
		return rest[:1]
	case identityHash().MatchString(rest):
		return "@" + word().FindString(rest[1:])
	case colonPort().MatchString(rest), strings.HasPrefix(rest, ":"+cutMark): // localhost:2181
		return ":"
	case rest[0] == ':' && counterAtEnd().MatchString(before): // HikariPool-1:housekeeper
		return ":"
	case strings.HasPrefix(rest, ": ") && job().MatchString(lastWord().FindString(before)): // Listener: dt_socket
		return ":"
	}
	return ""
}

// isLabelled reports whether piece, with which rest starts, is announced as a secret, as in "password hunter2".
func isLabelled(before, piece, rest string) bool {
	const longestLabel = 24
	if !endsInLabel(before[max(0, len(before)-longestLabel):]) || job().MatchString(piece) {
		return false
	}
	// A pool may be about such things: token-issuer-3.
	inPoolName := strings.HasSuffix(before, "-") && counterAtEnd().MatchString("-"+rest)
	if !inPoolName {
		return true
	}
	return piece != rest && strings.ContainsFunc(piece, unicode.IsDigit)
}

// endsInLabel reports whether a text ends in a secret's label and some punctuation.
func endsInLabel(text string) bool {
	words := strings.TrimRightFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsNumber(r) })
	if words == text {
		return false
	}
	words = strings.ToLower(words)
	last := words[len(strings.TrimRightFunc(words, isASCIILetter)):]
	return slices.Contains(shortSecretLabels, last) ||
		slices.ContainsFunc(secretLabels, func(label string) bool { return strings.HasSuffix(last, label) })
}

// startOfValue returns the start of the value, such as a password or an address, that has unknown punctuation in it.
func startOfValue(before, rest string) int {
	const boundaries = " ([{|*"
	switch {
	case rest[0] == '?' || strings.HasPrefix(rest, ": "):
		return len(before)
	case rest[0] == '@': // ann-marie.smith@example.com
		return strings.LastIndexAny(before, boundaries) + 1
	}
	return strings.LastIndexAny(before, boundaries+"-") + 1
}
