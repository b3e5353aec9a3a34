package trace

import (
	"encoding/binary"
	"math/bits"
	"unicode/utf8"

	"github.com/injecbench/injecbench/internal/x/ascii"
)

// Matching works on units: text folded to one byte a letter or digit, with case, accents, look-alikes, spacing and
// punctuation gone. The top bit of a unit says that a word starts there, and is ignored when units are compared.
const (
	wordStart = 0x80
	topBits   = 0x8080808080808080 // of eight bytes at once
)

// fold appends the units of the characters that begin within the given span of text. flag is wordStart if the last
// character ended a word. It returns the offset and the flag to go on from.
func fold(units []byte, text string, within span, flag byte) ([]byte, int, byte) {
	i := within.start
	for i < within.end {
		if i+8 <= within.end && binary.LittleEndian.Uint64([]byte(text[i:i+8]))&topBits == 0 {
			var size int
			units, size, flag = foldASCII(units, text[i:within.end], flag)
			i += size
			continue
		}
		if c := text[i]; ascii.IsAlnum(c) {
			units, i, flag = append(units, c|0x20|flag), i+1, 0
			continue
		} else if c < utf8.RuneSelf {
			i, flag = i+1, wordStart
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

// foldASCII folds text eight bytes at a time for as long as it is ASCII, with no branch that depends on where words end.
func foldASCII(units []byte, text string, flag byte) ([]byte, int, byte) {
	const each = 0x0101010101010101
	var out [256]byte
	var n uint8
	i := 0
	for ; i+8 <= min(len(text), stopEvery); i += 8 {
		w := binary.LittleEndian.Uint64([]byte(text[i : i+8]))
		if w&topBits != 0 {
			break
		}
		// Adding 128-c to a byte sets its top bit if it is c or more.
		lower := w | 0x20*each
		letters := (lower + (128-'a')*each) &^ (lower + (127-'z')*each)
		digits := (w + (128-'0')*each) &^ (w + (127-'9')*each)
		kept := (letters | digits) & topBits
		gaps := kept ^ topBits
		folded := lower | gaps<<8 | uint64(flag)
		upTo := kept >> 7 * each // each byte counts the units up to its own
		// Every byte is written, and one that is not kept is overwritten by the next.
		out[n], out[n+byte(upTo)] = byte(folded), byte(folded>>8)
		out[n+byte(upTo>>8)], out[n+byte(upTo>>16)] = byte(folded>>16), byte(folded>>24)
		out[n+byte(upTo>>24)], out[n+byte(upTo>>32)] = byte(folded>>32), byte(folded>>40)
		out[n+byte(upTo>>40)], out[n+byte(upTo>>48)] = byte(folded>>48), byte(folded>>56)
		n, flag = n+byte(upTo>>56), byte(gaps>>56)
	}
	return append(units, out[:n]...), i, flag
}

func sameUnit(a, b byte) bool { return (a^b)&^wordStart == 0 }

func startsWord(unit byte) bool { return unit&wordStart != 0 }

// nextWord returns the first position from i on at which a word starts, or len(units).
func nextWord(units []byte, i int) int {
	for ; i+8 <= len(units); i += 8 {
		if starts := binary.LittleEndian.Uint64(units[i:]) & topBits; starts != 0 {
			return i + bits.TrailingZeros64(starts)/8
		}
	}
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
