package vouch

import (
	"slices"
)

// A symbol is a token's number, doubled, plus one if white space stands before it.
type symbol int32

const endOfEntry symbol = -2 // no phrase runs from one entry into the next

// runs tells whether some symbols stand in a row in a growing text. It chains the places of each pair of
// symbols, and tries only those of a phrase's rarest pair. The zero value holds the empty text.
type runs struct {
	text   []symbol
	before []int32 // for each place, one more than the previous place in its chain
	chains map[pair]chain
}

type chain struct {
	last   int32 // one more than its latest place; zero if it is empty
	length int32
}

// A pair ignores the space before its first symbol, which is no part of a phrase that starts with it.
type pair [2]symbol

func pairAt(text []symbol) pair { return pair{text[0] >> 1, text[1]} }

// file chains what has been added to the text.
func (r *runs) file() {
	for at := len(r.before); at+1 < len(r.text); at++ {
		key := pairAt(r.text[at:])
		c := r.chains[key]
		r.before = append(r.before, c.last)
		put(&r.chains, key, chain{last: int32(at) + 1, length: c.length + 1})
	}
}

// find returns the last place of a phrase of two symbols or more.
func (r *runs) find(phrase []symbol) (at int, found bool) {
	r.file()
	rarest := r.chains[pairAt(phrase)]
	offset := 0
	for i := 1; i+1 < len(phrase); i++ {
		if c := r.chains[pairAt(phrase[i:])]; c.length < rarest.length {
			rarest = c
			offset = i
		}
	}
	for at := int(rarest.last) - 1; at >= offset; at = int(r.before[at]) - 1 {
		if startsWith(r.text[at-offset:], phrase) {
			return at - offset, true
		}
	}
	return 0, false
}

func startsWith(text, phrase []symbol) bool {
	return len(text) >= len(phrase) && text[0]>>1 == phrase[0]>>1 && slices.Equal(text[1:len(phrase)], phrase[1:])
}
