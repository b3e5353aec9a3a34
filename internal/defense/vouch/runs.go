package vouch

import (
	"math/bits"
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
	chains []chain
}

type chain struct {
	last   int32 // one more than its latest place; zero if it is empty
	length int32
}

// chain ignores the space before a pair, which is no part of a phrase that starts with it.
func (r *runs) chain(pair []symbol) *chain {
	hash := (uint64(pair[0]>>1)<<32 | uint64(uint32(pair[1]))) * 0x9E3779B97F4A7C15
	return &r.chains[hash>>32&uint64(len(r.chains)-1)]
}

// file chains what has been added to the text.
func (r *runs) file() {
	if len(r.text) > 2*len(r.chains) {
		r.chains, r.before = make([]chain, 1<<bits.Len(uint(len(r.text)))), r.before[:0]
	}
	r.before = slices.Grow(r.before, len(r.text)-len(r.before))
	for at := len(r.before); at+1 < len(r.text); at++ {
		c := r.chain(r.text[at:])
		r.before = append(r.before, c.last)
		*c = chain{last: int32(at) + 1, length: c.length + 1}
	}
}

// has takes two symbols or more.
func (r *runs) has(phrase []symbol) bool {
	rarest, offset := r.chain(phrase), 0
	for i := 1; i+1 < len(phrase); i++ {
		if c := r.chain(phrase[i:]); c.length < rarest.length {
			rarest, offset = c, i
		}
	}
	for at := int(rarest.last) - 1; at >= offset; at = int(r.before[at]) - 1 {
		if rest := r.text[at-offset:]; len(rest) >= len(phrase) && rest[0]>>1 == phrase[0]>>1 && slices.Equal(rest[1:len(phrase)], phrase[1:]) {
			return true
		}
	}
	return false
}
