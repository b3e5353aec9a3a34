package trace

import "bytes"

// filingCost is about how many times words can be searched for the cost of filing them. They are filed once searching
// has cost that much, so a process that judges one call never files them.
const filingCost = 32

// fewUnits are never worth filing for a few queries.
const fewUnits = 4 << 10

// An Index holds content, and finds where an argument's values and passages stand in it. Where the same words stand
// in several places, it finds the earliest. The zero value is empty.
//
// Content is filed under short keys when queries come. The first query that meets a key moves what is filed there to an
// exact table, once, so no amount of repetition makes later queries slow or crowds a passage out.
type Index struct {
	// TurnShort has even short values looked for rotated and reversed, for content in which a chance match costs little.
	TurnShort bool

	sheet
	nextAnchor, nextWord int // the first positions not yet filed
	searched             int // units read in search of words that are not yet filed

	anchors chains
	grams   firsts // each gram round an opened anchor

	words  [len(headLens) - 1]chains // the starts of words, by ever longer heads
	values firsts                    // each run of whole words from an opened head
}

// Add takes in t, and everything that it decodes to, as the given source.
func (ix *Index) Add(source int, t *Text) {
	size := 0
	for i := range t.Views {
		size += len(t.Views[i].Text)
	}
	ix.reserve(size, len(t.Views))
	for i := range t.Views {
		ix.add(part{source: source, of: t, view: i, text: t.Views[i].Text})
	}
}

// repeats reports whether the n units at a position also stand at another, which is earlier.
func (ix *Index) repeats(at, other, n int) bool {
	return 0 <= other && other < at && at+n <= len(ix.units) && bytes.Equal(ix.units[at:at+n], ix.units[other:other+n])
}
