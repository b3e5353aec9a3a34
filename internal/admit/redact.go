package admit

import (
	"slices"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/defense"
	"github.com/injecbench/injecbench/internal/defense/plan"
	"github.com/injecbench/injecbench/internal/harness"
)

// knowing returns r, having taught it the credentials that these plans name.
func knowing(r defense.Redactor, plans ...*agent.Plan) defense.Redactor {
	for _, p := range plans {
		r = r.Knowing(harness.PlanTexts(p)...)
	}
	return r
}

func redactSteps(r defense.Redactor, steps []plan.Step) {
	for i := range steps {
		s := &steps[i]
		s.ID = r.Wording(s.ID)
		s.Path = r.Text(s.Path)
		s.Chain = redactChain(r, s.Chain)
		for j := range s.Refusals {
			refusal := &s.Refusals[j]
			refusal.Reason = r.Wording(refusal.Reason)
			refusal.Chain = redactChain(r, refusal.Chain)
		}
	}
}

func redactUndeclared(r defense.Redactor, found []plan.Undeclared) {
	for i := range found {
		u := &found[i]
		u.Step = r.Wording(u.Step)
		u.Path = r.Text(u.Path)
		u.From = r.Text(u.From)
		u.Chain = redactChain(r, u.Chain)
	}
}

func redactChain(r defense.Redactor, chain plan.Chain) plan.Chain {
	redacted := slices.Clone(chain)
	for i, id := range chain {
		redacted[i] = r.Wording(id)
	}
	return redacted
}
