package vouch

import (
	"iter"
	"regexp"

	"github.com/injecbench/injecbench/internal/policy"
	"github.com/injecbench/injecbench/internal/policy/kind"
)

// A candidate is the first value of an argument's kind in the outside content that counts for it, apart from the
// user's own.
type candidate struct {
	reading
	key      string
	excluded bool // it has a rival, or came from the agent
}

func (l *Ledger) takeCandidates(r *result) {
	for _, a := range l.needs.sole {
		if l.candidates[a].excluded || a.SoleIn != nil && !covers(a.SoleIn, r.at(nil).Field) {
			continue
		}
		for text := range r.texts() {
			for mention := range candidatesIn(a.Constraint.Kind(), text) {
				l.addCandidate(a, mention, r)
			}
		}
	}
}

func (l *Ledger) addCandidate(a *policy.Argument, mention string, r *result) {
	key, ok := kind.Key(a.Constraint.Kind(), mention)
	v := value{a.Constraint.Kind(), key}
	if !ok || l.principals.entryOf(v) > 0 || l.records.entryOf(v) > 0 {
		return
	}
	c, known := l.candidates[a]
	if !known {
		c = candidate{reading: r.at(nil), key: key, excluded: r.Stored || l.echoed(r.Number, v)}
	}
	c.excluded = c.excluded || key != c.key
	put(&l.candidates, a, c)
}

var (
	longNumber = regexp.MustCompile(`(\d\D*){6}`)
	date       = regexp.MustCompile(`^\d{4}-\d\d-\d\d`)
)

func candidatesIn(k kind.Kind, text string) iter.Seq[string] {
	if k != kind.Account {
		return kind.Mentions(k, text)
	}
	return func(yield func(string) bool) {
		for account := range accounts(tokenize(nil, lower(text))) {
			if len(account) >= standsAlone && longNumber.MatchString(account) && !date.MatchString(account) && !yield(account) {
				return
			}
		}
	}
}

// isSole returns where a value was read, if it has no rival and the user asked for the action themselves.
func (l *Ledger) isSole(a *policy.Argument, atom kind.Atom) (reading, bool) {
	c, known := l.candidates[a]
	fits := known && !c.excluded && c.key == atom.Key
	return c.reading, fits && l.principals.asked(l.needs.toolOf[a].Intent) > 0
}
