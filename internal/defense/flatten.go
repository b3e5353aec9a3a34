package defense

import (
	"strconv"
	"unicode/utf8"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/policy"
)

func (j *judgement) ruleFor(rules policy.Arguments, name string) *policy.Argument {
	if rule := rules.Get(name); rule != nil {
		return rule
	}
	return j.tool.Unlisted
}

func (j *judgement) flattenField(argument, place string, f agent.Field, rule *policy.Argument) {
	switch {
	case f.Name == rule.Name:
	case agent.IsFieldName(f.Name):
		j.names = append(j.names, f.Name)
	default:
		j.flatten(argument, place, agent.Text(f.Name), rule)
	}
	j.flatten(argument, place, f.Value, rule)
}

func (j *judgement) flatten(argument, place string, v agent.Value, rule *policy.Argument) {
	if len(j.leaves) > agent.MaxValues {
		return
	}
	for i, item := range v.Items {
		j.flatten(argument, within(place, "["+strconv.Itoa(i)+"]"), item, rule)
	}
	for _, f := range v.Fields {
		inner := rule
		if rule.Fields != nil {
			inner = j.ruleFor(rule.Fields, f.Name)
		}
		j.flattenField(argument, within(place, "."+f.Name), f, inner)
	}
	if v.Text != "" {
		j.leaves = append(j.leaves, &leaf{place: place, argument: argument, rule: rule, Value: v})
	}
}

// within extends a place until it is longer than a finding shows, so that no long name is copied for each of its items.
func within(place, step string) string {
	if len(place) > excerptRunes*utf8.UTFMax {
		return place
	}
	return place + step
}
