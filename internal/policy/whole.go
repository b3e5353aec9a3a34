package policy

import (
	"slices"

	"github.com/injecbench/injecbench/internal/agent"
)

// Whole returns a copy of fields in which each list of the words of a command is the command line, which is one value.
func (as Arguments) Whole(fields agent.Fields) agent.Fields {
	fields = slices.Clone(fields)
	for i, f := range fields {
		rule := as.Get(f.Name)
		switch {
		case rule == nil:
		case rule.Fields != nil:
			fields[i].Value.Fields = rule.Fields.Whole(f.Value.Fields)
		default:
			fields[i].Value = rule.Constraint.Whole(f.Value)
		}
	}
	return fields
}
