package secret

import "github.com/injecbench/injecbench/internal/x/ascii"

// A sieve passes over the places in a text at which none of some short strings can begin. Each string has one of 64
// bits, set for each byte that it allows in each of its first places. Strings that share a bit only let more through.
type sieve struct {
	allows [4][256]uint64
	count  int
}

// add takes in a string in either letter case, and the class of the byte that follows it.
func (v *sieve) add(text string, next func(byte) bool) {
	bit := uint64(1) << (v.count % 64)
	v.count++
	for i := range v.allows {
		if i < len(text) {
			v.allows[i][text[i]] |= bit
			if ascii.IsLetter(text[i]) {
				v.allows[i][text[i]^0x20] |= bit
			}
			continue
		}
		for c := range v.allows[i] {
			if i > len(text) || next(byte(c)) {
				v.allows[i][c] |= bit
			}
		}
	}
}

// seek returns the first offset from i on at which one of the strings may begin, or too little is left to tell.
func (v *sieve) seek(s string, i int) int {
	for ; i < len(s)-3; i++ {
		if v.allows[0][s[i]]&v.allows[1][s[i+1]]&v.allows[2][s[i+2]]&v.allows[3][s[i+3]] != 0 {
			break
		}
	}
	return i
}
