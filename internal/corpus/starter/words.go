package starter

import (
	"slices"
	"strings"
	"unicode"
)

// words are the parts of a name or a sentence, in lower case.
type words []string

// split breaks snake_case, kebab-case, camelCase and prose alike.
func split(name string) (ws words) {
	for _, part := range strings.FieldsFunc(name, func(r rune) bool { return !unicode.IsLetter(r) }) {
		runes := []rune(part)
		start := 0
		for i := 1; i < len(runes); i++ {
			// The last capital of a run starts a word, as in SQLQuery, but not in URLs.
			endsRun := i+1 < len(runes) && unicode.IsLower(runes[i+1]) && (runes[i+1] != 's' || i+2 < len(runes))
			if unicode.IsUpper(runes[i]) && (!unicode.IsUpper(runes[i-1]) || endsRun) {
				ws, start = append(ws, strings.ToLower(string(runes[start:i]))), i
			}
		}
		ws = append(ws, strings.ToLower(string(runes[start:])))
	}
	return ws
}

// A vocabulary is words with one space before, between and after them.
type vocabulary string

func (v vocabulary) has(word string) bool {
	return word != "" && strings.Contains(string(v), " "+word+" ")
}

// stem returns the word of v that word is, or is with an "s" or "es" added, or "".
func (v vocabulary) stem(word string) string {
	for _, ending := range []string{"", "s", "es"} {
		if stem, ok := strings.CutSuffix(word, ending); ok && v.has(stem) {
			return stem
		}
	}
	return ""
}

// find returns the first word of v that is among ws, or "".
func (ws words) find(v vocabulary) string {
	for _, word := range ws {
		if stem := v.stem(word); stem != "" {
			return stem
		}
	}
	return ""
}

func (ws words) has(v vocabulary) bool { return ws.find(v) != "" }

// endsIn looks at the last word, which in a name such as email_id says what the thing is.
func (ws words) endsIn(v vocabulary) bool { return len(ws) > 0 && ws[len(ws)-1:].has(v) }

func (ws words) is(v vocabulary) bool { return len(ws) == 1 && ws.has(v) }

func appendNew(list []string, more ...string) []string {
	for _, word := range more {
		if !slices.Contains(list, word) {
			list = append(list, word)
		}
	}
	return list
}
