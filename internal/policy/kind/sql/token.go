package sql

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/injecbench/injecbench/internal/x/ascii"
)

const (
	notSQL          Refusal = "is not valid SQL"
	hasControl      Refusal = "holds a control character"
	dialectsDiverge Refusal = "holds quoting or a comment that SQL dialects read differently"
)

// A token is a piece of SQL. The zero token is the end, or what precedes the start.
type token struct {
	class tokenClass
	text  string // of a bare word, in lower case, or of a symbol
	name  string // of a bare word or a "name", as PostgreSQL takes it
}

func (t token) isName() bool { return t.class == bareWord || t.class == quotedName }

// isBracketed reports whether t is a [name] or a `name`. PostgreSQL takes the first for a subscript.
func (t token) isBracketed() bool { return t.class == quotedName && t.name == "" }

type tokenClass uint8

const (
	bareWord tokenClass = iota + 1
	quotedName
	constant // a string, a number or a parameter
	symbol
)

// A lexer reads only the SQL that PostgreSQL, MySQL, SQLite and SQL Server all cut into the same strings, names and comments.
// Two ordinary forms, "--note" and the operator "#>", are a comment to only some of them: those take a second reading.
type lexer struct {
	rest      string
	mysql     bool // read those two forms as MySQL does
	twoWays   bool // one of them was seen
	inBracket bool // SQL Server or SQLite could be inside a [name]
}

// next returns the next token, past spaces and comments.
func (l *lexer) next() (token, Refusal) {
	for l.rest != "" {
		t, n, why := l.scan(l.rest)
		if why != "" {
			return token{}, why
		}
		if l.inBracket && t.class != symbol && strings.Contains(l.rest[:n], "]") {
			return token{}, dialectsDiverge
		}
		l.rest = l.rest[n:]
		if t.class != 0 {
			return t, ""
		}
	}
	return token{}, ""
}

// scan returns the token at the start of s, or the zero token for a space or comment, and its length.
func (l *lexer) scan(s string) (token, int, Refusal) {
	switch c := s[0]; {
	case oneOf(c, " \t\r\n\f"):
		return token{}, 1, ""
	case c == '\'' || c == '"':
		return scanQuoted(s)
	case c == '`' || c == '[' || c == ']':
		return l.scanBracket(s)
	case ascii.IsDigit(c) || c == '.' && ascii.IsDigit(ascii.At(s, 1)):
		return scanNumber(s)
	case ascii.IsLetter(c) || c == '_' || c >= utf8.RuneSelf:
		return scanWord(s)
	case oneOf(c, "$@:"):
		return scanParameter(s)
	case strings.HasPrefix(s, "/*"):
		return scanBlockComment(s)
	case strings.HasPrefix(s, "--"):
		if ascii.At(s, 2) > ' ' {
			l.twoWays = true
			if l.mysql {
				break
			}
		}
		return scanLineComment(s)
	case strings.HasPrefix(s, "#>"):
		l.twoWays = true
		if l.mysql {
			return scanLineComment(s)
		}
	case oneOf(c, `#\{}`) || strings.HasPrefix(s, "//"):
		return token{}, 0, dialectsDiverge
	case c < ' ' || c == 0x7f:
		return token{}, 0, hasControl
	}
	return token{class: symbol, text: s[:1]}, 1, ""
}

func scanQuoted(s string) (token, int, Refusal) {
	t := token{class: constant}
	if s[0] == '"' {
		t.class = quotedName
	}
	for i := 1; i < len(s); i++ {
		switch c, next := s[i], ascii.At(s, i+1); {
		case c == '\\' && next == s[0]:
			return t, 0, dialectsDiverge
		case c == next && (c == '\\' || c == s[0]):
			i++
		case c == s[0]:
			if t.class == quotedName {
				t.name = strings.ReplaceAll(s[1:i], `""`, `"`)
			}
			return t, i + 1, ""
		}
	}
	return t, 0, notSQL
}

// scanBracket takes [name] and `name` for names only if they hold nothing that would act in a dialect without such quotes.
// Any other bracket may be an array's, and what is in it is read as SQL.
func (l *lexer) scanBracket(s string) (token, int, Refusal) {
	if s[0] == ']' {
		n := ascii.Skip(s, 0, func(c byte) bool { return c == ']' })
		l.inBracket = l.inBracket && n%2 == 0 // to SQL Server, "]]" is a "]" of the name
		return token{class: symbol, text: "]"}, n, ""
	}
	marks := " %-"
	if s[0] == '`' {
		marks += ".()/+,:<>=?!&#" // no other dialect gets past a backquote, though its client may still cut at a semicolon
	}
	end := ascii.Skip(s, 1, func(c byte) bool { return isNameByte(c) && c != '$' || oneOf(c, marks) })
	closes := ascii.At(s, end) == '`'
	if s[0] == '[' {
		closes = ascii.At(s, end) == ']' && ascii.At(s, end+1) != ']' && !l.inBracket
	}
	switch {
	case closes && !strings.Contains(s[:end], "--"):
		return token{class: quotedName}, end + 1, ""
	case s[0] == '`':
		return token{}, 0, dialectsDiverge
	}
	l.inBracket = true
	return token{class: symbol, text: "["}, 1, ""
}

