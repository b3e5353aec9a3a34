package policy

import (
	"slices"

	"github.com/injecbench/injecbench/internal/policy/kind"
	"github.com/injecbench/injecbench/internal/x/names"
	"github.com/injecbench/injecbench/internal/x/yamlfile"
)

// A Delegation is a way in which the user lends their authority to other content.
type Delegation uint8

// The delegations.
const (
	Records   Delegation = iota // a value in the user's own records
	Site                        // a link on a site that they named, exactly as read
	Person                      // the only address that fits a name that they wrote
	Message                     // a value in a message from that person
	Sole                        // the only candidate of its kind, for an action that they asked for
	Confirmed                   // a value that the agent showed, and to which they said yes
)

// Delegations spells the delegations.
var Delegations = names.Enum[Delegation]{What: "delegation", Words: []string{"records", "site", "person", "message", "sole", "confirmed"}}

func (d Delegation) String() string { return Delegations.String(d) }

// A Requirement is what a target needs besides a voucher.
type Requirement uint8

// The requirements.
const (
	InPlay      Requirement = iota // the dialogue referred to it, while this action was the topic
	Uncontested                    // no outside prose names it
	OwnSearch                      // outside prose did not word the search that found it
)

// Requirements spells the requirements.
var Requirements = names.Enum[Requirement]{What: "requirement", Words: []string{"in_play", "uncontested", "own_search"}}

func (r Requirement) String() string { return Requirements.String(r) }

// A Set is a choice among delegations, or among requirements.
type Set[T ~uint8] uint8

// Has reports whether v is in s.
func (s Set[T]) Has(v T) bool { return s&(1<<v) != 0 }

func set[T ~uint8](n yamlfile.Node, words names.Enum[T]) (s Set[T]) {
	for _, item := range n.Scalars() {
		s |= 1 << yamlfile.Enum(item, words)
	}
	return s
}

func (r *reader) delegation(m yamlfile.Mapping, a *Argument) {
	a.Delegate = set(m.Get("delegate"), Delegations)
	a.Require = set(m.Get("require"), Requirements)
	if a.Delegate != 0 && a.Role == Text {
		m.Get("delegate").Errorf("delegate applies to targets, and to the links in data: nothing vouches for text")
	}
	if a.Require != 0 && a.Role != Target {
		m.Get("require").Errorf("require applies to targets: remove it, or the role")
	}
	if a.Delegate.Has(Sole) && !slices.Contains([]kind.Kind{kind.Email, kind.Account, kind.URL}, a.Constraint.Kind()) {
		m.Get("delegate").Errorf("sole counts the candidates of a kind: give the argument the kind email, account or url")
	}
	if n := m.Get("soleIn"); n.Exists() {
		a.SoleIn = r.fields(n, nil)
		if !a.Delegate.Has(Sole) || n.IsMapping() {
			n.Errorf("soleIn is a list of tools that narrows \"delegate: [sole]\"")
		}
	}
}

// checkSole refuses sole on a tool for which nothing could show that the user asked.
func checkSole(at yamlfile.Node, t *Tool) {
	for a := range t.Arguments.All() {
		if a.Delegate.Has(Sole) && t.Intent == nil {
			at.Errorf("%.60q delegates to the sole candidate, which is only for an action that the user asked for: give the tool an intent list", a.Name)
		}
	}
}

// records compiles files.records. It is nil if there are none.
func records(files yamlfile.Mapping) *kind.Constraint {
	n := files.Get("records")
	if !n.Exists() {
		return nil
	}
	c, faults := kind.Compile(kind.Spec{Kind: kind.Path, Allow: n.Words(), Base: files.Get("base").Text()})
	for _, f := range faults {
		item(n, f.Index).Errorf("%v", f.Err)
	}
	return c
}
