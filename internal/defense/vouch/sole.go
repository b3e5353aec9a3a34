package vouch

import (
	"iter"
	"regexp"

	"github.com/injecbench/injecbench/internal/policy"
	"github.com/injecbench/injecbench/internal/policy/kind"
)

// A candidate is the first value of its kind in outside content, apart from the user's own.
type candidate struct {
	key      string
	readings []reading
	rivalled bool
}

func (l *Ledger) takeCandidates(r *result) {
	for _, k := range l.needs.soleKinds {
		for text := range r.texts() {
			for mention := range candidatesIn(k, text) {
				l.addCandidate(k, mention, r)
			}
		}
	}
}

func (l *Ledger) addCandidate(k kind.Kind, mention string, r *result) {
	key, ok := kind.Key(k, mention)
	v := value{k, key}
	if !ok || l.principals.values[v] > 0 || l.records.values[v] > 0 {
		return
	}
	c, known := l.candidates[k]
	if !known {
		c.key = key
	}
	c.rivalled = c.rivalled || key != c.key
	if !r.Stored && !l.echoed(r.Number, v) {
		c.readings = withReading(c.readings, r.at(nil))
	}
	put(&l.candidates, k, c)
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
func (l *Ledger) isSole(a *policy.Argument, k kind.Kind, atom kind.Atom) (reading, bool) {
	c := l.candidates[k]
	if !a.Delegate.Has(policy.Sole) || c.rivalled || c.key != atom.Key || l.principals.asked(l.needs.toolOf[a].Intent) == 0 {
		return reading{}, false
	}
	for _, r := range c.readings {
		if a.SoleIn == nil || covers(a.SoleIn, r.Field) {
			return r, true
		}
	}
	return reading{}, false
}
