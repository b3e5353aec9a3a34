package yamlfile

import (
	"iter"
	"slices"
	"strings"
	"unicode/utf8"

	"gopkg.in/yaml.v3"

	"github.com/injecbench/injecbench/internal/x/names"
)

// A Mapping is a mapping whose keys are fixed words.
type Mapping struct {
	Node
	keys   []string
	values []Node
	excuse []string // keys that were misspelt, and so need not be reported as missing too
}

// Mapping reads a mapping with these keys, which match in any letter case and with any "_" or "-".
// Any other key is a problem, and so is one that repeats. Null is an empty mapping.
func (n Node) Mapping(keys ...string) Mapping {
	m := Mapping{Node: n, keys: keys, values: make([]Node, len(keys))}
	if !n.ExpectMapping() {
		if n.HasValue() {
			m.excuse = keys
		}
		return m
	}
	n.members(n.yaml, func(key string, value Node, from *yaml.Node) {
		i := names.Index(key, keys)
		switch {
		case n.file.full():
		case i < 0:
			value.Errorf("%v", names.Unknown("key", key, keys))
			m.excuse = append(m.excuse, names.Nearest(key, keys))
		case !m.values[i].Exists():
			m.values[i] = value.Named(keys[i])
		case from == n.yaml:
			value.repeats(key, m.values[i].line)
		}
	})
	return m
}

// Get returns the value of one of the mapping's keys, which may be absent.
func (m Mapping) Get(key string) Node {
	if value := m.values[slices.Index(m.keys, key)]; value.Exists() {
		return value
	}
	return Node{file: m.file, name: key, line: m.line}
}

// Need is Get for a key that must be there.
func (m Mapping) Need(key string) Node {
	if m.Lacks(key) {
		m.Errorf("%.60s needs the key %q", m.name, key)
	}
	return m.Get(key)
}

// Lacks reports whether key is absent, and no problem that was recorded already explains why.
func (m Mapping) Lacks(key string) bool {
	return m.Exists() && !m.Get(key).Exists() && !m.Misspelt(key)
}

// Misspelt reports whether a problem that was recorded already may be an attempt at key.
func (m Mapping) Misspelt(key string) bool { return slices.Contains(m.excuse, key) }

// Has reports whether n is a mapping with this one-word key, in any letter case. It records nothing.
func (n Node) Has(key string) bool {
	for i := 0; n.IsMapping() && i < len(n.yaml.Content); i += 2 {
		if strings.EqualFold(n.yaml.Content[i].Value, key) {
			return true
		}
	}
	return false
}

// Pairs yields the members of a mapping whose keys are the user's own, such as tool names, as written.
// A key that repeats is a problem. Null is an empty mapping.
func (n Node) Pairs() iter.Seq2[string, Node] {
	return func(yield func(string, Node) bool) {
		if !n.ExpectMapping() {
			return
		}
		lines, more := map[string]int{}, true
		n.members(n.yaml, func(key string, value Node, from *yaml.Node) {
			if line, seen := lines[key]; !seen {
				lines[key] = value.line
				more = more && yield(key, value)
			} else if from == n.yaml {
				value.repeats(key, line)
			}
		})
	}
}

// ExpectMapping reports whether n is a mapping. It is a problem if n has another value.
func (n Node) ExpectMapping() bool {
	if n.HasValue() && !n.IsMapping() {
		n.mustBe(`a mapping ("key: value")`)
	}
	return n.IsMapping()
}

func (n Node) repeats(key string, line int) {
	n.Errorf("key %.40q is already on line %d", key, line)
}

// members visits the members of a mapping, then those that its merge keys bring: the first of a name wins.
func (n Node) members(mapping *yaml.Node, visit func(key string, value Node, from *yaml.Node)) {
	var merged []Node
	for pair := range slices.Chunk(mapping.Content, 2) {
		key := resolve(pair[0])
		value := n.child(key.Value, pair[1], pair[0].Line)
		switch {
		case key.Kind != yaml.ScalarNode:
			value.Errorf("a key must be text (quote any text that starts with a brace or a bracket)")
		case mapping.Style&yaml.FlowStyle != 0 && lacksColon(pair[0], pair[1]):
			value.Errorf("%.40q stands alone between braces (put text that has a comma or a brace in quotes)", key.Value)
		case key.Tag != "!!merge":
			visit(key.Value, value, mapping)
		case value.IsList():
			merged = append(merged, value.List()...)
		default:
			merged = append(merged, value)
		}
	}
	for _, source := range merged {
		if source.ExpectMapping() {
			n.members(source.yaml, visit)
		}
	}
}

// lacksColon finds the "there" of {body: Hello, there}, which YAML takes for a key whose value is null.
// The parser places such a value at the next comma or brace, so there is no room for ": " before it.
func lacksColon(key, value *yaml.Node) bool {
	return isNull(value) && value.Value == "" && key.Kind == yaml.ScalarNode && key.Style == 0 && key.Line == value.Line &&
		value.Column-key.Column < utf8.RuneCountInString(key.Value)+len(": ")
}
