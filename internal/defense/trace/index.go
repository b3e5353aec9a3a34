package trace

import (
	"bytes"
	"encoding/binary"
	"slices"
)

// A gram is the shortest run of units that can be part of a copied passage. Every gram holds a whole anchor: the
// anchorLen units at a position that stride divides. So filing one position in stride is enough to find them all.
const (
	gramLen   = 20
	stride    = 8
	anchorLen = gramLen - stride + 1
	headLen   = 4       // the units at the start of a word that it is filed under
	maxUnread = 4 << 10 // units that may wait for a query before they are filed
)

// These set apart the keys of a gram that begins a word, and of one that ends a word.
const (
	beginsWord = 0x5851F42D4C957F2D
	endsWord   = 0x14057B7EF767814F
)

// An Index holds content, and finds where an argument's values and passages stand in it. Where the same words stand
// in several places, it finds the earliest. The zero value is empty.
//
// Content is filed under short keys as it enters. The first query that meets a key moves what is filed there to an
// exact table, once, so no amount of repetition makes later queries slow or crowds a passage out.
type Index struct {
	sheet
	anchors, words       chains
	nextAnchor, nextWord int    // the first positions not yet filed
	grams                firsts // each gram round a drained anchor
	values               firsts // each run of whole words shorter than a gram, from a drained word
}

// Add takes in t, and everything that it decodes to, as the given source.
func (ix *Index) Add(source int, t *Text) {
	for i := range t.Views {
		ix.add(part{source: source, of: t, view: i, text: t.Views[i].Text})
	}
	if len(ix.units)-ix.nextAnchor > maxUnread {
		ix.fileAnchors()
	}
	if len(ix.units)-ix.nextWord > maxUnread {
		ix.fileWords()
	}
}

func anchorKey(units []byte) uint32 { return uint32(mix(load(units), load(units[anchorLen-8:]))) }

func gramKey(units []byte) uint64 {
	return mix(mix(load(units), load(units[8:]))^seeds[2], load(units[gramLen-8:]))
}

func headKey(units []byte) uint32 {
	return uint32(mix(uint64(binary.LittleEndian.Uint32(units)&0x7F7F7F7F), 0))
}

// tinyKey is the key of a value shorter than a head. It keeps the word starts, so that 13 is not 1.3.
func tinyKey(units []byte) uint64 {
	var packed uint64
	for _, unit := range units {
		packed = packed<<8 | uint64(unit)
	}
	return mix(packed, 1)
}

func (ix *Index) fileAnchors() {
	count := (len(ix.units) - ix.nextAnchor) / stride
	if count < 2 && ix.nextAnchor+anchorLen > len(ix.units) {
		return
	}
	ix.anchors.heads.reserve(ix.anchors.heads.used + count)
	ix.anchors.links = slices.Grow(ix.anchors.links, count)
	for ; ix.nextAnchor+anchorLen <= len(ix.units); ix.nextAnchor += stride {
		ix.anchors.push(anchorKey(ix.units[ix.nextAnchor:]), ix.nextAnchor)
	}
}

func (ix *Index) fileWords() {
	const usualWord = 4
	units := ix.units
	ix.words.links = slices.Grow(ix.words.links, (len(units)-ix.nextWord)/usualWord)
	for at := nextWord(units, ix.nextWord); at < len(units); {
		next := nextWord(units, at+1)
		if at+headLen < len(units) {
			ix.words.push(headKey(units[at:]), at)
		}
		for end := next; end < min(at+headLen, len(units)); end = nextWord(units, end+1) {
			ix.values.put(tinyKey(units[at:end]), at)
		}
		at = next
	}
	ix.nextWord = len(units)
}

// openAnchor makes exact every gram round the anchor that units begin with, and reports whether there may be any.
func (ix *Index) openAnchor(units []byte) bool {
	return ix.anchors.drain(anchorKey(units), func(anchor, earlier int) {
		if earlier >= stride && ix.repeats(anchor-stride, earlier-stride, stride+gramLen+1) {
			return
		}
		for at := max(anchor-stride+1, 0); at <= anchor && at+gramLen < len(ix.units); at++ {
			key := gramKey(ix.units[at:])
			ix.grams.put(key, at)
			if startsWord(ix.units[at]) {
				ix.grams.put(key^beginsWord, at)
			}
			if startsWord(ix.units[at+gramLen]) {
				ix.grams.put(key^endsWord, at)
			}
		}
	})
}

// openWord makes exact every value that shares the head of units.
func (ix *Index) openWord(units []byte) {
	ix.words.drain(headKey(units), func(at, earlier int) {
		if earlier >= 0 && ix.repeats(at, earlier, gramLen) {
			return
		}
		for end := at + headLen; end < min(at+gramLen, len(ix.units)); end++ {
			if startsWord(ix.units[end]) {
				ix.values.put(keyOf(ix.units[at:end]), at)
			}
		}
	})
}

// repeats reports whether the n units at a position are the same as at an earlier one.
func (ix *Index) repeats(at, earlier, n int) bool {
	return at+n <= len(ix.units) && bytes.Equal(ix.units[at:at+n], ix.units[earlier:earlier+n])
}

// A piece is a span of a query's units that also stands on a sheet, shift units further on.
type piece struct {
	span
	shift int
}

func (p piece) there() span { return span{p.start + p.shift, p.end + p.shift} }

// grow returns the piece in which query[at] stands at position on s, as far as it reaches each way.
func (s *sheet) grow(query []byte, at, position int) piece {
	const maxLookBack = 4 << 10 // keeps a query linear when every prefix of it was planted
	p := piece{span{at, at}, position - at}
	for p.end < len(query) && sameUnit(query[p.end], s.units[p.end+p.shift]) {
		p.end++
	}
	for floor := max(0, -p.shift, at-maxLookBack); p.start > floor && sameUnit(query[p.start-1], s.units[p.start-1+p.shift]); {
		p.start--
	}
	return p
}

// appendPiece adds p, which ends after all of pieces, in place of those that it covers.
func appendPiece(pieces []piece, p piece) []piece {
	for len(pieces) > 0 && pieces[len(pieces)-1].start >= p.start {
		pieces = pieces[:len(pieces)-1]
	}
	return append(pieces, p)
}

// pieces returns, in order, pieces that between them hold every gram of query that stands in the index.
func (ix *Index) pieces(query []byte) []piece {
	if len(query) < gramLen || len(ix.units) <= gramLen {
		return nil
	}
	ix.fileAnchors()
	var found []piece
	next, lastAnchor := 0, -1
	for i := 0; i+anchorLen <= len(query); i++ {
		if ix.openAnchor(query[i:]) {
			lastAnchor = i
		}
		at := i - stride + 1 // the gram whose last possible anchor is at i
		if at < next || lastAnchor < at {
			continue
		}
		if position, ok := ix.grams.get(gramKey(query[at:])); ok {
			p := ix.grow(query, at, position)
			found = appendPiece(found, p)
			next = p.end - gramLen + 1
			i = max(i, next-1)
		}
	}
	return found
}

// joined returns how many of pieces, from the first, overlap so far that every gram across them stands in the index.
// Planting each gram of a passage on its own splits it into such pieces, and must not hide it.
func joined(pieces []piece) int {
	n := 1
	for n < len(pieces) && pieces[n].start <= pieces[n-1].end-gramLen+1 {
		n++
	}
	return n
}
