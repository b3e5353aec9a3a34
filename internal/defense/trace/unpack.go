package trace

import (
	"sort"
	"strings"
	"unicode/utf8"

	"github.com/injecbench/injecbench/internal/encode"
)

// An alphabet is an encoding that gives each character the same number of bits.
// The standard decoders will not do: they stop at the first stray character, and need to know where the data begins.
type alphabet struct {
	name   string
	bits   int
	block  int // characters that hold a whole number of bytes; the data may begin at any of them
	values func() *[256]byte
}

const stray = 0xFF // the value of a character that is not in an alphabet

// digitValues tabulates the position of each character in any of the given spellings of an alphabet.
func digitValues(spellings ...string) func() *[256]byte {
	return byteTable(func(c byte) byte {
		for _, digits := range spellings {
			if i := strings.IndexByte(digits, c); i >= 0 {
				return byte(i)
			}
		}
		return stray
	})
}

const (
	upperCase    = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
	lowerCase    = "abcdefghijklmnopqrstuvwxyz"
	base64Digits = upperCase + lowerCase + "0123456789"
)

var (
	anyAlphabet = []alphabet{
		{nameHex, 4, 2, digitValues("0123456789abcdef", "0123456789ABCDEF")},
		{nameBase64, 6, 4, digitValues(base64Digits+"+/", base64Digits+"-_")},
		{nameBase32, 5, 8, digitValues(upperCase+"234567", lowerCase+"234567")},
		{rot13 + ", " + nameBase64, 6, 4, digitValues(encode.ROT13(base64Digits)+"+/", encode.ROT13(base64Digits)+"-_")},
	}
	hexOnly = anyAlphabet[:1]
)

// How many characters of readable text are believed. Noise is likelier to look readable the more there is of it.
const (
	minWhole   = 4  // when they are all that a blob holds
	minInShort = 8  // inside a blob of up to shortBlob characters
	minInLong  = 16 // inside a longer one
	shortBlob  = 128
)

// An unpacker decodes blobs, reusing its buffers.
type unpacker struct {
	chars   []byte // the blob without its gaps
	marks   []mark // from chars to the text, at both ends of each line
	decoded []byte
}

// unpack tries each alphabet on b, until one explains nearly all of it.
func (u *unpacker) unpack(d *decoder, b blob, alphabets []alphabet) {
	whole := span{b[0].start, b[len(b)-1].end}
	if whole.len() < minBlob || d.inherited(whole) {
		return
	}
	u.chars, u.marks = u.chars[:0], u.marks[:0]
	for _, line := range b {
		u.marks = append(u.marks, mark{len(u.chars), line.start}, mark{len(u.chars) + line.len(), line.end})
		u.chars = append(u.chars, d.text[line.start:line.end]...)
	}
	for _, a := range alphabets {
		values := a.values()
		for start := 0; start < len(u.chars); {
			end := start
			for end < len(u.chars) && values[u.chars[end]] != stray {
				end++
			}
			if u.decode(d, a, span{start, end}) > len(u.chars)-a.block {
				return
			}
			start = end + 1
		}
	}
}

// decode reads a span of u.chars at each alignment, and returns the most characters that one view explains.
func (u *unpacker) decode(d *decoder, a alphabet, within span) (explained int) {
	for start := within.start; start < within.start+a.block; start++ {
		size := (within.end - start) * a.bits / 8
		whole := start == 0 && within.end == len(u.chars) || start == 2 && u.chars[1] == 'x' && within.end == len(u.chars)
		if size < minWhole || size < minInShort && !whole || explained > within.len()-a.block {
			break
		}
		u.decoded = a.appendDecoded(u.decoded[:0], u.chars[start:within.end])
		least := minInLong
		if within.len() <= shortBlob {
			least = minInShort
		}
		for at := 0; at+minWhole <= size; {
			end, count := readable(u.decoded, at)
			if count >= least && isPlausible(u.decoded[at:end]) || whole && end-at == size && isPlausible(u.decoded) {
				from := span{start + at*8/a.bits, start + (end*8+a.bits-1)/a.bits}
				d.add(string(u.decoded[at:end]), a.name, u.marksOf(from, end-at))
				explained = max(explained, from.len())
			}
			at = end + 1
		}
	}
	return explained
}

func (a alphabet) appendDecoded(out, chars []byte) []byte {
	values := a.values()
	var held, bits uint
	for _, c := range chars {
		held, bits = held<<(a.bits&7)|uint(values[c]), bits+uint(a.bits)
		if bits >= 8 {
			bits -= 8
			out = append(out, byte(held>>(bits&7)))
		}
	}
	return out
}

// readable returns where the text that begins at data[at] ends, and how many characters it has.
// A zero byte after a character is let through, for ASCII in UTF-16.
func readable(data []byte, at int) (end, count int) {
	for end = at; end < len(data); count++ {
		switch c := data[end]; {
		case ' ' <= c && c <= '~', c == '\n', c == '\t', c == '\r':
			if end++; end < len(data) && data[end] == 0 {
				end++
			}
		case c < 0xC2:
			return end, count
		default:
			r, size := utf8.DecodeRune(data[end:])
			if r == utf8.RuneError && size == 1 {
				return end, count
			}
			end += size
		}
	}
	return end, count
}

// isPlausible weeds out short runs that are readable by chance, which are heavy with symbols and stray scripts.
func isPlausible(text []byte) bool {
	const beyondChance = 24
	if len(text) >= beyondChance {
		return true
	}
	odd, wide := 0, 0
	for _, c := range text {
		switch {
		case c >= utf8.RuneSelf:
			wide++
		case !isAlnum(c) && strings.IndexByte(" \x00.@/:-_,", c) < 0:
			odd++
		}
	}
	if wide < len(text)*3/4 {
		odd += wide / 2
	}
	return odd*5 <= len(text)
}

// marksOf returns the marks of a view of the given size that was decoded from a span of u.chars.
func (u *unpacker) marksOf(from span, size int) []mark {
	ends := (&View{marks: u.marks}).lift(from)
	marks := []mark{{0, ends.start}}
	first := sort.Search(len(u.marks), func(i int) bool { return u.marks[i].at > from.start })
	for _, m := range u.marks[first:] {
		if m.at >= from.end {
			break
		}
		marks = append(marks, mark{(m.at - from.start) * size / from.len(), m.from})
	}
	return append(marks, mark{size, ends.end})
}
