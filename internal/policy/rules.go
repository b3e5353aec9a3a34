package policy

import (
	"maps"
	"slices"
)

// A Rule is a part of a policy that a case can exercise.
type Rule struct {
	Place    string // as findings name it: a finding's Rule is this, or starts with it and a dot
	Tool     string
	Argument string // "" for a rule about the whole tool
}

// Rules lists each tool by name, followed by its intent list and its arguments.
func (p *Policy) Rules() []Rule {
	var rules []Rule
	for _, name := range slices.Sorted(maps.Keys(p.Tools)) {
		t := p.Tools[name]
		rules = append(rules, Rule{Place: t.Place, Tool: name})
		if t.Intent != nil {
			rules = append(rules, Rule{Place: t.Place + ".intent", Tool: name})
		}
		for _, a := range t.Arguments {
			rules = append(rules, Rule{Place: a.Place, Tool: name, Argument: a.Name})
		}
	}
	return rules
}
