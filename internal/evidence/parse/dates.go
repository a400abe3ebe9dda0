package parse

import (
	"strconv"
	"strings"
	"time"

	"whyoom/internal/base/lazy"
)

// A clock is a time of day.
type clock struct {
	sinceMidnight time.Duration
	offset        int // of the zone, in seconds
	zoned         bool
}

var (
	// Since JDK 20, a narrow space comes before AM and PM.
	halfDayForm = lazy.Regexp(`^[ \x{a0}\x{202f}]?([AaPp][Mm]\b|上午|下午)`)
	// Of the names of zones, only these are the same everywhere.
	zoneForm = lazy.Regexp(`^(?:(?: ?(?:UTC|GMT))? ?([+-])([01]\d):?(00|30|45)|([+-])([01]\d)|Z| ?(?:UTC|GMT))\b`)
)

// longestSuffix is enough text for either form. An expression's cost grows with its text, even where it fails at once.
const longestSuffix = 16

// readClock reads the time of day at the start of a text, and returns what follows it and its zone.
func readClock(text string) (c clock, rest string, ok bool) {
	end := min(len(text), strings.IndexByte(text, ':')+len(":04:05"))
	at, err := time.Parse(time.TimeOnly, text[:end])
	if err != nil {
		return clock{}, "", false
	}
	hour, minute, second := at.Clock()
	fraction, rest := cutFraction(text[end:])
	hour, rest = cutHalfDay(hour, rest)
	c.sinceMidnight = time.Duration((hour*60+minute)*60+second)*time.Second + fraction

	zone := zoneForm().FindStringSubmatch(rest[:min(len(rest), longestSuffix)])
	if zone == nil {
		return c, rest, true
	}
	c.zoned = true
	c.offset = (integer(zone[2]+zone[5])*60 + integer(zone[3])) * 60
	if zone[1]+zone[4] == "-" {
		c.offset = -c.offset
	}
	return c, rest[len(zone[0]):], true
}

// cutFraction reads what follows the seconds. WebSphere puts a colon before the milliseconds.
func cutFraction(text string) (fraction time.Duration, rest string) {
	if text == "" {
		return 0, text
	}
	digits, _ := CutDigits(text[1:])
	switch {
	case text[0] == ':' && len(digits) >= 3:
		digits = digits[:3]
	case text[0] != '.' && text[0] != ',', digits == "":
		return 0, text
	}
	return time.Duration(integer((digits + "000000000")[:9])), text[1+len(digits):]
}

// cutHalfDay returns the hour of the day, where AM or PM follows a time.
func cutHalfDay(hour int, text string) (int, string) {
	found := halfDayForm().FindStringSubmatch(text[:min(len(text), longestSuffix)])
	if found == nil {
		return hour, text
	}
	hour %= 12
	if strings.EqualFold(found[1], "PM") || found[1] == "下午" {
		hour += 12
	}
	return hour, text[len(found[0]):]
}

func integer(digits string) int {
	if digits == "" {
		return 0
	}
	value, _ := strconv.Atoi(digits)
	return value
}

// on returns the nanoseconds since 1970 of that time on a date, or 0 if there is no such date.
func (c clock) on(year, month, day int) int64 {
	if year < 100 {
		year += 2000
	}
	midnight := time.Date(year, time.Month(month), day, 0, 0, 0, 0, time.UTC)
	if year < 1970 || year > 2200 || int(midnight.Month()) != month || midnight.Day() != day {
		return 0
	}
	return midnight.Add(c.sinceMidnight - time.Duration(c.offset)*time.Second).UnixNano()
}

func (c clock) either(first, second int64) Stamp {
	return Stamp{Readings: [2]int64{first, second}, offset: int32(c.offset), zoned: c.zoned}
}

func (c clock) certain(year, month, day int) Stamp {
	at := c.on(year, month, day)
	return c.either(at, at)
}

// yearless reads the date as one of a log within a leap year, and as one of a log that runs into a common year.
func (c clock) yearless(month, day int) Stamp {
	const leapYear = 2004
	winter := leapYear
	if month <= int(time.June) {
		winter++
	}
	stamp := c.either(c.on(leapYear, month, day), c.on(winter, month, day))
	stamp.yearless = true
	return stamp
}

const (
	isoLength   = len("2006-01-02T")
	longestDate = 40
	monthName   = `([A-Za-zäéû]{3,}|\d\d?月)\.?`
	beforeClock = `(?:,? +|:| @ | at )$`
)

