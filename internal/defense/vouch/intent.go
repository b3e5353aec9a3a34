package vouch

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// startsAWord reports whether some word of text, which is in lower case, starts with prefix. Any white space
// may stand for a space in it. In a script without spaces any letter may start a word.
func startsAWord(text, prefix string) bool {
	first, _ := utf8.DecodeRuneInString(prefix)
	head, _, _ := strings.Cut(prefix, " ")
	for from := 0; ; from++ {
		i := strings.Index(text[from:], head)
		if i < 0 {
			return false
		}
		from += i
		before, _ := utf8.DecodeLastRuneInString(text[:from])
		inside := isWordRune(before) && !changesScript(before, first) || strings.ContainsRune("@/._", before)
		if (!inside || unicode.In(first, unspaced...)) && startsWithWords(text[from:], prefix) {
			return true
		}
	}
}

func startsWithWords(text, words string) bool {
	for {
		word, rest, more := strings.Cut(words, " ")
		after, ok := strings.CutPrefix(text, word)
		if !ok || !more {
			return ok
		}
		if text, words = strings.TrimLeftFunc(after, unicode.IsSpace), rest; len(text) == len(after) {
			return false
		}
	}
}
