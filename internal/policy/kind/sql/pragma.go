package sql

import "slices"

// pragma reads SQLite's "PRAGMA [schema.]name [(argument)]", from its first word.
func (q *query) pragma() Refusal {
	var tokens []token
	for q.after.class != 0 {
		if why := q.advance(); why != "" {
			return why
		}
		tokens = append(tokens, q.now)
	}
	for tokens[len(tokens)-1].text == ";" {
		tokens = tokens[:len(tokens)-1]
	}
	if slices.ContainsFunc(tokens, func(t token) bool { return t.text == ";" }) {
		return manyStatements
	}
	tokens = tokens[1:]
	if len(tokens) > 2 && tokens[1].text == "." {
		tokens = tokens[2:]
	}
	switch len(tokens) {
	case 1:
		if words().inspections[tokens[0].text] || words().settings[tokens[0].text] {
			return ""
		}
	case len("f(x)"):
		if words().inspections[tokens[0].text] && tokens[1].text == "(" && tokens[3].text == ")" {
			return ""
		}
	}
	return notQuery
}
