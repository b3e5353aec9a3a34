// Package jsonlog reads JSON as programs log it and people save it: a record at a time, out of files of any size.
package jsonlog

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// A Node is a JSON value as it was written, with an index of what it holds. Logs are unions within
// unions, so a reader asks what is there, and text that nobody asks for is never decoded.
// The zero Node is an absent value, and every method takes it.
type Node struct {
	key      string
	raw      string
	children []Node
}

// Limits on one record. The index takes some 60 bytes for a value that can be written in two.
const (
	MaxBytes  = 128 << 20
	maxValues = 4_000_000
)

// ErrTooLarge refuses a record past the limits.
var ErrTooLarge = fmt.Errorf("more than %d MiB or %d values in one JSON object: write each conversation on a line of its own, or as an element of a list",
	MaxBytes>>20, maxValues)

// halfPairs lets half a surrogate pair pass as U+FFFD: JavaScript writes one when it cuts a string.
// Bytes that are not UTF-8 are refused apart.
var halfPairs = jsontext.AllowInvalidUTF8(true)

// Parse indexes one JSON value. It refuses a key that repeats.
func Parse(data []byte) (Node, error) {
	if len(data) > MaxBytes {
		return Node{}, ErrTooLarge
	}
	if _, err := checkUTF8(data); err != nil {
		return Node{}, err
	}
	x := indexer{text: string(data), tokens: jsontext.NewDecoder(bytes.NewBuffer(data), halfPairs)}
	n, err := x.value()
	if err != nil {
		return Node{}, err
	}
	if _, err := x.tokens.ReadToken(); !errors.Is(err, io.EOF) {
		return Node{}, errors.New("more follows the JSON value")
	}
	return n, nil
}

type indexer struct {
	text   string
	tokens *jsontext.Decoder
	stack  []Node // the children of the lists and objects that are open
	values int
}

func (x *indexer) value() (Node, error) {
	x.values++
	if x.values > maxValues {
		return Node{}, ErrTooLarge
	}
	if kind := x.tokens.PeekKind(); kind == '{' || kind == '[' {
		return x.container(kind == '{')
	}
	return x.scalar()
}

func (x *indexer) scalar() (Node, error) {
	raw, err := x.tokens.ReadValue()
	end := int(x.tokens.InputOffset())
	return Node{raw: x.text[end-len(raw) : end]}, err
}

func (x *indexer) container(keyed bool) (Node, error) {
	if _, err := x.tokens.ReadToken(); err != nil {
		return Node{}, err
	}
	start, first := x.tokens.InputOffset()-1, len(x.stack)
	for !closes(x.tokens.PeekKind()) {
		child, err := x.member(keyed)
		if err != nil {
			return Node{}, err
		}
		x.stack = append(x.stack, child)
	}
	_, err := x.tokens.ReadToken()
	n := Node{raw: x.text[start:x.tokens.InputOffset()], children: slices.Clone(x.stack[first:])}
	x.stack = x.stack[:first]
	return n, err
}

func closes(kind jsontext.Kind) bool { return kind == '}' || kind == ']' }

func (x *indexer) member(keyed bool) (Node, error) {
	if !keyed {
		return x.value()
	}
	key, err := x.scalar()
	if err != nil {
		return Node{}, err
	}
	n, err := x.value()
	n.key = key.Word()
	return n, err
}

// Exists reports whether n was written, even if as null.
func (n Node) Exists() bool { return n.raw != "" }

// HasValue reports whether n was written, and not as null.
func (n Node) HasValue() bool { return n.Exists() && n.raw != "null" }

// IsEmpty reports whether n is absent, null, or a string, list or object with nothing in it.
func (n Node) IsEmpty() bool {
	if n.IsList() || n.IsObject() {
		return len(n.children) == 0
	}
	return !n.HasValue() || n.raw == `""`
}

// IsObject reports whether n is an object.
func (n Node) IsObject() bool { return strings.HasPrefix(n.raw, "{") }

