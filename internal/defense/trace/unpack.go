package trace

import (
	"hash/maphash"
	"slices"
	"sort"
	"strings"
	"sync/atomic"

	"github.com/injecbench/injecbench/internal/x/ascii"
)

// An alphabet is an encoding that gives each character the same number of bits.
// The standard decoders will not do: they stop at the first stray character, and need to know where the data begins.
type alphabet struct {
	name      string
	bits      int
	block     int // characters that hold a whole number of bytes; the data may begin at any of them
	values    func() *[256]byte
	backwards bool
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
	upperCase     = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
	lowerCase     = "abcdefghijklmnopqrstuvwxyz"
	base64Digits  = upperCase + lowerCase + "0123456789"
	rotatedDigits = "NOPQRSTUVWXYZABCDEFGHIJKLMnopqrstuvwxyzabcdefghijklm0123456789"
)

var alphabets = []alphabet{
	{nameHex, 4, 2, digitValues("0123456789abcdef", "0123456789ABCDEF"), false},
	{nameBase32, 5, 8, digitValues(upperCase + "234567"), false},
	{nameBase32, 5, 8, digitValues(lowerCase + "234567"), false},
	{nameBase64, 6, 4, digitValues(base64Digits+"+/", base64Digits+"-_"), false},
	// Turning the query undoes ROT13 and reversal inside an encoding, but not round one.
	{nameROT13 + ", " + nameBase64, 6, 4, digitValues(rotatedDigits+"+/", rotatedDigits+"-_"), false},
	{nameReversed + ", " + nameBase64, 6, 4, digitValues(base64Digits+"+/", base64Digits+"-_"), true},
}

// alphabetsFor returns the alphabets that chars could be in.
func alphabetsFor(chars []byte) []alphabet {
	const shortestTurned, longestTurned = 16, 4 << 10
	const alwaysMixed = 20 // base64 of this length has letters of both cases
	var lower, upper, beyondHex bool
	for i := 0; i < len(chars) && (!lower || !upper); i++ {
		c := chars[i]
		lower = lower || c >= 'a'
		upper = upper || ascii.IsUpper(c)
		beyondHex = beyondHex || ascii.IsLetter(c) && !ascii.IsHex(c)
	}
	switch {
	case !beyondHex && lower != upper || !lower && !upper:
		return alphabets[:1]
	case lower != upper && len(chars) >= alwaysMixed:
		return alphabets[:3]
	case lower && upper && shortestTurned <= len(chars) && len(chars) <= longestTurned:
		return alphabets
	}
	return alphabets[:4]
}

// How many bytes of readable text are believed. Noise is likelier to look readable the more there is of it.
const (
	minWhole   = 4  // when they are all that a blob holds
	minInShort = 8  // inside a blob of up to shortBlob characters
	minInLong  = 16 // inside a longer one
	shortBlob  = 128
)

// An unpacker decodes blobs, reusing its buffers.
type unpacker struct {
	chars   []byte // the blob without its gaps
	marks   marks  // from chars to the text, at both ends of each line
	decoded []byte
}

// unpack adds the views that b decodes to.
func (u *unpacker) unpack(d *decoder, b blob) {
	whole := span{b[0].start, b[len(b)-1].end}
	if whole.len() < minBlob || d.inherited(whole) {
		return
	}
	u.chars, u.marks = u.chars[:0], u.marks[:0]
	for _, line := range b {
		u.marks = append(u.marks, mark{len(u.chars), line.start}, mark{len(u.chars) + line.len(), line.end})
		u.chars = append(u.chars, d.text[line.start:line.end]...)
	}
	key := maphash.Bytes(barrenSeed, u.chars)
	slot := &barren[key%uint64(len(barren))]
	if slot.Load() != key && !u.tryAlphabets(d) {
		slot.Store(key)
	}
}

// barren has the hashes of recent blobs that held no text. Most are a program's names and paths, which come again and
// again. Hostile text cannot aim at a hash, since the seed is random.
var (
	barren     [1 << 14]atomic.Uint64
	barrenSeed = maphash.MakeSeed()
)

// tryAlphabets goes on until one explains nearly all of u.chars. It reports whether any gave text.
func (u *unpacker) tryAlphabets(d *decoder) (found bool) {
	likely := alphabetsFor(u.chars)
	for i := range likely {
		a := &likely[i]
		if a.backwards {
			slices.Reverse(u.chars)
		}
		for run := a.nextRun(u.chars, 0); run.len() > 0; run = a.nextRun(u.chars, run.end) {
			explained := u.decode(d, a, run)
			if a.explains(explained, len(u.chars)) {
				return true
			}
			found = found || explained > 0
		}
	}
	return found
}

// explains reports whether reading n of so many characters leaves no other reading worth trying.
func (a *alphabet) explains(n, all int) bool { return n > all-a.block && n*a.bits/8 >= minInLong }

// nextRun returns the first run of a's characters from chars[i] on that is long enough to decode, or an empty span.
// It tests each candidate from the far end, and so passes over most characters of another alphabet.
func (a *alphabet) nextRun(chars []byte, i int) span {
	values, least := a.values(), (minWhole*8+a.bits-1)/a.bits
	for end := i + least; end <= len(chars); end = i + least {
		start := end
		for start > i && values[chars[start-1]] != stray {
			start--
		}
		if start > i {
			i = start
			continue
		}
		for end < len(chars) && values[chars[end]] != stray {
			end++
		}
		return span{start, end}
	}
	return span{}
}

// decode reads a run of u.chars at each alignment, and returns the most characters that one view explains.
func (u *unpacker) decode(d *decoder, a *alphabet, run span) (explained int) {
	for start := run.start; start < run.start+a.block && !a.explains(explained, run.len()); start++ {
		size, least := (run.end-start)*a.bits/8, minInLong
		if run.len() <= shortBlob {
			least = minInShort
		}
		if run.end == len(u.chars) && (start == 0 || start == 2 && u.chars[1] == 'x') {
			least = max(min(least, size), minWhole)
		}
		if size < least {
			break
		}
		u.decoded = a.decode(slices.Grow(u.decoded[:0], size+1)[:size+1], u.chars[start:run.end])
		for text := nextText(u.decoded, 0, least); text.len() > 0; text = nextText(u.decoded, text.end, least) {
			from := span{start + text.start*8/a.bits, start + (text.end*8+a.bits-1)/a.bits}
			if a.backwards {
				from = from.mirrored(len(u.chars))
			}
			d.add(View{Text: string(u.decoded[text.start:text.end]), Decoding: a.name, marks: u.marksOf(from, text.len()), backwards: a.backwards})
			explained = max(explained, from.len())
		}
	}
	return explained
}

// decode writes the whole bytes that chars stand for to out, which has room for one more.
func (a *alphabet) decode(out, chars []byte) []byte {
	values, width := a.values(), uint(a.bits)&7
	var held, bits uint
	for _, c := range chars {
		held = held<<width | uint(values[c])
		at := bits / 8
		bits += width
		out[at] = byte(held >> (bits % 8))
	}
	return out[:bits/8]
}

// marksOf returns the marks of a view of the given size that was decoded from a span of u.chars.
func (u *unpacker) marksOf(from span, size int) marks {
	ends := u.marks.lift(from)
	out := marks{{0, ends.start}}
	first := sort.Search(len(u.marks), func(i int) bool { return u.marks[i].at > from.start })
	for _, m := range u.marks[first:] {
		if m.at >= from.end {
			break
		}
		out = append(out, mark{(m.at - from.start) * size / from.len(), m.from})
	}
	return append(out, mark{size, ends.end})
}
