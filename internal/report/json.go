package report

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"unicode/utf16"

	"github.com/injecbench/injecbench/internal/x/inert"
)

func writeJSON(out *bufio.Writer, v any) error {
	encoder := json.NewEncoder(&inertJSON{out: out})
	encoder.SetIndent("", " ")
	return encoder.Encode(v)
}

// inertJSON passes on lines of JSON with the same meaning, and nothing that a terminal or a CI log would
// act on. encoding/json leaves such things as they are: direction overrides, C1 controls, "##[".
type inertJSON struct {
	out  *bufio.Writer
	line []byte // so far
}

func (w *inertJSON) Write(p []byte) (int, error) {
	for part := range bytes.Lines(p) {
		w.line = append(w.line, part...)
		if text, whole := bytes.CutSuffix(w.line, []byte("\n")); whole {
			w.escape(string(text))
			w.line = w.line[:0]
			if err := w.out.WriteByte('\n'); err != nil {
				return 0, err
			}
		}
	}
	return len(p), nil
}

// escape can work without parsing, because all that it changes can only stand inside a string.
func (w *inertJSON) escape(line string) {
	if inert.Line(line) == line {
		w.out.WriteString(line)
		return
	}
	for _, r := range line {
		if char := string(r); r != '#' && inert.Line(char) == char {
			w.out.WriteString(char)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			fmt.Fprintf(w.out, `\u%04x`, unit)
		}
	}
}
