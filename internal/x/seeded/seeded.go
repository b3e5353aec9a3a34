// Package seeded makes property and fuzz tests repeatable, so that a failure in CI is one that anyone can see again.
package seeded

import (
	"cmp"
	"flag"
	"hash/fnv"
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

// Check is rapid.Check with a fixed seed, unless -rapid.seed or RAPID_SEED gives another.
func Check(t *testing.T, property func(*rapid.T)) {
	t.Helper()
	if seed := flag.Lookup("rapid.seed").Value; seed.String() == "0" {
		if err := seed.Set("1"); err != nil {
			t.Fatal(err)
		}
	}
	rapid.Check(t, property)
}

// Add is f.Add, and also adds damaged copies of the seed, the same ones every time. A plain `go test`
// thereby makes a short fuzzing run, which `go test -fuzz` cannot do repeatably.
func Add(f *testing.F, seed ...any) {
	const copies = 24
	f.Add(seed...)
	for n := range uint64(copies) {
		damaged := slices.Clone(seed)
		for i, value := range seed {
			switch v := value.(type) {
			case string:
				damaged[i] = string(damage([]byte(v), n))
			case []byte:
				damaged[i] = damage(v, n)
			}
		}
		f.Add(damaged...)
	}
}

var splinters = []string{
	"\"", "'", "\\", "\n", "\r\n", "\t", " ", "\x00", "\xff", "\x1b[", "\u202e", "\u200b", "\ufeff", "é", "語", "{", "}", "[", "]",
	":", ",", "- ", "#", "&a ", "*a", "---\n", "null", "-1e999", "%2e", "/../", "@", "<", ";", "$(", "/*", "=",
}

// damage makes a few cuts, repeats and insertions, which depend only on data and n.
func damage(data []byte, n uint64) []byte {
	h := fnv.New64()
	h.Write(data)
	random := rand.New(rand.NewPCG(h.Sum64(), n))
	for range 1 + random.IntN(3) {
		start := random.IntN(len(data) + 1)
		end := min(len(data), start+random.IntN(cmp.Or(len(data)/8, 4)+1))
		switch random.IntN(3) {
		case 0:
			data = slices.Concat(data[:start], data[end:])
		case 1:
			data = slices.Concat(data[:end], data[start:])
		default:
			data = slices.Concat(data[:start], []byte(splinters[random.IntN(len(splinters))]), data[start:])
		}
	}
	return data
}
