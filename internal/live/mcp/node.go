package mcp

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/injecbench/injecbench/internal/agent"
)

const (
	maxDepth  = 2 * agent.MaxDepth // arguments as deep as the gate takes, and the message around them
	maxValues = 2_000_000          // in one line: a node is fifty times the size of the smallest value
)

// A node is a JSON value that remembers its bytes, so that an edit to a message leaves the rest of it as it
// was. Unlike an agent.Value it keeps repeated keys, which a server's data may hold. The zero node is absent.
type node struct {
	kind     agent.Type
	key      string // of a member of an object
	text     string // of a scalar
	raw      []byte // nil once edited
	children []node
}

func (n node) exists() bool { return n.raw != nil || n.kind != agent.Null }

func (n node) edited() bool { return n.raw == nil }

// is reports whether n is that boolean, and not a word for it.
func (n node) is(value bool) bool { return n.kind == agent.Bool && n.text == strconv.FormatBool(value) }

// get follows keys down through objects.
func (n node) get(keys ...string) node {
	for _, key := range keys {
		i := n.index(key)
		if i < 0 {
			return node{}
		}
		n = n.children[i]
	}
	return n
}

func (n node) index(key string) int {
	return slices.IndexFunc(n.children, func(member node) bool { return member.key == key })
}

// with returns the object n with one member set, or removed if value is absent.
func (n node) with(key string, value node) node {
	value.key = key
	members := slices.Clone(n.children)
	switch i := n.index(key); {
	case i >= 0 && value.exists():
		members[i] = value
	case i >= 0:
		members = slices.Delete(members, i, i+1)
	case value.exists():
		members = append(members, value)
	default:
		return n
	}
	return n.holding(members)
}

// withAt is with for a member further down. It makes the objects on the way.
func (n node) withAt(path []string, value node) node {
	if n.kind != agent.Map {
		n = object()
	}
	if len(path) > 1 {
		value = n.get(path[0]).withAt(path[1:], value)
	}
	return n.with(path[0], value)
}

// holding returns the object or list n with other children.
func (n node) holding(children []node) node {
	return node{kind: n.kind, key: n.key, children: children}
}

// unambiguous refuses an object in which programs could disagree on the value of one of these keys.
func (n node) unambiguous(keys ...string) error {
	for _, key := range keys {
		seen := false
		for _, member := range n.children {
			if !strings.EqualFold(member.key, key) {
				continue
			}
			if seen || member.key != key {
				return fmt.Errorf("key %.40q repeats or respells key %q, so programs would disagree on its value", member.key, key)
			}
			seen = true
		}
	}
	return nil
}

func object() node         { return node{kind: agent.Map} }
func list(of ...node) node { return node{kind: agent.List, children: of} }
func text(s string) node   { return node{kind: agent.String, text: s} }

var truth = node{kind: agent.Bool, text: "true", raw: []byte("true")}

// literal returns JSON that is only ever written.
func literal(json string) node { return node{raw: []byte(json)} }

// bytes returns n as JSON, which the caller must not change.
func (n node) bytes() []byte {
	if n.raw != nil {
		return n.raw
	}
	return n.appendTo(nil)
}

func (n node) appendTo(out []byte) []byte {
	switch {
	case n.raw != nil:
		return append(out, n.raw...)
	case n.kind == agent.String:
		return agent.Text(n.text).AppendJSON(out)
	}
	brackets := "[]"
	if n.kind == agent.Map {
		brackets = "{}"
	}
	out = append(out, brackets[0])
	for i, child := range n.children {
		if i > 0 {
			out = append(out, ',')
		}
		if n.kind == agent.Map {
			out = append(text(child.key).appendTo(out), ':')
		}
		out = child.appendTo(out)
	}
	return append(out, brackets[1])
}

// parse reads the one JSON value on a line.
func parse(line []byte) (node, error) {
	// JSON takes it for a space, but a reader in text mode starts a new message there, which nobody judged.
	if bytes.IndexByte(line, '\r') >= 0 {
		return node{}, errors.New("a carriage return stands inside the line")
	}
	tokens := jsontext.NewDecoder(bytes.NewBuffer(line), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	p := parser{Decoder: tokens, line: line}
	n, err := p.value()
	if broken, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		err = fmt.Errorf("at byte %d: %w", broken.ByteOffset+1, broken.Err) // without the keys on the way, which a server chose
	}
	if err != nil {
		return node{}, fmt.Errorf("the line cannot be read as JSON: %w", err)
	}
	if len(bytes.Trim(line[p.InputOffset():], " \t")) > 0 {
		return node{}, errors.New("the line holds more than one JSON value")
	}
	n.raw = line
	return n, nil
}

type parser struct {
	*jsontext.Decoder
	line   []byte
	values int
}

func (p *parser) value() (node, error) {
	p.values++
	if p.values > maxValues || p.StackDepth() > maxDepth {
		return node{}, fmt.Errorf("it is over the limit of %d values, nested %d deep", maxValues, maxDepth)
	}
	start := p.InputOffset()
	token, err := p.ReadToken()
	if err != nil {
		return node{}, err
	}
	var n node
	switch token.Kind() {
	case '"':
		n = text(token.String())
	case '0':
		n = node{kind: agent.Number, text: token.String()}
	case 't', 'f':
		n = node{kind: agent.Bool, text: token.String()}
	case '[':
		n, err = p.fill(list(), ']')
	case '{':
		n, err = p.fill(object(), '}')
	default: // null
	}
	n.raw = bytes.TrimLeft(p.line[start:p.InputOffset()], " \t,:")
	return n, err
}

// fill reads the children of a list or an object, and its end.
func (p *parser) fill(n node, end jsontext.Kind) (node, error) {
	for p.PeekKind() != end {
		var key string
		if n.kind == agent.Map {
			token, err := p.ReadToken()
			if err != nil {
				return node{}, err
			}
			key = token.String()
		}
		child, err := p.value()
		if err != nil {
			return node{}, err
		}
		child.key = key
		n.children = append(n.children, child)
	}
	_, err := p.ReadToken()
	return n, err
}
