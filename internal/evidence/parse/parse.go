// Package parse reads numbers, sizes and times as logs write them.
package parse

import (
	"strconv"
	"strings"
)

// Number reads a decimal number with a point or a comma, and is 0 for anything else.
func Number(text string) float64 {
	if strings.IndexByte(text, ',') >= 0 {
		text = strings.Replace(text, ",", ".", 1)
	}
	value, err := strconv.ParseFloat(text, 64)
	if err != nil || !(value > -1e18 && value < 1e18) {
		return 0
	}
	return value
}

// CutDigits splits a text after the digits that it starts with.
func CutDigits(text string) (digits, rest string) {
	end := 0
	for end < len(text) && isDigit(text[end]) {
		end++
	}
	return text[:end], text[end:]
}

// IsWordRune reports whether \w in an expression matches r.
func IsWordRune(r rune) bool {
	return r >= 'a' && r <= 'z' || r >= 'A' && r <= 'Z' || r >= '0' && r <= '9' || r == '_'
}

// Size reads bytes with an optional binary unit, as in 512m, 11,5G, 64 kB or 2Gi.
func Size(text string) uint64 {
	digits := strings.TrimRightFunc(text, isInUnit)
	value := max(0, Number(digits))
	if unit := strings.TrimLeft(text[len(digits):], " "); unit != "" {
		value *= float64(uint64(1) << (10 * (1 + strings.IndexByte("kmgt", unit[0]|0x20))))
	}
	return uint64(min(value, 1e18))
}

func isInUnit(r rune) bool {
	switch r {
	case 'k', 'K', 'm', 'M', 'g', 'G', 't', 'T', 'i', 'B', 'b', ' ':
		return true
	}
	return false
}

// MajorVersion reads 8 from 1.8.0_392 and 17 from 17.0.9+9, and is 0 for anything else.
func MajorVersion(version string) int {
	digits, _ := CutDigits(strings.TrimPrefix(version, "1."))
	if len(digits) > 2 {
		return 0
	}
	return int(Number(digits))
}
