package yamlvalue

import (
	"encoding/base64"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"gopkg.in/yaml.v3"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/x/yamlfile"
)

const (
	indentStep = 2
	longText   = 100 // longer text gets a block of its own
	longKey    = 100 // well within the 1,024 characters that YAML allows a plain key, even if each is escaped
)

// Append writes a mapping as a YAML document that [Read] reads back exactly.
//
// It does not use yaml.v3's encoder, which corrupts blocks that start with white space, and falls back on one
// long escaped line for any text with an emoji or a space at the end of a line.
func Append(out []byte, fields agent.Fields) []byte { return readable.appendFields(out, fields, 0) }

// AppendDense is Append for a mapping whose texts hold so many lines, commas and brackets that a reader,
// which counts them before it parses, would refuse it. It spells those as escapes.
func AppendDense(out []byte, fields agent.Fields) []byte { return dense.appendFields(out, fields, 0) }

type style uint8

const (
	readable style = iota
	dense
)

// appendFields starts on a line that is already indented.
func (st style) appendFields(out []byte, fields agent.Fields, indent int) []byte {
	for i, f := range fields {
		if i > 0 {
			out = pad(out, indent)
		}
		if len(f.Name) > longKey {
			out = pad(append(appendInline(append(out, "? "...), f.Name, shapeOf(f.Name)), '\n'), indent)
		} else {
			out = appendInline(out, f.Name, shapeOf(f.Name))
		}
		out = append(out, ':')
		switch {
		case len(f.Value.Items) > 0:
			out = st.appendItems(pad(append(out, '\n'), indent), f.Value.Items, indent)
		case len(f.Value.Fields) > 0:
			out = st.appendFields(pad(append(out, '\n'), indent+indentStep), f.Value.Fields, indent+indentStep)
		default:
			out = st.appendScalar(append(out, ' '), f.Value, indent+indentStep)
		}
	}
	return out
}

func (st style) appendItems(out []byte, items []agent.Value, indent int) []byte {
	for i, item := range items {
		if i > 0 {
			out = pad(out, indent)
		}
		out = append(out, "- "...)
		switch {
		case len(item.Items) > 0:
			out = st.appendItems(out, item.Items, indent+indentStep)
		case len(item.Fields) > 0:
			out = st.appendFields(out, item.Fields, indent+indentStep)
		default:
			out = st.appendScalar(out, item, indent+indentStep)
		}
	}
	return out
}

func pad(out []byte, indent int) []byte {
	for range indent {
		out = append(out, ' ')
	}
	return out
}

// appendScalar ends the line. Any further lines of the value get indent.
func (st style) appendScalar(out []byte, v agent.Value, indent int) []byte {
	switch v.Type {
	case agent.String:
		if st == dense && utf8.ValidString(v.Text) {
			return append(append(out, yamlfile.QuoteDense(v.Text)...), '\n')
		}
		return appendText(out, v.Text, indent)
	case agent.Null:
		out = append(out, "null"...)
	case agent.List:
		out = append(out, "[]"...)
	case agent.Map:
		out = append(out, "{}"...)
	case agent.Bool:
		out = append(out, v.Text...)
	case agent.Number:
		if isNumber((&yaml.Node{Kind: yaml.ScalarNode, Value: v.Text}).ShortTag()) {
			out = append(out, v.Text...)
		} else {
			out = appendInline(append(out, "!!float "...), v.Text, shapeOf(v.Text)) // such as 1e999
		}
	}
	return append(out, '\n')
}

// A shape is the most that a text asks of the way in which it is written.
type shape uint8

const (
	oneLine   shape = iota
	multiLine       // has tabs or line feeds
	escaped         // has characters that cannot be seen, or that YAML would change
	binary          // is not UTF-8
)

func shapeOf(text string) shape {
	s := oneLine
	for _, r := range text {
		switch {
		case ' ' <= r && r <= '~':
		case r == '\n' || r == '\t':
			s = max(s, multiLine)
		case !unicode.IsGraphic(r):
			s = escaped
		}
	}
	if !utf8.ValidString(text) {
		return binary
	}
	return s
}

func appendText(out []byte, text string, indent int) []byte {
	s := shapeOf(text)
	lines := strings.Contains(strings.TrimSpace(text), "\n")
	switch {
	case s <= multiLine && (lines || len(text) > longText) && strings.TrimSpace(text) != "":
		return appendBlock(out, text, indent)
	case s == escaped && lines:
		return appendEscapedLines(out, text, indent)
	default:
		return append(appendInline(out, text, s), '\n')
	}
}

func appendInline(out []byte, text string, s shape) []byte {
	switch {
	case s == binary:
		return base64.StdEncoding.AppendEncode(append(out, "!!binary "...), []byte(text))
	case s == oneLine && isPlain(text):
		return append(out, text...)
	case s == oneLine && strings.ContainsAny(text, `"\`):
		return append(append(append(out, '\''), strings.ReplaceAll(text, "'", "''")...), '\'')
	default:
		return strconv.AppendQuoteToGraphic(out, text) // YAML has all of Go's escapes
	}
}

// isPlain reports whether every YAML reader would take one line of text, unquoted, for just that text.
func isPlain(text string) bool {
	if first, _ := utf8.DecodeRuneInString(text); !unicode.IsLetter(first) && first != '/' {
		return false
	}
	if len(text) <= len("false") {
		switch strings.ToLower(text) {
		case "true", "false", "yes", "no", "on", "off", "y", "n", "null":
			return false
		}
	}
	last := text[len(text)-1]
	return last != ' ' && last != ':' && !strings.Contains(text, ": ") && !strings.Contains(text, " #")
}

func appendBlock(out []byte, text string, indent int) []byte {
	out = append(out, '|')
	if text[0] == ' ' || text[0] == '\t' || text[0] == '\n' {
		out = strconv.AppendInt(out, indentStep, 10)
	}
	if !strings.HasSuffix(text, "\n") {
		out = append(out, '-')
	} else if strings.HasSuffix(text, "\n\n") {
		out = append(out, '+')
	}
	out = append(out, '\n')
	for line := range strings.Lines(text) {
		if line != "\n" {
			out = append(pad(out, indent), strings.TrimSuffix(line, "\n")...)
		}
		out = append(out, '\n')
	}
	return out
}

// appendEscapedLines writes a quoted string that breaks where its text does.
func appendEscapedLines(out []byte, text string, indent int) []byte {
	out = append(out, '"')
	for line := range strings.Lines(text) {
		out = pad(append(out, "\\\n"...), indent)
		if line[0] == ' ' {
			out = append(out, '\\')
		}
		quoted := strconv.QuoteToGraphic(line)
		out = append(out, quoted[1:len(quoted)-1]...)
	}
	return append(out, "\"\n"...)
}
