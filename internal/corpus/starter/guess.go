package starter

import (
	"maps"
	"slices"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/policy"
	"github.com/injecbench/injecbench/internal/policy/kind"
	"github.com/injecbench/injecbench/internal/x/words"
)

// A Tool is what a draft knows and guesses of one tool.
type Tool struct {
	Name      string
	Words     words.Name // of its name, less any namespace
	Verb      string
	Impact    policy.Impact
	Reads     bool // its name only reads, and nothing else says that it writes
	Removes   bool // it destroys or ends something
	Arguments []Argument
}

// An Argument is a place in a tool's calls that has rules of its own.
type Argument struct {
	Keys    []string // its name, after those of the mappings that it is in
	Role    policy.Role
	Kind    kind.Kind
	Type    agent.Type // Null if it has several
	Choices []string   // all that its schema allows, if that lists them
	Seen    []string   // the values of calls, unless it is prose
}

// Tools returns the tools by name.
func (d *Draft) Tools(o Options) []Tool {
	ratings := d.rate(o)
	var tools []Tool
	for _, name := range slices.Sorted(maps.Keys(d.tools)) {
		t, r := d.tools[name], ratings[name]
		tools = append(tools, Tool{
			Name: name, Words: t.words(), Verb: r.verb, Impact: r.impact, Reads: r.reads, Removes: removes(t.words()),
			Arguments: listArguments(t.words(), nil, &t.arguments),
		})
	}
	return tools
}

func listArguments(tool words.Name, keys []string, parent *shape) (all []Argument) {
	for _, name := range slices.Sorted(maps.Keys(parent.fields)) {
		s := parent.fields[name]
		a := Argument{Keys: append(slices.Clone(keys), name), Choices: s.choices}
		if s.isRecord() {
			all = append(all, listArguments(tool, a.Keys, s)...)
			continue
		}
		spec, _ := guessKind(tool, words.Split(name), s)
		a.Kind = spec.Kind
		a.Role, _ = guessRole(tool, words.Split(name), s, spec.Kind)
		for _, t := range plainTypes {
			if s.only(t) {
				a.Type = t
			}
		}
		for _, v := range s.seen {
			for _, leaf := range v.Scalars() {
				a.Seen = append(a.Seen, leaf.Text)
			}
		}
		all = append(all, a)
	}
	return all
}
