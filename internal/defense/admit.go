package defense

import (
	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/agent/label"
	"github.com/injecbench/injecbench/internal/defense/plan"
	"github.com/injecbench/injecbench/internal/policy"
)

// JudgePlan answers a plan, which only the flow layer can do, and changes nothing.
func (c *Conversation) JudgePlan(p agent.Plan) (agent.Verdict, error) {
	t := c.tagger
	admission, err := plan.Admit(&p, t.policy.Files, t.storedInputs(p))
	if err != nil {
		return agent.Verdict{}, err
	}
	if !c.gate.Layers.Has(agent.Flow) {
		return agent.Decide(nil), nil
	}
	findings := admission.Findings()
	for i, f := range findings {
		findings[i] = t.Redactor().Finding(f)
	}
	verdict := agent.Decide(findings)
	if verdict.Decision == agent.Allow {
		verdict.Grounds = []agent.Ground{{By: agent.PlanKeepsLabels, Rule: "files"}}
	}
	return verdict, nil
}

// carryOut labels the files that a plan writes, for later calls and plans.
func (t *Tagger) carryOut(p agent.Plan) error {
	admission, err := plan.Admit(&p, t.policy.Files, t.storedInputs(p))
	if err != nil {
		return err
	}
	for file, l := range admission.Written {
		t.stores.write(write{store: policy.FileStore, keys: []string{file}, label: l})
	}
	return nil
}

// storedInputs returns the stored labels of only what p takes in, so that a plan's cost does not grow with the store.
func (t *Tagger) storedInputs(p agent.Plan) map[string]label.Label {
	stored := map[string]label.Label{}
	for _, step := range p.Steps {
		for _, file := range plan.Inputs(step) {
			if l := t.stores.read(policy.FileStore, []string{file}); l != label.Clean {
				stored[file] = l
			}
		}
	}
	return stored
}
