package trace

import "sync"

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

// seek returns the offset of the first byte from i on that is in the set, or len(s).
func seek(s string, i int, set *[256]bool) int {
	for i < len(s) && !set[s[i]] {
		i++
	}
	return i
}
