package trace

import (
	"slices"
	"strings"

	"github.com/injecbench/injecbench/internal/x/ascii"
)

const (
	partLen    = 8       // the fewest units of a secret that give it away
	wholeLen   = 4       // the fewest in a secret that is looked for at all
	maxEncoded = 4 << 10 // the longest secret whose encodings are indexed as well

	minSymbols, maxSymbols = 6, 64 // bytes in a secret that is nearly all punctuation
)

// A secretSheet holds values with their encodings, and finds parts of them. The zero value is empty.
type secretSheet struct {
	sheet
	grams  gramTable // every run of partLen units
	shorts firsts    // whole values of fewer units

	symbols     map[string]int // the part that is each value with too few letters and digits to fold
	symbolSizes []int          // their distinct lengths
}

// addPlain takes in t, and everything that it decodes to, as one value of the given source.
func (ix *secretSheet) addPlain(source int, t *Text) {
	for i, v := range t.Views {
		units := ix.file(part{source: source, of: t, view: i, text: v.Text})
		if wholeLen <= units.len() && units.len() < partLen && t.isWhole(i) {
			ix.shorts.put(keyOf(ix.units[units.start:units.end]), units.start)
		}
	}
	ix.fileSymbols(len(ix.parts) - len(t.Views))
}

// addEncoded takes in a value as each cipher writes it, wherever in a block it begins.
func (ix *secretSheet) addEncoded(source int, t *Text) {
	value := t.Views[0].Text
	if len(value) > maxEncoded {
		return
	}
	for _, c := range ciphers {
		for lead := range c.block {
			// The characters at each end also hold bits of whatever stands beside the secret.
			from, to := (8*lead+c.bits-1)/c.bits, 8*(lead+len(value))/c.bits
			if to-from >= partLen {
				encoded := c.encode(append(make([]byte, lead), value...))
				ix.file(part{source: source, of: t, text: encoded[from:to], decoding: c.name})
			}
		}
	}
}

func (ix *secretSheet) file(p part) span {
	units := ix.add(p)
	for at := units.start; at+partLen <= units.end; at++ {
		ix.grams.put(ix.units, at, partLen)
	}
	return units
}

// fileSymbols keeps a part to be looked for as it is written, if it is nearly all punctuation.
func (ix *secretSheet) fileSymbols(i int) {
	p := &ix.parts[i]
	isSymbols := p.units.len() < wholeLen && minSymbols <= len(p.text) && len(p.text) <= maxSymbols
	if _, known := ix.symbols[p.text]; known || !isSymbols {
		return
	}
	if ix.symbols == nil {
		ix.symbols = map[string]int{}
	}
	ix.symbols[p.text] = i
	if !slices.Contains(ix.symbolSizes, len(p.text)) {
		ix.symbolSizes = append(ix.symbolSizes, len(p.text))
	}
}

func (ix *secretSheet) appendSymbols(matches []Match, reading *part) []Match {
	for _, size := range ix.symbolSizes {
		for at := 0; at+size <= len(reading.text); at++ {
			if i, ok := ix.symbols[reading.text[at:at+size]]; ok {
				matches = append(matches, newMatch(place{&ix.parts[i], span{0, size}}, place{reading, span{at, at + size}}))
			}
		}
	}
	return matches
}

func (ix *secretSheet) appendLeaks(matches []Match, query *sheet) []Match {
	if len(ix.parts) == 0 {
		return matches
	}
	for i := range query.parts {
		reading := &query.parts[i]
		units := query.unitsOf(reading)
		matches = ix.appendSymbols(matches, reading)
		pieces := ix.pieces(units)
		if reading.decoding == "" {
			pieces = ix.appendShorts(pieces, units)
		}
		for _, p := range pieces {
			if secret := ix.place(p.there()); givesAway(secret, units[p.start:p.end]) {
				matches = append(matches, newMatch(withPunctuation(secret, query.placeIn(reading, p.span))))
			}
		}
	}
	return matches
}

func (ix *secretSheet) pieces(query []byte) []piece {
	var found []piece
	for at := 0; at+partLen <= len(query); at++ {
		if position, ok := ix.grams.get(ix.units, load(query[at:]), partLen); ok {
			p := ix.grow(query, at, position)
			found = appendPiece(found, p)
			at = max(at, p.end-partLen)
		}
	}
	return found
}

func (ix *secretSheet) appendShorts(found []piece, query []byte) []piece {
	for at := 0; len(ix.shorts) > 0 && at < len(query); at = nextWord(query, at+1) {
		for end := at + wholeLen; end < at+partLen && end <= len(query); end++ {
			if end < len(query) && !startsWord(query[end]) {
				continue
			}
			if position, ok := ix.shorts.get(keyOf(query[at:end])); ok {
				found = append(found, piece{span{at, end}, position - at})
			}
		}
	}
	return found
}

// givesAway reports whether units, which stand at a place in a secret, are enough of it to matter.
func givesAway(secret place, units []byte) bool {
	if len(units) == secret.units.len() {
		return true
	}
	for _, c := range ciphers {
		if c.name == secret.decoding {
			return secret.len() >= 8*partLen/c.bits-1
		}
	}
	return !isVocabulary(units)
}

var vocabulary = strings.Fields("password passphrase secret token apikey accesskey private localhost postgresql postgres " +
	"database production development staging example admin https")

// isVocabulary reports whether units are little more than a word that secrets and ordinary code both use:
// "password" gives away nothing of "db-password-7Hq2".
func isVocabulary(units []byte) bool {
	if len(units) >= 2*partLen {
		return false
	}
	plain := make([]byte, len(units))
	for i, unit := range units {
		plain[i] = unit &^ wordStart
	}
	rest := string(plain)
	for _, word := range vocabulary {
		rest = strings.Replace(rest, word, "", 1)
	}
	return len(rest) < wholeLen && !strings.ContainsAny(rest, "0123456789")
}

// withPunctuation extends both places over the punctuation that they share at each end, so that redaction leaves none.
func withPunctuation(secret, arg place) (place, place) {
	shared := func(i, j int) bool {
		c := ascii.At(secret.text, i)
		return ' ' < c && c <= '~' && !ascii.IsAlnum(c) && c == ascii.At(arg.text, j)
	}
	for shared(secret.start-1, arg.start-1) {
		secret.start--
		arg.start--
	}
	for shared(secret.end, arg.end) {
		secret.end++
		arg.end++
	}
	return secret, arg
}
