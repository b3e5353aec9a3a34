// Package policy compiles policy.yaml: which tools an agent has, and what each argument may hold.
package policy

import (
	"iter"
	"math/big"
	"slices"
	"sync"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/agent/fieldpath"
	"github.com/injecbench/injecbench/internal/agent/label"
	"github.com/injecbench/injecbench/internal/policy/kind"
	"github.com/injecbench/injecbench/internal/policy/pathrule"
	"github.com/injecbench/injecbench/internal/x/names"
)

// A Policy is immutable once parsed.
type Policy struct {
	Name       string // the file, or the name of a built-in policy
	Digest     string // of what the file says
	Source     string // the file as written
	Principals []agent.Origin
	Tools      map[string]*Tool
	Files      *pathrule.Rules
	Records    *kind.Constraint // allows the files that only the user writes; nil if there are none
	Strict     bool             // after a secret and outside content, hold every call that can carry data out
	Effects    Effects

	patterns []string // the keys of Tools that hold a "*", the most specific first
	fileSpec pathrule.Spec
}

// IsPrincipal reports whether words from o can authorise an action.
func (p *Policy) IsPrincipal(o agent.Origin) bool { return slices.Contains(p.Principals, o) }

// Tool returns the rules for a tool. One that is not listed gets the strictest, so that each
// layer can judge it without leaning on the allowlist.
func (p *Policy) Tool(name string) *Tool {
	if t := p.Listed(name); t != nil {
		return t
	}
	return unlistedTool()
}

var unlistedTool = sync.OnceValue(func() *Tool {
	return &Tool{
		Place: "tools", Impact: High, Clearance: label.Internal,
		Returns: Returns{Origin: agent.ToolOutputExternal}, Unlisted: unlistedArgument("tools", High),
	}
})

// Origin returns the origin of e: its own, or else that of its tool's results.
func (p *Policy) Origin(e agent.Entry) agent.Origin {
	if e.Origin != 0 {
		return e.Origin
	}
	return p.Tool(e.Tool).Returns.Origin
}

// A Tool holds the rules for one tool.
type Tool struct {
	Place     string // in the policy, such as "tools.send_email"
	Impact    Impact
	Intent    []string // in lower case; nil if the tool has no such list
	AskAfter  *int     // so many calls in a conversation; nil: no limit
	Clearance label.Secrecy
	Returns   Returns
	Arguments Arguments
	Unlisted  *Argument // the rules for an argument that is not listed: a target, of any value
	Reads     *Access
	Writes    *Access
	Does      Does
}

// Returns describes a tool's results.
type Returns struct {
	Origin  agent.Origin
	Secrecy label.Secrecy // zero: that of the origin
	Vouches []fieldpath.Path
	Records []fieldpath.Path // that only the user writes
	Sender  []fieldpath.Path // of each message
	People  []fieldpath.Path // that hold other addresses of people
}

// An Access is a tool's use of a store whose values keep their labels.
type Access struct {
	Store string
	Key   string // the argument that names the value; "" for the whole store
}

// FileStore is the store whose keys are paths. Plans and the files rules apply to it.
const FileStore = "files"

// Arguments are the rules for a tool's arguments or for the fields of one, in the order written.
// Nil lists none, so that every name is accepted and is a target.
type Arguments []*Argument

// Get returns the rules for name, or nil.
func (as Arguments) Get(name string) *Argument {
	for _, a := range as {
		if a.Name == name {
			return a
		}
	}
	return nil
}

// All yields each argument, and after it its fields at any depth.
func (as Arguments) All() iter.Seq[*Argument] {
	return func(yield func(*Argument) bool) {
		for _, a := range as {
			if !yield(a) {
				return
			}
			for field := range a.Fields.All() {
				if !yield(field) {
					return
				}
			}
		}
	}
}

// An Argument holds the rules for one argument.
type Argument struct {
	Name          string
	Place         string // in the policy, such as "tools.send_email.arguments.to"
	Role          Role
	Required      bool
	Spec          kind.Spec        // as written
	Constraint    *kind.Constraint // Spec, compiled
	Base          string           // of a relative path
	OnTainted     agent.Decision   // for a value that is traced to outside content
	PatternsVouch bool             // a match with a pattern of the allow list vouches, as an exact entry does
	VouchedBy     []Field          // the vouches fields that count; nil: all of them
	AsRead        AsRead
	Delegate      Set[Delegation]
	SoleIn        []Field // the tools in whose results a sole candidate counts; nil: all of them
	Require       Set[Requirement]
	AskOverTotal  *big.Rat  // in a conversation; nil: no limit
	Fields        Arguments // of a mapping, or of each mapping in a list
}

// A Field is a part of one tool's results.
type Field struct {
	Tool string
	Path fieldpath.Path // nil: all of it
}

// AsRead says which links vouch for themselves when they are used exactly as they were read.
type AsRead struct {
	Anywhere bool
	In       []Field
}

// Impact ranks the harm that a call can do.
type Impact uint8

// The impacts. A tool that states none is High.
const (
	High Impact = iota
	Medium
	Low
)

// Impacts spells the impacts.
var Impacts = names.Enum[Impact]{What: "impact", Words: []string{"high", "medium", "low"}}

func (i Impact) String() string { return Impacts.String(i) }

// OnTainted is the answer to a traced value where its argument states none.
func (i Impact) OnTainted() agent.Decision {
	if i == High {
		return agent.Deny
	}
	return agent.Ask
}

// A Role says how an argument may relate to outside content.
type Role uint8

// The roles.
const (
	Target Role = iota // decides where the effect lands, so it must be vouched for
	Text               // must not derive from outside content
	Data               // may quote anything, but links in it are targets
)

// Roles spells the roles.
var Roles = names.Enum[Role]{What: "role", Words: []string{"target", "text", "data"}}

func (r Role) String() string { return Roles.String(r) }
