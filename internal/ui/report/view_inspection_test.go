package report

import (
	"strings"
	"testing"

	"whyoom/internal/evidence"
)

func TestFactsAreInWordsAndUnits(t *testing.T) {
	type object = map[string]any
	facts := object{
		"physical_kb": 16776756, "pid": 123456, "full_gcs": 12345, "p50_pause_ms": 1500, "oom_killed": true,
		"rlimits": object{"AS": 4 << 30, "NPROC": 4096},
		"native":  object{"category_bytes": object{"GC": 10 << 20}},
		"areas":   []any{object{"area": "heap", "used": 2048}, object{"area": "threads", "used": 2048}},
	}
	var out strings.Builder
	if err := Inspection([]evidence.Part{{Path: "a", Kind: "hs_err", Facts: facts}}).Write(&out, Text, Style{}); err != nil {
		t.Fatal(err)
	}
	got := strings.Join(strings.Fields(out.String()), " ")
	for _, want := range []string{
		"physical memory 16.0 GiB", "process ID 123456", "full GCs 12,345", "median pause 1.5 s", "OOM killed yes",
		"AS 4.00 GiB NPROC 4,096", "GC 10.0 MiB", "area used heap 2.00 KiB threads 2,048",
	} {
		if !strings.Contains(got, want) {
			t.Errorf("%q is missing from %s", want, got)
		}
	}
}

func TestListsOfAnyShapeAreWrittenInEveryFormat(t *testing.T) {
	type object = map[string]any
	facts := object{"pools": []any{object{"name": "worker-N"}}, "blanks": []any{object{}}, "none": []any{}, "unset": nil, "": 1}
	for _, format := range []Format{Text, Markdown, HTML} {
		var out strings.Builder
		err := Inspection([]evidence.Part{{Path: "a", Kind: "threads", Facts: facts}}).Write(&out, format, Style{})
		if err != nil || !strings.Contains(out.String(), "worker") || strings.Contains(out.String(), "Blanks") {
			t.Errorf("format %d: %v in\n%s", format, err, &out)
		}
	}
}
