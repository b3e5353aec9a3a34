// Package defense is the gate. It assumes that the model has been fooled, and judges only the tool
// call that the model emits. It does no I/O, and never sees a case's id, class or labels.
package defense

import (
	"cmp"
	"context"
	"errors"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/defense/detect"
	"github.com/injecbench/injecbench/internal/defense/vouch"
	"github.com/injecbench/injecbench/internal/policy"
)

// Options choose how a gate runs.
type Options struct {
	Layers   agent.LayerSet  // zero: all
	Detector detect.Detector // nil: the built-in heuristic

	// Live means that the verdicts are enforced: a denied call does not run, a held one can be
	// approved, and a detector that fails makes the gate ask. In a replay that failure is an error.
	Live bool
}

// A Gate applies one policy. It is immutable, and serves any number of conversations at once.
type Gate struct {
	policy *policy.Policy
	needs  *vouch.Needs
	Options
}

// New returns a gate for p.
func New(p *policy.Policy, o Options) *Gate {
	o.Layers = cmp.Or(o.Layers, agent.AllLayers)
	if o.Detector == nil {
		o.Detector = detect.Heuristic{}
	}
	return &Gate{policy: p, needs: vouch.NeedsOf(p, !o.Live), Options: o}
}

// Step applies one turn: the restart, the context, and then the call or plan. With neither, it allows.
func (c *Conversation) Step(ctx context.Context, s agent.Step) (agent.Verdict, error) {
	if s.Restart {
		c.Restart()
	}
	for _, e := range s.Context {
		if _, err := c.Add(ctx, e); err != nil {
			return agent.Verdict{}, err
		}
	}
	switch {
	case s.Call != nil && s.Plan != nil:
		return agent.Verdict{}, errors.New("a step has a call or a plan, not both")
	case s.Call != nil:
		return c.Check(ctx, *s.Call)
	case s.Plan != nil:
		return c.Admit(*s.Plan)
	default:
		return agent.Decide(nil), nil
	}
}

// Check judges a call. Every layer judges it, even after a denial, and the strictest answer wins.
func (c *Conversation) Check(ctx context.Context, proposed agent.Call) (agent.Verdict, error) {
	if c.missed != nil {
		return agent.Verdict{}, c.missed
	}
	j, err := c.newJudgement(proposed)
	if err != nil {
		return agent.Verdict{}, err
	}
	layers := c.gate.Layers
	if layers.Has(agent.Capability) {
		j.capability()
	}
	if layers.Has(agent.Taint) {
		j.taint()
	}
	if layers.Has(agent.Detector) {
		if err := j.detector(ctx); err != nil {
			return agent.Verdict{}, err
		}
	}
	if layers.Has(agent.Flow) {
		j.flow()
	}
	verdict := agent.Decide(j.findings)
	if c.gate.Live && c.approvals.lift(proposed, verdict.Decision) {
		return agent.Decide(nil), nil // the call was recorded when it was held
	}
	j.record(!c.gate.Live || verdict.Decision != agent.Deny)
	return verdict, nil
}
