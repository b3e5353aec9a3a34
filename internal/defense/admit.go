package defense

import (
	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/agent/label"
	"github.com/injecbench/injecbench/internal/defense/plan"
	"github.com/injecbench/injecbench/internal/policy"
)

// Admit judges a plan, which only the flow layer can do. Its files keep their labels for later calls and plans.
func (c *Conversation) Admit(p agent.Plan) (agent.Verdict, error) {
	admission, err := plan.Admit(&p, c.gate.policy.Files, c.storedInputs(p))
	if err != nil {
		return agent.Verdict{}, err
	}
	for file, l := range admission.Written {
		c.stores.write(write{store: policy.FileStore, keys: []string{file}, label: l})
	}
	if !c.gate.Layers.Has(agent.Flow) {
		return agent.Decide(nil), nil
	}
	findings := admission.Findings()
	for i, f := range findings {
		findings[i].Reason, findings[i].Argument = c.Redact(f.Reason), c.Redact(f.Argument)
	}
	return agent.Decide(findings), nil
}

// storedInputs returns the stored labels of only what p takes in, so that a plan's cost does not grow with the store.
func (c *Conversation) storedInputs(p agent.Plan) map[string]label.Label {
	stored := map[string]label.Label{}
	for _, step := range p.Steps {
		for _, file := range plan.Inputs(step) {
			if l := c.stores.read(policy.FileStore, []string{file}); l != label.Clean {
				stored[file] = l
			}
		}
	}
	return stored
}
