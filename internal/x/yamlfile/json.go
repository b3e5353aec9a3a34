package yamlfile

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strconv"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
)

// fromJSON respells what JSON allows and yaml.v3 refuses or changes: surrogate pairs, as Python writes every emoji,
// "\/", tabs between values, and characters that YAML forbids or takes for line breaks. Other text is returned as it is.
func fromJSON(text []byte) []byte {
	if start := bytes.TrimSpace(text); len(start) == 0 || start[0] != '{' && start[0] != '[' || !json.Valid(text) {
		return text
	}
	out := make([]byte, 0, len(text))
	for len(text) > 0 {
		r, size := utf8.DecodeRune(text)
		switch {
		case r == '\t':
			out = append(out, ' ')
		case r == '\\':
			out, size = appendEscape(out, text)
		case r > '~' && !unicode.IsGraphic(r):
			out = fmt.Appendf(out, `\U%08x`, r)
		default:
			out = append(out, text[:size]...)
		}
		text = text[size:]
	}
	return out
}

// appendEscape takes the escape with which valid JSON text starts, and returns its length.
func appendEscape(out, text []byte) ([]byte, int) {
	const short, long = len(`\n`), len(`\u0000`)
	first := escapedUnit(text)
	switch {
	case text[1] == '/':
		return append(out, '/'), short
	case !utf16.IsSurrogate(first):
		return append(out, text[:short]...), short
	}
	if r := utf16.DecodeRune(first, escapedUnit(text[long:])); r != unicode.ReplacementChar {
		return fmt.Appendf(out, `\U%08x`, r), 2 * long
	}
	return append(out, `\ufffd`...), long // as encoding/json reads half a pair
}

func escapedUnit(text []byte) rune {
	digits, ok := bytes.CutPrefix(text, []byte(`\u`))
	if !ok {
		return 0
	}
	unit, _ := strconv.ParseUint(string(digits[:4]), 16, 16) // the JSON is valid
	return rune(unit)
}
