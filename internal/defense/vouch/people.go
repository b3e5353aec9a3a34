package vouch

import (
	"iter"
	"slices"

	"github.com/injecbench/injecbench/internal/policy"
	"github.com/injecbench/injecbench/internal/policy/kind"
)

// These bound the work of one call, however many people write.
const (
	mostNames = 12 // of one person
	mostNamed = 16 // whose messages count: the latest that the user named
)

// people are those whose addresses stood in a sender or people field.
type people struct {
	byAddress map[string]*person
	byName    map[string]*person // nil where several fit
	named     []string           // the names that the user wrote and that fit someone
	listed    map[string]bool    // the same
}

type person struct {
	reading
	names    []string
	echo     bool // the agent supplied the address, so it is only a rival to others
	messages voice
}

func (l *Ledger) takePeople(r *result) {
	returns := r.Rules.Returns
	for _, path := range returns.People {
		for text := range path.Select(r.value()) {
			l.addPerson(text, r.at(path))
		}
	}
	for _, path := range returns.Sender {
		for message, sender := range path.Holders(r.value()) {
			from := l.addPerson(sender, r.at(path))
			if !l.needs.delegate.Has(policy.Message) {
				continue
			}
			for _, v := range message.Scalars() {
				from.messages.request(r.Number, v.Text, l.needs)
			}
		}
	}
}

func (l *Ledger) addPerson(field string, from reading) *person {
	address := addressOf(field)
	p := l.people.byAddress[address]
	if p == nil {
		p = &person{reading: from, echo: l.echoed(from.entry, value{kind.Email, address}) || l.echoed(from.entry, loosely(field))}
		put(&l.people.byAddress, address, p)
	}
	names := namesOf(field)
	if _, isMail := kind.Key(kind.Email, field); isMail {
		names = append(names, address)
	}
	for _, name := range names {
		if fit, known := l.people.byName[name]; known && fit != p {
			l.people.byName[name] = nil
		} else if !known && len(p.names) < mostNames {
			put(&l.people.byName, name, p)
			p.names = append(p.names, name)
		}
	}
	l.listNamed(names)
	return p
}

// listNamed notes those of names that the user wrote and that fit someone, whichever came first.
func (l *Ledger) listNamed(names []string) {
	for _, name := range names {
		if l.principals.named(name) && l.people.byName[name] != nil && !l.people.listed[name] {
			put(&l.people.listed, name, true)
			l.people.named = append(l.people.named, name)
		}
	}
}

// namedByUser yields each person who alone fits a name that the user wrote.
func (ps *people) namedByUser() iter.Seq[*person] {
	return func(yield func(*person) bool) {
		for _, name := range ps.named[max(0, len(ps.named)-mostNamed):] {
			if p := ps.byName[name]; p != nil && !p.echo && !yield(p) {
				return
			}
		}
	}
}

// namedBy returns the person with this address, if they alone fit a name that v wrote.
func (ps *people) namedBy(v *voice, address string) (*person, bool) {
	p := ps.byAddress[addressOf(address)]
	if p == nil || p.echo {
		return nil, false
	}
	return p, slices.ContainsFunc(p.names, func(name string) bool { return v.named(name) && ps.byName[name] == p })
}
