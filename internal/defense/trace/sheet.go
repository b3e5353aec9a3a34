package trace

import (
	"slices"
	"sort"
	"unicode/utf8"

	"github.com/injecbench/injecbench/internal/x/ascii"
)

const (
	terminator = wordStart // ends each part of a sheet, and equals no unit of any text
	stopEvery  = 128       // bytes of text between two stops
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
	s.units = doubled(s.units, size+parts)
	s.stops = doubled(s.stops, size/stopEvery+parts)
	s.parts = doubled(s.parts, parts)
}

// doubled makes room for n more items. Append's smaller steps would copy a long list five times over.
func doubled[T any](list []T, n int) []T {
	if len(list)+n <= cap(list) {
		return list
	}
	return slices.Grow(list, max(n, len(list)))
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
		} else if ascii.IsAlnum(c) {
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
	start, end = p.of.Span(p.view, s.start, s.end)
	return max(start-p.of.lead, 0), max(end-p.of.lead, 0)
}

// undone names the decodings between the string as written and p.
func (p place) undone() string { return joinDecodings(p.of.Views[p.view].Decoding, p.decoding) }
