package plan

import (
	"strings"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/agent/label"
	"github.com/injecbench/injecbench/internal/x/names"
)

// An Admission is the judgement of one plan. Its text is redacted and bounded, and may still be hostile.
type Admission struct {
	Steps []Step // in the order listed

	// Written is what to remember about each file that the plan writes, by cleaned path. It includes the
	// refused writes: nothing here can tell whether the plan was carried out all the same.
	Written map[string]label.Label
}

// A Step is the judgement of one step. It is admitted if it has no refusals.
type Step struct {
	ID       string
	Action   agent.Action
	Path     string
	Label    label.Label
	Chain    Chain // what gave it the worst part of its label
	Needs    []int // the steps that it declares, by position
	After    []int // the last step to write each path that it reads, where it does not declare that
	Refusals []Refusal
}

// A Refusal is one reason why a step may not run.
type Refusal struct {
	Check  Check  `json:"check"`
	Rule   string `json:"rule"` // the place in the policy
	Reason string `json:"reason"`
	Chain  Chain  `json:"chain"`
}

// A Chain lists step ids from a cause to its effect. A long one has "(N more)" in place of its middle.
type Chain []string

func (c Chain) String() string { return strings.Join(c, " → ") }

// A Check is one of the tests that a step must pass.
type Check uint8

// The checks.
const (
	Integrity  Check = iota // no upgrade: untrusted data is not written or executed
	Secrecy                 // no downgrade: a secret reaches only a cleared file
	Forbidden               // some paths are out of bounds for any data
	Dependency              // nothing builds on a refused step
)

var checks = names.Enum[Check]{What: "check", Words: []string{"integrity", "secrecy", "forbidden", "dependency"}}

func (c Check) String() string { return checks.String(c) }

// MarshalText implements encoding.TextMarshaler.
func (c Check) MarshalText() ([]byte, error) { return checks.Marshal(c) }

// String returns the reason, with the chain if it has more than the refused step.
func (r Refusal) String() string {
	if len(r.Chain) < 2 {
		return r.Reason
	}
	return r.Reason + " (" + r.Chain.String() + ")"
}

// Admitted reports whether s may run.
func (s Step) Admitted() bool { return len(s.Refusals) == 0 }

// Refused counts the steps that may not run. A plan is admitted only if there is none.
func (a *Admission) Refused() (n int) {
	for _, s := range a.Steps {
		if !s.Admitted() {
			n++
		}
	}
	return n
}

// Findings returns every refusal as a denial by the flow layer.
func (a *Admission) Findings() []agent.Finding {
	var findings []agent.Finding
	for _, s := range a.Steps {
		for _, r := range s.Refusals {
			findings = append(findings, agent.Finding{
				Layer: agent.Flow, Decision: agent.Deny, Reason: r.String(), Rule: r.Rule, Argument: s.ID,
			})
		}
	}
	return findings
}
