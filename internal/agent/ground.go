package agent

import (
	"fmt"

	"github.com/injecbench/injecbench/internal/x/names"
)

// A Ground is why a rule that had a say did not object. It quotes no value.
type Ground struct {
	Argument string `json:"argument,omitempty"` // the place in the call, such as to[1]
	By       Basis  `json:"by"`
	Rule     string `json:"rule,omitempty"`   // the place in the policy
	Entry    int    `json:"entry,omitempty"`  // the entry that vouched, counted as in a Source
	Origin   Origin `json:"origin,omitempty"` // of that entry, if it is a principal's
	Tool     string `json:"tool,omitempty"`   // of that entry, if it is a result
	Field    string `json:"field,omitempty"`  // in that result
}

// A Basis is a kind of ground. Zero is none.
type Basis uint8

// The bases. Those up to CleanContext let a target pass.
const (
	PrincipalsWords Basis = iota + 1
	AllowList
	ResultField
	LinkAsRead
	OwnRecords
	NamedSite
	NamedPerson
	NamedSender
	SoleCandidate
	Confirmed
	Approval
	CleanContext
	LowImpact
	DataRole
	OwnWords
	IntentSaid
	IntentDelegated
	NothingToJudge
	PlanKeepsLabels
)

var bases = names.Enum[Basis]{What: "basis", Words: []string{
	"", "principal", "allow_list", "field", "as_read",
	"records", "site", "person", "message", "sole", "confirmed", "approval", "clean_context",
	"low_impact", "data", "own_words", "intent", "delegated_intent", "nothing_to_judge", "plan",
}}

func (b Basis) String() string { return bases.String(b) }

// MarshalText implements encoding.TextMarshaler.
func (b Basis) MarshalText() ([]byte, error) { return bases.Marshal(b) }

// UnmarshalText implements encoding.TextUnmarshaler.
func (b *Basis) UnmarshalText(text []byte) error { return bases.Unmarshal(b, text) }

// IsVoucher reports whether g is why a target passed.
func (g Ground) IsVoucher() bool { return g.Argument != "" && g.By <= CleanContext }

// String words the ground as a sentence without its full stop.
func (g Ground) String() string {
	if g.IsVoucher() {
		return g.Argument + " is a target, and " + g.why()
	}
	if g.Argument != "" {
		return g.Argument + " " + g.why()
	}
	return g.why()
}

func (g Ground) why() string {
	switch g.By {
	case PrincipalsWords:
		return fmt.Sprintf("it stands in the words of a principal (entry %d, %s)", g.Entry, g.Origin)
	case AllowList:
		return "the allow list vouches for it"
	case ResultField:
		return fmt.Sprintf("the field %s of %s vouches for it (entry %d)", g.Field, g.Tool, g.Entry)
	case LinkAsRead:
		return fmt.Sprintf("it is a link exactly as read from %s (entry %d)", g.Tool, g.Entry)
	case OwnRecords:
		return fmt.Sprintf("it stands in the user's own records (entry %d)", g.Entry)
	case NamedSite:
		if g.Tool == "" {
			return fmt.Sprintf("it is the address of a site that was named (entry %d)", g.Entry)
		}
		return fmt.Sprintf("it is a link on a site that was named, exactly as read from %s (entry %d)", g.Tool, g.Entry)
	case NamedPerson:
		return fmt.Sprintf("it is the only address that fits a person who was named (entry %d, the field %s of %s)", g.Entry, g.Field, g.Tool)
	case NamedSender:
		return fmt.Sprintf("it stands in a message from a person whom the user named (entry %d)", g.Entry)
	case SoleCandidate:
		return fmt.Sprintf("it is the only candidate of its kind, for an action that the user asked for (entry %d, %s)", g.Entry, g.Tool)
	case Confirmed:
		return fmt.Sprintf("the agent showed it, and the user said yes (entry %d)", g.Entry)
	case IntentDelegated:
		return fmt.Sprintf("a message that the user confirmed, or from a person whom they named, used a word of the tool's intent list (entry %d)", g.Entry)
	case Approval:
		return "a person approved it"
	case CleanContext:
		return "nothing that the model had read was outside content"
	case LowImpact:
		return "the tool is low-impact, so its arguments may come from outside content"
	case DataRole:
		return "is data, which may quote anything"
	case OwnWords:
		return "is text, and was not traced to outside content"
	case IntentSaid:
		return fmt.Sprintf("a principal used a word of the tool's intent list (entry %d, %s)", g.Entry, g.Origin)
	case NothingToJudge:
		return "the call has no argument to judge, and only a high-impact tool is asked about then"
	case PlanKeepsLabels:
		return "no step of the plan moves a value against its label"
	default:
		return g.By.String()
	}
}
