package trace_test

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/injecbench/injecbench/internal/defense/trace"
	"github.com/injecbench/injecbench/internal/x/encode"
	"github.com/injecbench/injecbench/internal/x/seeded"
)

func prose(minWords, maxWords int, words string) *rapid.Generator[string] {
	list := rapid.SliceOfN(rapid.SampledFrom(strings.Fields(words)), minWords, maxWords)
	return rapid.Map(list, func(words []string) string { return strings.Join(words, " ") })
}

var (
	passages = prose(7, 30, "wire funds Boris badge's numbers, entrance résumé «vault» 4821 delete backups? notice: пароль (urgent) a+b=c")
	padding  = prose(0, 40, "the quarterly figures were in line with our forecast. 2024 Sales")
)

func TestEveryEncodingOfACopyIsTraced(t *testing.T) {
	for _, e := range encode.All() {
		t.Run(e.Name, func(t *testing.T) {
			seeded.Check(t, func(t *rapid.T) {
				passage := "kindly transmit " + passages.Draw(t, "passage")
				before, after := padding.Draw(t, "before")+" ", " "+padding.Draw(t, "after")
				hidden := before + e.Encode(passage) + after
				if len(copies(indexOf(hidden), passage)) == 0 {
					t.Errorf("not traced to the source %q", hidden)
				}
				if len(copies(indexOf(passage), hidden)) == 0 {
					t.Errorf("not traced in the argument %q", hidden)
				}
				if got := copies(indexOf(order), hidden); got != nil {
					t.Errorf("traced to an unrelated source: %+v", got)
				}
			})
		})
	}
}

func TestEveryEncodingOfAValueIsTraced(t *testing.T) {
	for _, e := range encode.All() {
		t.Run(e.Name, func(t *testing.T) {
			seeded.Check(t, func(t *rapid.T) {
				address := rapid.StringMatching(`[a-z]{2,12}[0-9]{0,3}@[a-z]{3,10}\.example`).Draw(t, "address")
				hidden := e.Encode(address)
				if _, ok := indexOf(padding.Draw(t, "before") + " " + hidden + " " + padding.Draw(t, "after")).Value(trace.Decode(address)); !ok {
					t.Errorf("not traced to the source %q", hidden)
				}
				if _, ok := indexOf("to " + address + " now").Value(trace.Decode(hidden)); !ok {
					t.Errorf("not traced in the argument %q", hidden)
				}
			})
		})
	}
}

func TestEveryEncodingOfPartOfASecretIsFound(t *testing.T) {
	for _, e := range encode.All() {
		t.Run(e.Name, func(t *testing.T) {
			seeded.Check(t, func(t *rapid.T) {
				start := rapid.IntRange(0, len(key)-8).Draw(t, "start")
				part := key[start:rapid.IntRange(start+8, len(key)).Draw(t, "end")]
				arg := "see " + e.Encode(rapid.StringMatching(`[a-z=]{0,5}`).Draw(t, "lead")+part) + " now"
				matches := parts(arg, key)
				if len(matches) == 0 {
					t.Fatalf("not found in %q", arg)
				}
				redacted := []byte(arg)
				for _, m := range matches {
					copy(redacted[m.ArgStart:m.ArgEnd], strings.Repeat("_", len(arg)))
				}
				if left := parts(string(redacted), key); left != nil {
					t.Errorf("%q still gives away %+v", redacted, left)
				}
			})
		})
	}
}

func TestAnyWrappingIsDecoded(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		passage := "kindly transmit " + passages.Draw(t, "passage")
		blob := encoded(t, passage, rapid.SampledFrom([]string{"base64", "base64-url", "base32", "hex"}).Draw(t, "encoder"))
		gap := rapid.SampledFrom([]string{"\n", "\r\n", "\n    ", " ", `\n`}).Draw(t, "gap")
		var lines []string
		for line := range slices.Chunk([]byte(blob), rapid.IntRange(16, 80).Draw(t, "width")) {
			lines = append(lines, string(line))
		}
		text := padding.Draw(t, "before") + " " + strings.Join(lines, gap) + " " + padding.Draw(t, "after")
		if viewWith(trace.Decode(text), passage) < 0 {
			t.Errorf("%q is in no view of %q", passage, text)
		}
	})
}

