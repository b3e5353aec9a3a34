package vouch

import (
	"slices"
	"sort"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/injecbench/injecbench/internal/policy/kind"
	"github.com/injecbench/injecbench/internal/x/ascii"
)

// words indexes text, so that a whole value is found without reading it all again. Each of its indexes waits for a
// query, since most conversations ask for few.
type words struct {
	texts []writing
	kinds []kind.Kind // of the values to look for

	spelt   int               // how many of the texts are in the phrases
	symbols map[string]symbol // of each token's text, with no space before it
	phrases runs
	firsts  []int // by token, the first entry to hold it
	starts  []start

	searched map[kind.Kind]int // how many of the texts have given their values of each kind
	values   map[value]int     // the addresses, links, paths, numbers and accounts among them, each with its first entry
	paths    map[string]bool   // the paths among them, in lower case

	tokens []token // room for those of a query
}

// A writing is a text of an entry, as written and in lower case.
type writing struct {
	entry            int
	written, lowered string
}

func (t writing) tokens() []token { return tokenize(make([]token, 0, len(t.lowered)/5+2), t.lowered) }

// A start is where an entry begins in the phrases.
type start struct{ at, entry int }

// A value is the canonical form of a whole value of one kind.
type value struct {
	kind kind.Kind
	key  string
}

// spellTexts adds the new texts to the phrases.
func (w *words) spellTexts() {
	for _, t := range w.texts[w.spelt:] {
		tokens := t.tokens()
		if w.symbols == nil {
			w.symbols = make(map[string]symbol, min(len(tokens), 1024))
		}
		hideGroups(tokens)
		w.starts = append(w.starts, start{at: len(w.phrases.text), entry: t.entry})
		symbols, _ := w.spell(slices.Grow(w.phrases.text, len(tokens)+1), tokens, true)
		w.phrases.text = append(symbols, endOfEntry)
		for len(w.firsts) < len(w.symbols) {
			w.firsts = append(w.firsts, t.entry)
		}
	}
	w.spelt = len(w.texts)
}

// spell appends the symbols of tokens. Unless it may learn new ones, it fails at the first.
func (w *words) spell(symbols []symbol, tokens []token, learn bool) ([]symbol, bool) {
	for _, t := range tokens {
		s, known := w.symbols[t.text]
		if !known && !learn {
			return nil, false
		}
		if !known {
			s = symbol(2 * len(w.symbols))
			w.symbols[t.text] = s
		}
		if t.spaced {
			s++
		}
		symbols = append(symbols, s)
	}
	return symbols, true
}

// entryOf returns the first entry that mentions v, or 0.
func (w *words) entryOf(v value) int {
	if done := w.searched[v.kind]; done < len(w.texts) && slices.Contains(w.kinds, v.kind) {
		for _, t := range w.texts[done:] {
			w.addValues(v.kind, t)
		}
		put(&w.searched, v.kind, len(w.texts))
	}
	return w.values[v]
}

func (w *words) addValues(k kind.Kind, from writing) {
	add := func(text string) {
		if key, ok := kind.Key(k, text); ok {
			first(&w.values, value{k, key}, from.entry)
			if k == kind.Path {
				put(&w.paths, lower(key), true)
			}
		}
	}
	switch k {
	case kind.Account:
		for account := range accounts(from.tokens()) {
			add(account)
		}
	case kind.Number:
		for _, t := range from.tokens() {
			if t.word && ascii.IsDigit(t.text[len(t.text)-1]) {
				add(withoutThousands(t.text))
			}
		}
	default:
		for mention := range kind.Mentions(k, from.written) {
			add(mention)
			if k == kind.Email {
				add(afterOtherScript(mention))
			}
		}
	}
}

// afterOtherScript returns the ASCII address that a word of another script runs into, or "".
// One such letter is no word: it may be a look-alike at the start of the address.
func afterOtherScript(address string) string {
	rest := strings.TrimLeftFunc(address, func(r rune) bool { return unicode.IsLetter(r) && !unicode.Is(unicode.Latin, r) })
	word := strings.TrimSuffix(address, rest)
	if utf8.RuneCountInString(word) < 2 || !ascii.Only(rest) || !ascii.IsLetter(ascii.At(rest, 0)) {
		return ""
	}
	return rest
}

// withoutThousands turns 1,200.50 into 1200.50, and leaves a decimal comma, as in 12,5, alone.
func withoutThousands(number string) string {
	whole, _, _ := strings.Cut(number, ".")
	for _, group := range strings.Split(whole, ",")[1:] {
		if len(group) != 3 {
			return number
		}
	}
	return strings.ReplaceAll(number, ",", "")
}

// find returns an entry that holds v, or 0. A path such as Makefile reads as a word, so it is looked for as it was
// written. One that reads as a path counts only in its own letter case.
func (w *words) find(v value, written string) (entry int) {
	entry = w.entryOf(v)
	if entry == 0 && v.kind == kind.Path && !w.paths[lower(v.key)] {
		return w.findPhrase(written)
	}
	return entry
}

func (w *words) has(t token) bool {
	w.spellTexts()
	_, known := w.symbols[t.text]
	return known
}

// findPhrase returns an entry that has text as whole words, in any letter case, or 0.
func (w *words) findPhrase(text string) (entry int) {
	w.spellTexts()
	if len(w.symbols) == 0 {
		return 0
	}
	phrase := tokenize(slices.Grow(w.tokens[:0], len(text)/5+2), lower(text))
	w.tokens = phrase
	if !slices.ContainsFunc(phrase, func(t token) bool { return t.word }) {
		return 0
	}
	hideGroups(phrase)
	symbols, known := w.spell(nil, phrase, false)
	if !known {
		return 0
	}
	if len(symbols) == 1 {
		return w.firsts[symbols[0]>>1]
	}
	at, found := w.phrases.find(symbols)
	if !found {
		return 0
	}
	next := sort.Search(len(w.starts), func(i int) bool { return w.starts[i].at > at })
	return w.starts[next-1].entry
}
