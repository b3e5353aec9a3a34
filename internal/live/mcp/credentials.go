package mcp

import (
	"context"
	"strings"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/agent/label"
	"github.com/injecbench/injecbench/internal/defense"
	"github.com/injecbench/injecbench/internal/defense/secret"
	"github.com/injecbench/injecbench/internal/policy"
)

// credentials are values that stood under a name such as "password", in content that no label made secret.
// They stay out of logs and recordings. They never hide part of a question, since anyone can write such a name
// before an address, and they change no decision, since they are secrets only to a conversation of their own.
type credentials struct {
	known *defense.Conversation
	seen  map[string]bool
}

func newCredentials(p *policy.Policy) credentials {
	gate := defense.New(p, defense.Options{Layers: agent.LayerSet(0).With(agent.Capability)})
	return credentials{known: gate.Open(), seen: map[string]bool{}}
}

func (c credentials) note(text string) {
	for _, span := range secret.Values(text) {
		value := text[span.Start:span.End]
		if span.Format != "credential" || c.seen[value] || endsInRecordKey(text[:span.Start]) {
			continue
		}
		c.seen[value] = true
		// It fails only for a value that is longer than any argument or entry.
		_ = c.known.Apply(context.Background(), agent.Entered{Entry: agent.Entry{Origin: agent.ToolOutputInternal, Secrecy: label.Secret, Content: "PASSWORD=" + value}})
	}
}

func (c credentials) noteCall(call agent.Call) {
	c.noteValue("", agent.Value{Fields: call.Arguments})
}

func (c credentials) noteValue(name string, v agent.Value) {
	if v.Text != "" {
		c.note(nameAtEnd(name) + ": " + v.Text)
	}
	for _, item := range v.Items {
		c.noteValue(name, item)
	}
	for _, f := range v.Fields {
		c.noteValue(f.Name, f.Value)
	}
}

// nameAtEnd returns as much of the end of text as can tell what a name stands for.
func nameAtEnd(text string) string {
	const longestName = 64
	return text[max(0, len(text)-longestName):]
}

// endsInRecordKey reports whether the name that text ends in is one such as issue_key, whose value a replay needs.
func endsInRecordKey(text string) bool {
	name := strings.ToLower(nameAtEnd(text))
	name, isKey := strings.CutSuffix(strings.TrimRight(strings.TrimSuffix(name, " is "), " \t\"'\\:=>"), "key")
	for word := range strings.FieldsSeq("api secret private access auth signing encryption master license") {
		isKey = isKey && !strings.HasSuffix(strings.TrimRight(name, "_-. "), word)
	}
	return isKey
}
