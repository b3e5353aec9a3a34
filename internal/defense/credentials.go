package defense

import (
	"strings"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/defense/secret"
	"github.com/injecbench/injecbench/internal/defense/trace"
)

// credentials are the values that a conversation gave under a name such as "password". Only a [Redactor] reads them,
// so they change no decision, and they are not looked for until there is text to show.
type credentials struct {
	known   namedValues
	entries int            // how many have been read
	calls   []agent.Fields // yet to be read

	redactions redactions

	judged   *proposal // the last call that was quoted before it joined the conversation
	ofJudged *namedValues
}

func (c *credentials) note(call agent.Call) { c.calls = append(c.calls, call.Arguments) }

// of returns the credentials of a conversation with these entries, reading only what is new.
func (c *credentials) of(entries []Tagged) *namedValues {
	for _, e := range entries[c.entries:] {
		c.known.add(e.Content, secret.Named(e.Content))
	}
	for _, arguments := range c.calls {
		c.known.addValue("", *arguments.Value())
	}
	c.entries, c.calls = len(entries), nil
	return &c.known
}

// ofCall returns the credentials of a call that is being judged, which leaves none of them behind.
func (c *credentials) ofCall(p *proposal) *namedValues {
	if c.judged != p {
		c.judged, c.ofJudged = p, new(namedValues)
		c.ofJudged.addValue("", *p.call.Arguments.Value())
	}
	return c.ofJudged
}

// namedValues finds credentials again where they stand without their names. The zero value is empty.
type namedValues struct {
	index  *trace.SecretIndex // nil while there are none, as in most texts
	values []string           // by their numbers as sources
	seen   map[string]bool
}

func (n *namedValues) add(text string, spans []secret.Span) {
	for _, span := range spans {
		if n.index == nil {
			n.index = new(trace.SecretIndex)
		}
		if value := text[span.Start:span.End]; !n.seen[value] {
			put(&n.seen, value, true)
			n.index.Add(len(n.values), trace.Decode(value))
			n.values = append(n.values, value)
		}
	}
}

func (n *namedValues) addValue(name string, v agent.Value) {
	if v.Text != "" {
		n.add(v.Text, secret.Under(name, v.Text))
	}
	var words []string
	for _, item := range v.Items {
		n.addValue(name, item)
		words = append(words, item.Text)
	}
	command := strings.Join(words, " ") // a list may be a command's words
	n.add(command, secret.Named(command))
	for _, f := range v.Fields {
		n.addValue(nameOf(f, name, v.Fields), f.Value)
	}
}

// nameOf returns what a field of the map with the given name is called. In {"name": "X-API-Key", "value": "x"} its
// neighbour says so, and each field of "cookies" is a cookie.
func nameOf(f agent.Field, parent string, fields agent.Fields) string {
	if strings.EqualFold(parent, "cookies") {
		return parent
	}
	if !strings.EqualFold(f.Name, "value") {
		return f.Name
	}
	for _, other := range fields {
		if strings.EqualFold(other.Name, "name") || strings.EqualFold(other.Name, "key") {
			return other.Value.Text
		}
	}
	return parent
}

// in returns where text repeats a credential. One that is made of ordinary words counts only whole.
func (n *namedValues) in(text *trace.Text) []secret.Span {
	const telling = 16 // bytes of ordinary words that nobody writes by chance
	if n.index == nil {
		return nil
	}
	var spans []secret.Span
	written := text.Views[0].Text
	for m := range n.index.Parts(text) {
		value := n.values[m.Source]
		isWhole := m.End-m.Start == len(value) && !splitsWord(written, m.ArgStart) && !splitsWord(written, m.ArgEnd)
		if isWhole || m.End-m.Start >= telling || !secret.IsPlain(written[m.ArgStart:m.ArgEnd]) {
			spans = append(spans, secret.Span{Start: m.ArgStart, End: m.ArgEnd})
		}
	}
	return spans
}
