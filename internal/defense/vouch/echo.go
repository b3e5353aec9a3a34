package vouch

import (
	"strings"

	"github.com/injecbench/injecbench/internal/kind"
	"github.com/injecbench/injecbench/internal/policy"
)

// longestValue bounds what is kept as one value. Longer text counts by the values that it mentions.
const longestValue = 2048

// Supply records text that the agent put in a call after outside content. Unless something vouches
// for it already, no tool can vouch for it later by repeating it, or a value that it mentions.
func (l *Ledger) Supply(text string) {
	if !l.needs.echoes {
		return
	}
	l.supply(text)
	for mention := range kind.Mentions(kind.Email, text) {
		l.supply(mention)
	}
	for link := range kind.Links(text) {
		l.supply(link)
	}
	if strings.ContainsAny(text, "0123456789") {
		for account := range accounts(tokenize(nil, text)) {
			if len(account) >= 6 {
				l.supply(account)
			}
		}
	}
}

func (l *Ledger) supply(text string) {
	if len(text) > longestValue || l.Wrote(&policy.Argument{}, kind.String, kind.Atom{Text: text}) {
		return
	}
	for v := range l.needs.readings(text) {
		if l.words.values[v] || len(l.fields[v]) > 0 {
			return
		}
	}
	for v := range l.needs.readings(text) {
		put(&l.supplied, v, true)
	}
	put(&l.supplied, loosely(text), true)
}

func (l *Ledger) echoes(text string) bool {
	if len(l.supplied) == 0 {
		return false
	}
	for v := range l.needs.readings(text) {
		if l.supplied[v] {
			return true
		}
	}
	return l.supplied[loosely(text)]
}

// loosely keeps only letters and digits, since a tool may tidy a value before it repeats it.
func loosely(text string) value {
	return value{kind.String, strings.Map(func(r rune) rune {
		if isWordRune(r) {
			return r
		}
		return -1
	}, lower(text))}
}
