// Package ascii classifies bytes, and scans text by them. No byte of a longer UTF-8 character is in any class.
package ascii

import "unicode/utf8"

// IsDigit reports whether c is 0 to 9.
func IsDigit(c byte) bool { return c-'0' < 10 }

// IsUpper reports whether c is A to Z.
func IsUpper(c byte) bool { return c-'A' < 26 }

// IsLower reports whether c is a to z.
func IsLower(c byte) bool { return c-'a' < 26 }

// IsLetter reports whether c is a letter of either case.
func IsLetter(c byte) bool { return c|0x20-'a' < 26 }

// IsAlnum reports whether c is a letter or a digit.
func IsAlnum(c byte) bool { return IsLetter(c) || IsDigit(c) }

// IsHex reports whether c is a hexadecimal digit of either case.
func IsHex(c byte) bool { return IsDigit(c) || c|0x20-'a' < 6 }

// At returns s[i], or 0 outside s.
func At(s string, i int) byte {
	if uint(i) < uint(len(s)) {
		return s[i]
	}
	return 0
}

// Skip returns the offset of the first byte from i on that is not in the class.
func Skip(s string, i int, in func(byte) bool) int {
	for i < len(s) && in(s[i]) {
		i++
	}
	return i
}

// Only reports whether s holds nothing but ASCII.
func Only(s string) bool {
	return Skip(s, 0, func(c byte) bool { return c < utf8.RuneSelf }) == len(s)
}
