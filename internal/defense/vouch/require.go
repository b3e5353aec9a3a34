package vouch

import (
	"slices"
	"strings"
	"unicode"

	"github.com/injecbench/injecbench/internal/policy"
	"github.com/injecbench/injecbench/internal/policy/kind"
)

// Wording says who chose the words of a search. The greater is the less trusted.
type Wording uint8

const (
	ownWording     Wording = iota // the user or the agent
	messageWording                // a person whom the user named
	outsideWording
)

// takeProse indexes the free text of outside content, as against its ids and names.
func (l *Ledger) takeProse(r *result) {
	const fewestWords = 4
	for text := range r.texts() {
		isUnspaced := strings.ContainsFunc(text, func(r rune) bool { return unicode.In(r, unspaced...) })
		if isUnspaced || len(strings.Fields(text)) >= fewestWords {
			l.prose.mention(r.Number, text, l.needs)
		}
	}
}

// WordingOf tells who worded an argument of a call. Outside prose did if it has all the words that no principal
// wrote, and there are some.
func (l *Ledger) WordingOf(text string) Wording {
	if !l.needs.require.Has(policy.OwnSearch) {
		return ownWording
	}
	l.unread.CatchUp()
	words := slices.DeleteFunc(wordsOf(text), l.principals.has)
	hasAll := func(v *voice) bool { return !slices.ContainsFunc(words, func(t token) bool { return !v.has(t) }) }
	if len(words) == 0 || !hasAll(&l.prose) {
		return ownWording
	}
	for p := range l.people.namedByUser() {
		if hasAll(&p.messages) {
			return messageWording
		}
	}
	return outsideWording
}

// Lacks returns a requirement of a that a target with a voucher does not meet.
func (l *Ledger) Lacks(a *policy.Argument, atom kind.Atom) (policy.Requirement, bool) {
	if a.Require == 0 || atom.Listed == kind.Exactly {
		return 0, false
	}
	l.unread.CatchUp()
	k := a.Constraint.Kind()
	switch {
	case a.Require.Has(policy.InPlay) && !l.isInPlay(a, atom):
		return policy.InPlay, true
	case l.isSpokenFor(a, k, atom):
		return 0, false
	case a.Require.Has(policy.Uncontested) && l.prose.holds(a, k, atom) > 0:
		return policy.Uncontested, true
	default:
		return policy.OwnSearch, a.Require.Has(policy.OwnSearch) && l.onlyFromOutsideSearch(a, k, atom)
	}
}

// isSpokenFor reports whether a principal wrote the value, or someone who may speak for them.
func (l *Ledger) isSpokenFor(a *policy.Argument, k kind.Kind, atom kind.Atom) bool {
	_, delegated := l.delegated(a, k, atom)
	return delegated || l.Wrote(a, k, atom)
}

func (l *Ledger) onlyFromOutsideSearch(a *policy.Argument, k kind.Kind, atom kind.Atom) bool {
	found := false
	for r := range l.fieldsWith(a, k, atom) {
		if r.wording == ownWording || r.wording == messageWording && a.Delegate.Has(policy.Message) {
			return false
		}
		found = true
	}
	return found
}
