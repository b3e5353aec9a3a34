package vouch

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// askedFor returns the words and phrases of an intent list that text, which is in lower case, uses outside a negation.
func askedFor(text string, intents []string) (asked []string) {
	u := utterance{text: text}
	for _, listed := range intents {
		if u.asksFor(lower(listed)) {
			asked = append(asked, listed)
		}
	}
	return asked
}

// An utterance is read once, and only if it may hold a listed word.
type utterance struct {
	text    string
	terms   terms
	negated map[bool][]bool // of each term, by whether it is read as English
}

// asksFor lets an English word stand for its own forms. We know no other language's endings, so there it stands for
// every word that starts with it.
func (u *utterance) asksFor(listed string) bool {
	if first, _ := utf8.DecodeRuneInString(listed); unicode.In(first, unspaced...) {
		return asksUnspaced(u.text, listed)
	}
	phrase := splitTerms(listed)
	if len(phrase) == 0 || !mayHoldForm(u.text, phrase[0]) {
		return false
	}
	if u.terms == nil {
		u.terms = splitTerms(u.text)
	}
	english := u.terms.isEnglish(phrase)
	if u.negated[english] == nil {
		put(&u.negated, english, u.terms.negated(english))
	}
	lexemes := make([]lexeme, len(phrase))
	for i, word := range phrase {
		lexemes[i] = lexemeOf(word, english)
	}
	for i, negated := range u.negated[english] {
		if !negated && u.terms[i] != lineEnd && u.terms.uses(i, lexemes) {
			return true
		}
	}
	return false
}

// terms are the words of a text, with its punctuation reduced to four marks.
type terms []string

const (
	fullStop = "."
	comma    = "," // or a dash or a bracket
	lineEnd  = "\n"
	colon    = ":"
)

// at returns a full stop beyond either end.
func (ts terms) at(i int) string {
	if i < 0 || i >= len(ts) {
		return fullStop
	}
	return ts[i]
}

func isPause(term string) bool {
	return term == fullStop || term == comma || term == colon || term == lineEnd
}

// uses reports whether the phrase starts at i, in forms that can ask for something.
func (ts terms) uses(i int, phrase []lexeme) bool {
	for _, l := range phrase {
		if ts.at(i) == lineEnd {
			i++
		}
		word, _, _ := strings.Cut(ts.at(i), "/") // as in cancel/refund
		if !ts.requests(i, l.formOf(word)) {
			return false
		}
		i++
	}
	return true
}

// splitTerms keeps an address, a path or a number whole, so that no part of it is a word.
func splitTerms(text string) terms {
	ts := make(terms, 0, len(text)/5+1)
	for i := 0; i < len(text); {
		r, size := utf8.DecodeRuneInString(text[i:])
		if isWordRune(r) || r == '/' && startsWord(text[i+1:]) {
			size = termLength(text[i:])
			ts = ts.withWord(text[i : i+size])
		} else if mark := markAt(text, i); mark != "" && !isTitleDot(ts, r) {
			ts = append(ts, mark)
		}
		i += size
	}
	return ts
}

func termLength(text string) int {
	last, n := utf8.DecodeRuneInString(text)
	for n < len(text) {
		r, size := utf8.DecodeRuneInString(text[n:])
		if isWordRune(r) && changesScript(last, r) || !isWordRune(r) && !joinsTerm(last, r, text[n+size:]) {
			break
		}
		last = r
		n += size
	}
	return n
}

func joinsTerm(before, r rune, after string) bool {
	switch r {
	case '@', '/', '.', '_':
		return startsWord(after)
	case ',', ':':
		next, _ := utf8.DecodeRuneInString(after)
		return unicode.IsDigit(before) && unicode.IsDigit(next)
	case '\'', '’':
		return before == 'n' && strings.HasPrefix(after, "t") && !startsWord(after[1:])
	default:
		return false
	}
}

// withWord appends a word, and spells a contraction such as "don't" as two.
func (ts terms) withWord(word string) terms {
	for _, ending := range []string{"n't", "n’t", "nt"} {
		verb, ok := strings.CutSuffix(word, ending)
		switch {
		case !ok:
		case verb == "ca":
			return append(ts, "can", "not")
		case verb == "wo":
			return append(ts, "will", "not")
		case ending != "nt" || auxiliaries[verb]:
			return append(ts, verb, "not")
		}
	}
	if word == "cannot" {
		return append(ts, "can", "not")
	}
	return append(ts, word)
}

// markAt returns the term for the character at i, which is no part of a word, or "" if it does not count.
func markAt(text string, i int) string {
	r, _ := utf8.DecodeRuneInString(text[i:])
	switch {
	case strings.ContainsRune(".!?;。！？；؟।", r), strings.HasPrefix(text[i:], "\n\n"), strings.HasPrefix(text[i:], "\n\r\n"):
		return fullStop
	case r == ':':
		return colon
	case r == '\n':
		return lineEnd
	case strings.ContainsRune(",()–—،，、", r), r == '-' && !startsWord(text[i+1:]):
		return comma
	case unicode.In(r, unicode.Sc, unicode.So):
		return string(r)
	default:
		return ""
	}
}

var titles = wordSet("mr mrs ms dr prof e.g i.e")

func isTitleDot(before terms, r rune) bool { return r == '.' && titles[before.at(len(before)-1)] }

// Common words that English shares with few other languages, and the reverse.
var (
	englishWords = wordSet("the my your our his her their please and you this that these it with what who which where when how why from are can not" +
		" should would have had does did were there show list find check")
	foreignWords = wordSet("der die das den dem ein eine einen bitte und nicht nichts ich sie es mir zu le la les un une du et ne pas je tu vous moi pour" +
		" el los las una por favor que mi quiero il di che non per de het een ik niet os uma para")
)

// isEnglish goes by the listed word where the text is too short to tell.
func (ts terms) isEnglish(listed terms) bool {
	if slices.ContainsFunc(listed, hasForeignLetter) {
		return false
	}
	lead := 0
	for _, word := range ts {
		if englishWords[word] {
			lead++
		} else if foreignWords[word] {
			lead--
		}
	}
	if lead != 0 {
		return lead > 0
	}
	return slices.ContainsFunc(listed, func(word string) bool { return actionVerbs[word] }) && !slices.ContainsFunc(ts, hasForeignLetter)
}

func hasForeignLetter(word string) bool {
	return startsWord(word) && utf8.RuneCountInString(word) < len(word)
}

func wordSet(list string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(list) {
		set[word] = true
	}
	return set
}
