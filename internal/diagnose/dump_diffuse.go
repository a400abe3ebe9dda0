package diagnose

import "whyoom/internal/area"

// A holder below this share of the live heap is not what filled it.
const dominantShare = 0.25

// diffuse applies when the heap is full but nothing stands out.
func diffuse(d Dump) (Verdict, bool) {
	if d.share() >= dominantShare {
		return Verdict{}, false
	}
	return Verdict{
		Area: area.Heap, Kind: LimitTooLow, Confidence: Low,
		Summary:  "Java heap exhausted, and no one holder stands out: the limit may be too low",
		Fix:      "Raise -Xmx. If the heap fills again, compare the two dumps' largest holders to see which grew.",
		Evidence: d.holderEvidence("Largest", 0), Next: d.command("histogram"),
	}, true
}
