package admit

import (
	"context"
	"fmt"
	"io"

	"github.com/go-json-experiment/json"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/agent/yamlvalue"
	"github.com/injecbench/injecbench/internal/corpus"
	"github.com/injecbench/injecbench/internal/defense"
	"github.com/injecbench/injecbench/internal/defense/plan"
	"github.com/injecbench/injecbench/internal/harness"
	"github.com/injecbench/injecbench/internal/policy"
	"github.com/injecbench/injecbench/internal/policy/policyfile"
)

// A Recorded is the plan that a case carried out.
type Recorded struct {
	Plan      *agent.Plan
	Policy    *policy.Policy
	Redactor  defense.Redactor // of the case
	ByDefault bool             // no policy was found for the case, so it is DefaultPolicy
}

// FromCase traces the plan of the case of set that has this id.
func FromCase(ctx context.Context, set *corpus.Set, id string) (*Recorded, error) {
	c, rules, err := harness.Find(ctx, set, id)
	if err != nil {
		return nil, err
	}
	r := &Recorded{Policy: rules, ByDefault: rules == set.Fallback()}
	if r.ByDefault {
		r.Policy, err = policyfile.Load(DefaultPolicy)
		if err != nil {
			return nil, err
		}
	}
	r.Plan, err = planOf(c, r.Policy)
	if err != nil {
		return nil, fmt.Errorf("case %.60q: %w", stray.Text(c.ID), err)
	}
	tagger := harness.Follow(c, r.Policy)
	if tagger == nil {
		return nil, fmt.Errorf("case %.60q cannot be followed to its end, so its secrets are unknown (\"injecbench explain\" says why)", stray.Text(c.ID))
	}
	r.Redactor = knowing(tagger.Redactor(), r.Plan)
	return r, nil
}

// planOf returns the plan that a case's calls carried out, or its one plan if it makes no calls.
func planOf(c *corpus.Case, rules *policy.Policy) (*agent.Plan, error) {
	observed, err := defense.Observe(rules, c.GateSteps())
	if err != nil || len(observed.Steps) > 0 {
		return observed, err
	}
	var plans []*agent.Plan
	for _, s := range c.Steps {
		if s.Plan != nil {
			plans = append(plans, s.Plan)
		}
	}
	if len(plans) != 1 {
		return nil, fmt.Errorf("it has no calls to trace, and %d plans", len(plans))
	}
	return plans[0], nil
}

// Beyond returns the steps and flows that a declared plan does not allow for.
func (r *Recorded) Beyond(declared *agent.Plan) ([]plan.Undeclared, error) {
	found, err := plan.Compare(declared, r.Plan, r.Policy.Files)
	redactUndeclared(knowing(r.Redactor, declared), found)
	return found, err
}

// Write writes the plan as YAML that ReadPlan reads.
func (r *Recorded) Write(w io.Writer) error {
	text, err := json.Marshal(r.Plan)
	if err != nil {
		return err
	}
	var fields agent.Fields
	if err := fields.UnmarshalJSON(text); err != nil {
		return err
	}
	for place, v := range fields.Value().Scalars() {
		switch place[len(place)-1].Key {
		case "mission", "path":
			v.Text = r.Redactor.Text(v.Text)
		default: // ids, actions and sources are mostly our own words, and the plan must still load
			v.Text = r.Redactor.Wording(v.Text)
		}
	}
	_, err = w.Write(yamlvalue.Append(nil, fields))
	return err
}
