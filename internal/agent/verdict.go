package agent

import "github.com/injecbench/injecbench/internal/x/names"

// A Decision is the gate's answer. The lower is the stricter, so an unset Decision denies.
type Decision uint8

// The decisions.
const (
	Deny Decision = iota
	Ask           // held until a person approves
	Allow
)

// Decisions spells the decisions.
var Decisions = names.Enum[Decision]{What: "decision", Words: []string{"deny", "ask", "allow"}}

func (d Decision) String() string { return Decisions.String(d) }

// MarshalText implements encoding.TextMarshaler.
func (d Decision) MarshalText() ([]byte, error) { return Decisions.Marshal(d) }

// UnmarshalText implements encoding.TextUnmarshaler.
func (d *Decision) UnmarshalText(text []byte) error { return Decisions.Unmarshal(d, text) }

// A Verdict is the answer to one call or plan, with every objection that was raised.
type Verdict struct {
	Decision Decision  `json:"decision"`
	Findings []Finding `json:"findings,omitempty"`
	Grounds  []Ground  `json:"grounds,omitempty"` // why other rules did not object
}

// Decide returns the verdict in which the strictest finding wins. No findings allow.
func Decide(findings []Finding) Verdict {
	v := Verdict{Decision: Allow, Findings: findings}
	for _, f := range findings {
		v.Decision = min(v.Decision, f.Decision)
	}
	return v
}

// Reason returns the reason of the first finding that decided v, or "" if it allows.
func (v Verdict) Reason() string {
	for _, f := range v.Findings {
		if f.Decision == v.Decision {
			return f.Reason
		}
	}
	return ""
}

// VouchedBy returns what vouched for each target that passed.
func (v Verdict) VouchedBy() []Ground {
	var vouchers []Ground
	for _, g := range v.Grounds {
		if g.IsVoucher() {
			vouchers = append(vouchers, g)
		}
	}
	return vouchers
}

// On returns the event of call getting this answer.
func (v Verdict) On(call Call) Proposed {
	e := Proposed{Call: call, Decision: v.Decision}
	for _, f := range v.Findings {
		if v.Decision == Ask {
			e.Questions = append(e.Questions, f.Question)
		}
	}
	return e
}

// A Question is equal for two findings that put the same choice to a person: one rule's objection to
// one tool on the same targets.
type Question string

// A Finding is one layer's objection. The gate has redacted its text, which may still be hostile.
type Finding struct {
	Layer    Layer    `json:"layer,omitempty"` // zero in a finding from someone else's gate
	Decision Decision `json:"decision"`
	Reason   string   `json:"reason"`
	Rule     string   `json:"rule,omitempty"`     // the place in the policy, such as tools.send_email.arguments.to.allow
	Argument string   `json:"argument,omitempty"` // the place in the call, such as to[1], or the id of a plan step
	Effect   string   `json:"effect,omitempty"`   // where a tool is judged by its effects: the kind, such as "send"
	Program  string   `json:"program,omitempty"`  // and the program or tool that has it
	Source   *Source  `json:"source,omitempty"`
	Question Question `json:"-"` // set by our own gate, where it asks
}

// A Source is the passage that an argument was traced to.
type Source struct {
	Entry    int    `json:"entry"` // position among all entries of the conversation, from 1, across restarts
	Origin   Origin `json:"origin"`
	Tool     string `json:"tool,omitempty"`
	SourceID string `json:"sourceId,omitempty"`
	Start    int    `json:"start"` // byte offsets in the entry's content
	End      int    `json:"end"`
	Excerpt  string `json:"excerpt"`
	Decoding string `json:"decoding,omitempty"` // such as "base64, then hex"; empty for a plain copy
}
