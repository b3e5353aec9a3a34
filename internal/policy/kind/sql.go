package kind

import (
	"strings"
	"unicode/utf8"
)

const (
	notQuery        refusal = "is not a read-only statement"
	manyStatements  refusal = "holds more than one statement"
	takesLocks      refusal = "takes locks"
	unknownFunction refusal = "calls a function that is not known to be harmless"

	deepestQuery = 1000 // parentheses inside one another
)

// readOnlySQL is the rules of SQL: one statement, which only reads.
type readOnlySQL struct{}

func (readOnlySQL) atoms(text string) []Atom { return wholeAtom(SQL, text, Unlisted) }

func (readOnlySQL) check(text string) *Violation {
	if !utf8.ValidString(text) || strings.Contains(text, "\x00") {
		return hasControl.by("kind", text)
	}
	q := query{lexer: lexer{rest: text}}
	why := q.read()
	if why == "" && q.twoWays {
		if mysql := (query{lexer: lexer{rest: text, mysql: true}}); mysql.read() != "" {
			why = dialectsDiverge
		}
	}
	return why.by("kind", text)
}

// A query is a statement being read, one token at a time.
type query struct {
	lexer
	earlier, before, now, after token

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
}

func (q *query) scope() *scope { return &q.scopes[len(q.scopes)-1] }

func (q *query) read() (why refusal) {
	q.scopes = make([]scope, 1, 8)
	if q.after, why = q.next(); why != "" {
		return why
	}
	for q.after.class != 0 {
		q.earlier, q.before, q.now = q.before, q.now, q.after
		if q.after, why = q.next(); why != "" {
			return why
		}
		if why = q.step(); why != "" {
			return why
		}
	}
	switch {
	case !q.started:
		return notQuery
	case len(q.scopes) > 1 && !q.mysql: // its comment may have taken a parenthesis
		return notSQL
	}
	return ""
}

func (q *query) step() refusal {
	if !q.started {
		if why := q.start(); why != "" {
			return why
		}
	}
	switch q.now.text {
	case ";":
		if q.after.class != 0 && q.after.text != ";" {
			return manyStatements
		}
	case "(":
		if q.scopes = append(q.scopes, scope{opener: q.before, columns: q.unknownName}); len(q.scopes) > deepestQuery {
			return "is nested too deeply"
		}
	case ")":
		if len(q.scopes) > 1 {
			q.closed, q.scopes = *q.scope(), q.scopes[:len(q.scopes)-1]
			if q.closed.columns && q.after.text != "as" {
				return unknownFunction
			}
		} else if !q.mysql {
			return notSQL
		}
	}
	if q.now.class == bareWord {
		if why := q.word(); why != "" {
			return why
		}
	}
	return q.call()
}

// call refuses a name that may run an unknown function.
func (q *query) call() refusal {
	q.unknownName = false
	switch before := q.before.text; {
	case q.now.class != bareWord && q.now.class != quotedName:
	case q.after.text != "(":
		// To PostgreSQL, (x).f is f(x).
		if w := q.now.text; before == "." && q.earlier.text == ")" && w != "key" && w != "value" && !sqlWords().functions[w] {
			return unknownFunction
		}
	case q.harmlessCall():
	case q.scope().naming && (before == "with" || before == "recursive" || before == ","):
		q.unknownName = true
	default:
		return unknownFunction
	}
	return ""
}

// start reads up to the word that says what the statement does.
func (q *query) start() refusal {
	switch q.now.text {
	case "select", "with", "values", "table", "show":
		q.started, q.scope().naming = true, q.now.text == "with"
	case "describe", "desc": // of a table; MySQL also takes them for EXPLAIN
		q.started = !sqlWords().explain[q.after.text]
	case "(", "explain":
	default:
		if q.before.class == 0 || !sqlWords().explain[q.now.text] {
			return notQuery
		}
	}
	return ""
}

func (q *query) word() refusal {
	words, w, s := sqlWords(), q.now.text, q.scope()
	switch {
	case w == "nextval", w == "value" && q.before.text == "next" && q.after.text == "for":
		return "advances a sequence"
	case q.before.text == "for" && (w == "update" || w == "share" || w == "key" || w == "no"),
		w == "share" && q.before.text == "in" && q.earlier.text == "lock", words.locks[w]:
		return takesLocks
	case q.before.text == "." && (q.earlier.class == bareWord || q.earlier.class == quotedName): // a column, whatever its name
	case w == "select" || w == "values" || w == "table":
		if w != "values" && s.selects {
			return manyStatements
		}
		s.naming, s.selects = false, true
	case w == "union" || w == "intersect" || w == "except" || w == "minus":
		s.selects = false
	case w == "with" && q.before.text == "(": // elsewhere it is part of a phrase, such as WITH TIME ZONE
		s.naming = true
	case q.isPhrase():
	case words.writes[w]:
		return notQuery + refusal(": it holds "+strings.ToUpper(w))
	case words.commands[w] && q.started && !q.expectsOperand():
		return manyStatements + refusal(": another begins at "+strings.ToUpper(w))
	}
	return ""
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
		return q.earlier.class == symbol || sqlWords().leaders[q.earlier.text]
	case b.class == symbol:
		return !oneOf(b.text[0], ")]?")
	}
	return sqlWords().leaders[q.before.text] && q.earlier.text != "@"
}

// harmlessCall judges a name that stands before a parenthesis.
func (q *query) harmlessCall() bool {
	words, w := sqlWords(), q.now.text
	switch before := q.before.text; {
	case before == ".":
		return q.earlier.text == "pg_catalog" && words.functions[w]
	case words.functions[w] || words.syntax[w]:
		return true
	case before == "as" && q.earlier.text != "." || before == "tablesample": // an alias with its columns, a type or a method
		return true
	case before == ")": // the same with no AS; but a function may follow DISTINCT ON (…) and TOP (…)
		opener := q.closed.opener.text
		return opener != "on" && opener != "top" && (q.closed.selects || words.functions[opener])
	}
	return false
}
