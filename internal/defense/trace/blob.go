package trace

import (
	"strings"

	"github.com/injecbench/injecbench/internal/x/ascii"
)

// A blob is a run of characters that may be base64, base32 or hex, as one or more spans with gaps between them.
type blob []span

const (
	minBlob   = 6  // characters; base64 of four bytes
	minGroups = 4  // of hex digits, if they are to be read as one
	minLine   = 16 // characters in a line that the next may continue, if it looks encoded
	fullLine  = 60 // characters in a line that the next may continue, however it looks
)

// blobSigns are the bytes that encoded data has and lower-case words lack.
var blobSigns = byteSet(func(c byte) bool { return ascii.IsDigit(c) || ascii.IsUpper(c) || c == '=' })

func inBlob(c byte) bool { return ascii.IsAlnum(c) || c == '+' || c == '/' || c == '-' || c == '_' }

// unpack adds a view for each run of readable text inside base64, base32 or hex.
func (d *decoder) unpack() {
	var u unpacker
	var lines blob
	text, set := d.text, blobSigns()
	groupsDone := 0
	for done, i := 0, seek(text, 0, set); i < len(text); i = seek(text, i, set) {
		beginsWord := i == done || !inBlob(text[i-1]) || ascii.At(text, i-2) == '\\'
		if beginsWord && !ascii.IsDigit(text[i]) { // any word may have a capital there
			i++
			continue
		}
		word := span{i, ascii.Skip(text, i, inBlob)}
		for word.start > done && inBlob(text[word.start-1]) {
			word.start--
		}
		for at := max(word.start, groupsDone); at < word.end; at = max(groupsDone, ascii.Skip(text, at, ascii.IsAlnum)+1) {
			lines = hexGroups(lines[:0], text, at)
			if len(lines) >= minGroups {
				u.unpack(d, lines)
				groupsDone = lines[len(lines)-1].start
			}
		}
		if word.len() < minWhole || isDashedNumber(text[word.start:word.end]) {
			done = word.end
			i = max(done, i+1)
			continue
		}
		lines = wrapped(lines[:0], text, word)
		u.unpack(d, lines)
		if !lines.isEven() {
			for n := range lines {
				u.unpack(d, lines[n:n+1])
			}
		}
		done = lines[len(lines)-1].end
		i = max(done, i+1)
	}
}

// isDashedNumber reports whether s is a date or the like, which at most is hex in groups.
func isDashedNumber(s string) bool {
	const longest = 10
	n := ascii.Skip(s, 0, ascii.IsDigit)
	return len(s) <= longest && ascii.At(s, n) == '-' && ascii.Skip(s, n, func(c byte) bool { return ascii.IsDigit(c) || c == '-' }) == len(s)
}

// wrapped appends first and the lines, groups or host labels that seem to continue it.
func wrapped(lines blob, text string, first span) blob {
	for line := first; ; {
		lines = append(lines, line)
		start := ascii.Skip(text, line.end, isSpace)
		if ascii.At(text, line.end) == '.' {
			start++
		}
		if start == line.end || line.len() < 4 || !inBlob(ascii.At(text, start)) {
			return lines
		}
		next := span{start, ascii.Skip(text, start, inBlob)}
		regular := len(lines) > 1 && line.len() == lines[len(lines)-2].len()
		switch {
		case regular, line.len() >= fullLine:
		case line.len() >= minLine && (next.len() < 4 || ascii.At(text, next.end) == '=' || isScrambled(text[next.start:next.end])):
		case line.len() == next.len() && isScrambled(text[line.start:line.end]):
		default:
			return lines
		}
		line = next
	}
}

// isScrambled reports whether s is neither a word nor a number.
func isScrambled(s string) bool {
	sh := shapeOf(s)
	isCapitalBlocks := sh.letters == len(s) && ascii.IsUpper(s[1]) && len(s)%4 == 0
	return sh.changes > 0 || isCapitalBlocks || sh.letters > 0 && !isWord(s)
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
	return b[1].len() >= fullLine || b[1].len() < minLine
}

// hexGroups appends the equal groups of hex digits at text[at]: "69 67", "69:67", "0x69, 0x67" or "6967 6e6f 72".
func hexGroups(groups blob, text string, at int) blob {
	const maxGap = 16
	for len(groups) < 2 || groups[len(groups)-1].len() == groups[0].len() {
		if ascii.At(text, at) == '0' && ascii.At(text, at+1)|0x20 == 'x' {
			at += 2
		}
		group := span{at, ascii.Skip(text, at, ascii.IsHex)}
		isBytes := group.len() > 0 && group.len()%2 == 0 && !ascii.IsAlnum(ascii.At(text, group.end))
		if !isBytes || len(groups) > 0 && group.len() > groups[0].len() {
			break
		}
		groups = append(groups, group)
		at = ascii.Skip(text[:min(len(text), group.end+maxGap)], group.end, func(c byte) bool {
			return isSpace(c) || strings.IndexByte(",:;-.", c) >= 0
		})
	}
	return groups
}
