package policy

import "github.com/injecbench/injecbench/internal/agent"

// RuleAt returns the rules for the value at a place in a call's arguments.
func (t *Tool) RuleAt(place agent.Place) *Argument {
	rule := t.Unlisted
	rules := t.Arguments
	for key := range place.Keys() {
		rule = rules.Get(key)
		if rule == nil {
			return t.Unlisted
		}
		if rule.Fields == nil {
			break
		}
		rules = rule.Fields
	}
	return rule
}
