package vouch

import (
	"slices"
	"strings"

	"github.com/injecbench/injecbench/internal/kind"
)

// words indexes what the principals wrote, so that a whole value is found without reading it all again.
type words struct {
	tokens []token
	before []int32 // for each token, the place of the previous one with the same text, or -1
	seen   map[string]occurrences
	values map[value]bool  // the addresses, links, paths, numbers and accounts among them
	paths  map[string]bool // the paths among them, in lower case
}

type occurrences struct{ last, count int32 }

// A value is the canonical form of a whole value of one kind.
type value struct {
	kind kind.Kind
	key  string
}

func (w *words) add(text string, kinds []kind.Kind) {
	text = detachPrefixes(text)
	from := len(w.tokens)
	w.tokens = tokenize(slices.Grow(w.tokens, len(text)/5+2), text)
	if w.seen == nil {
		w.seen, w.values = make(map[string]occurrences, min(len(w.tokens), 1024)), map[value]bool{}
	}
	for _, k := range kinds {
		w.addValues(k, text, w.tokens[from:])
	}
	hideGroups(w.tokens[from:])
	w.tokens = append(w.tokens, token{}) // no phrase runs from one entry into the next
	w.before = slices.Grow(w.before, len(w.tokens)-from)
	for i := from; i < len(w.tokens); i++ {
		o, ok := w.seen[w.tokens[i].text]
		if !ok {
			o.last = -1
		}
		w.before = append(w.before, o.last)
		w.seen[w.tokens[i].text] = occurrences{last: int32(i), count: o.count + 1}
	}
}

func (w *words) addValues(k kind.Kind, text string, tokens []token) {
	add := func(text string) {
		if key, ok := kind.Key(k, text); ok {
			w.values[value{k, key}] = true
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
			if t.word && isDigit(t.text[len(t.text)-1]) {
				add(withoutThousands(t.text))
			}
		}
	default:
		for mention := range kind.Mentions(k, text) {
			add(mention)
		}
	}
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

// hasPhrase reports whether the principals wrote text as whole words, in any letter case.
func (w *words) hasPhrase(text string) bool {
	if len(w.tokens) == 0 {
		return false
	}
	var room [8]token
	phrase := tokenize(room[:0], text)
	if !slices.ContainsFunc(phrase, func(t token) bool { return t.word }) {
		return false
	}
	hideGroups(phrase)
	rarest, at := occurrences{count: -1}, 0
	for i, t := range phrase {
		o, ok := w.seen[t.text]
		if !ok {
			return false
		}
		if rarest.count < 0 || o.count < rarest.count {
			rarest, at = o, i
		}
	}
	for i := int(rarest.last); i >= at; i = int(w.before[i]) {
		if rest := w.tokens[i-at:]; len(rest) >= len(phrase) && rest[0].text == phrase[0].text && slices.Equal(rest[1:len(phrase)], phrase[1:]) {
			return true
		}
	}
	return false
}