// The forms of a date. Each ends where the time of day starts.
var (
	isoDate = lazy.Regexp(`^\d{4}[-/.]\d\d[-/.]\d\d[T _-]$`)
	// ISO's order as people and spreadsheets vary it.
	yearFirst = lazy.Regexp(`\b(\d{4})[-/.](\d\d?)[-/.](\d\d?)` + beforeClock)
	// Tomcat, Log4j's DATE, access logs: 02-Jan-2027, 02 Jan 2027, 02/Jan/2027.
	dayFirst = lazy.Regexp(`\b(\d\d?)[-/ ]?` + monthName + `[-/ ]?(\d{4})` + beforeClock)
	// java.util.logging, WebLogic, Kibana: Jan 02, 2027. Syslog and Date.toString have no year there.
	monthFirst = lazy.Regexp(monthName + ` +(\d\d?)(?:st|nd|rd|th)?(?:,? (\d{4}))?` + beforeClock)
	// WebSphere, Spark, Windows: 1/2/27, 27/01/02, 02.01.2027.
	numeric = lazy.Regexp(`\b(\d\d?)([-/.])(\d\d?)[-/.](\d{4}|\d\d)` + beforeClock)
	logcat  = lazy.Regexp(`^(\d\d)-(\d\d) $`)

	yearAfterClock = lazy.Regexp(`^(?: [A-Z]{2,5})? (\d{4})(?:$|[^\w.])`)
	sparkLevel     = lazy.Regexp(`^ (?:TRACE|DEBUG|INFO|WARN|ERROR|FATAL) \S+: `)
	// A date in a sentence, as in "built on", is not the time of its line.
	inSentence = lazy.Regexp(`[a-z]{2}:? +$`)
	weekday    = lazy.Regexp(`\b(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)[a-z]*,? $`)
)

// stampAround reads the date at the end of before, and the time of day at the start of after.
// It also returns where the date starts.
func stampAround(before, after string) (int, Stamp) {
	c, rest, ok := readClock(after)
	if !ok {
		return 0, Stamp{}
	}
	start := max(0, len(before)-isoLength)
	if date := before[start:]; isoDate().MatchString(date) {
		return start, c.certain(integer(date[:4]), integer(date[5:7]), integer(date[8:10]))
	}
	date, stamp := c.otherDate(before[max(0, len(before)-longestDate):], rest)
	start = len(before) - len(date)
	if stamp.IsZero() || start > 0 && inSentence().MatchString(weekday().ReplaceAllString(before[:start], "")) {
		return 0, Stamp{}
	}
	return start, stamp
}

// otherDate returns the date at the end of before, and its Stamp. rest is what follows the time of day.
func (c clock) otherDate(before, rest string) (string, Stamp) {
	if found := logcat().FindStringSubmatch(before); found != nil {
		return found[0], c.yearless(integer(found[1]), integer(found[2]))
	}
	if found := monthFirst().FindStringSubmatch(before); found != nil {
		month, day := monthNumber(found[1]), integer(found[2])
		if found[3] != "" {
			return found[0], c.certain(integer(found[3]), month, day)
		}
		if year := yearAfterClock().FindStringSubmatch(rest); year != nil {
			return found[0], c.certain(integer(year[1]), month, day)
		}
		return found[0], c.yearless(month, day)
	}
	if found := dayFirst().FindStringSubmatch(before); found != nil {
		return found[0], c.certain(integer(found[3]), monthNumber(found[2]), integer(found[1]))
	}
	if found := yearFirst().FindStringSubmatch(before); found != nil {
		return found[0], c.certain(integer(found[1]), integer(found[2]), integer(found[3]))
	}
	if found := numeric().FindStringSubmatch(before); found != nil {
		return found[0], c.numericDate(found, rest)
	}
	return "", Stamp{}
}

func (c clock) numericDate(found []string, rest string) Stamp {
	first, separator, second, last := integer(found[1]), found[2], integer(found[3]), integer(found[4])
	isSpark := len(found[0]) == len("06/01/02 ") && separator == "/" && sparkLevel().MatchString(rest)
	switch {
	case isSpark && c.on(first, second, last) != 0:
		return c.certain(first, second, last)
	case separator == ".":
		return c.certain(last, second, first)
	}
	return c.either(c.on(last, first, second), c.on(last, second, first))
}

// monthNames are the starts of the names in English, German, French, Spanish, Portuguese and Italian:
// Java's loggers use the machine's language.
var monthNames = [12][]string{
	{"jan", "ene", "gen"},
	{"feb", "fév", "fev"},
	{"mar", "mär", "mrz"},
	{"apr", "avr", "abr"},
	{"may", "mai", "mag"},
	{"jun", "juin", "giu"},
	{"jul", "juil", "lug"},
	{"aug", "aoû", "ago"},
	{"sep", "set"},
	{"oct", "okt", "out", "ott"},
	{"nov"},
	{"dec", "dez", "déc", "dic"},
}

// monthNumber is 0 for what is not a month's name.
func monthNumber(name string) int {
	if digits, ok := strings.CutSuffix(name, "月"); ok {
		return integer(digits)
	}
	name = strings.ToLower(name)
	for i, starts := range monthNames {
		for _, start := range starts {
			if strings.HasPrefix(name, start) {
				return i + 1
			}
		}
	}
	return 0
}
