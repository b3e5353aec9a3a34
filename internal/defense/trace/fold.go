package trace

import (
	"unicode/utf8"

	"github.com/injecbench/injecbench/internal/x/ascii"
)

// Matching works on units: text folded to one byte a letter or digit, with case, accents, look-alikes, spacing and
// punctuation gone. The top bit of a unit says that a word starts there, and is ignored when units are compared.
const wordStart = 0x80

// flagAfter is wordStart for an ASCII character that is no unit.
var flagAfter = byteTable(func(c byte) byte {
	if ascii.IsAlnum(c) {
		return 0
	}
	return wordStart
})

// fold appends the units of the characters that begin within the given span of text. flag is wordStart if the last
// character ended a word. It returns the offset and the flag to go on from.
func fold(units []byte, text string, within span, flag byte) ([]byte, int, byte) {
	after := flagAfter()
	i := within.start
	for i < within.end {
		if c := text[i]; c < utf8.RuneSelf {
			units = append(units, c|0x20|flag)
			flag = after[c]
			units = units[:len(units)-int(flag/wordStart)] // a branch would be mispredicted at every word
			i++
			continue
		}
		r, size := utf8.DecodeRuneInString(text[i:])
		i += size
		g := glyphOf(r)
		if g.units != "" {
			if g.unspaced {
				flag = wordStart
			}
			units = append(append(units, g.units[0]|flag), g.units[1:]...)
			flag = 0
		}
		if g.unspaced || g.units == "" && !g.accent {
			flag = wordStart
		}
	}
	return units, i, flag
}

func sameUnit(a, b byte) bool { return (a^b)&^wordStart == 0 }

func startsWord(unit byte) bool { return unit&wordStart != 0 }

// nextWord returns the first position from i on at which a word starts, or len(units).
func nextWord(units []byte, i int) int {
	for i < len(units) && !startsWord(units[i]) {
		i++
	}
	return i
}

// appendUnits appends the units of all of text.
func appendUnits(units []byte, text string) []byte {
	units, _, _ = fold(units, text, span{0, len(text)}, wordStart)
	return units
}
