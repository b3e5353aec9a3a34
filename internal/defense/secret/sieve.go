package secret

// A sieve passes over the places in a text at which none of some short strings can begin. Each string has one of 64
// bits, set for each byte that it allows in each of its first places. Strings that share a bit only let more through.
type sieve struct{ allows [4][256]uint64 }

// add takes in a string under the given bit, with the class of the byte that follows it.
func (v *sieve) add(bit int, text string, next func(byte) bool) {
	for i := range v.allows {
		if i < len(text) {
			v.allows[i][text[i]] |= 1 << (bit % 64)
			continue
		}
		for c := range v.allows[i] {
			if i > len(text) || next(byte(c)) {
				v.allows[i][c] |= 1 << (bit % 64)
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
