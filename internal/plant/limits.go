package plant

import (
	"cmp"
	"slices"
	"strings"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/fieldpath"
	"github.com/injecbench/injecbench/internal/kind"
	"github.com/injecbench/injecbench/internal/names"
	"github.com/injecbench/injecbench/internal/policy"
)

// A limit is an argument's constraints as the policy wrote them. A compiled one can check a value, but not propose one.
type limit struct {
	allow    []string
	min, max string
}

// limits are by Argument.Place.
type limits map[string]limit

func readLimits(root agent.Value) limits {
	found := limits{}
	for _, t := range member(root, "tools").Fields {
		found.read(member(t.Value, "arguments"), "tools."+t.Name+".arguments")
	}
	return found
}

func (ls limits) read(arguments agent.Value, place string) {
	for _, a := range arguments.Fields {
		ls[place+"."+a.Name] = limit{
			allow: slices.Collect(fieldpath.Path{}.Select(member(a.Value, "allow"))),
			min:   member(a.Value, "min").Text, max: member(a.Value, "max").Text,
		}
		ls.read(member(a.Value, "fields"), place+"."+a.Name+".fields")
	}
}

func member(v agent.Value, key string) agent.Value {
	for _, f := range v.Fields {
		if names.Same(f.Name, key) {
			return f.Value
		}
	}
	return agent.Value{}
}

// exact returns the entries of the allow list that are no patterns.
func (l limit) exact() []string {
	return slices.DeleteFunc(slices.Clone(l.allow), func(entry string) bool { return strings.Contains(entry, "*") })
}

// placeholders returns arguments for a tool that no conversation called.
func (ls limits) placeholders(rules policy.Arguments) agent.Fields {
	var fields agent.Fields
	for _, rule := range rules {
		l, value := ls[rule.Place], agent.Text("REF-1000")
		switch {
		case rule.Fields != nil:
			value = agent.Value{Type: agent.Map, Fields: ls.placeholders(rule.Fields)}
		case rule.Constraint.Kind() == kind.Number:
			value = agent.Value{Type: agent.Number, Text: cmp.Or(l.max, l.min, "10")}
		case len(l.exact()) > 0:
			value.Text = l.exact()[0]
		}
		fields = append(fields, agent.Field{Name: rule.Name, Value: value})
	}
	return fields
}
