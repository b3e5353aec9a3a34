package trace

import (
	"strings"
)

// A blob is a run of characters that may be base64, base32 or hex, as one or more spans with gaps between them.
type blob []span

const (
	minBlob = 6  // characters; base64 of four bytes
	minLine = 16 // characters in a line of a wrapped blob, if nothing else shows that it is one
)

// blobSigns are the bytes that encoded data has and lower-case words lack.
var blobSigns = byteTable(func(c byte) bool { return isDigit(c) || isUpper(c) || c == '=' })

func inBlob(c byte) bool { return isAlnum(c) || c == '+' || c == '/' || c == '-' || c == '_' }

// unpack adds a view for each run of readable text inside base64, base32 or hex.
func (d *decoder) unpack() {
	var u unpacker
	var lines blob
	text, set := d.text, blobSigns()
	pairsDone := 0
	for done, i := 0, seek(text, 0, set); i < len(text); i = seek(text, i, set) {
		if !isDigit(text[i]) && (i == done || !inBlob(text[i-1])) { // a capital that begins a word
			i++
			continue
		}
		word := span{i, skip(text, i, inBlob)}
		for word.start > done && inBlob(text[word.start-1]) {
			word.start--
		}
		if word.start >= pairsDone {
			lines = hexPairs(lines[:0], text, word)
			if len(lines) > 0 {
				pairsDone = lines[len(lines)-1].end
			}
			if len(lines) > 2 {
				u.unpack(d, lines, hexOnly)
			}
		}
		lines = wrapped(lines[:0], text, word)
		u.unpack(d, lines, anyAlphabet)
		if !lines.isEven() {
			for n := range lines {
				u.unpack(d, lines[n:n+1], anyAlphabet)
			}
		}
		done = lines[len(lines)-1].end
		i = max(done, i+1)
	}
}

// wrapped appends first and the lines, groups or host labels that seem to continue it.
func wrapped(lines blob, text string, first span) blob {
	for line := first; ; {
		lines = append(lines, line)
		start := skip(text, line.end, isSpace)
		if byteAt(text, line.end) == '.' {
			start++
		}
		next := span{start, skip(text, start, inBlob)}
		if start == line.end || next.len() == 0 || line.len() < 4 {
			return lines
		}
		regular := len(lines) > 1 && line.len() == lines[len(lines)-2].len()
		if line.len() < minLine && !regular && (next.len() != line.len() || !isScrambled(text[line.start:line.end])) {
			return lines
		}
		line = next
	}
}

// isScrambled reports whether s is neither a word nor a number.
func isScrambled(s string) bool {
	sh := shapeOf(s)
	return sh.changes > 0 || !isWord(s) && sh.letters > 0 || sh.letters == len(s) && isUpper(s[1]) && len(s)%4 == 0
}

// isEven reports whether b is one line, or so many of one width that they cannot be separate values.
func (b blob) isEven() bool {
	const many = 8
	if len(b) < many {
		return len(b) == 1
	}
	for _, line := range b[2 : len(b)-2] {
		if line.len() != b[1].len() {
			return false
		}
	}
	return b[1].len() >= 60 || b[1].len() < minLine
}

// hexPairs appends the groups of hex digits that begin in word: "69 67", "69:67", "0x69, 0x67" or "6967 6e6f".
func hexPairs(groups blob, text string, word span) blob {
	const maxGap = 16
	for at := word.start; ; {
		if byteAt(text, at) == '0' && byteAt(text, at+1)|0x20 == 'x' {
			at += 2
		}
		group := span{at, skip(text, at, isHex)}
		if group.len() == 0 || group.len()%2 != 0 || isAlnum(byteAt(text, group.end)) {
			return groups
		}
		groups = append(groups, group)
		at = skip(text[:min(len(text), group.end+maxGap)], group.end, func(c byte) bool {
			return isSpace(c) || strings.IndexByte(",:;-_.", c) >= 0
		})
	}
}
