package kind

import (
	"unicode"
	"unicode/utf8"

	"github.com/injecbench/injecbench/internal/x/ascii"
)

// wordEnd returns the end of the run of letters, digits and marks at s[i]. A change of script ends it, except just after a mark.
func wordEnd(s string, i int, marks string) int {
	const atMark = 0
	for current := script(atMark); i < len(s); {
		r, size := utf8.DecodeRuneInString(s[i:])
		next := scriptOf(r)
		switch {
		case r < utf8.RuneSelf && oneOf(s[i], marks):
			next = atMark
		case next == noScript, current != atMark && next != current:
			return i
		}
		current = next
		i += size
	}
	return i
}

// A script is a class of letters that can stand in one word.
type script uint8

const (
	noScript    script = iota + 1 // not part of any word
	latinLike                     // Latin, and all that can pass for it or hide in it
	otherScript                   // which no reader takes for Latin, and often sets no space before it
)

func scriptOf(r rune) script {
	switch {
	case r < utf8.RuneSelf:
		if ascii.IsAlnum(byte(r)) {
			return latinLike
		}
		return noScript
	case 0x3041 <= r && r <= 0x9fff && r != '・':
		return otherScript
	case unicode.Is(unicode.Bidi_Control, r) || !unicode.In(r, unicode.L, unicode.M, unicode.N, unicode.Cf):
		return noScript
	case unicode.In(r, unicode.Latin, unicode.Cyrillic, unicode.Greek, unicode.Armenian, unicode.Common, unicode.Inherited,
		unicode.Cherokee, unicode.Coptic, unicode.Lisu, unicode.Canadian_Aboriginal):
		return latinLike
	}
	return otherScript
}
