package trace

import (
	"math/bits"
	"sync"
)

func isSpace(c byte) bool { return c == ' ' || c-'\t' < 5 }

// byteTable tabulates f on first use, for the loops that visit every byte.
func byteTable[T any](f func(byte) T) func() *[256]T {
	return sync.OnceValue(func() *[256]T {
		var table [256]T
		for c := range table {
			table[c] = f(byte(c))
		}
		return &table
	})
}

// byteSet tabulates a class of bytes for seek.
func byteSet(in func(byte) bool) func() *[256]byte {
	return byteTable(func(c byte) byte {
		if in(c) {
			return 1
		}
		return 0
	})
}

// seek returns the offset of the first byte from i on that is in the set, or len(s).
func seek(s string, i int, set *[256]byte) int {
	for ; i+8 <= len(s); i += 8 {
		b := s[i : i+8]
		found := set[b[0]] | set[b[1]]<<1 | set[b[2]]<<2 | set[b[3]]<<3 | set[b[4]]<<4 | set[b[5]]<<5 | set[b[6]]<<6 | set[b[7]]<<7
		if found != 0 {
			return i + bits.TrailingZeros8(found)
		}
	}
	for i < len(s) && set[s[i]] == 0 {
		i++
	}
	return i
}
