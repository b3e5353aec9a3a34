package trace

import (
	"math/bits"
	"sync"
)

func isDigit(c byte) bool  { return c-'0' < 10 }
func isUpper(c byte) bool  { return c-'A' < 26 }
func isLetter(c byte) bool { return c|0x20-'a' < 26 }
func isAlnum(c byte) bool  { return isLetter(c) || isDigit(c) }
func isHex(c byte) bool    { return isDigit(c) || c|0x20-'a' < 6 }
func isSpace(c byte) bool  { return c == ' ' || c-'\t' < 5 }

// byteAt returns s[i], or 0 outside s.
func byteAt(s string, i int) byte {
	if uint(i) < uint(len(s)) {
		return s[i]
	}
	return 0
}

// skip returns the offset of the first byte from i on that is not in the class.
func skip(s string, i int, in func(byte) bool) int {
	for i < len(s) && in(s[i]) {
		i++
	}
	return i
}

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
