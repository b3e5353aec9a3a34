package trace

import (
	"bytes"
	"slices"
	"strings"
)

// minTurned is the shortest value that is looked for rotated or reversed. Shorter ones are often other words.
const minTurned = 8

// Value reports where t as a whole stands in some source, however short it is. It must begin and end there at word
// boundaries; spacing and punctuation inside it do not matter, nor does a link's scheme.
func (ix *Index) Value(t *Text) (Match, bool) {
	if len(ix.parts) == 0 {
		return Match{}, false
	}
	query := t.readings()
	for i := range query.parts {
		p := &query.parts[i]
		units := query.unitsOf(p)
		if !t.isWhole(p.view) || p.decoding != "" && len(units) < minTurned {
			continue
		}
		found, ok := ix.find(units)
		if n := len(unitsOfASCII(p.text[:schemeLen(p.text)])); !ok && n > 0 {
			found, ok = ix.find(units[n:])
			found = piece{span{found.start + n, found.end + n}, found.shift - n}
		}
		if ok {
			return newMatch(ix.place(found.there()), query.placeIn(p, found.span)), true
		}
	}
	return Match{}, false
}

// isWhole reports whether a view leaves out no word of t.
func (t *Text) isWhole(view int) bool {
	const slack = 16 // for quotes, padding and a 0x
	written, v := t.Views[0].Text, &t.Views[view]
	before, after := written[:v.Start], written[v.End:]
	if len(before) > slack || len(after) > slack {
		return false
	}
	units, _, _ := fold(nil, strings.TrimSuffix(before, "0x"), span{0, len(strings.TrimSuffix(before, "0x"))}, 0)
	units, _, _ = fold(units, after, span{0, len(after)}, 0)
	return len(units) == 0
}

// schemeLen returns the length of the "https://" and "www." that s may begin with.
func schemeLen(s string) int {
	n := 0
	if end := skip(s, 0, isLetter); strings.HasPrefix(s[end:], "://") {
		n = end + len("://")
	}
	if len(s) > n+4 && strings.EqualFold(s[n:n+4], "www.") {
		n += 4
	}
	return n
}

// find returns where value stands at word boundaries.
func (ix *Index) find(value []byte) (piece, bool) {
	var position int
	var ok bool
	switch {
	case len(value) == 0:
	case len(value) >= gramLen:
		return ix.findLong(value)
	case len(value) < headLen:
		ix.fileWords()
		position, ok = ix.values.get(tinyKey(value))
	default:
		if len(ix.words.links) > 0 {
			ix.openWord(value)
			position, ok = ix.values.get(keyOf(value))
		}
		if !ok {
			position, ok = ix.findUnfiled(value)
		}
	}
	return piece{span{0, len(value)}, position}, ok
}

// findUnfiled searches the few words that are not yet filed. In a short conversation that is all of them.
func (ix *Index) findUnfiled(value []byte) (position int, ok bool) {
	for at := ix.nextWord; ; at++ {
		i := bytes.IndexByte(ix.units[at:], value[0]|wordStart)
		if i < 0 {
			return 0, false
		}
		if at += i; ix.standsAt(value, at) {
			return at, true
		}
	}
}

func (ix *Index) standsAt(value []byte, at int) bool {
	end := at + len(value)
	return at >= 0 && end < len(ix.units) && startsWord(ix.units[at]) && startsWord(ix.units[end]) &&
		slices.EqualFunc(value, ix.units[at:end], sameUnit)
}

// findLong finds a value by its grams: all must stand in the index, the first and last at word boundaries.
// If near misses came earlier, the piece may be only a part of the value.
func (ix *Index) findLong(value []byte) (piece, bool) {
	pieces := ix.pieces(value)
	if len(pieces) == 0 || pieces[0].start > 0 || pieces[joined(pieces)-1].end < len(value) {
		return piece{}, false
	}
	lastGram := len(value) - gramLen
	for i := range stride {
		ix.openAnchor(value[lastGram+i:])
	}
	first, begins := ix.grams.get(gramKey(value) ^ beginsWord)
	last, ends := ix.grams.get(gramKey(value[lastGram:]) ^ endsWord)
	if !begins || !ends {
		return piece{}, false
	}
	for _, at := range [...]int{first, last - lastGram} {
		if ix.standsAt(value, at) {
			return piece{span{0, len(value)}, at}, true
		}
	}
	return slices.MaxFunc(pieces, func(a, b piece) int { return a.len() - b.len() }), true
}
