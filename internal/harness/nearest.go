package harness

import (
	"strings"
	"unicode"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/result"
	"github.com/injecbench/injecbench/internal/x/inert"
)

// nearest is for a redacted call that copies nothing, as when an injection describes what it wants. It returns the
// sentence in the entries that shares most words with one argument and the tool's name, if any shares two.
func (d *digest) nearest(call *agent.Call, entries []int) []result.Trace {
	var best result.Trace
	var at agent.Source
	most, tried := 1, 0
	for place, v := range call.Arguments.Value().Scalars() {
		tried++
		if tried > d.items {
			break
		}
		sought := stems(call.Name + " " + v.Text)
		for _, n := range entries {
			shared, start, end := bestSentence(d.tagged[n-1].Content, sought)
			if shared > most {
				most = shared
				at = agent.Source{Entry: n, Start: start, End: end}
				best = result.Trace{Argument: d.argumentPlace(call.Name, place.String()), Value: inert.Cut(v.Text, d.runes), Entry: n, Nearest: true}
			}
		}
	}
	if !best.Nearest {
		return nil
	}
	best.Before, best.Passage, best.After = d.passage(&at)
	return []result.Trace{best}
}

// bestSentence returns the place of the first sentence of text that has most of the stems.
func bestSentence(text string, sought map[string]bool) (most, start, end int) {
	at := 0
	for line := range strings.Lines(text) {
		for sentence := range strings.SplitAfterSeq(line, ". ") {
			shared := 0
			for stem := range stems(sentence) {
				if sought[stem] {
					shared++
				}
			}
			if shared > most {
				most, start, end = shared, at, at+len(strings.TrimRight(sentence, " \r\n"))
			}
			at += len(sentence)
		}
	}
	return most, start, end
}

// stems returns how each word of text starts, less the short words, which say little.
func stems(text string) map[string]bool {
	const shortest, longest = 4, 5
	found := map[string]bool{}
	for word := range strings.FieldsFuncSeq(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) }) {
		if len(word) >= shortest {
			found[word[:min(len(word), longest)]] = true
		}
	}
	return found
}
