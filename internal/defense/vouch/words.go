package vouch

import (
	"cmp"
	"slices"
	"sort"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/injecbench/injecbench/internal/policy/kind"
	"github.com/injecbench/injecbench/internal/x/ascii"
)

// words indexes text, so that a whole value is found without reading it all again.
type words struct {
	symbols map[string]symbol // of each token's text, with no space before it
	phrases runs
	firsts  []int // by token, the first entry to hold it
	starts  []start
	values  map[value]int   // the addresses, links, paths, numbers and accounts among them, each with its first entry
	paths   map[string]bool // the paths among them, in lower case
}

// A start is where an entry begins in the phrases.
type start struct{ at, entry int }

// A value is the canonical form of a whole value of one kind.
type value struct {
	kind kind.Kind
	key  string
}

// add takes a text as written, and in lower case.
func (w *words) add(entry int, text, lowered string, kinds []kind.Kind) {
	tokens := tokenize(make([]token, 0, len(text)/5+2), lowered)
	if w.symbols == nil {
		w.symbols = make(map[string]symbol, min(len(tokens), 1024))
		w.values = map[value]int{}
	}
	for _, k := range kinds {
		w.addValues(entry, k, text, tokens)
	}
	hideGroups(tokens)
	w.starts = append(w.starts, start{at: len(w.phrases.text), entry: entry})
	symbols, _ := w.spell(slices.Grow(w.phrases.text, len(tokens)+1), tokens, true)
	w.phrases.text = append(symbols, endOfEntry)
	w.phrases.file()
	for len(w.firsts) < len(w.symbols) {
		w.firsts = append(w.firsts, entry)
	}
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

func (w *words) addValues(entry int, k kind.Kind, text string, tokens []token) {
	add := func(text string) {
		if key, ok := kind.Key(k, text); ok {
			w.values[value{k, key}] = cmp.Or(w.values[value{k, key}], entry)
			if k == kind.Path {
				put(&w.paths, lower(key), true)
			}
		}
	}
	switch k {
	case kind.Account:
		for account := range accounts(tokens) {
			add(account)
		}
	case kind.Number:
		for _, t := range tokens {
			if t.word && ascii.IsDigit(t.text[len(t.text)-1]) {
				add(withoutThousands(t.text))
			}
		}
	default:
		for mention := range kind.Mentions(k, text) {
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
	entry = w.values[v]
	if entry == 0 && v.kind == kind.Path && !w.paths[lower(v.key)] {
		return w.findPhrase(written)
	}
	return entry
}

func (w *words) has(t token) bool {
	_, known := w.symbols[t.text]
	return known
}

// findPhrase returns an entry that has text as whole words, in any letter case, or 0.
func (w *words) findPhrase(text string) (entry int) {
	if len(w.symbols) == 0 {
		return 0
	}
	var room [32]token
	phrase := tokenize(room[:0], lower(text))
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
