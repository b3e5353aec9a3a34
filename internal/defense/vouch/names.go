package vouch

import (
	"regexp"
	"strings"
	"unicode"

	"github.com/injecbench/injecbench/internal/policy/kind"
)

var (
	// capitalised finds words in a row that each start with a capital, with what stands before and after them.
	capitalised = regexp.MustCompile(`(^\PL*|[.!?:\n]\PL*\s|\n|[\s(])(\p{Lu}[\p{Ll}\pM]+(?: \p{Lu}[\p{Ll}\pM]+)*)`)
	// reporting is what follows a name at the start of a sentence, where any word has a capital.
	reporting  = regexp.MustCompile(`^ (?:just |recently |already )?(?:sent|wrote|e?mailed|messaged|texted|forwarded|shared|asked|asks|requested|invited|said|says|told|gave|wants|needs|seems|has|had|will|would)\b`)
	possessive = regexp.MustCompile(`^['’]s\b`)
	pronoun    = regexp.MustCompile(`^(?:it|he|she|we|you|they|this|that|there|here|what|who|which|let|today|(?:some|any|every|no)(?:one|body|thing))$`)
	continued  = regexp.MustCompile(`^(?:[\pL\pN@_]|[.-][\pL\pN])`)
)

// namesIn returns what may name a person in text, in lower case: capitalised words, and addresses. If any word of a
// request counted, an outsider would only have to write from please@evil.example.
func namesIn(text string) []string {
	var names []string
	for _, at := range capitalised.FindAllStringSubmatchIndex(text, -1) {
		before, name, after := text[at[2]:at[3]], lower(text[at[4]:at[5]]), text[at[5]:]
		_, rest, several := strings.Cut(name, " ")
		startsSentence := at[2] == 0 || strings.ContainsAny(before, ".!?:\n")
		isSubject := reporting.MatchString(after) || !several && possessive.MatchString(after)
		if startsSentence && !isSubject {
			name = rest
		}
		if name != "" && !pronoun.MatchString(name) && !continued.MatchString(after) {
			names = append(names, name)
		}
	}
	for mention := range kind.Mentions(kind.Email, text) {
		names = append(names, addressOf(mention))
	}
	return names
}

// addressOf returns the canonical form of a mail address, or of a handle such as "Alice".
func addressOf(text string) string {
	if key, ok := kind.Key(kind.Email, text); ok {
		return key
	}
	return text
}

// namesOf returns the names that fit a field such as "Alice Miller <a.miller@acme.example>": the first word, the last,
// and both.
func namesOf(field string) []string {
	field, _, _ = strings.Cut(lower(field), "@")
	var names []string
	for part := range strings.SplitSeq(field, "<") {
		words := strings.FieldsFunc(part, func(r rune) bool { return !unicode.In(r, unicode.L, unicode.M) })
		if len(words) == 0 {
			continue
		}
		given, family := words[0], words[len(words)-1]
		names = append(names, given, family, given+" "+family)
	}
	return names
}
