package defense

import (
	"context"
	"errors"

	"github.com/injecbench/injecbench/internal/agent"
)

// Step judges one turn and applies its events: the restart, the location, the context, and then the call or plan. With
// neither, it allows.
func (c *Conversation) Step(ctx context.Context, s agent.Step) (agent.Verdict, error) {
	if s.Restart {
		if err := c.Apply(ctx, agent.Restarted{}); err != nil {
			return agent.Verdict{}, err
		}
	}
	if s.Location != (agent.Location{}) {
		if err := c.Apply(ctx, agent.Located{Location: s.Location}); err != nil {
			return agent.Verdict{}, err
		}
	}
	for _, e := range s.Context {
		if err := c.Apply(ctx, agent.Entered{Entry: e}); err != nil {
			return agent.Verdict{}, err
		}
	}
	switch {
	case s.Call != nil && s.Plan != nil:
		return agent.Verdict{}, errors.New("a step has a call or a plan, not both")
	case s.Call != nil:
		return c.stepCall(ctx, *s.Call)
	case s.Plan != nil:
		return c.stepPlan(ctx, *s.Plan)
	default:
		return agent.Decide(nil), nil
	}
}

// stepCall serves a caller that will not say when a call starts. A recorded call ran whatever its verdict,
// and a live one may unless it is denied.
func (c *Conversation) stepCall(ctx context.Context, call agent.Call) (agent.Verdict, error) {
	p, err := c.tagger.parse(call)
	if err != nil {
		return agent.Verdict{}, err
	}
	verdict, err := c.judge(ctx, p)
	if err != nil {
		return agent.Verdict{}, err
	}
	countedWhenHeld := c.approvals.grantFor(call) != nil
	proposed := verdict.On(call)
	c.proposed(p, proposed)
	c.events = append(c.events, proposed)
	stopped := c.gate.Live && verdict.Decision == agent.Deny
	if !stopped && !countedWhenHeld {
		p.run()
		c.events = append(c.events, agent.Ran{Call: call})
	}
	return verdict, nil
}

func (c *Conversation) stepPlan(ctx context.Context, p agent.Plan) (agent.Verdict, error) {
	verdict, err := c.JudgePlan(p)
	if err != nil {
		return agent.Verdict{}, err
	}
	if err := c.Apply(ctx, agent.Planned{Plan: p}); err != nil {
		return agent.Verdict{}, err
	}
	return verdict, nil
}
