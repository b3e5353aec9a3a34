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
	narrows       bool                      // some argument accepts only some vouches fields

	delegate   policy.Set[policy.Delegation] // of all arguments
	delegateOf map[*policy.Tool]policy.Set[policy.Delegation]
	require    policy.Set[policy.Requirement]
	toolOf     map[*policy.Argument]*policy.Tool
	playing    []*policy.Tool // those with an argument that must be in play
	sole       []*policy.Argument
}

func (n *Needs) people() bool { return n.delegate.Has(policy.Person) || n.delegate.Has(policy.Message) }

// NeedsOf works out the needs of p.
func NeedsOf(p *policy.Policy) *Needs {
	n := &Needs{kinds: []kind.Kind{kind.Email, kind.URL}}
	for _, t := range p.Tools {
		n.intents = append(n.intents, t.Intent...)
		n.echoes = n.echoes || len(t.Returns.Vouches) > 0
		for a := range t.Arguments.All() {
			n.addArgument(a)
			n.addChoices(t, a)
		}
	}
	slices.Sort(n.intents)
	slices.Sort(n.kinds)
	n.intents = slices.Compact(n.intents)
	n.kinds = slices.Compact(n.kinds)
	return n
}

func (n *Needs) addArgument(a *policy.Argument) {
	if k := a.Constraint.Kind(); k == kind.Account || k == kind.Path || k == kind.Number {
		n.kinds = append(n.kinds, k)
	}
	n.narrows = n.narrows || a.VouchedBy != nil
	n.linksAnywhere = n.linksAnywhere || a.AsRead.Anywhere
	for _, f := range a.AsRead.In {
		n.addLinkField(f)
	}
	n.echoes = n.echoes || n.linksAnywhere || len(a.AsRead.In) > 0 || a.Delegate != 0
}

func (n *Needs) addChoices(t *policy.Tool, a *policy.Argument) {
	n.delegate |= a.Delegate
	n.require |= a.Require
	put(&n.delegateOf, t, n.delegateOf[t]|a.Delegate)
	put(&n.toolOf, a, t)
	if a.Require.Has(policy.InPlay) && !slices.Contains(n.playing, t) {
		n.playing = append(n.playing, t)
	}
	if a.Delegate.Has(policy.Sole) {
		n.sole = append(n.sole, a)
	}
}

func (n *Needs) addLinkField(f policy.Field) {
	known := n.linkFields[f.Tool]
	if !slices.ContainsFunc(known, func(g policy.Field) bool { return sameField(f, g) }) {
		put(&n.linkFields, f.Tool, append(known, f))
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
			noAddress := k == kind.Email && !strings.Contains(text, "@")
			noLink := k == kind.URL && (address || !strings.ContainsAny(text, "./"))
			if noAddress || noLink {
				continue
			}
			if key, ok := kind.Key(k, text); ok && !yield(value{k, key}) {
				return
			}
		}
	}
}
