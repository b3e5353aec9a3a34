package sql

import (
	"maps"
	"slices"
	"strings"
)

// PostgreSQL reads x.f as f(x) if x has no column f. Where x is a table's row, only a function written for rows can be meant.
// But a function in FROM makes x a single value, and then any function can.

// values are the names that may stand for a single value, and the uses of every name before a dot.
type values struct {
	columns   map[string]map[string]bool // by name: those that it is sure to have
	mayBeUser map[string]bool
	uses      []attribute

	expects expectation
	alias   string
	listed  []string // the columns of alias, while they are read
}

type attribute struct{ of, name string }

// An expectation is the next part of "f(…) AS alias(column, …)".
type expectation uint8

const (
	nothing expectation = iota
	anAlias
	columnList
)

// attribute judges a name that no parenthesis follows.
func (q *query) attribute() Refusal {
	switch {
	case q.before.text != ".", q.now.isBracketed():
	case q.chain.ofValue && !q.harmlessAttribute(q.now.name):
		return unknownFunction
	case q.earlier.name != "":
		q.values.uses = append(q.values.uses, attribute{key(q.earlier.name), q.now.name})
	}
	return ""
}

func (q *query) harmlessAttribute(name string) bool {
	return name == "key" || name == "value" || name == "ordinality" || q.harmless(name)
}

// checkAttributes waits for the end of the statement, because FROM comes after the uses of its names.
func (q *query) checkAttributes() Refusal {
	for _, use := range q.values.uses {
		columns, isValue := q.values.columns[use.of]
		if isValue && !columns[use.name] && !q.harmlessAttribute(use.name) {
			return unknownFunction
		}
		if q.values.mayBeUser[use.of] && isSystemFunction(use.name) {
			return unknownFunction
		}
	}
	return ""
}

// isSystemFunction holds for the names of PostgreSQL's functions that take text and act on the server.
func isSystemFunction(name string) bool {
	return slices.ContainsFunc([]string{"pg_", "lo_", "ts_", "dblink"}, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
}

// key cuts a name a little shorter than PostgreSQL does, which takes names that start alike for one.
func key(name string) string { return name[:min(len(name), 60)] }

// startsSource reports whether what follows t could be an item of FROM.
func (q *query) startsSource(t token) bool {
	return q.scope().from && slices.Contains([]string{"from", "join", "lateral", ",", "(", "."}, t.text)
}

// opensValue reports whether this parenthesis holds the arguments of a function in FROM that may return a single value.
func (q *query) opensValue() bool {
	name := q.before.text
	switch name {
	case "from", "for":
		return q.earlier.text == "rows" || q.earlier.text == "collation"
	case "lateral", "values", "select":
		return false
	}
	returnsRows := words().rows[name] || strings.HasPrefix(name, "pragma_")
	return q.before.isName() && !returnsRows && q.startsSource(q.earlier)
}

// followValues finds the names that such a function goes by.
func (q *query) followValues() {
	v := &q.values
	expects := v.expects
	v.expects = nothing
	switch word := q.now.text; {
	case expects == columnList:
		q.followColumns()
	case expects == anAlias && word == "as":
		v.expects = anAlias
	case expects == anAlias && q.now.isName():
		v.name(q.now.name, q.after.text == "(" && !words().syntax[word])
	case word == ")" && q.closed.value:
		v.declare(q.closed.opener.name)
		v.expects = anAlias
	case q.startsSource(q.before) && slices.Contains(sessionValues, word):
		v.declare(word)
		v.expects = anAlias
	case q.startsSource(q.before) && word == "user":
		v.followUser(q.after)
	case q.before.text == "as" && q.earlier.text == "user":
		v.followUser(q.now)
	}
}

// sessionValues are functions that take no parentheses.
var sessionValues = strings.Fields(`current_user current_role session_user system_user current_schema current_catalog
	current_date current_time current_timestamp localtime localtimestamp`)

// followUser notes a name for USER, which is such a function to PostgreSQL and a common table elsewhere.
func (v *values) followUser(alias token) {
	if v.mayBeUser == nil {
		v.mayBeUser = map[string]bool{"user": true}
	}
	v.mayBeUser[key(alias.name)] = true
}

func (v *values) name(alias string, hasColumns bool) {
	if !hasColumns {
		v.declare(alias, alias)
		return
	}
	v.expects = columnList
	v.alias = alias
	v.listed = nil
}

func (q *query) followColumns() {
	v := &q.values
	if q.now.text == ")" {
		v.declare(v.alias, v.listed...)
		return
	}
	v.expects = columnList
	if q.before.text == "(" || q.before.text == "," {
		v.listed = append(v.listed, q.now.name)
	}
}

// declare records a name and its columns. One that is declared twice is sure only of the columns that both have.
func (v *values) declare(name string, columns ...string) {
	if v.columns == nil {
		v.columns = map[string]map[string]bool{}
	}
	sure := map[string]bool{}
	for _, column := range columns {
		sure[column] = true
	}
	if earlier, ok := v.columns[key(name)]; ok {
		maps.DeleteFunc(sure, func(column string, _ bool) bool { return !earlier[column] })
	}
	v.columns[key(name)] = sure
}
