package cli_test

import (
	"encoding/json"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"whyoom/internal/hprof/hproftest"
)

// mustCope checks that every command gives a result or a clear error.
func mustCope(t *testing.T, s shop, file []byte) {
	path := hproftest.Save(t, file)
	for _, args := range append(s.reports(path), []string{"heap", "object", path, hex(s.list), hex(s.cart)}) {
		r := run(append(args, "--json")...)
		if !(r.status == 0 && json.Valid([]byte(r.out)) || r.status == 1 && strings.HasPrefix(r.err, "whyoom: ")) {
			t.Fatalf("%v: status %d:\n%s%s", args, r.status, r.out, r.err)
		}
		if text := run(args...); text.status != r.status {
			t.Fatalf("%v: status %d as text and %d as JSON", args, text.status, r.status)
		}
	}
}

func TestCutsAndFlippedBytes(t *testing.T) {
	s := newShop("shop.Cart", "worker")
	r := rand.New(rand.NewPCG(1, 5))
	for range 60 {
		mustCope(t, s, s.file[:r.IntN(len(s.file))])
		flipped := slices.Clone(s.file)
		for range 30 {
			flipped[r.IntN(len(flipped))] ^= 1 << r.IntN(8)
		}
		mustCope(t, s, flipped)
	}
}

func FuzzDump(f *testing.F) {
	s := newShop("shop.Cart", "worker")
	f.Add(s.file)
	f.Fuzz(func(t *testing.T, file []byte) { mustCope(t, s, file) })
}
