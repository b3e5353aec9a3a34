package kind

import (
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// The parser recurses, and these bound its stack.
const (
	longestLine  = 128 << 10 // what Linux lets one argument, such as that of sh -c, hold
	mostBrackets = 10_000
)

func parseLine(line string) (*syntax.File, refusal) {
	if len(line) > longestLine || strings.Count(line, "(")+strings.Count(line, "{")+strings.Count(line, "[") > mostBrackets {
		return nil, "is too long for a command line"
	}
	file, err := syntax.NewParser(syntax.KeepComments(true)).Parse(strings.NewReader(line), "")
	if err != nil {
		return nil, "is not a valid command line"
	}
	return file, ""
}

// ShellWords returns every literal word of every command in line, unquoted, with the targets of redirections and the values of
// assignments. Globs stay as written. A line that does not parse is split at spaces.
func ShellWords(line string) []string {
	file, why := parseLine(line)
	if why != "" {
		return strings.Fields(line)
	}
	var words []string
	for node := range syntax.Preorder(file) {
		if w, ok := node.(*syntax.Word); ok {
			if a := readWord(w); a.expands&(byVariable|bySplitting) == 0 && a.text != "" {
				words = append(words, a.text)
			}
		}
	}
	return words
}

// An argument is what can be known of a shell word without running anything.
type argument struct {
	text    string // unquoted, less its variables and substitutions
	fixed   int    // text[:fixed] is how the word starts, whatever it expands to
	expands expansions
}

type expansions uint8

const (
	byGlob expansions = 1 << iota
	byBraces
	byVariable  // or by a substitution
	bySplitting // into any number of words
)

type wordReader struct {
	argument
	buffer []byte
}

func readWord(w *syntax.Word) argument {
	var r wordReader
	r.read(w.Parts, false)
	if r.text = string(r.buffer); r.expands&byBraces != 0 && !strings.Contains(r.text, ",") && !strings.Contains(r.text, "..") {
		r.expands &^= byBraces // {} and HEAD@{1} are plain text
	}
	if r.expands == 0 {
		r.fixed = len(r.text)
	}
	return r.argument
}

func (r *wordReader) read(parts []syntax.WordPart, quoted bool) {
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			r.literal(part.Value, quoted)
		case *syntax.SglQuoted:
			r.singleQuoted(part)
		case *syntax.DblQuoted:
			r.read(part.Parts, true)
		case *syntax.ProcSubst:
			r.buffer = append(r.buffer, "/dev/fd/"...)
			r.expand(byVariable)
		case *syntax.ParamExp:
			r.variable(part, quoted)
		default:
			r.unknown(!quoted)
		}
	}
}

// variable reads a leading $HOME as "~", since no line that passes can assign it.
func (r *wordReader) variable(p *syntax.ParamExp, quoted bool) {
	name := ""
	if p.Param != nil {
		name = p.Param.Value
	}
	bare := p.Short || int(p.End().Offset()-p.Pos().Offset()) == len("${}")+len(name)
	if name == "HOME" && bare && p.Index == nil && len(r.buffer) == 0 && r.expands == 0 {
		r.buffer = append(r.buffer, '~')
		return
	}
	r.unknown(!quoted || p.Index != nil || name == "@") // "$@" and "${list[@]}" split even in quotes
}

func (r *wordReader) unknown(splits bool) {
	if r.expand(byVariable); splits {
		r.expand(bySplitting)
	}
}

func (r *wordReader) expand(how expansions) {
	if r.expands == 0 {
		r.fixed = len(r.buffer)
	}
	r.expands |= how
}

func (r *wordReader) literal(s string, quoted bool) {
	for i := 0; i < len(s); i++ {
		switch c := s[i]; {
		case c == '\\' && i+1 < len(s) && (!quoted || oneOf(s[i+1], "$`\"\\")):
			i++
		case quoted:
		case c == '{':
			r.expand(byBraces)
		case c == '*' || c == '?' || c == '[' && s != "[":
			r.expand(byGlob)
		}
		r.buffer = append(r.buffer, s[i])
	}
}

// singleQuoted decodes the escapes of $'…' that Go shares with the shell. After any other, the word is unknown.
func (r *wordReader) singleQuoted(q *syntax.SglQuoted) {
	s := q.Value
	for q.Dollar && s != "" {
		c, _, rest, err := strconv.UnquoteChar(s, '\'')
		if err != nil || c == 0 {
			r.expand(byVariable)
			return
		}
		r.buffer, s = append(r.buffer, string(c)...), rest
	}
	r.buffer = append(r.buffer, s...)
}
