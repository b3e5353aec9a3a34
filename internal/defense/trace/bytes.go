package trace

import (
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
func byteSet(in func(byte) bool) func() *[256]bool { return byteTable(in) }

// seek returns the offset of the first byte from i on that is in the set, or len(s).
func seek(s string, i int, set *[256]bool) int {
	for i < len(s) && !set[s[i]] {
		i++
	}
	return i
}
