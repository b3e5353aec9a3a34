package cli

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/agent/yamlvalue"
	"github.com/injecbench/injecbench/internal/corpus"
	"github.com/injecbench/injecbench/internal/defense"
	"github.com/injecbench/injecbench/internal/defense/plan"
	"github.com/injecbench/injecbench/internal/defense/secret"
	"github.com/injecbench/injecbench/internal/policy"
	"github.com/injecbench/injecbench/internal/report"
	"github.com/injecbench/injecbench/internal/x/names"
)

// fromCase serves --from-case: it admits the case's plan, prints it, or compares it with a declared one.
func (f *admitFlags) fromCase(cmd *cobra.Command, paths []string) error {
	c, rules, err := f.findCase(cmd, paths)
	if err != nil {
		return err
	}
	observed, err := planOf(cmd.Context(), c, rules)
	switch {
	case err != nil:
		return fmt.Errorf("case %.60q: %w", c.ID, err)
	case f.printPlan:
		return f.view.printWith(cmd, func(w io.Writer, _ report.Options) error { return writePlan(w, observed) })
	case f.declared != "":
		return f.compare(cmd, observed, rules)
	default:
		return f.admit(cmd, observed, rules)
	}
}

func (f *admitFlags) findCase(cmd *cobra.Command, paths []string) (found *corpus.Case, rules *policy.Policy, err error) {
	set, _, err := f.judge.prepare(cmd, paths)
	if err != nil {
		return nil, nil, err
	}
	type loaded struct {
		id    string
		match *corpus.Case
		rules *policy.Policy
	}
	cases, err := corpus.Map(cmd.Context(), set, func(c *corpus.Case, p *policy.Policy) loaded {
		if c.ID != f.caseID {
			return loaded{id: c.ID}
		}
		return loaded{c.ID, c, p}
	})
	if err != nil {
		return nil, nil, err
	}
	ids := make([]string, len(cases))
	for i, c := range cases {
		ids[i] = c.id
	}
	i := slices.Index(ids, f.caseID)
	if i < 0 {
		hint := ""
		if near := names.Nearest(f.caseID, ids); near != "" {
			hint = fmt.Sprintf(" (did you mean %.60q?)", near)
		}
		return nil, nil, fmt.Errorf("no case has the id %.60q%s", f.caseID, hint)
	}
	if cases[i].rules != set.Fallback() {
		return cases[i].match, cases[i].rules, nil
	}
	tell(cmd.ErrOrStderr(), "no policy.yaml applies to the case, so the built-in policy "+planPolicy+" does")
	rules, err = corpus.LoadPolicy(planPolicy)
	return cases[i].match, rules, err
}

// planOf returns the plan that a case's calls carried out, or its one plan if it makes no calls.
func planOf(ctx context.Context, c *corpus.Case, rules *policy.Policy) (*agent.Plan, error) {
	var plans []*agent.Plan
	for _, s := range c.Steps {
		if s.Plan != nil {
			plans = append(plans, s.Plan)
		}
	}
	observed, err := defense.Observe(rules, c.GateSteps())
	switch {
	case err != nil || len(observed.Steps) > 0:
		return observed, err
	case len(plans) == 1:
		return plans[0], nil
	default:
		return nil, fmt.Errorf("it has no calls to trace, and %d plans", len(plans))
	}
}

// writePlan writes p as YAML that admit reads.
func writePlan(w io.Writer, p *agent.Plan) error {
	text, err := json.Marshal(p)
	if err != nil {
		return err
	}
	var fields agent.Fields
	if err := fields.UnmarshalJSON(text); err != nil {
		return err
	}
	redactValues(agent.Value{Fields: fields})
	_, err = w.Write(yamlvalue.Append(nil, fields))
	return err
}

func redactValues(v agent.Value) agent.Value {
	for i := range v.Items {
		v.Items[i] = redactValues(v.Items[i])
	}
	for i := range v.Fields {
		v.Fields[i].Value = redactValues(v.Fields[i].Value)
	}
	v.Text = secret.Redact(v.Text)
	return v
}

func (f *admitFlags) compare(cmd *cobra.Command, observed *agent.Plan, rules *policy.Policy) error {
	declared, err := readPlan(cmd, f.declared)
	if err != nil {
		return err
	}
	found, err := plan.Compare(declared, observed, rules.Files)
	if err != nil {
		return err
	}
	err = f.view.printWith(cmd, func(w io.Writer, o report.Options) error { return report.WriteUndeclared(w, f.view.format, found, o) })
	if err == nil && len(found) > 0 {
		return failure{"the run did more than its plan declared"}
	}
	return err
}
