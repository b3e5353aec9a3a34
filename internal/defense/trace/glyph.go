package trace

import (
	"strings"
	"sync/atomic"
	"unicode"
	"unicode/utf8"

	"github.com/mtibben/confusables"
	"golang.org/x/text/unicode/norm"

	"github.com/injecbench/injecbench/internal/x/ascii"
)

// A glyph is what tracing knows of one character outside ASCII.
type glyph struct {
	units     string // its folded form; empty for punctuation and accents
	twin      string // the ASCII text that it looks like, if any
	styled    bool   // the twin is the same character in another style, such as full width or bold
	accent    bool   // belongs to the letter before it
	invisible bool
	unspaced  bool // of a script that puts no spaces between words
}

const (
	pageSize  = 32
	lastGlyph = 0x323FF // the last ideograph; only tags and variation selectors lie beyond
)

// pages holds glyphs, worked out on first use: normalising a character costs a hundred times as much as looking it up.
var pages [lastGlyph/pageSize + 1]atomic.Pointer[[pageSize]glyph]

func glyphOf(r rune) *glyph {
	const zeroWidthSpace = 0x200B
	switch {
	case r>>12 == 0xE0:
		r = zeroWidthSpace
	case r > lastGlyph:
		r = utf8.RuneError
	}
	page := pages[r/pageSize].Load()
	if page == nil {
		page = new([pageSize]glyph)
		for i := range page {
			page[i] = describe(r - r%pageSize + rune(i))
		}
		pages[r/pageSize].Store(page)
	}
	return &page[r%pageSize]
}

func describe(r rune) glyph {
	switch {
	case unicode.In(r, unicode.Cf, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point):
		return glyph{invisible: true}
	case isAccent(r):
		return glyph{accent: true}
	}
	var g glyph
	g.twin, g.styled = twinOf(r)
	if !g.styled && !unicode.In(r, unicode.L, unicode.M, unicode.N) {
		return g
	}
	for _, part := range norm.NFKD.String(string(r)) {
		g.units += unitsOf(part)
		g.unspaced = g.unspaced || isDense(part) || unicode.In(part, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar)
	}
	switch {
	case g.styled && (g.units != "" || ascii.IsLetter(g.twin[0])): // a letter on a disc has no decomposition
		g.units = unitsOfASCII(g.twin)
	case g.units == "":
		g.accent = unicode.IsLetter(r) // a half-width voicing mark, say
	}
	return g
}

// isAccent reports whether r is a mark that any script may use. A script's own marks, such as vowel signs, are letters.
func isAccent(r rune) bool { return unicode.IsMark(r) && unicode.Is(unicode.Inherited, r) }

// isDense reports whether r says as much as two letters of an alphabet.
func isDense(r rune) bool { return unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana) }

// twinOf returns the ASCII text that r looks like.
func twinOf(r rune) (twin string, styled bool) {
	const smallCapitals = "ᴀʙᴄᴅᴇꜰɢʜɪᴊᴋʟᴍɴᴏᴘǫʀꜱᴛᴜᴠᴡxʏᴢ"
	s := string(r)
	if plain := norm.NFKC.String(s); ascii.Only(plain) {
		// A trade mark sign or a footnote's number is no part of the word before it.
		if r == '™' || unicode.Is(unicode.No, r) && r < '①' {
			return "", false
		}
		return plain, true
	}
	if '🅐' <= r && r <= '🆉' && (r-'🅐')%32 < 26 {
		return string('A' + (r-'🅐')%32), true
	}
	if i := strings.IndexRune(smallCapitals, r); i >= 0 && r != 'ǫ' {
		return string('a' + rune(utf8.RuneCountInString(smallCapitals[:i]))), true
	}
	skeleton := confusables.Skeleton(s)
	switch {
	case !ascii.Only(skeleton) || !unicode.IsLetter(r) || isDense(r):
		return "", false
	case skeleton == "l" && unicode.IsUpper(r):
		return "I", false // the skeleton merges I with l, and m with rn
	case skeleton == "rn":
		return "m", false
	}
	return skeleton, false
}

// unitsOf folds one fully decomposed character. Both cases of a letter get the same units.
func unitsOf(r rune) string {
	switch {
	case r < utf8.RuneSelf:
		return unitsOfASCII(string(r))
	case isAccent(r) || !unicode.In(r, unicode.L, unicode.M, unicode.N):
		return ""
	case r == 'ß' || r == 'ẞ':
		return "ss"
	case isDense(r):
		return string([]byte{foreignUnit(r), foreignUnit(r / foreignUnits)})
	}
	upper := unicode.ToUpper(r)
	lower := unicode.ToLower(upper)
	for _, form := range [...]rune{lower, upper} {
		if twin, _ := twinOf(form); unitsOfASCII(twin) != "" {
			return unitsOfASCII(twin)
		}
	}
	return string(foreignUnit(lower))
}

func unitsOfASCII(s string) string {
	return strings.Map(func(r rune) rune {
		if !ascii.IsAlnum(byte(r)) {
			return -1
		}
		return r | 0x20
	}, s)
}

// foreignUnits counts the 7-bit codes that are not zero, a digit or a lower-case letter.
const foreignUnits = 91

// foreignUnit hashes r to one of those codes. The letters of one alphabet are neighbours, so they stay distinct.
func foreignUnit(r rune) byte {
	unit := byte(r%foreignUnits) + 1
	if unit >= '0' {
		unit += 10
	}
	if unit >= 'a' {
		unit += 26
	}
	return unit
}
