// Package figures reads numbers, sizes and times as logs write them.
package figures

import (
	"bytes"
	"strconv"
	"strings"
	"time"

	"whyoom/internal/lazy"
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

// Size reads bytes with an optional binary unit, as in 512m, 11,5G, 64 kB or 2Gi.
func Size(text string) uint64 {
	digits := strings.TrimRight(text, "kKmMgGtTiBb ")
	value := max(0, Number(digits))
	if unit := strings.TrimLeft(text[len(digits):], " "); unit != "" {
		value *= float64(uint64(1) << (10 * (1 + strings.IndexByte("kmgt", unit[0]|0x20))))
	}
	return uint64(min(value, 1e18))
}

var stamp = lazy.Regexp(`(\d{4})[-/](\d\d)[-/](\d\d)[T ](\d\d:\d\d:\d\d)(?:[.,](\d+))?(Z|[+-]\d\d:?\d\d)?`)

// A Moment is a time in a log. Without a zone it can be compared only with others that have none.
type Moment struct {
	time.Time
	Zoned bool
}

// FindMoment returns the first date and time in a line, or the zero Moment.
func FindMoment(line string) Moment {
	found := stamp().FindStringSubmatch(line[:min(len(line), 300)])
	if found == nil {
		return Moment{}
	}
	zone := strings.NewReplacer("Z", "+0000", ":", "").Replace(found[6])
	text := found[1] + found[2] + found[3] + " " + found[4] + "." + (found[5] + "000")[:3] + " " + (zone + "+0000")[:5]
	at, _ := time.Parse("20060102 15:04:05.000 -0700", text)
	return Moment{at, zone != ""}
}

// LastMoment returns the time of the last line that has one, among the last few hundred.
func LastMoment(text []byte) Moment {
	for range 300 {
		start := bytes.LastIndexByte(text, '\n')
		if line := text[start+1:]; bytes.Count(line, []byte(":")) > 1 {
			if at := FindMoment(string(line)); !at.IsZero() {
				return at
			}
		}
		text = text[:max(0, start)]
	}
	return Moment{}
}

// Earlier reports whether m is known to be before other.
func (m Moment) Earlier(other Moment) bool {
	return !m.IsZero() && !other.IsZero() && m.Zoned == other.Zoned && m.Before(other.Time)
}

// MajorVersion reads 8 from 1.8.0_392 and 17 from 17.0.9+9, and is 0 for anything else.
func MajorVersion(version string) int {
	version = strings.TrimPrefix(version, "1.")
	digits := len(version) - len(strings.TrimLeft(version, "0123456789"))
	if digits > 2 {
		return 0
	}
	return int(Number(version[:digits]))
}
