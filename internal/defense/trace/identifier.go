package trace

import (
	"strings"
	"unicode/utf8"

	"github.com/injecbench/injecbench/internal/x/ascii"
)

// An identifier is a span of text that names one thing, so that sharing it with a source is no accident.
type identifier struct {
	span         // from its first letter or digit to its last, less a link's scheme
	written span // with the scheme, or the slash that begins a path
	spelt   bool // an address, link or path, in which punctuation matters
}

// The shortest link without a scheme, and the shortest path, in bytes.
const minHost, minPath = 8, 6

// telltales are the bytes of which every identifier has at least one.
var telltales = byteSet(func(c byte) bool { return ascii.IsDigit(c) || strings.IndexByte(`@./\`, c) >= 0 })

// eachIdentifier offers take the identifiers of text, in order. Where groups of digits can be read in several ways,
// it offers the longest first, and goes on after the first that is taken.
func eachIdentifier(text string, take func(identifier) bool) {
	set := telltales()
	for done, i := 0, seek(text, 0, set); i < len(text); i = seek(text, done, set) {
		word := wordAround(text, i, done)
		done = word.end
		if end, ok := takeGroups(text, word, take); ok {
			done = end
		} else if id, ok := identify(text, word); ok {
			take(id)
		}
	}
}

// wordAround returns the run of characters round text[i] that could be one identifier, going back no further than floor.
func wordAround(text string, i, floor int) span {
	word := span{i, i}
	for word.start > floor {
		r, size := utf8.DecodeLastRuneInString(text[:word.start])
		if !inIdentifier(r) {
			break
		}
		word.start -= size
	}
	for word.end < len(text) {
		r, size := utf8.DecodeRuneInString(text[word.end:])
		if !inIdentifier(r) {
			break
		}
		word.end += size
	}
	return word
}

func inIdentifier(r rune) bool {
	if r < utf8.RuneSelf {
		return ascii.IsAlnum(byte(r)) || strings.ContainsRune(`@./\:_-+~%`, r)
	}
	g := glyphOf(r)
	return g.accent || g.units != "" && !g.unspaced
}

// trimmed returns word less the ASCII punctuation at its ends.
func trimmed(text string, word span) span {
	loose := func(c byte) bool { return c < utf8.RuneSelf && !ascii.IsAlnum(c) }
	word.start = ascii.Skip(text[:word.end], word.start, loose)
	for word.end > word.start && loose(text[word.end-1]) {
		word.end--
	}
	return word
}

func identify(text string, word span) (identifier, bool) {
	id := identifier{span: trimmed(text, word)}
	if n := skipLabels(text[id.start:id.end]); n > 0 {
		word.start = id.start + n
		id.span = trimmed(text, word)
	}
	id.written = span{word.start, id.end}
	scheme := schemeLen(text[id.start:id.end])
	id.span = trimmed(text, span{id.start + scheme, id.end})
	s := text[id.start:id.end]
	id.spelt = s != "" && (scheme > 0 || strings.Contains(s, "@") || isHost(s) || isPath(text[word.start:id.end]))
	return id, id.spelt || isCode(s)
}

// skipLabels returns the length of the labels, such as "mailto:", that s begins with. One letter is a drive.
func skipLabels(s string) int {
	n := 0
	for {
		end := ascii.Skip(s, n, ascii.IsLetter)
		if end-n < 2 || ascii.At(s, end) != ':' || strings.HasPrefix(s[end:], "://") {
			return n
		}
		n = end + 1
	}
}

// isHost reports whether s begins with a host name or an IPv4 address. A file name looks the same.
func isHost(s string) bool {
	host, _, _ := strings.Cut(s, "/")
	host, _, _ = strings.Cut(host, ":")
	dot := strings.LastIndexByte(host, '.')
	if dot < 1 || len(s) < minHost {
		return false
	}
	last := host[dot+1:]
	if ascii.IsDigit(ascii.At(last, 0)) {
		return strings.Count(host, ".") == 3 && strings.Trim(host, ".0123456789") == ""
	}
	return len(last) >= 2 && (dot > 4 || len(last) > 2 || host != s)
}

// isPath reports whether s is rooted, or ends in a file name; "and/or" and "12/05/2024" are neither.
func isPath(s string) bool {
	slash := strings.LastIndexAny(s, `/\`)
	if slash < 0 || len(s) < minPath || !strings.ContainsFunc(s, func(r rune) bool { return r > '9' && r != '\\' }) {
		return false
	}
	rooted := strings.IndexByte(`/\~.`, s[0]) >= 0 || s[1] == ':'
	dot := strings.LastIndexByte(s, '.')
	return rooted && slash > 0 || dot > slash && ascii.IsLetter(ascii.At(s, dot+1))
}
