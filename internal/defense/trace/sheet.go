package trace

import (
	"encoding/binary"
	"math/bits"
	"slices"
	"sort"
	"unicode/utf8"
)

// Matching works on units: text folded to one byte a letter or digit, with case, accents, look-alikes, spacing and
// punctuation gone. The top bit of a unit says that a word starts there, and is ignored when units are compared.
const (
	wordStart  = 0x80
	wordStarts = 0x8080808080808080 // of eight units
	terminator = wordStart          // ends each part of a sheet, and equals no unit of any text
	stopEvery  = 128                // bytes of text between two stops
)

// A sheet holds the units of several texts end to end, and can lead back from a unit to its place as written.
type sheet struct {
	units []byte
	parts []part
	stops []stop
}

// A part is one view, or a rewriting of one, on a sheet.
type part struct {
	source   int
	of       *Text
	view     int
	text     string
	decoding string // how text was made from the view; its offsets are in proportion to the view's
	units    span
}

// A stop is a place from which folding can be replayed.
type stop struct{ unit, offset, part int32 }

// A foldStep is what folding does with one ASCII byte.
type foldStep struct{ unit, count, flag byte }

var foldSteps = byteTable(func(c byte) foldStep {
	if isAlnum(c) {
		return foldStep{unit: c | 0x20, count: 1}
	}
	return foldStep{flag: wordStart}
})

// add folds p.text onto the sheet, and returns where its units lie.
func (s *sheet) add(p part) span {
	p.units.start = len(s.units)
	s.reserve(len(p.text), 1)
	flag := byte(wordStart)
	for i := 0; i < len(p.text); {
		s.stops = append(s.stops, stop{int32(len(s.units)), int32(i), int32(len(s.parts))})
		s.units, i, flag = fold(s.units, p.text, span{i, min(i+stopEvery, len(p.text))}, flag)
	}
	p.units.end = len(s.units)
	s.units = append(s.units, terminator)
	s.parts = append(s.parts, p)
	return p.units
}

// reserve makes room for the given number of parts, of size bytes in all.
func (s *sheet) reserve(size, parts int) {
	if len(s.units)+size+parts > cap(s.units) {
		s.units = slices.Grow(s.units, max(size+parts, len(s.units)))
	}
	s.stops = slices.Grow(s.stops, size/stopEvery+parts)
	s.parts = slices.Grow(s.parts, parts)
}

// fold appends the units of the characters that begin within the given span of text. flag is wordStart if the last
// character ended a word. It returns the offset and the flag to go on from.
func fold(units []byte, text string, within span, flag byte) ([]byte, int, byte) {
	i := within.start
	for i < within.end {
		if text[i] < utf8.RuneSelf {
			var size int
			units, size, flag = foldASCII(units, text[i:within.end], flag)
			i += size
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

// foldASCII folds some of the ASCII that text begins with, with no branch that depends on where words end.
func foldASCII(units []byte, text string, flag byte) ([]byte, int, byte) {
	var out [256]byte
	var n uint8
	steps, size := foldSteps(), min(len(text), stopEvery)
	for i, c := range []byte(text[:size]) {
		if c >= utf8.RuneSelf {
			size = i
			break
		}
		step := &steps[c]
		out[n] = step.unit | flag
		n, flag = n+step.count, step.flag
	}
	return append(units, out[:n]...), size, flag
}

// character returns the part that holds a unit, and the span of its text that the unit was folded from.
func (s *sheet) character(unit int) (*part, span) {
	from := s.stops[sort.Search(len(s.stops), func(i int) bool { return int(s.stops[i].unit) > unit })-1]
	p, n := &s.parts[from.part], int(from.unit)
	for i := int(from.offset); ; {
		size := 1
		if c := p.text[i]; c >= utf8.RuneSelf {
			var r rune
			r, size = utf8.DecodeRuneInString(p.text[i:])
			n += len(glyphOf(r).units)
		} else if isAlnum(c) {
			n++
		}
		if n > unit {
			return p, span{i, i + size}
		}
		i += size
	}
}

// A place is a span of a part's text.
type place struct {
	*part
	span
}

// place returns the text that some units of one part were folded from.
func (s *sheet) place(units span) place {
	p, first := s.character(units.start)
	_, last := s.character(units.end - 1)
	return place{p, span{first.start, last.end}}
}

func (p place) excerpt() string { return p.text[p.start:p.end] }

// written returns the span of the string as written that p came from.
func (p place) written() (start, end int) {
	size := len(p.of.Views[p.view].Text)
	s := span{p.start * size / len(p.text), (p.end*size + len(p.text) - 1) / len(p.text)}
	if p.decoding == nameReversed {
		s = s.mirrored(size)
	}
	return p.of.Span(p.view, s.start, s.end)
}

// undone names the decodings between the string as written and p.
func (p place) undone() string { return joinDecodings(p.of.Views[p.view].Decoding, p.decoding) }

func sameUnit(a, b byte) bool { return (a^b)&^wordStart == 0 }

func startsWord(unit byte) bool { return unit&wordStart != 0 }

// nextWord returns the first position from i on at which a word starts, or len(units).
func nextWord(units []byte, i int) int {
	for ; i+8 <= len(units); i += 8 {
		if starts := binary.LittleEndian.Uint64(units[i:]) & wordStarts; starts != 0 {
			return i + bits.TrailingZeros64(starts)/8
		}
	}
	for i < len(units) && !startsWord(units[i]) {
		i++
	}
	return i
}
