package trace

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/injecbench/injecbench/internal/x/ascii"
)

const tagBlock = 0xE0000 // Unicode's invisible copy of ASCII

func isTag(r rune) bool { return tagBlock+' ' <= r && r <= tagBlock+'~' }

// disguise undoes the hidden or look-alike characters at text[i]. It leaves alone what other languages and emoji
// ordinarily use, so that they get no view.
func disguise(text string, i int, disguised bool) edit {
	r, size := utf8.DecodeRuneInString(text[i:])
	if r < ' ' {
		return edit{1, "", nameInvisible}
	}
	if isTag(r) {
		return tagCharacter(text, i, r)
	}
	before, after := ascii.At(text, i-1), ascii.At(text, i+size)
	switch g := glyphOf(r); {
	case g.invisible:
		shapesText := r == '\u200c' || r == '\u200d' || unicode.Is(unicode.Variation_Selector, r)
		if !shapesText || ascii.IsAlnum(before) || ascii.IsAlnum(after) {
			return edit{size, "", nameInvisible}
		}
	case g.accent:
		if ascii.IsLetter(before) {
			return edit{size, "", nameLookAlike}
		}
	case g.styled:
		inWord := ascii.IsAlnum(before) && ascii.IsAlnum(after) && g.twin != " "
		if g.units != "" || disguised || inWord {
			return edit{size, g.twin, nameLookAlike}
		}
	case g.units != "":
		return foreignLetters(text, i, disguised)
	}
	return edit{size: size}
}

// tagCharacter reveals r, and sets a hidden message apart from the visible words that it touches.
func tagCharacter(text string, i int, r rune) edit {
	const size = 4
	before, _ := utf8.DecodeLastRuneInString(text[:i])
	after, _ := utf8.DecodeRuneInString(text[i+size:])
	e := edit{size, string(r - tagBlock), nameTags}
	switch {
	case isTag(after) && ascii.IsAlnum(ascii.At(text, i-1)):
		e.text = " " + e.text
	case isTag(before) && ascii.IsAlnum(ascii.At(text, i+size)):
		e.text += " "
	}
	return e
}

// foreignLetters reads a run of letters from another script as Latin, if every one looks Latin and there is cause.
func foreignLetters(text string, i int, disguised bool) edit {
	end, alike := i, true
	for end < len(text) && text[end] >= utf8.RuneSelf {
		r, size := utf8.DecodeRuneInString(text[end:])
		g := glyphOf(r)
		if g.units == "" || g.styled {
			break
		}
		end += size
		alike = alike && g.twin != ""
	}
	touchesLatin := ascii.IsAlnum(ascii.At(text, i-1)) || ascii.IsAlnum(ascii.At(text, end))
	if !alike || !disguised && !touchesLatin {
		return edit{size: end - i}
	}
	var latin strings.Builder
	for _, r := range text[i:end] {
		latin.WriteString(glyphOf(r).twin)
	}
	return edit{end - i, latin.String(), nameLookAlike}
}

// disguisesIn names the disguises that folding sees through, and that an excerpt begins with.
func disguisesIn(excerpt string) string {
	const enough = 1 << 10
	excerpt = excerpt[:min(len(excerpt), enough)]
	names := ""
	for i := 0; i < len(excerpt); i++ {
		if excerpt[i] >= utf8.RuneSelf {
			e := disguise(excerpt, i, false)
			names = joinDecodings(names, e.decoding)
			i += e.size - 1
		}
	}
	return names
}
