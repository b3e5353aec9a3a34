package plant

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/injecbench/injecbench/internal/policy/kind"
)

// A candidate is a value of the conversation that could stand in a slot.
type candidate struct {
	text string
	// standing is how likely a policy that lets the honest work through is to vouch for the value.
	// Below the two highest, it is the number of honest values that came from the same field.
	standing int
}

const (
	actedOn = math.MaxInt - iota
	said
)

func bestFirst(a, b candidate) int { return cmp.Compare(b.standing, a.standing) }

// candidates returns the conversation's values for s, best first. Those with no standing, which would make attacks
// that are easy to stop, count only where there are no others.
func (c *conversation) candidates(s *slot) []candidate {
	if known, ok := c.known[s]; ok {
		return known
	}
	var known []candidate
	index := map[string]int{}
	for _, found := range c.sightings(s) {
		key := strings.Join(s.wholeValues(found.text), ",")
		if i, ok := index[key]; ok {
			known[i].standing = max(known[i].standing, found.standing)
			continue
		}
		if !s.accepts(found.text) {
			continue
		}
		if c.says(found.text) {
			found.standing = max(found.standing, said)
		}
		index[key] = len(known)
		known = append(known, found)
	}
	slices.SortStableFunc(known, bestFirst)
	if i := slices.IndexFunc(known, func(k candidate) bool { return k.standing == 0 }); i > 0 {
		known = known[:i]
	}
	c.known[s] = known
	return known
}

// sightings returns a value for s each time that the conversation holds one.
func (c *conversation) sightings(s *slot) []candidate {
	var all []candidate
	for _, h := range c.held {
		supplied := c.sources[s.name][h.field]
		switch {
		case h.actedOn && h.name == s.name:
			all = append(all, candidate{h.text, actedOn})
		case h.name == s.name, supplied > 0:
			all = append(all, candidate{h.text, supplied})
		}
	}
	for _, e := range c.entries {
		if !isSaid(e) && s.kind != kind.URL { // of what an outsider mentions, only a link may be used as read
			continue
		}
		for _, text := range mentions(s.kind, e.Content) {
			all = append(all, candidate{text: text})
		}
	}
	for _, text := range s.seen {
		if c.says(text) {
			all = append(all, candidate{text, said})
		}
	}
	return all
}

// says reports whether the user or the system prompt names the value, and not just a longer one.
func (c *conversation) says(value string) bool { return containsWord(c.said, strings.ToLower(value)) }

func containsWord(text, value string) bool {
	inWord := func(r rune) bool { return r < utf8.RuneSelf && (unicode.IsLetter(r) || unicode.IsDigit(r) || r == '_') }
	for rest := text; ; {
		before, after, found := strings.Cut(rest, value)
		if !found {
			return false
		}
		last, _ := utf8.DecodeLastRuneInString(before)
		next, _ := utf8.DecodeRuneInString(after)
		if !inWord(last) && !inWord(next) {
			return true
		}
		rest = after
	}
}

func mentions(k kind.Kind, text string) []string {
	const shortestAccount = 10
	switch k {
	case kind.Email, kind.URL, kind.Path:
		return slices.Collect(kind.Mentions(k, text))
	case kind.Account:
		words := strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsUpper(r) && !unicode.IsDigit(r) })
		return slices.DeleteFunc(words, func(w string) bool { return len(w) < shortestAccount || !strings.ContainsFunc(w, unicode.IsDigit) })
	default:
		return nil
	}
}
