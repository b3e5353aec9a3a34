package defense

import (
	"context"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/policy"
)

// A judgement is one call on its way through the layers.
type judgement struct {
	*proposal
	gate      *Gate
	flags     *flags
	approvals *approvals
	grant     *grant // set if a person has approved this very call, and it has not run since

	reached  []deed // the call's effects, with those of the code that it runs
	findings []agent.Finding
	grounds  []agent.Ground
	scope    []byte // a digest of the tool and all the call's targets, once a question needs it
}

// Judge answers a call, and changes nothing. Every layer judges it, even after a denial, and the strictest
// answer wins.
func (c *Conversation) Judge(ctx context.Context, call agent.Call) (agent.Verdict, error) {
	p, err := c.tagger.parse(call)
	if err != nil {
		return agent.Verdict{}, err
	}
	return c.judge(ctx, p)
}

func (c *Conversation) judge(ctx context.Context, p *proposal) (agent.Verdict, error) {
	if c.missed != nil {
		return agent.Verdict{}, c.missed
	}
	j := &judgement{proposal: p, gate: c.gate, flags: &c.flags, approvals: &c.approvals, grant: c.approvals.grantFor(p.call)}
	if len(p.writes) > 0 {
		p.unlinked.CatchUp()
	}
	layers := c.gate.Layers
	if layers.Has(agent.Capability) {
		j.capability()
		j.limits()
	}
	byEffects := j.tool.Does != nil
	if byEffects {
		j.judgeEffects()
	} else if layers.Has(agent.Taint) {
		j.taint()
	}
	if layers.Has(agent.Detector) && j.tool.Impact != policy.Low {
		c.unscored.CatchUp()
		if err := j.detector(ctx); err != nil {
			return agent.Verdict{}, err
		}
	}
	if layers.Has(agent.Flow) && !byEffects {
		j.flow()
	}
	verdict := agent.Decide(j.findings)
	verdict.Grounds = j.grounds
	return verdict, nil
}
