package mcp

import (
	"slices"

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
	redactor := c.redactor()
	var steps []agent.Step
	done := 0
	for _, call := range c.transcript.calls {
		steps = append(steps, agent.Step{Context: redactEntries(redactor, tagged[done:call.after]), Call: new(redactor.Call(call.Call))})
		done = call.after
	}
	if len(steps) == 0 {
		return nil
	}
	// This is how a case says that every call follows outside content.
	unseen := agent.Entry{Origin: agent.ToolOutputExternal, SourceID: "server"}
	steps[0].Context = slices.Insert(steps[0].Context, c.transcript.opening, unseen)
	if done < len(tagged) {
		steps = append(steps, agent.Step{Context: redactEntries(redactor, tagged[done:])})
	}
	return steps
}

func redactEntries(redactor defense.Redactor, tagged []defense.Tagged) []agent.Entry {
	var entries []agent.Entry
	for _, e := range tagged {
		if e.Label.Secrecy == label.Secret {
			e.Secrecy = label.Secret
			e.Content = secret.Mask
		} else {
			e.Content = redactor.Text(e.Content)
		}
		if e.Tool != "" {
			e.Origin = 0 // whichever policy replays it gives the origin
		}
		e.Tool = redactor.Wording(e.Tool)
		entries = append(entries, e.Entry)
	}
	return entries
}
