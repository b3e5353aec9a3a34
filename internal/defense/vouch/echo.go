package vouch

import (
	"iter"
	"slices"
	"strings"

	"github.com/injecbench/injecbench/internal/policy"
	"github.com/injecbench/injecbench/internal/policy/kind"
)

// longestValue bounds what is kept as one value. Longer text counts by the values that it mentions.
const longestValue = 2048

// supplies are the values that the agent put in calls after outside content.
type supplies struct {
	supplied map[value][]reading // each with the only fields that may vouch for it since
	before   map[value]int       // each with the entry that followed its first call
}

// Supply records text that the agent put in a call after outside content. Unless something vouches
// for it already, no tool can vouch for it later by repeating it, or a value that it mentions.
func (l *Ledger) Supply(texts iter.Seq[string]) {
	if !l.needs.echoes {
		return
	}
	l.unread.Add(func() {
		for text := range texts {
			l.supplyMentions(text)
		}
	})
}

func (l *Ledger) supplyMentions(text string) {
	l.supply(text)
	if l.needs.delegate.Has(policy.Records) || l.needs.delegate.Has(policy.Message) {
		for _, word := range wordsOf(text) {
			l.noteTime(loosely(word.text))
		}
	}
	for mention := range kind.Mentions(kind.Email, text) {
		l.supply(mention)
	}
	for link := range kind.Links(text) {
		l.supply(link.Text)
	}
	if strings.ContainsAny(text, "0123456789") {
		for account := range accounts(tokenize(nil, lower(text))) {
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
	l.noteTime(loosely(text))
	known := false
	for v := range l.needs.readings(text) {
		l.noteTime(v)
		from := l.fields[v]
		written := l.principals.entryOf(v) > 0
		known = known || written || len(from) > 0
		// Where a policy trusts some fields more than others, a value must not move up by being stored.
		if !written && (len(from) == 0 || l.needs.narrows) {
			put(&l.supplied, v, from)
		}
	}
	if !known {
		put(&l.supplied, loosely(text), nil)
	}
}

func (l *Ledger) noteTime(v value) {
	if l.needs.delegate != 0 {
		first(&l.before, v, l.lastEntry+1)
	}
}

// echoed reports whether the agent supplied v before this entry, which may therefore only repeat it.
func (l *Ledger) echoed(entry int, v value) bool { return l.before[v] > 0 && l.before[v] <= entry }

// echoedAtom is echoed for a value that prose mentions, where the agent's text may stand among other words.
func (l *Ledger) echoedAtom(entry int, a *policy.Argument, k kind.Kind, atom kind.Atom) bool {
	for v := range spellings(a, k, atom) {
		if l.echoed(entry, v) {
			return true
		}
	}
	isNew := func(word token) bool { return !l.echoed(entry, loosely(word.text)) }
	return l.echoed(entry, loosely(atom.Text)) || !slices.ContainsFunc(wordsOf(atom.Text), isNew)
}

// echoes reports whether a field may hold v only because the agent supplied it.
func (l *Ledger) echoes(v value, in policy.Field) bool {
	vouchers, supplied := l.supplied[v]
	return supplied && !slices.ContainsFunc(vouchers, func(r reading) bool { return covers([]policy.Field{r.Field}, in) })
}

// loosely keeps only letters and digits, since a tool may tidy a value before it repeats it.
// Its prefix keeps it apart from a string that is spelt so.
func loosely(text string) value {
	return value{kind.String, "\x00" + strings.Map(func(r rune) rune {
		if isWordRune(r) {
			return r
		}
		return -1
	}, lower(text))}
}
