// Package yamlvalue reads and writes an [agent.Value] as YAML.
package yamlvalue

import (
	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/x/yamlfile"
)

// maxValues limits the members of one Value, which aliases can make far larger than its file.
const maxValues = 1_000_000

// Read reads any value, keeping its order and spelling. Only true and false are booleans, and a date is text.
// It is a problem if the value is deeper than agent.MaxDepth, or holds more text than agent.MaxEntryBytes.
func Read(n yamlfile.Node) agent.Value {
	var size valueSize
	v := size.read(n, 0)
	switch {
	case size.depth > agent.MaxDepth:
		n.Errorf("%.60s is nested deeper than the limit of %d", n.Name(), agent.MaxDepth)
	case size.bytes > agent.MaxEntryBytes:
		n.Errorf("%.60s is larger than the limit of %d MiB", n.Name(), agent.MaxEntryBytes>>20)
	case size.values > maxValues:
		n.Errorf("%.60s holds more than the limit of %d values", n.Name(), maxValues)
	default:
		return v
	}
	return agent.Value{}
}

// Fields is Read for a mapping. Null is an empty one.
func Fields(n yamlfile.Node) agent.Fields {
	if !n.ExpectMapping() {
		return nil
	}
	return Read(n).Fields
}

// Fits reports whether Read would take v.
func Fits(v agent.Value) bool {
	var size valueSize
	size.measure(v, 0)
	return !size.exceeded()
}

type valueSize struct{ depth, bytes, values int }

func (s *valueSize) exceeded() bool {
	return s.depth > agent.MaxDepth || s.bytes > agent.MaxEntryBytes || s.values > maxValues
}

func (s *valueSize) count(depth int) {
	s.depth = max(s.depth, depth)
	s.values++
}

func (s *valueSize) measure(v agent.Value, depth int) {
	s.count(depth)
	s.bytes += len(v.Text)
	for _, item := range v.Items {
		s.measure(item, depth+1)
	}
	for _, f := range v.Fields {
		s.bytes += len(f.Name)
		s.measure(f.Value, depth+1)
	}
}

func (s *valueSize) read(n yamlfile.Node, depth int) agent.Value {
	s.count(depth)
	switch {
	case !n.HasValue() || s.exceeded():
		return agent.Value{}
	case n.IsList():
		list := agent.Value{Type: agent.List}
		for _, item := range n.List() {
			list.Items = append(list.Items, s.read(item.Named(n.Name()), depth+1))
			if s.exceeded() {
				break
			}
		}
		return list
	case n.IsMapping():
		mapping := agent.Value{Type: agent.Map}
		for key, member := range n.Pairs() {
			s.bytes += len(key)
			mapping.Fields = append(mapping.Fields, agent.Field{Name: key, Value: s.read(member, depth+1)})
		}
		return mapping
	}
	s.bytes += len(n.Text())
	switch {
	case isNumber(n.Tag()):
		return agent.Value{Type: agent.Number, Text: n.Text()}
	case n.Tag() == "!!bool":
		return agent.Value{Type: agent.Bool, Text: n.Text()}
	default:
		return agent.Text(n.Text())
	}
}

func isNumber(tag string) bool { return tag == "!!int" || tag == "!!float" }
