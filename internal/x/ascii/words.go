package ascii

import "unicode/utf8"

// longestWord is how far a cut moves to fall between words. In a longer word it falls between characters.
const longestWord = 64

// WordStart returns a place to cut s, at or a little before i, where a word starts. It stays within s.
func WordStart(s string, i int) int {
	if i >= len(s) {
		return len(s)
	}
	i = max(i, 0)
	for moved := 0; i > 0 && s[i-1] > ' ' && mustMove(s[i], moved); moved++ {
		i--
	}
	return i
}

// WordEnd returns a place to cut s, at or a little after i, where a word ends. It stays within s.
func WordEnd(s string, i int) int {
	i = min(max(i, 0), len(s))
	for moved := 0; i < len(s) && s[i] > ' ' && mustMove(s[i], moved); moved++ {
		i++
	}
	return i
}

func mustMove(next byte, moved int) bool {
	return moved < longestWord || moved < longestWord+utf8.UTFMax && !utf8.RuneStart(next)
}
