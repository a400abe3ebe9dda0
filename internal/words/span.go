package words

import (
	"fmt"
	"math"
)

// Span writes seconds in at most two units: 42 ms, 3.5 s, 5 h 12 min, 2 d 7 h.
func Span(seconds float64) string {
	switch {
	case seconds < 0.00995:
		return fmt.Sprintf("%.1f ms", seconds*1000)
	case seconds < 0.9995:
		return fmt.Sprintf("%.0f ms", seconds*1000)
	case seconds < 59.95:
		return fmt.Sprintf("%.1f s", seconds)
	}
	both := func(small float64, inLarge int64, largeUnit, smallUnit string) string {
		n := int64(math.Round(small))
		if n%inLarge == 0 {
			return Count(n/inLarge) + " " + largeUnit
		}
		return fmt.Sprintf("%s %s %d %s", Count(n/inLarge), largeUnit, n%inLarge, smallUnit)
	}
	switch {
	case seconds < 3599.5:
		return both(seconds, 60, "min", "s")
	case seconds < 48*3600:
		return both(seconds/60, 60, "h", "min")
	}
	return both(seconds/3600, 24, "d", "h")
}
