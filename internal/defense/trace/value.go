package trace

import (
	"bytes"
	"slices"
	"strings"

	"github.com/injecbench/injecbench/internal/policy/kind"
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
		if !t.isWhole(p.view) || p.decoding != "" && len(units) < minTurned && !ix.TurnShort {
			continue
		}
		found, ok := ix.find(units)
		if n := len(appendUnits(nil, p.text[:schemeLen(p.text)])); !ok && n > 0 {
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
	return len(appendUnits(nil, strings.TrimSuffix(before, "0x")+after)) == 0
}

// schemeLen returns the length of the "https://" and "www." that s may begin with.
func schemeLen(s string) int {
	n := kind.SchemeLen(s)
	if len(s) > n+4 && strings.EqualFold(s[n:n+4], "www.") {
		n += 4
	}
	return n
}

// find returns where value first stands at word boundaries.
func (ix *Index) find(value []byte) (piece, bool) {
	var position int
	var ok bool
	if ix.searched > filingCost*max(len(ix.units)-ix.nextWord, fewUnits) {
		ix.fileWords()
	}
	switch {
	case len(value) == 0:
		return piece{}, false
	case len(value) >= maxValueLen:
		return ix.findPassage(value)
	case ix.nextWord > 0:
		ix.openWords(value)
		position, ok = ix.values.get(valueKey(value))
	}
	// The words that are not yet filed are searched.
	if !ok {
		ix.searched += len(ix.units) - ix.nextWord
	}
	for at := ix.nextWord; !ok; at = position + 1 {
		i := bytes.IndexByte(ix.units[at:], value[0]|wordStart)
		if i < 0 {
			break
		}
		position = at + i
		ok = ix.standsAt(value, position)
	}
	return piece{span{0, len(value)}, position}, ok
}

func (ix *Index) standsAt(value []byte, at int) bool {
	end := at + len(value)
	if end >= len(ix.units) || !startsWord(ix.units[end]) {
		return false
	}
	if len(value) < headLen {
		return bytes.Equal(value, ix.units[at:end])
	}
	return slices.EqualFunc(value, ix.units[at:end], sameUnit)
}

// findPassage finds a long value if every gram of it stands in the index, and returns its longest piece.
func (ix *Index) findPassage(value []byte) (piece, bool) {
	pieces := ix.pieces(value)
	if len(pieces) == 0 || pieces[0].start > 0 || pieces[joined(pieces)-1].end < len(value) {
		return piece{}, false
	}
	return slices.MaxFunc(pieces, func(a, b piece) int { return a.len() - b.len() }), true
}