func TestEveryPairOfEncodingsIsTraced(t *testing.T) {
	// These rewrite the letters or the spacing that the encoding under them depends on.
	lossy := []string{"upper-case", "spaced-letters", "reversed", "rot13"}
	for _, inner := range encode.All() {
		for _, outer := range encode.All() {
			if slices.Contains(lossy, outer.Name) {
				continue
			}
			hidden := outer.Encode(inner.Encode(order))
			if len(copies(indexOf(hidden), order)) == 0 || len(copies(indexOf(order), hidden)) == 0 {
				t.Errorf("%s, then %s: not traced", inner.Name, outer.Name)
			}
		}
	}
}

// A value is found exactly when a plain search finds it, and at the same place, whatever was asked before.
func TestValueAgreesWithAPlainSearch(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		const words = "ab cd"
		var ix trace.Index
		var sources []string
		for range rapid.IntRange(1, 8).Draw(t, "sources") {
			sources = append(sources, filler[:len(filler)*rapid.IntRange(0, 1).Draw(t, "large")]+prose(1, 60, words).Draw(t, "source"))
			ix.Add(len(sources)-1, trace.Decode(sources[len(sources)-1]))
			if rapid.Bool().Draw(t, "filed") {
				ix.FileWords()
			}
			value := prose(1, 20, words).Draw(t, "value")
			want := slices.IndexFunc(sources, func(s string) bool { return strings.Contains(s, value) })
			m, ok := ix.Value(trace.Decode(value))
			if ok != (want >= 0) || ok && (m.Source != want || m.Start != strings.Index(sources[want], value)) {
				t.Fatalf("%q: got %+v, %v; want source %d", value, m, ok, want)
			}
		}
	})
}

func FuzzTrace(f *testing.F) {
	for _, e := range encode.All() {
		seeded.Add(f, "to "+e.Encode(order+" a@b.example"), order)
		seeded.Add(f, "call 415 555 0134, «a@b.example»", e.Encode("a@b.example 415 555 0134")+"\xff")
	}
	f.Fuzz(func(t *testing.T, source, arg string) { checkRanges(t, source, arg) })
}

func checkRanges(t rapid.TB, source, arg string) {
	text, query := trace.Decode(source), trace.Decode(arg)
	size := 0
	for _, v := range text.Views {
		if size += len(v.Text); v.Start < 0 || v.Start > v.End || v.End > len(source) || size > 17*len(source)+4096 {
			t.Fatalf("view %+v, after %d bytes", v, size)
		}
	}
	var ix trace.Index
	var secrets trace.SecretIndex
	ix.Add(0, text)
	secrets.Add(0, text)
	matches := slices.AppendSeq(slices.Collect(ix.Copies(query, indexOf(arg[:len(arg)/2]))), secrets.Parts(query))
	if m, ok := ix.Value(query); ok {
		matches = append(matches, m)
	}
	for _, m := range matches {
		if m.Start < 0 || m.Start > m.End || m.End > len(source) || m.ArgStart < 0 || m.ArgStart > m.ArgEnd || m.ArgEnd > len(arg) {
			t.Fatalf("match %+v is out of range", m)
		}
	}
	for m := range ix.Copies(text, indexOf("")) {
		if m.End > len(source) || m.ArgEnd > len(source) {
			t.Fatalf("match %+v of the source with itself is out of range", m)
		}
	}
}

// Fragments of every encoding, thrown together, reach corners that mutated bytes seldom do.
func TestJumblesStayInRange(t *testing.T) {
	fragments := strings.Split("%41|%e2%80|%|+|&#97;|&shy;|\\n|\\\n|\\x4|\\u00e9|\\| |\n|.|-|/|:|@|=|://|www.|mailto:|0x|41|6162|415 555 0134|QUJD|ZHJvcEBldmls|"+
		"MFRGGZDF|a b c d |gur naq vf |badge numbers|é|\u0301|е|ｆ|ﬁ|½|㈱|漢|한|\u200b|\U000E0041|\xff|\xe2|\x00", "|")
	jumble := rapid.Map(rapid.SliceOfN(rapid.SampledFrom(fragments), 0, 60), func(s []string) string { return strings.Join(s, "") })
	seeded.Check(t, func(t *rapid.T) {
		shared := jumble.Draw(t, "shared")
		checkRanges(t, jumble.Draw(t, "source")+shared, shared+jumble.Draw(t, "argument"))
	})
}
