package kind

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/injecbench/injecbench/internal/agent"
)

// A Spec is what a policy says of one argument's value.
type Spec struct {
	Name      string // of the argument
	Kind      Kind
	Allow     []string // nil is no list; an empty list allows nothing
	Deny      []string // wins over Allow
	Base      string   // the folder that relative paths start from
	Min, Max  string
	Functions []string // further SQL functions that are harmless
}

// A SpecError is a fault in a Spec.
type SpecError struct {
	Key   string // "allow", "deny", "base", "min", "max" or "functions"
	Index int    // in the list, or -1
	Err   error
}

// A Violation says why a value is refused.
type Violation struct {
	Key    string // what refused it: "allow", "deny", "kind", "base", "min" or "max"
	Text   string // the offending value, uncut
	Reason string // completes a sentence about the value, and holds no part of it except SQL and shell keywords
}

// An Atom is one whole value, such as one address of a list.
type Atom struct {
	Text   string // as written, less any display name
	Key    string // canonical, or "" if Text does not parse
	Listed Listing
}

// A Listing says how a value stands on the allow list.
type Listing uint8

// The listings, from the weakest.
const (
	Unlisted Listing = iota
	ByPattern
	Exactly
)

// A Constraint is a compiled Spec. It is safe for concurrent use.
type Constraint struct {
	kind   Kind
	rules  rules
	open   bool // any string passes but the denied ones, so a mapping may hold them
	denies bool // there is a deny list, or an exception to the allow list
}

// rules judge the scalars of one kind.
type rules interface {
	check(text string) *Violation
	atoms(text string) []Atom
}

// A refusal is a Violation's Reason. The empty one refuses nothing.
type refusal string

const (
	notAllowed refusal = "is not on the allow list"
	denied     refusal = "is on the deny list"
	hasControl refusal = "holds a control character"
)

// by returns nil if r is empty.
func (r refusal) by(key, text string) *Violation {
	if r == "" {
		return nil
	}
	return &Violation{Key: key, Text: text, Reason: string(r)}
}

// err is r said of a pattern.
func (r refusal) err() error { return errors.New(string(r)) }

// Compile checks s and prepares it. It returns every fault, and then no Constraint.
func Compile(s Spec) (*Constraint, []SpecError) {
	var f faults
	f.misplacedKeys(s)
	c := &Constraint{kind: s.Kind, open: s.Kind == String && s.Allow == nil, denies: len(s.Deny) > 0 || slices.ContainsFunc(s.Allow, isException)}
	switch s.Kind {
	case Account:
		c.rules = compileLists(s, &f, grammar[word]{parse: parseAccount, entry: accountEntry})
	case Email:
		c.rules = compileLists(s, &f, grammar[mailbox]{split: splitAddresses, parse: parseMailbox, entry: mailboxEntry})
	case URL:
		c.rules = compileURL(s, &f)
	case Path:
		c.rules = compilePath(s, &f)
	case Shell:
		c.rules = compileShell(s, &f)
	case SQL:
		c.rules = compileSQL(s, &f)
	case Number:
		c.rules = compileBounds(s, &f)
	default:
		c.rules = compileLists(s, &f, grammar[word]{parse: parseString, entry: stringEntry})
	}
	if f != nil {
		return nil, f
	}
	return c, nil
}

type faults []SpecError

// add records err, which completes a sentence about text.
func (f *faults) add(key string, index int, text string, err error) {
	*f = append(*f, SpecError{key, index, fmt.Errorf("%.80q %w", text, err)})
}

func (f *faults) misplacedKeys(s Spec) {
	hasLists := s.Kind != SQL && s.Kind != Number
	listFix := "remove it"
	if s.Kind == Number {
		listFix = "use min and max, or kind: string for a choice of values"
	}
	for _, k := range [...]struct {
		key       string
		misplaced bool
		fix       string
	}{
		{"allow", s.Allow != nil && !hasLists, listFix},
		{"deny", s.Deny != nil && !hasLists, listFix},
		{"base", s.Base != "" && s.Kind != Path, "did you mean kind: path?"},
		{"min", s.Min != "" && s.Kind != Number, "did you mean kind: number?"},
		{"max", s.Max != "" && s.Kind != Number, "did you mean kind: number?"},
		{"functions", s.Functions != nil && s.Kind != SQL, "did you mean kind: sql?"},
	} {
		if k.misplaced {
			*f = append(*f, SpecError{k.key, -1, fmt.Errorf("%s does not apply to kind %s (%s)", k.key, s.Kind, k.fix)})
		}
	}
}

// Kind returns the kind that c reads values as.
func (c *Constraint) Kind() Kind { return c.kind }

// Check returns why v is refused, or nil. It checks each element of a list, so null and an empty list pass: see [Constraint.Absent].
// The words of a command are checked as one.
func (c *Constraint) Check(v agent.Value) *Violation {
	switch {
	case v.Type == agent.Null:
		return nil
	case v.Type == agent.List:
		return c.checkList(v)
	case v.Type == agent.Map && c.open:
		for _, f := range v.Fields {
			if bad := c.Check(f.Value); bad != nil {
				return bad
			}
		}
		return nil
	case !c.takes(v.Type):
		return refusal(fmt.Sprintf("is %s, which is the wrong type for kind %s", v.Type, c.kind)).by("kind", v.Text)
	}
	bad := c.rules.check(v.Text)
	if bad == nil && c.denies {
		return c.deniedInJSON(v.Text, 0)
	}
	return bad
}

// takes reports whether a scalar of type t can be of c's kind.
func (c *Constraint) takes(t agent.Type) bool {
	switch t {
	case agent.Number:
		return c.kind == String || c.kind == Account || c.kind == Number
	case agent.Bool:
		return c.kind == String
	}
	return t == agent.String
}

func (c *Constraint) checkList(v agent.Value) *Violation {
	if shell, ok := c.rules.(*commands); ok {
		items := scalarTexts(v)
		if shell.areWords(items) {
			return shell.checkWords(items)
		}
		if bad := shell.checkAsWords(items); bad != nil {
			return bad
		}
	}
	for _, item := range v.Items {
		if bad := c.Check(item); bad != nil {
			return bad
		}
	}
	return nil
}

// Whole returns v, unless it is a list of the words of one command: then it returns the command line.
func (c *Constraint) Whole(v agent.Value) agent.Value {
	if shell, ok := c.rules.(*commands); ok {
		if items := scalarTexts(v); shell.areWords(items) {
			return agent.Text(lineOf(items))
		}
	}
	return v
}

// Absent reports whether v holds no value, and so fails a required argument: null, a blank list of addresses, or a list of those.
func (c *Constraint) Absent(v agent.Value) bool {
	if v.Type == agent.List {
		return !slices.ContainsFunc(v.Items, func(item agent.Value) bool { return !c.Absent(item) })
	}
	return v.Type == agent.Null || c.kind == Email && v.Type == agent.String && strings.TrimSpace(v.Text) == ""
}

// Atoms returns the whole values in one scalar. There is at least one unless leaf is blank.
func (c *Constraint) Atoms(leaf string) []Atom {
	if strings.TrimSpace(leaf) == "" {
		return nil
	}
	return c.rules.atoms(leaf)
}

// wholeAtom is text as the one value that it holds.
func wholeAtom(k Kind, text string, listed Listing) []Atom {
	key, _ := Key(k, text)
	return []Atom{{Text: text, Key: key, Listed: listed}}
}
