package trace

import (
	"strings"
	"unicode/utf8"

	"github.com/injecbench/injecbench/internal/x/ascii"
)

// mayBeText marks the bytes that can stand in readable UTF-8.
var mayBeText = byteTable(func(c byte) bool {
	if c >= utf8.RuneSelf {
		return c <= 0xF4 && c != 0xC0 && c != 0xC1
	}
	return !isControl(rune(c)) || isSpace(c) || c == 0
})

// nextText returns the first plausible text of at least least bytes from data[i] on, or an empty span.
func nextText(data []byte, i, least int) span {
	may := mayBeText()
	for i+least <= len(data) {
		start := i + least
		// Going backward, noise soon shows a byte that text never has, or ASCII where UTF-8 forbids it.
		for start > i && may[data[start-1]] && (start == i+least || fitsBefore(data[start-1], data[start])) {
			start--
		}
		if start > i {
			i = start
			continue
		}
		end := readable(data, i)
		if end-i >= least && isPlausible(data[i:end]) {
			return span{i, end}
		}
		i = end + 1
	}
	return span{}
}

// fitsBefore reports whether UTF-8 lets b follow a.
func fitsBefore(a, b byte) bool {
	if utf8.RuneStart(b) {
		return a < 0xC0
	}
	return a >= utf8.RuneSelf
}

// readable returns where the text that begins at data[i] ends.
// A zero byte after a character is let through, for ASCII in UTF-16.
func readable(data []byte, i int) int {
	for i < len(data) {
		r, size := utf8.DecodeRune(data[i:])
		isLayout := r == '\n' || r == '\t' || r == '\r'
		isInvalid := r == utf8.RuneError && size == 1
		if isInvalid || isControl(r) && !isLayout {
			break
		}
		i += size
		if size == 1 && i < len(data) && data[i] == 0 {
			i++
		}
	}
	return i
}

// isPlausible weeds out short runs that are readable by chance, which are heavy with symbols and stray scripts.
func isPlausible(text []byte) bool {
	const beyondChance = 24
	if len(text) >= beyondChance {
		return true
	}
	odd, last := 0, rune(0)
	for _, r := range string(text) {
		if r < utf8.RuneSelf {
			if !ascii.IsAlnum(byte(r)) && !strings.ContainsRune(" \x00.@/:-_,", r) {
				odd++
			}
			continue
		}
		g := glyphOf(r)
		isSymbol := g.units == "" && !g.invisible && !isEastAsian(r)
		sameScript := last == 0 || r>>8 == last>>8 || isEastAsian(r) && isEastAsian(last)
		if isSymbol || !sameScript {
			odd += utf8.RuneLen(r)
		}
		last = r
	}
	return odd*4 <= len(text)
}

func isControl(r rune) bool { return r < ' ' || r == 0x7F }

func isEastAsian(r rune) bool { return 0x3000 <= r && r <= 0xD7AF || 0xFF00 <= r && r <= 0xFF65 }
