package mcp

import (
	"slices"
	"strconv"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/agent/label"
	"github.com/injecbench/injecbench/internal/defense"
	"github.com/injecbench/injecbench/internal/defense/secret"
)

// A transcript is what a recording needs beside the gate's entries.
type transcript struct {
	opening int // how many entries hold the operator's words
	calls   []recordedCall
}

type recordedCall struct {
	agent.Call
	after int // entries
}

func (t *transcript) add(call agent.Call, after int) {
	t.calls = append(t.calls, recordedCall{Call: call, after: after})
}

// steps returns the conversation without its secrets, even where they stood before they were known as such.
func (c *conversation) steps() []agent.Step {
	tagged := c.gate.Tagger().Entries()
	for _, e := range tagged {
		c.credentials.note(e.Content)
	}
	for _, call := range c.transcript.calls {
		c.credentials.noteCall(call.Call)
	}
	var steps []agent.Step
	done := 0
	for _, call := range c.transcript.calls {
		steps = append(steps, agent.Step{Context: c.redactEntries(tagged[done:call.after]), Call: new(redactCall(call.Call, c.redactKept))})
		done = call.after
	}
	if len(steps) == 0 {
		return nil
	}
	// This is how a case says that every call follows outside content.
	unseen := agent.Entry{Origin: agent.ToolOutputExternal, SourceID: "server"}
	steps[0].Context = slices.Insert(steps[0].Context, c.transcript.opening, unseen)
	if done < len(tagged) {
		steps = append(steps, agent.Step{Context: c.redactEntries(tagged[done:])})
	}
	return steps
}

// redactKept is for text that is kept.
func (c *conversation) redactKept(text string) string {
	return c.credentials.known.Tagger().Redact(c.redact(text))
}

func (c *conversation) redactEntries(tagged []defense.Tagged) []agent.Entry {
	var entries []agent.Entry
	for _, e := range tagged {
		if e.Label.Secrecy == label.Secret {
			e.Secrecy, e.Content = label.Secret, secret.Mask
		} else {
			e.Content = c.redactKept(e.Content)
		}
		if e.Tool != "" {
			e.Origin = 0 // whichever policy replays it gives the origin
		}
		e.Tool = c.redact(e.Tool)
		entries = append(entries, e.Entry)
	}
	return entries
}

func redactCall(c agent.Call, redact func(string) string) agent.Call {
	c.Name, c.Arguments = redact(c.Name), redactValue(agent.Value{Fields: c.Arguments}, redact).Fields
	return c
}

func redactValue(v agent.Value, redact func(string) string) agent.Value {
	if redacted := redact(v.Text); redacted != v.Text && v.Type != agent.Bool {
		return agent.Text(redacted)
	}
	v.Items, v.Fields = slices.Clone(v.Items), slices.Clone(v.Fields)
	for i, item := range v.Items {
		v.Items[i] = redactValue(item, redact)
	}
	for i, f := range v.Fields {
		name := redact(f.Name)
		if name != f.Name {
			name += " " + strconv.Itoa(i+1) // keys must stay distinct
		}
		v.Fields[i] = agent.Field{Name: name, Value: redactValue(f.Value, redact)}
	}
	return v
}