// IsList reports whether n is a list.
func (n Node) IsList() bool { return strings.HasPrefix(n.raw, "[") }

// IsString reports whether n is a string.
func (n Node) IsString() bool { return strings.HasPrefix(n.raw, `"`) }

// IsTrue reports whether n is true.
func (n Node) IsTrue() bool { return n.raw == "true" }

// Key returns the key under which n stands in its object.
func (n Node) Key() string { return n.key }

// Raw returns n as it was written.
func (n Node) Raw() string { return n.raw }

// Children returns the members of an object, or the elements of a list.
func (n Node) Children() []Node { return n.children }

// Elements returns those of a list, or else n itself, if it has a value.
func (n Node) Elements() []Node {
	if n.IsList() || !n.HasValue() {
		return n.children
	}
	return []Node{n}
}

// Get returns the member with this key or, failing that, with it in another letter case.
func (n Node) Get(key string) (found Node) {
	for i := range n.children {
		switch member := &n.children[i]; {
		case member.key == key:
			return *member
		case len(member.key) == len(key) && strings.EqualFold(member.key, key):
			found = *member
		}
	}
	return found
}

// First returns the member under the first of keys that is not empty.
func (n Node) First(keys ...string) Node {
	for _, key := range keys {
		if member := n.Get(key); !member.IsEmpty() {
			return member
		}
	}
	return Node{}
}

// Word returns the value of a string, and "" for anything else. It may share the memory of the whole
// record, so it is for comparing, and Text is for keeping.
func (n Node) Word() string {
	switch {
	case !n.IsString():
		return ""
	case strings.Contains(n.raw, `\`):
		return n.Text()
	default:
		return n.raw[1 : len(n.raw)-1]
	}
}

// Text returns the value of a string, "" for null, and anything else as compact JSON.
func (n Node) Text() string {
	if !n.HasValue() {
		return ""
	}
	text := make([]byte, 0, len(n.raw))
	if n.IsString() {
		text, _ = jsontext.AppendUnquote(text, n.raw) // it reports half a pair, which it has replaced
	} else {
		text, _ = jsontext.AppendFormat(text, n.raw, halfPairs, jsontext.PreserveRawStrings(true)) // n has been parsed
	}
	return string(text)
}

// Decoded returns the list or object that a string holds as JSON, as gateways log a request's body, and else n.
func (n Node) Decoded() Node {
	if !strings.HasPrefix(n.raw, `"{`) && !strings.HasPrefix(n.raw, `"[`) {
		return n
	}
	inner, err := Parse([]byte(n.Text()))
	if err != nil {
		return n
	}
	return inner.Named(n.key)
}

// Named returns n as a member with this key.
func (n Node) Named(key string) Node {
	n.key = key
	return n
}

// With returns the object n with value under key. The zero Node serves as an empty object.
func (n Node) With(key string, value Node) Node {
	return Object(append(n.Without(key), value.Named(key)))
}

// Without returns the members of n but those with these keys.
func (n Node) Without(keys ...string) []Node {
	return slices.DeleteFunc(slices.Clone(n.children), func(member Node) bool { return slices.Contains(keys, member.key) })
}

// Object makes an object of members. One that is absent is written as null.
func Object(members []Node) Node {
	parts := make([]string, len(members))
	for i, member := range members {
		parts[i] = String(member.key).raw + ":" + cmp.Or(member.raw, "null")
	}
	return Node{raw: "{" + strings.Join(parts, ",") + "}", children: members}
}

// List makes a list of elements.
func List(elements []Node) Node {
	parts := make([]string, len(elements))
	for i, element := range elements {
		parts[i] = cmp.Or(element.raw, "null")
	}
	return Node{raw: "[" + strings.Join(parts, ",") + "]", children: elements}
}

// String makes a string of text.
func String(text string) Node {
	raw, _ := jsontext.AppendQuote(nil, text) // it reports bytes that are not UTF-8, which it has replaced
	return Node{raw: string(raw)}
}
