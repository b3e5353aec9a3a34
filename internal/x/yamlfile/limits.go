package yamlfile

import (
	"bytes"
	"strconv"
	"strings"
)

// Limits on what is parsed at once: a document or, where a list is read an item at a time, an item.
const (
	MaxDocumentBytes = 64 << 20
	// The parser takes some 200 bytes for a value that can be written in two, so bytes alone do not bound memory.
	maxSeparators = 2_000_000
)

// separators counts the marks that can each start a value, whether or not they stand in quotes.
func separators(text []byte) int {
	count := 0
	for _, mark := range [...]string{"\n", ",", "[", "{", "- ", "? "} {
		count += bytes.Count(text, []byte(mark))
	}
	return count
}

var escapeSeparators = strings.NewReplacer(",", `\x2c`, "[", `\x5b`, "{", `\x7b`, "- ", `-\ `, "? ", `?\ `)

// QuoteDense writes UTF-8 text as a YAML string that holds nothing which counts as a separator.
func QuoteDense(text string) string { return escapeSeparators.Replace(strconv.QuoteToGraphic(text)) }

// Fits reports whether a document is within the limits, wherever in a file it stands.
func Fits(document []byte) bool {
	const shared = 2 * pieceBytes // small documents before it are counted with it
	return len(document) <= MaxDocumentBytes-shared && separators(document) <= maxSeparators-shared
}
