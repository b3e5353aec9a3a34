package vouch

import (
	"iter"
	"slices"
	"strings"

	"github.com/injecbench/injecbench/internal/policy"
	"github.com/injecbench/injecbench/internal/policy/kind"
)

// Needs is what a policy can ask of a ledger, so that nothing else is indexed.
type Needs struct {
	kinds         []kind.Kind // those with a canonical form of their own
	intents       []string
	linksAnywhere bool
	linkFields    map[string][]policy.Field // by tool
	echoes        bool                      // some result can vouch, so an echo could
	parsed        *parsed
	narrows       bool // some argument accepts only some vouches fields
}

// NeedsOf works out the needs of p. The ledgers of a replay share the results that they parse; live ones share nothing.
func NeedsOf(p *policy.Policy, replay bool) *Needs {
	n := &Needs{kinds: []kind.Kind{kind.Email, kind.URL}}
	if replay {
		n.parsed = &parsed{}
	}
	for _, t := range p.Tools {
		n.intents = append(n.intents, t.Intent...)
		n.echoes = n.echoes || len(t.Returns.Vouches) > 0
		n.addArguments(t.Arguments)
	}
	slices.Sort(n.intents)
	slices.Sort(n.kinds)
	n.intents, n.kinds = slices.Compact(n.intents), slices.Compact(n.kinds)
	return n
}

func (n *Needs) addArguments(arguments policy.Arguments) {
	for _, a := range arguments {
		if k := a.Constraint.Kind(); k == kind.Account || k == kind.Path || k == kind.Number {
			n.kinds = append(n.kinds, k)
		}
		n.narrows = n.narrows || a.VouchedBy != nil
		n.linksAnywhere = n.linksAnywhere || a.AsRead.Anywhere
		for _, f := range a.AsRead.In {
			note(&n.linkFields, f.Tool, f)
		}
		n.echoes = n.echoes || n.linksAnywhere || len(a.AsRead.In) > 0
		n.addArguments(a.Fields)
	}
}

// readings yields text as a string, and as each other kind that it can be.
func (n *Needs) readings(text string) iter.Seq[value] {
	return func(yield func(value) bool) {
		if !yield(value{kind.String, text}) {
			return
		}
		for _, k := range n.kinds {
			address := strings.Contains(text, "@") && !strings.Contains(text, "/")
			if k == kind.Email && !strings.Contains(text, "@") || k == kind.URL && (address || !strings.ContainsAny(text, "./")) {
				continue
			}
			if key, ok := kind.Key(k, text); ok && !yield(value{k, key}) {
				return
			}
		}
	}
}
