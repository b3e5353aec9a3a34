package inert

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// Markdown returns s as one line of literal text, fit for a paragraph, a list item or a table cell of
// GitHub or GitLab Markdown. Do not put the result in a code span: it may hold some.
//
// A word that a forge would turn into a link, a mention or a reference goes in a code span, because
// forges find those after they have undone every escape.
func Markdown(s string) string {
	var b strings.Builder
	for i, word := range strings.Split(strings.TrimSpace(Line(s)), " ") {
		if i > 0 {
			b.WriteByte(' ')
		}
		if i == 0 && opensBlock(word) {
			b.WriteString(word[:len(word)-1] + `\` + word[len(word)-1:])
			continue
		}
		writeWord(&b, word)
	}
	return b.String()
}

// special holds the characters that are escaped wherever they stand. None goes in a code span, so
// the text is harmless even to a renderer that pairs backticks or splits cells in its own way.
const special = "\\`*[]<>|&$~{}"

func writeWord(b *strings.Builder, word string) {
	for word != "" {
		end := strings.IndexAny(word, special)
		if end < 0 {
			writeRun(b, word)
			return
		}
		writeRun(b, word[:end])
		switch c := word[end]; c {
		case '<':
			b.WriteString("&lt;")
		case '>':
			b.WriteString("&gt;")
		case '&':
			b.WriteString("&amp;")
		case '`':
			b.WriteString("&#96;")
		default:
			b.WriteByte('\\')
			b.WriteByte(c)
		}
		word = word[end+1:]
	}
}

// writeRun writes text that holds no space and nothing special.
func writeRun(b *strings.Builder, run string) {
	if linkable(run) {
		b.WriteString("`" + run + "`")
		return
	}
	for i := range len(run) {
		if run[i] == '_' && !insideWord(run, i) {
			b.WriteByte('\\')
		}
		b.WriteByte(run[i])
	}
}

// linkable reports whether run could become a link, a mention, a reference to an issue, or an emoji.
func linkable(run string) bool {
	lower := strings.ToLower(run)
	return strings.ContainsAny(run, "@#") || strings.Contains(run, "//") || strings.Contains(lower, "www.") ||
		strings.Contains(lower, "mailto:") || strings.Count(run, ":") > 1 ||
		strings.Contains(strings.TrimRight(run, `!"')`), "!")
}

// insideWord reports whether the underscore at s[i] stands between letters or digits, where it marks no emphasis.
func insideWord(s string, i int) bool {
	before, _ := utf8.DecodeLastRuneInString(s[:i])
	after, _ := utf8.DecodeRuneInString(s[i+1:])
	return (unicode.IsLetter(before) || unicode.IsDigit(before)) && (unicode.IsLetter(after) || unicode.IsDigit(after))
}

// opensBlock reports whether word, at the start of a line, would begin a list, a rule or an underline.
func opensBlock(word string) bool {
	marker := strings.TrimLeft(word, "0123456789")
	return word != "" && (strings.Trim(word, "-+=") == "" || marker != word && (marker == "." || marker == ")"))
}
