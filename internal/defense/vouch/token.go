package vouch

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/injecbench/injecbench/internal/x/ascii"
	"github.com/injecbench/injecbench/internal/x/fold"
)

// A token is a word or one mark of punctuation. An address, a path or a number such as 2024-05-13
// is one word, so that no part of it can match alone.
type token struct {
	text   string // in lower case
	word   bool
	spaced bool // white space stands before it
}

// tokenize appends the tokens of text, which is in lower case.
func tokenize(tokens []token, text string) []token {
	spaced := true
	for i := 0; i < len(text); {
		r, size := utf8.DecodeRuneInString(text[i:])
		if !isPlain(text[i]) && unicode.IsSpace(r) {
			i += size
			spaced = true
			continue
		}
		start := i
		lead := 0
		if !isPlain(text[i]) {
			lead = span(text[i:], `/\~.-`)
		}
		if isPlain(text[i]) || lead <= 8 && startsWord(text[i+lead:]) {
			i = wordEnd(text, i+lead)
			tokens = append(tokens, token{text: text[start:i], word: true, spaced: spaced})
		} else {
			i += size
			tokens = append(tokens, token{text: text[start:i], spaced: spaced})
		}
		spaced = false
	}
	return tokens
}

// wordsOf returns the words of text in any letter case, without its punctuation.
func wordsOf(text string) []token {
	return slices.DeleteFunc(tokenize(nil, lower(text)), func(t token) bool { return !t.word })
}

// lower folds letter case, but never a look-alike such as the Kelvin sign into ASCII.
func lower(text string) string { return norm.NFC.String(fold.Case(text)) }

// detachPrefixes puts a space for the stroke by which Hebrew and Arabic join a preposition to a Latin word or a number.
func detachPrefixes(text string) string {
	if !strings.Contains(text, "\xd7") && !strings.Contains(text, "\u0640") { // every Hebrew letter starts with that byte
		return text
	}
	runes := []rune(text)
	for i := 1; i+1 < len(runes); i++ {
		stroke := runes[i] == '\u0640' || runes[i] == '-' && unicode.Is(unicode.Hebrew, runes[i-1])
		if stroke && runes[i+1] < utf8.RuneSelf && isWordRune(runes[i+1]) {
			runes[i] = ' '
		}
	}
	return string(runes)
}

// span counts the leading bytes of text that are in set, up to a bound that keeps long runs linear.
func span(text, set string) int {
	n := 0
	for n < len(text) && n < 16 && strings.IndexByte(set, text[n]) >= 0 {
		n++
	}
	return n
}

func startsWord(text string) bool {
	r, _ := utf8.DecodeRuneInString(text)
	return isWordRune(r)
}

func isWordRune(r rune) bool {
	if r < utf8.RuneSelf {
		return ascii.IsAlnum(byte(r))
	}
	return unicode.In(r, unicode.L, unicode.N, unicode.M, unicode.Cf)
}

// isPlain holds for the bytes that most words are made of, once they are in lower case.
func isPlain(b byte) bool { return ascii.IsLower(b) || ascii.IsDigit(b) }

func wordEnd(text string, i int) int {
	var last rune
	for i < len(text) && text[i] != ' ' {
		if isPlain(text[i]) && last < utf8.RuneSelf {
			last = rune(text[i])
			i++
			continue
		}
		r, size := utf8.DecodeRuneInString(text[i:])
		if isWordRune(r) {
			if last != 0 && changesScript(last, r) {
				break
			}
			last = r
			i += size
			continue
		}
		joint := span(text[i:], `.@/\-_+=&?#%~`)
		between := ascii.IsDigit(text[i-1]) && i+1 < len(text) && ascii.IsDigit(text[i+1])
		if (r == ',' || r == ':') && between {
			joint = 1
		} else if r == ':' && span(text[i+1:], `/\`) > 0 {
			joint = 1 + span(text[i+1:], `/\`)
		}
		if joint == 0 || !startsWord(text[i+joint:]) {
			break
		}
		last = 0
		i += joint
	}
	return i
}

// unspaced are the scripts that set a Latin word or a number beside their own letters with no space.
var unspaced = []*unicode.RangeTable{
	unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar,
}

var spacedScripts = []*unicode.RangeTable{
	unicode.Latin, unicode.Cyrillic, unicode.Greek, unicode.Arabic, unicode.Hebrew, unicode.Devanagari,
}

func changesScript(a, b rune) bool {
	if a < utf8.RuneSelf && b < utf8.RuneSelf || unicode.In(b, unicode.M, unicode.Lm, unicode.Cf) {
		return false
	}
	if unicode.In(a, unicode.M, unicode.Lm, unicode.Cf) {
		return unicode.Is(unicode.Lm, a) && b < utf8.RuneSelf
	}
	differs := func(scripts []*unicode.RangeTable) bool {
		for _, s := range scripts {
			if unicode.Is(s, a) != unicode.Is(s, b) {
				return true
			}
		}
		return false
	}
	return differs(unspaced) || unicode.IsLetter(a) && unicode.IsLetter(b) && differs(spacedScripts)
}
