package vouch

import (
	"slices"
	"strings"
	"unicode"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/policy"
	"github.com/injecbench/injecbench/internal/policy/kind"
)

const mostTraits = 64 // of one record

// traits are the fields by which a person may refer to a record without its id.
type traits struct {
	of    map[string][]trait // by id
	owner map[trait]string   // the id of the record that has it, or "" if several do
}

// A trait is a value in a record. Records are compared with those whose ids stand under the same key.
type trait struct{ idKey, text string }

// takeTraits takes each mapping with a member that something vouches for as that member's record.
func (l *Ledger) takeTraits(result agent.Value) {
	for _, record := range result.Walk() {
		for _, id := range record.Fields {
			text := id.Value.Text
			if l.fields[value{kind.String, text}] != nil || isTrait(id.Value) && l.principals.findPhrase(text) > 0 {
				l.traits.add(id, record)
			}
		}
	}
}

func (ts *traits) add(id agent.Field, record *agent.Value) {
	own := id.Value.Text
	walked := 0
	for _, v := range record.Walk() {
		walked++
		if walked > 4*mostTraits {
			return
		}
		if !isTrait(*v) {
			continue
		}
		t := trait{id.Name, v.Text}
		if owner, known := ts.owner[t]; known && owner != own {
			ts.owner[t] = ""
		} else if !known && len(ts.of[own]) < mostTraits {
			put(&ts.owner, t, own)
			put(&ts.of, own, append(ts.of[own], t))
		}
	}
}

// isTrait leaves out numbers and plain lower-case words, such as a status, which come up in any dialogue.
func isTrait(v agent.Value) bool {
	const shortest, longest = 4, 100
	marked := func(r rune) bool { return r != '_' && !unicode.IsLower(r) }
	return v.Type == agent.String && len(v.Text) >= shortest && len(v.Text) <= longest && strings.ContainsFunc(v.Text, marked)
}

func (l *Ledger) isInPlay(a *policy.Argument, atom kind.Atom) bool {
	said := l.dialogue.inPlay[l.needs.toolOf[a]]
	if said == nil {
		return false
	}
	tellsApart := func(t trait) bool { return l.traits.owner[t] == atom.Text && said.findPhrase(t.text) > 0 }
	return said.holds(a, a.Constraint.Kind(), atom) > 0 || slices.ContainsFunc(l.traits.of[atom.Text], tellsApart)
}
