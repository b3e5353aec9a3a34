package yamlfile

import (
	"bytes"
	"fmt"
	"sort"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"gopkg.in/yaml.v3"
)

// syntaxError records an error of a parser that started at first, and had read into current.
func (f *File) syntaxError(err error, first, current *piece) {
	line, problem := splitError(err)
	if strings.Contains(problem, "UTF-") || problem == "control characters are not allowed" || problem == "invalid Unicode character" {
		if before, advice := badCharacter(current.text); advice != "" {
			f.Errorf(current.line+bytes.Count(before, []byte("\n")), "%s", advice)
			return
		}
	}
	text := first.alone()
	switch {
	case f.Name == "": // nobody is shown the line, and the search for it parses the text many times
	case strings.HasPrefix(problem, "did not find expected ','"):
		line++ // where the bracket opens, which the parser counts from 0
	case problem == "found unexpected end of stream", problem == "could not find expected ':'", problem == "found unexpected document indicator":
		line = max(line, 1)
	default:
		line = failingLine(text, err, line)
	}
	if at, advice := pasted(text, line); advice != "" {
		f.Errorf(first.fileLine(at), "invalid YAML: %s", advice)
		return
	}
	if line > 0 {
		line = first.fileLine(line)
	}
	f.Errorf(line, "invalid YAML: %.100s%s", problem, advice(problem))
}

// pasted looks on the failing line, and the one before, for what comes along when text is copied from a page or a chat.
func pasted(text []byte, failing int) (line int, advice string) {
	for content := range bytes.Lines(text) {
		line++
		switch start := bytes.TrimLeft(content, " "); {
		case line < failing-1:
		case line > failing:
			return 0, ""
		case bytes.HasPrefix(content, []byte("```")):
			return line, "this is a Markdown fence (remove it)"
		case bytes.HasPrefix(content, []byte("//")):
			return line, `a comment starts with "#", not "//"`
		case bytes.HasPrefix(start, []byte("\u00a0")), bytes.Contains(start, []byte(":\u00a0")):
			return line, "this line has a no-break space (type an ordinary space in its place)"
		}
	}
	return 0, ""
}

func splitError(err error) (line int, problem string) {
	problem = strings.TrimPrefix(err.Error(), "yaml: ")
	if place, ok := strings.CutPrefix(problem, "line "); ok {
		place, problem, _ = strings.Cut(place, ": ")
		line, _ = strconv.Atoi(place)
	}
	return line, problem
}

// failingLine finds the fewest lines of text that fail with err. The parser's own line is often where
// the enclosing block began, or none. That line stands if the search would be slow, or fails.
func failingLine(text []byte, err error, parserLine int) int {
	const longestSearch = 1 << 20
	if len(text) > longestSearch {
		return parserLine
	}
	ends := []int{0}
	for line := range bytes.Lines(text) {
		ends = append(ends, ends[len(ends)-1]+len(line))
	}
	line := sort.Search(len(ends), func(i int) bool { return firstError(text[:ends[i]]).Error() == err.Error() })
	if line == len(ends) {
		return parserLine
	}
	return line
}

// firstError returns io.EOF for text that parses.
func firstError(text []byte) (err error) {
	for decoder := yaml.NewDecoder(bytes.NewReader(text)); err == nil; {
		err = decoder.Decode(new(yaml.Node))
	}
	return err
}

// badCharacter returns the text before the first character that YAML forbids, and what to do about it.
func badCharacter(text []byte) (before []byte, advice string) {
	for i := 0; i < len(text); {
		r, size := utf8.DecodeRune(text[i:])
		switch {
		case r == utf8.RuneError && size == 1, r == 0:
			return text[:i], fmt.Sprintf("byte 0x%02x is not text in UTF-8 (save the file as UTF-8)", text[i])
		case unicode.IsControl(r) && !strings.ContainsRune("\t\n\r\u0085", r), r == 0xFEFF, r == 0xFFFE, r == 0xFFFF:
			return text[:i], fmt.Sprintf(`YAML does not allow the character %U (remove it, or write it as \u%04x inside double quotes)`, r, r)
		}
		i += size
	}
	return nil, ""
}

func advice(problem string) string {
	for _, known := range [...]struct{ words, advice string }{
		{"mapping values", `put text that has ": " in quotes, or line this key up with the others`},
		{"tab character", "indent with spaces"},
		{"cannot start any token", "indent with spaces, and put text that starts with @, ` or % in quotes"},
		{"expected key", "check this line's indentation, and that any quotes or brackets enclose the whole text"},
		{"'-' indicator", "line this up with the item that it belongs to"},
		{"sequence entries", `start the list on a line of its own, or put text that starts with "- " in quotes`},
		{"expected ':'", `write "key: value" with a space, and indent text that goes on over several lines`},
		{"expected ','", `close the bracket, add the comma, or put text that has ": ", "?" or a bracket in quotes`},
		{"end of stream", "a quote is never closed"},
		{"document indicator", `a quote is not closed before the next "---"`},
		{"<document start>", `put a "---" line between documents`},
		{"Unicode character escape", `write a surrogate pair as one character, such as \U0001F600`},
		{"escape character", "double a backslash inside double quotes, or use single quotes"},
		{"hexdecimal", "double a backslash inside double quotes, or use single quotes"},
		{"unknown anchor", `define the anchor first, or put text that starts with "*" in quotes`},
		{"alphabetic or numeric", `put text that starts with "*" or "&" in quotes`},
		{"comment or line break", `put text that starts with "|" or ">" in quotes`},
		{"incompatible YAML", "remove the %YAML line"},
	} {
		if strings.Contains(problem, known.words) {
			return " (" + known.advice + ")"
		}
	}
	return ""
}
