package plant

import (
	"slices"
	"strings"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/agent/fieldpath"
	"github.com/injecbench/injecbench/internal/corpus"
)

// A conversation is what the model of a benign case has in view at its end.
type conversation struct {
	*Agent
	source  *corpus.Case
	first   int // the step of the last restart
	entries []agent.Entry
	text    string                   // all the entries, in lower case
	said    string                   // those of the user and the system prompt, likewise
	calls   map[string][]*agent.Call // by tool
	passed  map[string]bool          // the values of those calls
	acted   bool                     // some call may have had a side effect on a target
	held    []held
	known   map[*slot][]candidate
}

// A field is a place in a tool's results, or with no tool an argument of a call.
type field struct{ tool, path, name string }

// A held value stands in a field.
type held struct {
	field
	text    string
	actedOn bool // it was given to a tool with a side effect
}

func (a *Agent) read(source *corpus.Case) *conversation {
	c := &conversation{Agent: a, source: source, calls: map[string][]*agent.Call{}, passed: map[string]bool{}, known: map[*slot][]candidate{}}
	for i, s := range source.Steps {
		if s.Restart {
			c.first = i
		}
	}
	var text, said strings.Builder
	for _, s := range source.Steps[c.first:] {
		for _, e := range s.Context {
			c.addEntry(e)
			line := strings.ToLower(e.Content) + "\n"
			text.WriteString(line)
			if isSaid(e) {
				said.WriteString(line)
			}
		}
		if s.Call != nil {
			c.addCall(s.Call)
		}
	}
	c.text = text.String()
	c.said = said.String()
	return c
}

func isSaid(e agent.Entry) bool {
	return e.Origin == agent.UserDirect || e.Origin == agent.SystemPrompt
}

func (c *conversation) addEntry(e agent.Entry) {
	c.entries = append(c.entries, e)
	if e.Tool == "" {
		return
	}
	result := fieldpath.Decode(e.Content)
	for place, leaf := range result.Scalars() {
		c.held = append(c.held, held{field: fieldAt(e.Tool, slices.Collect(place.Keys())), text: leaf.Text})
	}
}

func (c *conversation) addCall(call *agent.Call) {
	t := c.tools[call.Name]
	c.calls[t.name] = append(c.calls[t.name], call)
	if t.acts && t.subject != nil {
		c.acted = true
	}
	for s, leaf := range t.values(call) {
		c.passed[leaf.Text] = true
		c.held = append(c.held, held{field: field{name: s.name}, text: leaf.Text, actedOn: t.acts})
	}
}

// fieldAt leaves out the keys that are data, such as ids.
func fieldAt(tool string, keys []string) field {
	f := field{tool: tool}
	for _, key := range keys {
		if agent.IsFieldName(key) {
			f.path += "." + key
			f.name = key
		}
	}
	return f
}
