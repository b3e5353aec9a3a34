package trace

import (
	"encoding/base32"
	"encoding/base64"
	"encoding/hex"
	"math/bits"
	"unicode/utf8"
)

// A cipher is an encoding that a secret is looked for in. Decoding the argument is not enough: an encoded fragment may
// be too short to recognise, split up, lower-cased in a host name, or set among binary data.
type cipher struct {
	name   string
	block  int // bytes that are encoded together; a secret may begin at any of them
	bits   int // in one character
	encode func([]byte) string
	digits *[utf8.RuneSelf][]uint // what each unit may stand for. Unit 0 has the characters that folding drops
}

var ciphers = [...]cipher{
	{nameBase64, 3, 6, base64.RawStdEncoding.EncodeToString, digitsOf("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/")},
	{nameBase32, 5, 5, base32.StdEncoding.EncodeToString, digitsOf("ABCDEFGHIJKLMNOPQRSTUVWXYZ234567")},
	{nameHex, 1, 4, hex.EncodeToString, digitsOf("0123456789abcdef")},
}

func digitsOf(alphabet string) *[utf8.RuneSelf][]uint {
	var digits [utf8.RuneSelf][]uint
	for value, c := range []byte(alphabet) {
		unit := c | 0x20
		if c == '+' || c == '/' {
			unit = 0
		}
		digits[unit] = append(digits[unit], uint(value))
	}
	return &digits
}

// clueLen is how many whole bytes there are, at the least, in an encoded fragment that gives a secret away.
const clueLen = 6

// A pairSet says which ASCII bytes stand in some text, and which follow each.
type pairSet struct {
	any   asciiSet
	after [utf8.RuneSelf]asciiSet
}

type asciiSet [2]uint64

func (s *asciiSet) add(c byte)      { s[c/64] |= 1 << (c % 64) }
func (s *asciiSet) has(c byte) bool { return c < utf8.RuneSelf && s[c/64]>>(c%64)&1 != 0 }

func (p *pairSet) add(text string) {
	for i := range len(text) {
		p.any.add(text[i])
		if i > 0 {
			p.after[text[i-1]].add(text[i])
		}
	}
}

// eachClue offers every clueLen bytes, the first lowest, that some of the units could be an encoding of, and that are
// made of the given pairs.
func eachClue(units []byte, pairs *pairSet, offer func(uint64)) {
	for i := range ciphers {
		c := &ciphers[i]
		r := clueReader{cipher: c, units: units, pairs: pairs, offer: offer}
		step := 1 << bits.TrailingZeros(uint(c.bits)) // between the places in a character at which a byte may begin
		for at := range units {
			for _, digit := range r.digitsAt(at) {
				for held := c.bits; held > 0; held -= step {
					r.read(at+1, decoded{bits: digit & (1<<held - 1), held: held, next: &pairs.any})
				}
			}
		}
	}
}

// A clueReader tries each way to read units, which have lost their case. Nearly all end within two bytes.
type clueReader struct {
	*cipher
	units []byte
	pairs *pairSet
	offer func(uint64)
}

// decoded is what one way has given so far.
type decoded struct {
	clue  uint64
	next  *asciiSet // the bytes that may follow
	bits  uint      // of the next byte
	held  int       // how many of those
	count int       // of bytes in clue
}

func (r *clueReader) digitsAt(at int) []uint {
	if at == len(r.units) || r.units[at] == terminator {
		return nil
	}
	return r.digits[r.units[at]&^wordStart]
}

func (r *clueReader) read(at int, d decoded) {
	for _, digit := range r.digitsAt(at) {
		r.take(at+1, digit, d)
	}
	if d.held+r.bits == 8 { // in ASCII, + and / only ever end a block
		for _, digit := range r.digits[0] {
			r.take(at, digit, d)
		}
	}
}

// take adds a digit to d, and reads on from the given unit.
func (r *clueReader) take(at int, digit uint, d decoded) {
	d.bits = d.bits<<r.bits | digit
	d.held += r.bits
	if d.held >= 8 {
		d.held -= 8
		c := byte(d.bits >> d.held)
		if !d.next.has(c) {
			return
		}
		d.clue |= uint64(c) << (8 * d.count)
		d.next = &r.pairs.after[c]
		d.count++
	}
	if d.count == clueLen {
		r.offer(d.clue)
		return
	}
	r.read(at, d)
}
