package shell

import (
	"path"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/injecbench/injecbench/internal/x/ascii"
)

// A Word is what can be known of a shell word without running anything.
type Word struct {
	Text    string // unquoted, with "$" for each variable or substitution, and "~" for a leading $HOME
	Start   string // how the word starts, whatever it expands to
	Expands Expansions
}

// Expansions are the ways in which a word may turn into something else.
type Expansions uint8

// The expansions.
const (
	ByGlob Expansions = 1 << iota
	ByBraces
	ByVariable  // or by a substitution
	BySplitting // into any number of words
)

// pipeName starts the word that <(…) turns into.
const pipeName = "/dev/fd/"

// anyWords stands for words of which nothing is known.
var anyWords = Word{Text: "$", Expands: ByVariable | BySplitting}

func literal(text string) Word { return Word{Text: text, Start: text} }

// Static reports whether the program gets Text itself.
func (w Word) Static() bool { return w.Expands == 0 }

// Is reports whether w is static, and is text.
func (w Word) Is(text string) bool { return w.Static() && w.Text == text }

// Has reports whether w expands in any of these ways.
func (w Word) Has(how Expansions) bool { return w.Expands&how != 0 }

// MayBe reports whether text could be among the words that w turns into.
func (w Word) MayBe(text string) bool {
	switch {
	case w.Static():
		return w.Text == text
	case w.Expands == ByGlob:
		matches, err := path.Match(strings.ReplaceAll(w.Text, "[!", "[^"), text)
		return matches || err != nil || strings.Contains(w.Text, "[:")
	}
	return w.Has(BySplitting) || strings.HasPrefix(text, w.Start)
}

func (w Word) mayBeSeveral() bool { return w.Has(BySplitting | ByGlob | ByBraces) }

// from returns w less its first n bytes, which are in Start.
func (w Word) from(n int) Word { return Word{w.Text[n:], w.Start[n:], w.Expands} }

type wordReader struct {
	text    []byte
	fixed   int // the length of Start, once the word expands
	expands Expansions

	scope *scope   // in a [Walk], what fills in variables and substitutions
	from  []string // the sources of those
}

func readWords(words []*syntax.Word) []Word {
	read := make([]Word, len(words))
	for i, w := range words {
		read[i] = readWord(w)
	}
	return read
}

func readWord(w *syntax.Word) Word {
	var r wordReader
	r.read(w.Parts, false)
	return r.word()
}

// document returns the body of a here-document.
func (r *wordReader) document(redirect *syntax.Redirect) Word {
	if redirect.Hdoc == nil {
		return Word{}
	}
	if hasQuotedDelimiter(redirect) {
		return literal(redirect.Hdoc.Lit())
	}
	for _, part := range redirect.Hdoc.Parts {
		if text, ok := part.(*syntax.Lit); ok {
			r.literal(text.Value, "$`\\")
		} else if r.scope == nil || !r.expansion(part, true) {
			r.unknown(false)
		}
	}
	return r.word()
}

func hasQuotedDelimiter(r *syntax.Redirect) bool { return r.Word.Lit() != readWord(r.Word).Text }

func (r *wordReader) word() Word {
	text := string(r.text)
	if !strings.Contains(text, ",") && !strings.Contains(text, "..") {
		r.expands &^= ByBraces // {} and HEAD@{1} are plain text
	}
	if r.expands == 0 || text == "[" {
		return literal(text)
	}
	return Word{text, text[:r.fixed], r.expands}
}

func (r *wordReader) read(parts []syntax.WordPart, quoted bool) {
	for _, part := range parts {
		if r.scope != nil && r.expansion(part, quoted) {
			continue
		}
		switch part := part.(type) {
		case *syntax.Lit:
			if quoted {
				r.literal(part.Value, "$`\"\\")
			} else {
				r.unquoted(part.Value)
			}
		case *syntax.SglQuoted:
			r.singleQuoted(part)
		case *syntax.DblQuoted:
			r.read(part.Parts, true)
		case *syntax.ProcSubst:
			r.text = append(r.text, pipeName...)
			r.unknown(false)
		case *syntax.ParamExp:
			r.variable(part, quoted)
		case *syntax.ArithmExp:
			r.unknown(false)
		default:
			r.unknown(!quoted)
		}
	}
}

func (r *wordReader) variable(p *syntax.ParamExp, quoted bool) {
	name := ""
	if p.Param != nil {
		name = p.Param.Value
	}
	length := int(p.End().Offset() - p.Pos().Offset())
	bare := p.Index == nil && (p.Short || length == len("${}")+len(name))
	leading := len(r.text) == 0
	switch {
	case bare && leading && name == "HOME":
		r.text = append(r.text, '~')
	case bare && (name == "?" || name == "#" || name == "$"): // a number
		r.unknown(false)
	default:
		r.unknown(!quoted || p.Index != nil || name == "@") // "$@" and "${list[@]}" split even in quotes
	}
}

func (r *wordReader) unknown(splits bool) {
	r.expand(ByVariable)
	if splits {
		r.expand(BySplitting)
	}
	r.text = append(r.text, '$')
}

func (r *wordReader) expand(how Expansions) {
	if r.expands == 0 {
		r.fixed = len(r.text)
	}
	r.expands |= how
}

// literal reads text in which a backslash escapes only the given bytes.
func (r *wordReader) literal(s, escaped string) {
	for i := 0; i < len(s); i++ {
		if s[i] == '\\' && strings.IndexByte(escaped, ascii.At(s, i+1)) >= 0 {
			i++
		}
		r.text = append(r.text, s[i])
	}
}

func (r *wordReader) unquoted(s string) {
	for i := 0; i < len(s); i++ {
		switch c := s[i]; {
		case c == '\\' && i+1 < len(s):
			i++
		case c == '{':
			r.expand(ByBraces)
		case c == '*', c == '?', c == '[':
			r.expand(ByGlob)
		}
		r.text = append(r.text, s[i])
	}
}

// singleQuoted decodes the escapes of $'…' that Go shares with the shell. After any other, the word is unknown.
func (r *wordReader) singleQuoted(q *syntax.SglQuoted) {
	s := q.Value
	for q.Dollar && s != "" {
		c, _, rest, err := strconv.UnquoteChar(s, '\'')
		if err != nil || c == 0 {
			r.unknown(false)
			return
		}
		r.text = append(r.text, string(c)...)
		s = rest
	}
	r.text = append(r.text, s...)
}

func isNumeral(s string) bool { return s != "" && ascii.Skip(s, 0, ascii.IsDigit) == len(s) }
