package sql

import "slices"

// A chain is the run of names and dots that the query is in.
type chain struct {
	names   int  // so far
	ofValue bool // it starts at a value, as in (x).f and x[1].f, which PostgreSQL reads as f(x)
}

// call refuses a name that may run an unknown function.
func (q *query) call() Refusal {
	q.unknownName = false
	if !q.now.isName() {
		return ""
	}
	q.extendChain()
	switch {
	case q.after.text != "(":
		return q.attribute()
	case q.harmlessCall():
	case q.scope().naming && slices.Contains([]string{"with", "recursive", ","}, q.before.text):
		q.unknownName = true
	default:
		return unknownFunction
	}
	return ""
}

func (q *query) extendChain() {
	switch {
	case q.before.text != ".":
		q.chain = chain{names: 1, ofValue: q.isSubscript()}
	case q.earlier.isName(), q.earlier.text == ".": // db..t is SQL Server's
		q.chain.names++
	default:
		q.chain = chain{names: 2, ofValue: true}
	}
}

// isSubscript reports whether the token is a [name] that follows a value.
func (q *query) isSubscript() bool {
	if !q.now.isBracketed() {
		return false
	}
	before := q.before.text
	switch {
	case q.before.class == symbol:
		return before == "]" || before == ")" && q.closed.opener.text != "top"
	case q.earlier.text == ".", q.earlier.text == "$", before == "between": // which may be a column's name
		return true
	case before == "by":
		return !slices.Contains([]string{"order", "group", "partition"}, q.earlier.text)
	}
	return q.before.isName() && !words().leaders[before]
}

// harmlessCall judges a name that stands before a parenthesis.
func (q *query) harmlessCall() bool {
	w := q.now.text
	switch before := q.before.text; {
	case before == ".":
		return q.chain == chain{names: 2} && q.harmless(q.earlier.name+"."+w)
	case q.harmless(w) || words().syntax[w]:
		return true
	case before == "as" && q.earlier.text != "." || before == "tablesample": // an alias with its columns, a type or a method
		return true
	case before == ")": // the same with no AS; but a function may follow DISTINCT ON (…) and TOP (…)
		opener := q.closed.opener.text
		return opener != "on" && opener != "top" && (q.closed.selects || q.harmless(opener))
	}
	return false
}
