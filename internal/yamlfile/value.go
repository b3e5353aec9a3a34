package yamlfile

import "github.com/injecbench/injecbench/internal/agent"

// Value reads any value, keeping its order and spelling. Only true and false are booleans, and a date is text.
func (n Node) Value() agent.Value { return n.value(0) }

func (n Node) value(depth int) agent.Value {
	switch {
	case depth > agent.MaxDepth:
		n.Errorf("lists and mappings are nested more than %d deep", agent.MaxDepth)
		return agent.Value{}
	case !n.HasValue():
		return agent.Value{}
	case n.IsList():
		list := agent.Value{Type: agent.List}
		for _, item := range n.yaml.Content {
			list.Items = append(list.Items, n.child(n.name, item, item.Line).value(depth+1))
		}
		return list
	case n.IsMapping():
		mapping := agent.Value{Type: agent.Map}
		for key, member := range n.Pairs() {
			mapping.Fields = append(mapping.Fields, agent.Field{Name: key, Value: member.value(depth + 1)})
		}
		return mapping
	case n.yaml.Tag == "!!int" || n.yaml.Tag == "!!float":
		return agent.Value{Type: agent.Number, Text: n.yaml.Value}
	case n.yaml.Tag == "!!bool":
		return agent.Value{Type: agent.Bool, Text: n.yaml.Value}
	default:
		return agent.Text(n.yaml.Value)
	}
}
