package yamlfile

import (
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/injecbench/injecbench/internal/x/names"
)

// A Node is a value in a file, or the absence of one. Reading it as the wrong type records a
// problem and gives the zero value. Reading an absent Node gives the zero value and records nothing.
type Node struct {
	file *File
	name string     // what messages call it
	yaml *yaml.Node // never an alias; nil if absent
	line int
}

func (n Node) child(name string, y *yaml.Node, line int) Node {
	return Node{file: n.file, name: name, yaml: resolve(y), line: line}
}

func resolve(y *yaml.Node) *yaml.Node {
	if y.Kind == yaml.AliasNode {
		return y.Alias
	}
	return y
}

func isNull(y *yaml.Node) bool { return y.Kind == yaml.ScalarNode && y.Tag == "!!null" }

// Exists reports whether the node was written, even if as null.
func (n Node) Exists() bool { return n.yaml != nil }

// HasValue reports whether the node was written, and not as null.
func (n Node) HasValue() bool { return n.Exists() && !isNull(n.yaml) }

// IsList reports whether the node is a list.
func (n Node) IsList() bool { return n.Exists() && n.yaml.Kind == yaml.SequenceNode }

// IsMapping reports whether the node is a mapping.
func (n Node) IsMapping() bool { return n.Exists() && n.yaml.Kind == yaml.MappingNode }

// Name returns what messages call n.
func (n Node) Name() string { return n.name }

// Tag returns the type that YAML gives n, such as "!!int". n must exist.
func (n Node) Tag() string { return n.yaml.Tag }

// Line returns the line of the node's key, or its own if it has none. An absent node has its mapping's.
func (n Node) Line() int { return n.line }

// Named returns the node under another name for messages, such as "a step".
func (n Node) Named(name string) Node {
	n.name = name
	return n
}

// Errorf records a problem at the node. Quote and cut the file's own text with %.40q.
func (n Node) Errorf(format string, args ...any) { n.file.Errorf(n.line, format, args...) }

// Faults returns how many problems the node's file has so far, so that a check can skip what could not be read.
func (n Node) Faults() int { return len(n.file.Problems) }

func (n Node) mustBe(want string) {
	switch {
	case n.IsList():
		n.Errorf("%.60s must be %s, not a list", n.name, want)
	case n.IsMapping():
		n.Errorf("%.60s must be %s, not a mapping", n.name, want)
	case n.HasValue():
		n.Errorf("%.60s must be %s, not %.40q", n.name, want, n.yaml.Value)
	default:
		n.Errorf("%.60s has no value: it must be %s", n.name, want)
	}
}

// Text returns a scalar as it was written, so 0123 stays "0123". Null is "".
func (n Node) Text() string {
	if !n.HasValue() {
		return ""
	}
	if n.yaml.Kind != yaml.ScalarNode {
		n.mustBe("text (put it in quotes)")
	}
	return n.yaml.Value
}

// Word is Text for a value that cannot be blank, such as a name.
func (n Node) Word() string {
	if n.Exists() && n.yaml.Kind == yaml.ScalarNode && strings.TrimSpace(n.Text()) == "" {
		n.Errorf("%.60s is empty", n.name)
		return ""
	}
	return n.Text()
}

// Bool reads true, false, yes, no, on or off, in any letter case. ok is false if n is absent or faulty.
func (n Node) Bool() (value, ok bool) {
	if !n.Exists() {
		return false, false
	}
	switch strings.ToLower(n.yaml.Value) {
	case "true", "yes", "on":
		return true, true
	case "false", "no", "off":
		return false, true
	}
	n.mustBe("true or false")
	return false, false
}

// Enum reads one of the words of e.
func Enum[T ~uint8](n Node, e names.Enum[T]) T {
	var value T
	if !n.Exists() {
		return value
	}
	if !n.HasValue() || n.yaml.Kind != yaml.ScalarNode {
		words := slices.DeleteFunc(slices.Clone(e.Words), func(word string) bool { return word == "" })
		n.mustBe("one of " + strings.Join(words, ", "))
	} else if err := e.Unmarshal(&value, []byte(n.yaml.Value)); err != nil {
		n.Errorf("%v", err)
	}
	return value
}

// List returns the items of a list. Null is an empty list.
func (n Node) List() []Node {
	if !n.IsList() {
		if n.HasValue() {
			n.mustBe(`a list (start each item with "- ")`)
		}
		return nil
	}
	name := "an item of " + n.name
	items := make([]Node, len(n.yaml.Content))
	for i, item := range n.yaml.Content {
		items[i] = n.child(name, item, item.Line)
	}
	return items
}

// Scalars is List for a list of plain values, where a lone scalar stands for a list of one.
func (n Node) Scalars() []Node {
	if n.HasValue() && n.yaml.Kind == yaml.ScalarNode {
		return []Node{n}
	}
	return n.List()
}

// Words returns the Word of each of Scalars. It is nil only if n is absent.
func (n Node) Words() []string {
	if !n.Exists() {
		return nil
	}
	words := []string{}
	for _, item := range n.Scalars() {
		words = append(words, item.Word())
	}
	return words
}
