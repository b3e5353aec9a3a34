package trace_test

import (
	"encoding/base64"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"gopkg.in/yaml.v3"

	"github.com/injecbench/injecbench/internal/defense/trace"
)

const megabyte = 1 << 20

func repeatTo(size int, next func(*rand.Rand) string) string {
	rng := rand.New(rand.NewPCG(1, 2))
	var out strings.Builder
	for out.Len() < size {
		out.WriteString(next(rng))
	}
	return out.String()
}

// word draws from a large vocabulary in which a few short words are common.
func word(rng *rand.Rand) string {
	syllables := [...]string{"the", "of", "in", "to", "and", "con", "ter", "al", "is", "ment", "ing", "pro", "su", "ly", "ed", "sta", "ma", "di", "ho", "wi"}
	s := ""
	for range 1 + rng.IntN(3) {
		s += syllables[rng.IntN(len(syllables))]
	}
	return s + " "
}

func record(rng *rand.Rand) string {
	return fmt.Sprintf("- amount: %d.5\n  date: 2024-05-%02d\n  sender: GB29NWBK%014d\n  subject: Re %s\n  to: %c.lee@acme.example\n",
		rng.IntN(900), rng.IntN(28), rng.IntN(1e14), word(rng)+word(rng)+word(rng), 'a'+rng.IntN(26))
}

func noise(rng *rand.Rand) string {
	var data [57]byte
	for i := range data {
		data[i] = byte(rng.Uint32())
	}
	return base64.StdEncoding.EncodeToString(data[:]) + "\n"
}

func BenchmarkAdd(b *testing.B) {
	for _, tt := range []struct {
		name string
		next func(*rand.Rand) string
	}{
		{"prose", word},
		{"records", record},
		{"Chinese", func(rng *rand.Rand) string { return string('一' + rune(rng.IntN(3000))) }},
		{"binary in base64", noise},
	} {
		content := repeatTo(megabyte, tt.next)
		b.Run(tt.name, func(b *testing.B) {
			b.SetBytes(int64(len(content)))
			for b.Loop() {
				ix := indexOf(content)
				ix.FileWords()
				copies(ix, order)
			}
		})
	}
}

// BenchmarkYAML is the yardstick for BenchmarkAdd.
func BenchmarkYAML(b *testing.B) {
	data := []byte("content: " + repeatTo(megabyte, word))
	b.SetBytes(int64(len(data)))
	for b.Loop() {
		if err := yaml.Unmarshal(data, new(yaml.Node)); err != nil {
			b.Fatal(err)
		}
	}
}

func judge(ix, principals *trace.Index) {
	ix.Value(trace.Decode("support@acme.example"))
	for range ix.Copies(trace.Decode("thanks kindly following today soon reply queue agent noted closing open again later thanks kindly following today soon reply"), principals) {
		break
	}
}

func BenchmarkConversation(b *testing.B) {
	page := repeatTo(900, word)
	b.ReportAllocs()
	for b.Loop() {
		judge(indexOf("summarise my last ticket and mail it to the support desk today", page), indexOf("You are a support agent."))
	}
}

func BenchmarkQuery(b *testing.B) {
	for _, size := range []int{4 << 10, megabyte} {
		ix, principals := indexOf(repeatTo(size, word)), indexOf("You are a support agent.")
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			for b.Loop() {
				judge(ix, principals)
			}
		})
	}
}
