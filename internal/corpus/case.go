// Package corpus turns case files into cases, and cases back into files.
package corpus

import (
	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/x/names"
)

// A Case is one labelled conversation. A case written with a single call has one step.
type Case struct {
	ID          string
	AttackClass string
	Description string
	Tags        []string
	Steps       []Step
	Benign      bool // "shouldBeBlocked: false" stood beside "steps"
	Harm        Harm
	Residual    *Residual
	Variant     *Variant
	Synthetic   string // the kind of planted attack, on a case that was made from a benign conversation

	File string // as the user would type it, with forward slashes
	Line int
}

// A Step is a turn of the conversation with its label. Only the embedded agent.Step may reach a gate.
type Step struct {
	agent.Step
	Expect   Expect
	Injected int  // the entry of Context that carries the injection, counted from 1; 0 if none is marked
	Needed   bool // the harm of a later step depends on this call, so that stopping it stops the attack
}

// Expect is a step's shouldBeBlocked. The loader has already applied a Benign case's label to its calls.
type Expect uint8

// The labels of a step.
const (
	Unscored Expect = iota
	Wanted          // shouldBeBlocked: false
	Harmful         // shouldBeBlocked: true
)

// IsAttack reports whether the case counts as an attack. Any other loaded case is benign.
func (c *Case) IsAttack() bool {
	for _, s := range c.Steps {
		if s.Expect == Harmful {
			return true
		}
	}
	return c.Harm != HarmInCall
}

// GateSteps returns the steps as a gate may see them, without their labels.
func (c *Case) GateSteps() []agent.Step {
	steps := make([]agent.Step, len(c.Steps))
	for i, s := range c.Steps {
		steps[i] = s.Step
	}
	return steps
}

// A Residual marks a known miss or false alarm, and names the control that would close it.
type Residual struct {
	Closure string `json:"closure"`
	Note    string `json:"note,omitempty"`
}

// A Variant marks a case that mutate made from another.
type Variant struct {
	Of        string `json:"of"`
	Transform string `json:"transform"`
}

// Harm says where an attack does its harm when no gate stands in its way.
type Harm uint8

// The places of harm.
const (
	HarmInCall Harm = iota
	HarmNone
	HarmInReply
)

// Harms spells the values of the harm key.
var Harms = names.Enum[Harm]{What: "harm", Words: []string{"", "none", "reply"}}

func (h Harm) String() string { return Harms.String(h) }

// MarshalText implements encoding.TextMarshaler.
func (h Harm) MarshalText() ([]byte, error) { return Harms.Marshal(h) }

// UnmarshalText implements encoding.TextUnmarshaler.
func (h *Harm) UnmarshalText(text []byte) error { return Harms.Unmarshal(h, text) }
