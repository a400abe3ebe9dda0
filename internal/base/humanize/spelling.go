package humanize

import (
	"slices"
	"strings"
	"unicode"

	"whyoom/internal/base/lazy"
)

// A name that a programmer wrote can be pronounced. In a key or a token, letters, case and digits change at random.

var (
	// wordForm has digits at its end, and in one place inside, as in Log4j2, Java2D or Http2Client.
	wordForm = lazy.Regexp(`^[\pL\pM]+(?:\d{1,2}(?:\pL|(?:\p{Lu}\p{Ll}{2,})+))?\d{0,5}$`)
	// camelPart matches the Server and the Cxn of NIOServerCxn.
	camelPart = lazy.Regexp(`[A-Z]?[a-z]+`)
	// syllables start as English ones do, or with a common abbreviation.
	syllables = lazy.Regexp(`(?i)^(?:https?|grpc|jdbc)?(?:[bcfgps]l|[bcdfgptw]r|[cgpstw]h|s[ckmnptw]|s[chpt]r|` +
		`sch|spl|thr|kn|tw|[^aeiouy])?(?:[aeiouy]{1,3}[^aeiouy]{1,5})*[aeiouy]{0,3}$`)
	// base64Run is long enough to be a key in the alphabet that shares its punctuation with pools' names.
	base64Run = lazy.Regexp(`^[\w-]{16,}`)
)

// isWord reports whether letters and digits are spelt like a word, or like several in camel case.
func isWord(text string) bool {
	const short = 8 // an abbreviation can have any letters
	const maxCapitals = 15
	if !wordForm().MatchString(text) {
		return false
	}
	if text == strings.ToUpper(text) && len(text) <= maxCapitals {
		text = strings.ToLower(text)
	}
	letters := count(text, isASCIILetter)
	return letters <= short || 2*pronounceableLetters(text) >= letters
}

// startsKey reports whether rest starts with a key whose hyphens and underscores make it look like short words.
func startsKey(before, rest string) bool {
	const minLetters = 12
	if strings.TrimRightFunc(before, isBase64) != before {
		return false
	}
	// Acronyms tell nothing.
	texts := strings.FieldsFunc(base64Run().FindString(rest), isJoiner)
	texts = slices.DeleteFunc(texts, func(text string) bool { return text == strings.ToUpper(text) })
	isCamelCase := func(text string) bool { return text[1:] != strings.ToLower(text[1:]) }
	if !slices.ContainsFunc(texts, isCamelCase) {
		return false
	}
	var letters, pronounceable int
	for _, text := range texts {
		letters += count(text, isASCIILetter)
		pronounceable += pronounceableLetters(text)
	}
	return letters >= minLetters && 5*pronounceable < 3*letters
}

// pronounceableLetters counts the letters in those parts of a text that can be pronounced.
func pronounceableLetters(text string) (letters int) {
	const (
		minLength = 3
		maxLength = 24
		longPart  = 12 // beyond this, a quarter of the letters must be vowels
	)
	for _, part := range camelPart().FindAllString(text, -1) {
		if len(part) < minLength || len(part) > maxLength {
			continue
		}
		if len(part) > longPart && 4*count(part, isVowel) < len(part) {
			continue
		}
		if syllables().MatchString(part) {
			letters += len(part)
		}
	}
	return letters
}

func isVowel(r rune) bool       { return strings.ContainsRune("aeiouyAEIOUY", r) }
func isJoiner(r rune) bool      { return r == '-' || r == '_' }
func isASCIILetter(r rune) bool { return r <= unicode.MaxASCII && unicode.IsLetter(r) }
func isBase64(r rune) bool      { return isASCIILetter(r) || unicode.IsDigit(r) || isJoiner(r) }

func count(text string, wanted func(rune) bool) (n int) {
	for _, r := range text {
		if wanted(r) {
			n++
		}
	}
	return n
}
