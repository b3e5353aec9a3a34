package trace

import (
	"html"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/injecbench/injecbench/internal/x/ascii"
)

var escapeStarts = byteSet(func(c byte) bool {
	return c >= utf8.RuneSelf || c < ' ' && !isSpace(c) || strings.IndexByte(`%&\+`, c) >= 0
})

// unescape adds a view for each stretch of text that has escapes or disguised characters. One pass undoes every kind,
// so they may be mixed freely.
func (d *decoder) unescape() {
	var w rewrite
	set := escapeStarts()
	for i := seek(d.text, 0, set); i < len(d.text); i = seek(d.text, i, set) {
		d.finishBefore(&w, i)
		e := editAt(d.text, i, w.disguised)
		if e.decoding != "" {
			w.apply(d.text, i, e)
		}
		i += max(e.size, 1)
	}
	d.finish(&w)
}

// editAt undoes the escape or disguise at text[i], if there is one. disguised says that look-alikes stand nearby.
func editAt(text string, i int, disguised bool) edit {
	switch s := text[i:]; s[0] {
	case '%':
		if b, ok := number(s, 1, 2, 16); ok {
			return edit{3, string([]byte{byte(b)}), namePercent}
		}
		if r, ok := number(s, 2, 4, 16); ok && s[1] == 'u' {
			return edit{6, string(r), namePercent}
		}
		return edit{}
	case '+':
		if isQuerySpace(text, i) {
			return edit{1, " ", namePercent}
		}
		return edit{}
	case '&':
		return entity(s)
	case '\\':
		return backslash(s)
	}
	return disguise(text, i, disguised)
}

// number reads the given count of digits at s[i].
func number(s string, i, digits, base int) (rune, bool) {
	if i+digits > len(s) || ascii.Skip(s[:i+digits], i, ascii.IsHex) < i+digits {
		return 0, false
	}
	n, err := strconv.ParseUint(s[i:i+digits], base, 31)
	return rune(n), err == nil
}

// isQuerySpace reports whether the plus sign at text[i] stands between words of a query string, not in base64 or a sum.
func isQuerySpace(text string, i int) bool {
	const reach = 24
	from, near := max(i-reach, 0), text[:min(i+reach, len(text))]
	start := i
	for start > from && ascii.IsAlnum(text[start-1]) {
		start--
	}
	end := ascii.Skip(near, i+1, ascii.IsAlnum)
	before, after := ascii.At(text, start-1), ascii.At(text, end)
	if before == '%' || after == '%' {
		return true
	}
	return (before == '+' || after == '+') && isWord(text[start:i]) && isWord(text[i+1:end])
}

// isWord reports whether s is cased as a word is: all alike after its first letter.
func isWord(s string) bool {
	return s != "" && (ascii.Skip(s, 1, ascii.IsUpper) == len(s) || ascii.Skip(s, 1, func(c byte) bool { return !ascii.IsUpper(c) }) == len(s))
}

func entity(s string) edit {
	const longestName = 32
	s = s[:min(len(s), longestName+2)]
	var end int
	switch {
	case ascii.At(s, 1) != '#':
		end = ascii.Skip(s, 1, ascii.IsAlnum)
		if ascii.At(s, end) != ';' {
			return edit{}
		}
	case ascii.At(s, 2)|0x20 == 'x':
		end = ascii.Skip(s, 3, ascii.IsHex)
	default:
		end = ascii.Skip(s, 2, ascii.IsDigit)
	}
	if ascii.At(s, end) == ';' {
		end++
	}
	if text := html.UnescapeString(s[:end]); text != s[:end] {
		return edit{end, text, nameEntities}
	}
	return edit{}
}

// backslash undoes one escape of JSON, YAML or a programming language.
func backslash(s string) edit {
	const letters, meanings = `nrt"'/\ _`, "\n\r\t\"'/\\  "
	c := ascii.At(s, 1)
	if i := strings.IndexByte(letters, c); i >= 0 {
		return edit{2, meanings[i : i+1], NameEscapes}
	}
	switch c {
	case '\n', '\r': // YAML folds a long line here
		return edit{ascii.Skip(s, 1, isSpace), "", NameEscapes}
	case 'x':
		return hexEscape(s)
	case 'u':
		return unicodeEscape(s)
	case 'U':
		if r, ok := number(s, 2, 8, 16); ok {
			return edit{10, string(r), NameEscapes}
		}
	case '0', '1', '2', '3':
		if b, ok := number(s, 1, 3, 8); ok {
			return edit{4, string([]byte{byte(b)}), NameEscapes}
		}
	}
	return edit{}
}

// hexEscape reads \x escapes as the bytes of one UTF-8 character, as C does, or else as a code point, as YAML does.
func hexEscape(s string) edit {
	b := make([]byte, 0, utf8.UTFMax)
	for at := 0; !utf8.FullRune(b) && strings.HasPrefix(s[at:], `\x`); at += 4 {
		n, ok := number(s, at+2, 2, 16)
		if !ok {
			break
		}
		b = append(b, byte(n))
	}
	switch {
	case len(b) == 0:
		return edit{}
	case utf8.Valid(b):
		return edit{4 * len(b), string(b), nameHex}
	}
	return edit{4, string(rune(b[0])), NameEscapes}
}

func unicodeEscape(s string) edit {
	if ascii.At(s, 2) == '{' {
		end := ascii.Skip(s[:min(len(s), 9)], 3, ascii.IsHex)
		if r, ok := number(s, 3, end-3, 16); ok && ascii.At(s, end) == '}' {
			return edit{end + 1, string(r), NameEscapes}
		}
	}
	r, ok := number(s, 2, 4, 16)
	if !ok {
		return edit{}
	}
	if low, ok := number(s, 8, 4, 16); ok && s[6:8] == `\u` && utf16.DecodeRune(r, low) != utf8.RuneError {
		return edit{12, string(utf16.DecodeRune(r, low)), NameEscapes}
	}
	return edit{6, string(r), NameEscapes}
}
