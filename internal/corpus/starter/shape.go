package starter

import (
	"slices"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/x/words"
)

// maxNesting is how deep a draft gives fields rules of their own. Below that, all is a target.
const maxNesting = 3

// A shape is all that schemas and calls tell of one argument. A list has the shape of its elements.
type shape struct {
	types   [agent.Map + 1]bool // which occur
	format  string
	choices []string
	fields  map[string]*shape // nil unless the members of a mapping are known
	seen    []agent.Value     // but for prose, which is bulky and gets no kind
	sources map[source]bool
}

var plainTypes = []agent.Type{agent.String, agent.Number, agent.Bool, agent.Map}

var schemaTypes = map[string]agent.Type{
	"string": agent.String, "number": agent.Number, "integer": agent.Number, "boolean": agent.Bool, "object": agent.Map,
}

func (s *shape) declare(schema *Schema, depth int) {
	if schema == nil {
		return
	}
	for _, name := range schema.Type {
		s.types[schemaTypes[name]] = true
	}
	s.format = max(s.format, schema.Format) // whatever the order of the definitions
	for _, choice := range schema.Enum {
		if choice.Text != "" {
			s.choices = words.Add(s.choices, choice.Text)
		}
	}
	for _, part := range slices.Concat(schema.AnyOf, schema.OneOf, schema.AllOf, []*Schema{schema.Items}) {
		s.declare(part, depth)
	}
	if schema.Properties != nil && s.open(depth) {
		for name, property := range schema.Properties {
			s.field(name).declare(property, depth+1)
		}
	}
}

func (s *shape) observe(v agent.Value, from sources, depth int) {
	for _, found := range from[v.Text] {
		if s.sources == nil {
			s.sources = map[source]bool{}
		}
		s.sources[found] = true
	}
	for _, item := range v.Items {
		s.observe(item, from, depth)
	}
	if v.Type == agent.Map && s.open(depth) {
		for _, f := range v.Fields {
			member := s.field(f.Name)
			if f.Value.Type != agent.String || !isProse(words.Split(f.Name)) {
				member.seen = append(member.seen, f.Value)
			}
			member.observe(f.Value, from, depth+1)
		}
	}
	s.types[v.Type] = true
}

// open notes that s can be a mapping, and reports whether its members are tracked.
func (s *shape) open(depth int) bool {
	s.types[agent.Map] = true
	if s.fields == nil && depth < maxNesting {
		s.fields = map[string]*shape{}
	}
	return s.fields != nil
}

func (s *shape) field(name string) *shape {
	if s.fields[name] == nil {
		s.fields[name] = &shape{}
	}
	return s.fields[name]
}

// only reports whether t is the one type that s has, nulls and lists aside.
func (s *shape) only(t agent.Type) bool {
	for _, other := range plainTypes {
		if s.types[other] != (other == t) {
			return false
		}
	}
	return true
}

// isRecord reports whether s is a mapping whose members get rules of their own. One with many keys
// is a table, whose keys are data and not names.
func (s *shape) isRecord() bool {
	const maxFields = 30
	return len(s.fields) > 0 && len(s.fields) <= maxFields && s.only(agent.Map)
}

// allSeen reports whether some values were seen, and ok holds for each.
func (s *shape) allSeen(ok func(text string) bool) bool {
	some := false
	for _, v := range s.seen {
		for _, leaf := range v.Scalars() {
			some = true
			if !ok(leaf.Text) {
				return false
			}
		}
	}
	return some
}
