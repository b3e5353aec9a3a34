// Package yamldoc writes commented YAML for people to edit, and carries later changes into what they made of it.
package yamldoc

import (
	"bytes"
	"errors"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"
)

// Mapping returns an empty mapping.
func Mapping(style yaml.Style) *yaml.Node { return &yaml.Node{Kind: yaml.MappingNode, Style: style} }

// Scalar quotes all but plain names, since the encoder leaves some that YAML acts on, such as <<, bare.
func Scalar(text string) *yaml.Node {
	n := &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: strings.ToValidUTF8(text, "\uFFFD")}
	if strings.TrimLeft(strings.ToLower(text), "abcdefghijklmnopqrstuvwxyz0123456789_-./") != "" {
		n.Style = yaml.DoubleQuotedStyle
	}
	return n
}

// True returns that boolean.
func True() *yaml.Node { return &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!bool", Value: "true"} }

// List returns a list of texts, on one line.
func List(items ...string) *yaml.Node {
	n := &yaml.Node{Kind: yaml.SequenceNode, Style: yaml.FlowStyle}
	for _, item := range items {
		n.Content = append(n.Content, Scalar(item))
	}
	return n
}

// Put gives key a value in the mapping m, in the place of any that it had.
func Put(m *yaml.Node, key string, value *yaml.Node, comment string) {
	value.LineComment = comment
	if i := index(m, key); i >= 0 {
		m.Content[i+1] = value
		return
	}
	m.Content = append(m.Content, Scalar(key), value)
}

// Get returns the value of key in the mapping m, or nil.
func Get(m *yaml.Node, key string) *yaml.Node {
	if i := index(m, key); i >= 0 {
		return m.Content[i+1]
	}
	return nil
}

// Remove takes key out of the mapping m.
func Remove(m *yaml.Node, key string) {
	if i := index(m, key); i >= 0 {
		m.Content = slices.Delete(m.Content, i, i+2)
	}
}

func index(m *yaml.Node, key string) int {
	for i := 0; i < len(m.Content); i += 2 {
		if m.Content[i].Value == key {
			return i
		}
	}
	return -1
}

// Encode writes a document below a header, which is comment lines.
func Encode(header string, root *yaml.Node) ([]byte, error) {
	text := bytes.NewBufferString(header)
	encoder := yaml.NewEncoder(text)
	encoder.SetIndent(2)
	err := errors.Join(encoder.Encode(root), encoder.Close())
	return text.Bytes(), err
}
