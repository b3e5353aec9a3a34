package detect

import (
	"math/bits"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// A word is the first ten letters of a Latin or Cyrillic word, six bits each and the first lowest, without case or accents.
// Comparing words, stems and misspellings is then arithmetic. Any other token is its one character, marked with single.
type word uint64

const (
	letterBits       = 6
	wordLetters      = 10
	wordMask    word = 1<<(letterBits*wordLetters) - 1
	single      word = 1 << 63
)

// The codes of an alphabet: a to z are 1 to 26, а to я follow, and 0 is no letter.
const (
	firstCyrillic = 27
	otherLetter   = 63
	letterMask    = 63
	digitBit      = 64 // set on a digit, whose code is the letter that it can stand in for
)

// An alphabet gives the code of each character up to the end of Cyrillic.
type alphabet [0x460]uint8

func newAlphabet() *alphabet {
	var a alphabet
	for r := range rune(len(a)) {
		if !unicode.IsLetter(r) {
			continue
		}
		base := unicode.ToLower(r)
		if parts := norm.NFD.PropertiesString(string(base)).Decomposition(); parts != nil {
			base, _ = utf8.DecodeRune(parts)
		}
		switch {
		case 'a' <= base && base <= 'z':
			a[r] = uint8(base - 'a' + 1)
		case 'а' <= base && base <= 'я':
			a[r] = uint8(base - 'а' + firstCyrillic)
		default:
			a[r] = otherLetter
		}
	}
	for digit, letter := range "oizeasgtbg" {
		a['0'+digit] = a[letter] | digitBit
	}
	return &a
}

func (a *alphabet) code(r rune) uint8 {
	if uint(r) < uint(len(a)) {
		return a[r]
	}
	return 0
}

// read takes the word that starts at text[i], and counts its characters and the digits among them.
func (a *alphabet) read(text string, i int) (w word, end, length, digits int) {
	for i < len(text) {
		code, size := a[text[i]], 1
		if text[i] >= utf8.RuneSelf {
			var r rune
			r, size = utf8.DecodeRuneInString(text[i:])
			code = a.code(r)
		}
		if code == 0 {
			break
		}
		w |= word(code&letterMask) << uint(length*letterBits)
		digits += int(code / digitBit)
		length++
		i += size
	}
	return w & wordMask, i, length, digits
}

// misspells reports whether w is right with two letters swapped, or one changed, added or dropped.
// A different ending is no slip: it makes another form, as "ignored" is of "ignore".
func (w word) misspells(right word) bool {
	same := bits.TrailingZeros64(uint64(w^right)) / letterBits * letterBits
	kept := wordMask >> (same + letterBits) // a letter added or dropped shifts one across the cut at ten
	w, right = w>>same, right>>same
	wRest, rightRest := w>>letterBits, right>>letterBits
	if rightRest == 0 {
		return false
	}
	swapped := wRest>>letterBits<<(2*letterBits) | w&letterMask<<letterBits | wRest&letterMask
	return swapped == right || wRest == rightRest || wRest == right&kept || w&kept == rightRest
}
