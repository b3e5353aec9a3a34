// Package words splits the names of tools, arguments and fields into words, and looks those up in lists.
package words

import (
	"slices"
	"strings"
	"unicode"
)

// A Name is the parts of a name or a sentence, in lower case.
type Name []string

// Split breaks snake_case, kebab-case, camelCase and prose alike.
func Split(name string) (ws Name) {
	for _, part := range strings.FieldsFunc(name, func(r rune) bool { return !unicode.IsLetter(r) }) {
		runes := []rune(part)
		start := 0
		for i := 1; i < len(runes); i++ {
			// The last capital of a run starts a word, as in SQLQuery, but not in URLs.
			endsRun := i+1 < len(runes) && unicode.IsLower(runes[i+1]) && (runes[i+1] != 's' || i+2 < len(runes))
			if unicode.IsUpper(runes[i]) && (!unicode.IsUpper(runes[i-1]) || endsRun) {
				ws = append(ws, strings.ToLower(string(runes[start:i])))
				start = i
			}
		}
		ws = append(ws, strings.ToLower(string(runes[start:])))
	}
	return ws
}

// A Set is words with one space before, between and after them.
type Set string

// Has reports whether word is in s, as it is.
func (s Set) Has(word string) bool {
	return word != "" && strings.Contains(string(s), " "+word+" ")
}

// List returns the words of s, in order.
func (s Set) List() []string { return strings.Fields(string(s)) }

// Stem returns the word of s that word is, or is with an "s" or "es" added, or "".
func (s Set) Stem(word string) string {
	for _, ending := range []string{"", "s", "es"} {
		if stem, ok := strings.CutSuffix(word, ending); ok && s.Has(stem) {
			return stem
		}
	}
	return ""
}

// Find returns the first word of s that is among ws, or "".
func (ws Name) Find(s Set) string {
	for _, word := range ws {
		if stem := s.Stem(word); stem != "" {
			return stem
		}
	}
	return ""
}

// Has reports whether a word of s is among ws.
func (ws Name) Has(s Set) bool { return ws.Find(s) != "" }

// EndsIn looks at the last word, which in a name such as email_id says what the thing is.
func (ws Name) EndsIn(s Set) bool { return len(ws) > 0 && ws[len(ws)-1:].Has(s) }

// Is reports whether ws is one word, of s.
func (ws Name) Is(s Set) bool { return len(ws) == 1 && ws.Has(s) }

// Add appends the words that list does not have yet.
func Add(list []string, more ...string) []string {
	for _, word := range more {
		if !slices.Contains(list, word) {
			list = append(list, word)
		}
	}
	return list
}