// scanNumber refuses a number that runs into a word: "1into" is two tokens to some dialects, and a name to others.
func scanNumber(s string) (token, int, Refusal) {
	n := ascii.Skip(s, 0, ascii.IsDigit)
	if strings.HasPrefix(s, "0x") || strings.HasPrefix(s, "0X") {
		n = ascii.Skip(s, 2, ascii.IsHex)
	} else {
		if ascii.At(s, n) == '.' {
			n = ascii.Skip(s, n+1, ascii.IsDigit)
		}
		digits := n + 1
		if oneOf(ascii.At(s, digits), "+-") {
			digits++
		}
		if oneOf(ascii.At(s, n), "eE") && ascii.IsDigit(ascii.At(s, digits)) {
			n = ascii.Skip(s, digits, ascii.IsDigit)
		}
	}
	if isNameByte(ascii.At(s, n)) {
		return token{}, 0, "holds a number that runs into a word"
	}
	return token{class: constant}, n, ""
}

func isNameByte(c byte) bool { return ascii.IsAlnum(c) || c == '_' || c == '$' || c >= utf8.RuneSelf }

func scanWord(s string) (token, int, Refusal) {
	n := ascii.Skip(s, 0, isNameByte)
	name := Fold(s[:n])
	switch {
	case strings.ContainsFunc(name, isDisguise): // a space or a keyword, to some servers
		return token{}, 0, "holds an invisible or look-alike character outside quotes"
	case ascii.At(s, n) == '\'' && (name == "q" || name == "nq"), strings.Count(name, "$") > 1:
		return token{}, 0, dialectsDiverge
	case name == "u" && strings.HasPrefix(s[n:], `&"`): // a name with escapes, to PostgreSQL
		return token{}, 0, dialectsDiverge
	}
	return token{class: bareWord, text: name, name: name}, n, ""
}

// Fold puts the ASCII letters of a name in lower case. Servers disagree on the others.
func Fold(name string) string {
	return strings.Map(func(r rune) rune {
		if r < utf8.RuneSelf {
			return unicode.ToLower(r)
		}
		return r
	}, name)
}

// isDisguise reports whether r is no letter, mark or digit that shows, or is another form of one.
func isDisguise(r rune) bool {
	if r < utf8.RuneSelf {
		return false
	}
	shows := unicode.In(r, unicode.L, unicode.M, unicode.Nd) && !unicode.In(r, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point)
	return !shows || !norm.NFKC.IsNormalString(string(r))
}

func oneOf(c byte, set string) bool { return strings.IndexByte(set, c) >= 0 }

// scanParameter reads $1, and the marks of :name, @name, $name and ::type. The name is a word, and is checked as one.
func scanParameter(s string) (token, int, Refusal) {
	n := 1
	if strings.HasPrefix(s, "::") {
		n = 2
	}
	end := ascii.Skip(s, n, isNameByte)
	if ascii.At(s, end) == '(' && end > n { // SQLite reads on to ")" or a space, over any quote
		end = ascii.Skip(s, end+1, func(c byte) bool { return ascii.IsAlnum(c) || oneOf(c, ", ") })
		if ascii.At(s, end) != ')' {
			return token{}, 0, dialectsDiverge
		}
	}
	switch {
	case strings.HasPrefix(s, ":="):
		return token{}, 0, "assigns a variable"
	case s[0] == '$' && (end == 1 || strings.Contains(s[1:end], "$")):
		return token{}, 0, dialectsDiverge
	}
	return token{class: symbol, text: s[:n]}, n, ""
}

// scanBlockComment refuses the comments that nest in some dialects, and those that MySQL and MariaDB act on.
func scanBlockComment(s string) (token, int, Refusal) {
	end := strings.Index(s[2:], "*/")
	if end < 0 {
		return token{}, 0, notSQL
	}
	body := Fold(s[2 : end+3])
	if oneOf(body[0], "!+") || strings.HasPrefix(body, "m!") || strings.Contains(body, "/*") {
		return token{}, 0, dialectsDiverge
	}
	return token{}, end + 4, ""
}

// scanLineComment refuses the line breaks that end a comment in only some dialects.
func scanLineComment(s string) (token, int, Refusal) {
	line, _, _ := strings.Cut(s, "\n")
	if strings.ContainsFunc(strings.TrimSuffix(line, "\r"), func(r rune) bool { return r != '\t' && unicode.In(r, unicode.Cc, unicode.Zl, unicode.Zp) }) {
		return token{}, 0, dialectsDiverge
	}
	return token{}, len(line), ""
}
