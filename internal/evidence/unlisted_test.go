package evidence

import (
	"strings"
	"testing"
)

func TestFailuresThatAreNotListedAreCounted(t *testing.T) {
	const plain = "java.lang.OutOfMemoryError: Java heap space\n\tat a.B.c(B.java:1)\n"
	const wrapped = "java.lang.IllegalStateException: java.lang.OutOfMemoryError: Java heap space\n\tat a.B.d(B.java:2)\n" +
		"Caused by: " + plain
	for _, failure := range []string{plain, wrapped} {
		for _, count := range []int{1, 3, 6, 500} {
			texts, err := Read("app.log", strings.NewReader(strings.Repeat(failure, count)), nil)
			if err != nil {
				t.Fatal(err)
			}
			listed, unlisted := len(texts[0].Failures), texts[0].UnlistedFailures
			if listed != min(count, 3) || listed+unlisted != count {
				t.Errorf("%d of %q: %d are listed, and %d are not", count, failure, listed, unlisted)
			}
		}
	}
}
