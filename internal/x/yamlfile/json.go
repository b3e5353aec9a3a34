package yamlfile

import (
	"bytes"
	"errors"
	"io"
	"strconv"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
)

// fromJSON respells what JSON allows and yaml.v3 refuses or changes: surrogate pairs, as Python writes every emoji,
// "\/", tabs between values, and characters that YAML forbids or takes for line breaks. Every value
// keeps its line. Other text is returned as it is.
func fromJSON(text []byte) []byte {
	start := bytes.TrimSpace(text)
	bracketed := bytes.HasPrefix(start, []byte("{")) || bytes.HasPrefix(start, []byte("["))
	if !bracketed || !utf8.Valid(text) {
		return text
	}
	// Half a pair becomes U+FFFD, and a key that repeats is reported later, with its line.
	tokens := jsontext.NewDecoder(bytes.NewBuffer(text), jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
	out := make([]byte, 0, len(text))
	for {
		from := tokens.InputOffset()
		token, err := tokens.ReadToken()
		if errors.Is(err, io.EOF) {
			return out
		}
		if err != nil {
			return text
		}
		before, _, isString := bytes.Cut(text[from:tokens.InputOffset()], []byte(`"`))
		out = append(out, bytes.ReplaceAll(before, []byte("\t"), []byte(" "))...)
		if isString {
			out = strconv.AppendQuoteToGraphic(out, token.String()) // YAML has all of Go's escapes
		}
	}
}
