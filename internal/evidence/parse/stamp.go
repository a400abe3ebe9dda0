package parse

import (
	"iter"
	"strconv"
	"strings"
	"time"

	"whyoom/internal/base/lazy"
)

// A Stamp is a timestamp as a log has it. That may leave the date open: 01/02/27 is in January or in February,
// and syslog gives no year. Such a Stamp orders the lines of one file, but is no Moment to compare with another file's.
type Stamp struct {
	// Readings are the two times that it can mean, in nanoseconds since 1970. An impossible one is 0.
	// All the stamps of a file are right in the same reading. A certain date has the same time in both.
	Readings [2]int64

	offset   int32 // of the zone, in seconds
	zoned    bool
	yearless bool
}

// IsZero reports whether there is no timestamp.
func (s Stamp) IsZero() bool { return s.Readings == [2]int64{} }

// Moment returns the time if the date is certain, and else the zero Moment.
func (s Stamp) Moment() Moment {
	first, second := s.Readings[0], s.Readings[1]
	isOpen := first != 0 && second != 0 && first != second
	if s.IsZero() || s.yearless || isOpen {
		return Moment{}
	}
	zone := time.UTC
	if s.offset != 0 {
		zone = time.FixedZone("", int(s.offset))
	}
	return Moment{Time: time.Unix(0, max(first, second)).In(zone), Zoned: s.zoned}
}

// Since returns the time from an earlier stamp, in the reading that puts the two closest. It is 0 if that is not known.
func (s Stamp) Since(earlier Stamp) time.Duration {
	if s.yearless != earlier.yearless {
		return 0
	}
	var closest time.Duration
	found := false
	for i, reading := range s.Readings {
		gap := time.Duration(reading - earlier.Readings[i])
		if reading != 0 && earlier.Readings[i] != 0 && (!found || gap.Abs() < closest.Abs()) {
			closest, found = gap, true
		}
	}
	return closest
}

// Comparable reports whether both are on the same clock: with or without a zone, and with or without a year.
func (s Stamp) Comparable(other Stamp) bool {
	return !s.IsZero() && !other.IsZero() && s.zoned == other.zoned && s.yearless == other.yearless
}

// searched is how far into a line a timestamp is looked for.
const searched = 300

// stamps yields each timestamp near the start of a line, with the place where its date starts.
func stamps(line string) iter.Seq2[int, Stamp] {
	line = line[:min(len(line), searched)]
	return func(yield func(int, Stamp) bool) {
		for colon := 1; colon+len(":04:05") <= len(line); colon++ {
			if line[colon] != ':' || line[colon+len(":04")] != ':' || !isDigit(line[colon-1]) {
				continue
			}
			hour := colon - 1
			if hour > 0 && isDigit(line[hour-1]) {
				hour--
			}
			start, stamp := stampAround(line[:hour], line[hour:])
			if !stamp.IsZero() && !yield(start, stamp) {
				return
			}
		}
	}
}

func isDigit(b byte) bool { return b >= '0' && b <= '9' }

func findStamp(line string) Stamp {
	if stamp := leadingEpoch(line); !stamp.IsZero() {
		return stamp
	}
	for _, stamp := range stamps(line) {
		return stamp
	}
	return Stamp{}
}

var (
	// What may come before the timestamp that heads a line: brackets, a level and a weekday, or logfmt's key.
	lineHead = lazy.Regexp(`^[\[<"#]*(?:[A-Z]{4,7}\]? +\[?)?(?:[A-Z][a-z]{2},? )?$|` +
		`^(?:level=\w+ )?(?:ts|time|timestamp)="?$`)
	// The first cell of a table that has no header. Ten digits could as well be a size as seconds.
	epochCell = lazy.Regexp(`^"?(1\d{12}|1\d{15}|1\d{18})"?[\t,;]`)
)

func leadingEpoch(line string) Stamp {
	if digits, _ := CutDigits(strings.TrimPrefix(line, `"`)); len(digits) < len("1700000000000") {
		return Stamp{}
	}
	found := epochCell().FindStringSubmatch(line)
	if found == nil {
		return Stamp{}
	}
	return epochStamp(found[1])
}

// LeadingStamp returns the timestamp that a line starts with, or the zero Stamp.
func LeadingStamp(line string) Stamp {
	if stamp := leadingEpoch(line); !stamp.IsZero() {
		return stamp
	}
	for start, stamp := range stamps(line) {
		if start == 0 || lineHead().MatchString(line[:start]) {
			return stamp
		}
		break
	}
	return Stamp{}
}

// A spreadsheet drops the seconds.
var withoutSeconds = lazy.Regexp(`^(\S+ \d\d?:\d\d)( [AP]M)?$`)

// FieldStamp reads a field of a record that holds only a time: a date, or seconds to nanoseconds since 1970.
func FieldStamp(value string) Stamp {
	if !strings.Contains(value, ":") {
		return epochStamp(strings.TrimSpace(value))
	}
	if stamp := findStamp(value); !stamp.IsZero() {
		return stamp
	}
	return findStamp(withoutSeconds().ReplaceAllString(value, "$1:00$2"))
}

// epochStamp tells the unit by the number of digits, which is 10 for seconds from 2001 to 2286.
func epochStamp(value string) Stamp {
	if strings.ContainsAny(value, "eE") {
		number, _ := strconv.ParseFloat(value, 64)
		value = strconv.FormatFloat(number, 'f', -1, 64)
	}
	const secondDigits, nanosecondDigits = 10, 19
	whole, fraction, _ := strings.Cut(value, ".")
	if len(whole) < secondDigits || len(whole) > nanosecondDigits || (len(whole)-secondDigits)%3 != 0 {
		return Stamp{}
	}
	nanoseconds, err := strconv.ParseUint((whole + fraction + "000000000")[:nanosecondDigits], 10, 63)
	if err != nil {
		return Stamp{}
	}
	return Stamp{Readings: [2]int64{int64(nanoseconds), int64(nanoseconds)}, zoned: true}
}
