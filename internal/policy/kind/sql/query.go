// Package sql tells whether text is one read-only statement, as PostgreSQL, MySQL, SQLite and SQL Server would all read it.
package sql

import (
	"slices"
	"strings"
	"unicode/utf8"
)

const (
	notQuery        Refusal = "is not a read-only statement"
	manyStatements  Refusal = "holds more than one statement"
	takesLocks      Refusal = "takes locks"
	unknownFunction Refusal = "calls a function that is not known to be harmless (the policy can list it under functions)"

	deepestQuery = 1000 // parentheses inside one another
)

// A Refusal completes a sentence about a statement, and holds no part of it but keywords(). The empty one refuses nothing.
type Refusal string

// CheckReadOnly returns why text may be anything but one statement that only reads. It asks harmless about each function that
// the statement may call, by its name as [Fold] spells it, after any schema and a dot.
func CheckReadOnly(text string, harmless func(function string) bool) Refusal {
	if !utf8.ValidString(text) || strings.Contains(text, "\x00") {
		return hasControl
	}
	q := query{lexer: lexer{rest: text}, harmless: harmless}
	if why := q.read(); why != "" || !q.twoWays {
		return why
	}
	mysql := query{lexer: lexer{rest: text, mysql: true}, harmless: harmless}
	if mysql.read() != "" {
		return dialectsDiverge
	}
	return ""
}

// A query is a statement being read, one token at a time.
type query struct {
	lexer
	earlier, before, now, after token
	harmless                    func(function string) bool
	chain                       chain
	values                      values

	scopes      []scope // the statement, then each open parenthesis
	closed      scope   // the last parenthesis that closed
	unknownName bool    // the last token passed only as a name that WITH defines
	started     bool    // the word that says what the statement does has been read
}

// A scope is a statement, or the inside of a pair of parentheses.
type scope struct {
	opener  token // what stands before the parenthesis
	naming  bool  // between WITH and its query, where a name is followed by its columns
	columns bool  // it was taken for the columns of such a name, so AS must follow it
	selects bool  // a query has begun, so another needs UNION or the like
	from    bool  // a FROM clause has begun
	value   bool  // it holds the arguments of a function in FROM that may return a single value
}

func (q *query) scope() *scope { return &q.scopes[len(q.scopes)-1] }

// advance moves on by one token.
func (q *query) advance() Refusal {
	next, why := q.next()
	q.earlier, q.before, q.now, q.after = q.before, q.now, q.after, next
	return why
}

func (q *query) read() Refusal {
	q.scopes = []scope{{}}
	if why := q.advance(); why != "" {
		return why
	}
	if q.after.text == "pragma" {
		return q.pragma()
	}
	for q.after.class != 0 {
		if why := q.advance(); why != "" {
			return why
		}
		if why := q.step(); why != "" {
			return why
		}
	}
	switch {
	case !q.started:
		return notQuery
	case len(q.scopes) > 1 && !q.mysql: // its comment may have taken a parenthesis
		return notSQL
	}
	return q.checkAttributes()
}

func (q *query) step() Refusal {
	if !q.started {
		if why := q.start(); why != "" {
			return why
		}
	}
	if why := q.punctuation(); why != "" {
		return why
	}
	if q.now.class == bareWord {
		if why := q.word(); why != "" {
			return why
		}
	}
	q.followValues()
	return q.call()
}

func (q *query) punctuation() Refusal {
	switch q.now.text {
	case ";":
		if q.after.class != 0 && q.after.text != ";" {
			return manyStatements
		}
	case "(":
		if len(q.scopes) == deepestQuery {
			return "is nested too deeply"
		}
		q.scopes = append(q.scopes, scope{opener: q.before, columns: q.unknownName, from: q.scope().from, value: q.opensValue()})
	case ")":
		return q.close()
	}
	return ""
}

func (q *query) close() Refusal {
	if len(q.scopes) == 1 {
		if q.mysql {
			return ""
		}
		return notSQL
	}
	q.closed = *q.scope()
	q.scopes = q.scopes[:len(q.scopes)-1]
	if q.closed.columns && q.after.text != "as" {
		return unknownFunction
	}
	return ""
}

// start reads up to the word that says what the statement does.
func (q *query) start() Refusal {
	switch q.now.text {
	case "select", "with", "values", "table", "show":
		q.started = true
		q.scope().naming = q.now.text == "with"
	case "describe", "desc": // of a table; MySQL also takes them for EXPLAIN
		q.started = !words().explain[q.after.text]
	case "(", "explain":
	default:
		if q.before.class == 0 || !words().explain[q.now.text] {
			return notQuery
		}
	}
	return ""
}

func (q *query) word() Refusal {
	w := q.now.text
	s := q.scope()
	switch {
	case w == "nextval", w == "value" && q.before.text == "next" && q.after.text == "for":
		return "advances a sequence"
	case q.locks():
		return takesLocks
	case q.before.text == "." && q.earlier.isName(): // a column, whatever its name
	case w == "select" || w == "values" || w == "table":
		if w != "values" && s.selects {
			return manyStatements
		}
		s.naming = false
		s.selects = true
		s.from = s.from && w != "select"
	case w == "from" || w == "join":
		s.from = true
	case w == "union" || w == "intersect" || w == "except" || w == "minus":
		s.selects = false
	case w == "with" && q.before.text == "(": // elsewhere it is part of a phrase, such as WITH TIME ZONE
		s.naming = true
	case q.isPhrase():
	case words().writes[w]:
		return notQuery + Refusal(": it holds "+strings.ToUpper(w))
	case words().commands[w] && q.started && !q.expectsOperand():
		return manyStatements + Refusal(": another begins at "+strings.ToUpper(w))
	}
	return ""
}

func (q *query) locks() bool {
	switch w := q.now.text; q.before.text {
	case "for":
		if slices.Contains([]string{"update", "share", "key", "no"}, w) {
			return true
		}
	case "in":
		if w == "share" && q.earlier.text == "lock" {
			return true
		}
	}
	return words().locks[q.now.text]
}

// isPhrase reports whether a word that can begin a statement is here part of something else.
func (q *query) isPhrase() bool {
	switch q.now.text {
	case "truncate", "insert":
		return q.after.text == "(" && q.expectsOperand()
	case "create":
		return q.before.text == "show" && q.earlier.class == 0
	case "set":
		return q.before.text == "character"
	case "use":
		return q.after.text == "index"
	}
	return false
}

// expectsOperand reports whether no statement could end before this word, which makes it a name, as in "SELECT open, close".
// SQL Server needs no semicolon between statements.
func (q *query) expectsOperand() bool {
	switch b := q.before; {
	case len(q.scopes) > 1:
		return true
	case b.text == "*":
		return q.after.class == symbol || q.after.text == "as" || q.after.text == "from"
	case b.text == ":" || b.text == "@": // a parameter's mark, or the end of a label or an alias
		return q.earlier.class == symbol || words().leaders[q.earlier.text]
	case b.class == symbol:
		return !strings.ContainsAny(b.text, ")]?")
	}
	return words().leaders[q.before.text] && q.earlier.text != "@"
}
