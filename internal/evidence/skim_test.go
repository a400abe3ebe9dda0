package evidence_test

import (
	"cmp"
	"encoding/json"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"whyoom/internal/evidence"
	"whyoom/internal/evidence/export"
)

func TestSkimmingGivesWhatEveryLineDoes(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	dull := []string{"12:00:01 INFO order 17 was paid\n", "INFO CoarseGrainedExecutorBackend: Got assigned task 7\n", "\tat shop.Till.pay(Till.java:3)\n", "\n"}
	telling := slices.Concat(samples(t, "log"), samples(t, "wrapped"), samples(t, "threads"))
	for range 20 {
		var log strings.Builder
		// The start decides whether a file is an export, which is not skimmed.
		log.WriteString(strings.Repeat(dull[0], export.Sampled/len(dull[0])+1))
		for range 6 {
			for range random.IntN(3) * random.IntN(3000) {
				log.WriteString(dull[random.IntN(len(dull))])
			}
			log.WriteString(telling[random.IntN(len(telling))])
		}
		scanner := evidence.NewScanner("a.log")
		_ = evidence.EachLine(strings.NewReader(log.String()), func(n int, line, before []byte) { scanner.Add(n, line, before) })
		skimmed, err := evidence.Read("a.log", strings.NewReader(log.String()), nil)
		if got, want := described(t, skimmed), described(t, scanner.Texts()); err != nil || got != want {
			t.Fatalf("%v\n%s\nwant\n%s", err, got, want)
		}
	}
}

// The next block is read while the readers have the last one, and a long line makes the buffers grow.
func TestALogOfManyBlocksLosesNoLine(t *testing.T) {
	const errors, framesEach = 6, 3000
	var log strings.Builder
	var wantLines []int
	for i := range errors {
		log.WriteString(strings.Repeat("12:00:01 INFO order 17 was paid\n", 61_000))
		log.WriteString(strings.Repeat("x", i%3*3<<20) + "\n")
		wantLines = append(wantLines, strings.Count(log.String(), "\n")+1)
		log.WriteString("java.lang.OutOfMemoryError: " + []string{"Metaspace\n", "Java heap space\n"}[i%2])
		log.WriteString(strings.Repeat("\tat shop.Till.pay(Till.java:3)\n", framesEach))
	}
	texts, err := evidence.Read("a.log", strings.NewReader(log.String()), nil)
	if err != nil {
		t.Fatal(err)
	}
	var lines []int
	for _, failure := range texts[0].Failures {
		lines = append(lines, failure.Line)
		if len(failure.Frames) != framesEach {
			t.Errorf("the error on line %d has %d frames", failure.Line, len(failure.Frames))
		}
	}
	if !slices.Equal(lines, wantLines) {
		t.Errorf("errors on the lines %v, want %v", lines, wantLines)
	}
}

func described(t *testing.T, texts []evidence.Text) string {
	var all []any
	for _, text := range texts {
		all = append(all, text.Parts(), text.Lines)
		// Of a platform's signs, only the nearest to a failure counts.
		for _, failure := range text.Failures {
			nearest := map[string]int{}
			for _, sign := range text.Signs {
				distance := 1 + max(sign.Line-failure.Line, failure.Line-sign.Line)
				nearest[sign.JVM.ID] = min(distance, cmp.Or(nearest[sign.JVM.ID], distance))
			}
			all = append(all, nearest)
		}
	}
	content, err := json.Marshal(all)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}
