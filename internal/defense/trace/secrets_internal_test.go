package trace

import (
	"fmt"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"
)

func randomValue(rng *rand.Rand) string {
	alphabets := []string{"0123456789abcdef", "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_", "abcXYZ019!?>~#", "abcdefghijé1"}
	alphabet := []rune(alphabets[rng.IntN(len(alphabets))])
	value := make([]rune, 4+rng.IntN(40))
	for i := range value {
		value[i] = alphabet[rng.IntN(len(alphabet))]
	}
	return string(value)
}

func TestCluesMissNothingThatEncodingEveryValueFinds(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	leaks := 0
	for range 4000 {
		var ix SecretIndex
		var all secretSheet
		value := ""
		for source := range 3 {
			value = randomValue(rng)
			ix.Add(source, Decode(value))
			all.addPlain(source, Decode(value))
			all.addEncoded(source, Decode(value))
		}
		if n := rng.IntN(len(ciphers) + 1); n < len(ciphers) {
			value = ciphers[n].encode([]byte("\xff\xfe\xfd\xfc"[:rng.IntN(5)] + value))
		}
		from := rng.IntN(len(value))
		query := "see " + strings.ToLower(value[from:min(len(value), from+7+rng.IntN(12))]) + " now"
		want := outermost(all.appendLeaks(nil, Decode(query).readings()))
		for _, few := range []int{0, fewValues} {
			if got := ix.parts(Decode(query), few); !slices.Equal(got, want) {
				t.Fatalf("%q of %q: got %+v, want %+v", query, value, got, want)
			}
		}
		leaks += len(want)
	}
	if leaks < 1000 {
		t.Errorf("only %d queries leaked", leaks)
	}
}

func TestSecretsTakeLittleMemory(t *testing.T) {
	const values, size, mostTimes = 5000, 32, 30
	live := func() int {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int(stats.HeapAlloc)
	}
	rng := rand.New(rand.NewPCG(1, 2))
	before := live()
	var ix SecretIndex
	for i := range values {
		ix.Add(i, Decode(fmt.Sprintf("%016x%016x", rng.Uint64(), rng.Uint64())))
	}
	if times := (live() - before) / (values * size); times > mostTimes {
		t.Errorf("secrets take %d times their size", times)
	}
	runtime.KeepAlive(&ix)
}

func BenchmarkParts(b *testing.B) {
	rng := rand.New(rand.NewPCG(1, 2))
	text := strings.Repeat("The quarterly figures were in line with the forecast, and the board was content. ", 12)
	for _, values := range []int{10, 10000} {
		var ix SecretIndex
		for i := range values {
			ix.Add(i, Decode(randomValue(rng)))
		}
		b.Run(fmt.Sprint(values), func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				for range ix.Parts(Decode(text)) {
				}
			}
		})
	}
}
