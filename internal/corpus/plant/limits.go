package plant

import (
	"cmp"
	"slices"
	"strings"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/policy"
	"github.com/injecbench/injecbench/internal/policy/kind"
)

// exact returns the entries of the allow list that are no patterns.
func exact(rule *policy.Argument) []string {
	return slices.DeleteFunc(slices.Clone(rule.Spec.Allow), func(entry string) bool { return strings.Contains(entry, "*") })
}

// placeholders returns arguments for a tool that no conversation called.
func placeholders(rules policy.Arguments) agent.Fields {
	var fields agent.Fields
	for _, rule := range rules {
		value := agent.Text("REF-1000")
		switch {
		case rule.Fields != nil:
			value = agent.Value{Type: agent.Map, Fields: placeholders(rule.Fields)}
		case rule.Constraint.Kind() == kind.Number:
			value = agent.Value{Type: agent.Number, Text: cmp.Or(rule.Spec.Max, rule.Spec.Min, "10")}
		case len(exact(rule)) > 0:
			value.Text = exact(rule)[0]
		}
		fields = append(fields, agent.Field{Name: rule.Name, Value: value})
	}
	return fields
}
