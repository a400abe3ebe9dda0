package verdict

import (
	"testing"

	"whyoom/internal/evidence/gclog"
)

func TestARiseThatEndedLongAgoIsNotSaidToGoOn(t *testing.T) {
	const mib = 1 << 20
	for levelSeconds, want := range map[float64]string{
		3000: "the live set rose from 100 MiB to 900 MiB of 1000 MiB in 10 min, and then stayed at 900 MiB to 950 MiB for 50 min",
		30:   "the live set rose from 100 MiB to 950 MiB of 1000 MiB in 10 min; lately by 80.0 MiB a minute",
	} {
		trend := &gclog.Trend{
			Shape: gclog.Rising, From: 100 * mib, To: 950 * mib, Limit: 1000 * mib, Seconds: 600, PerHour: 4800 * mib,
			Phases: []gclog.Phase{{Kind: gclog.PhaseLevel, Start: 600, End: 600 + levelSeconds, From: 900 * mib, To: 950 * mib}},
		}
		if got := describeTrend(trend); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}
