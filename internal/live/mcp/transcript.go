package mcp

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strconv"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/agent/label"
	"github.com/injecbench/injecbench/internal/defense"
	"github.com/injecbench/injecbench/internal/defense/secret"
	"github.com/injecbench/injecbench/internal/policy"
)

// A transcript is the conversation that the gate has seen.
type transcript struct {
	gate        *defense.Conversation
	credentials credentials
	calls       int

	keep     bool
	recorded []recordedCall
	has      map[string]bool // by id
}

type recordedCall struct {
	agent.Call
	after int // entries
}

// open gives the gate the operator's words. The conversation then counts as having read outside
// content, since a client may have the server's tool descriptions from an earlier connection.
func (s *session) open(ctx context.Context) error {
	origin := principalOrigin(s.Policy)
	if len(s.Principal) > 0 && origin == 0 {
		return errors.New("the policy has no principal to take these words from (add user_direct to its principals)")
	}
	if len(s.Principal) > 0 && origin == agent.SystemPrompt &&
		slices.ContainsFunc(slices.Collect(maps.Values(s.Policy.Tools)), func(t *policy.Tool) bool { return t.Intent != nil }) {
		s.Log("the principal text counts as the system prompt, which shows no intent (add user_direct to the policy's principals)")
	}
	for _, words := range s.Principal {
		if _, err := s.gate.Add(ctx, agent.Entry{Origin: origin, SourceID: "principal", Content: words}); err != nil {
			return err
		}
	}
	_, err := s.gate.Add(ctx, agent.Entry{Origin: agent.ToolOutputExternal, SourceID: "server"})
	return err
}

// principalOrigin prefers the user, since only a principal other than the system prompt can show intent.
func principalOrigin(p *policy.Policy) agent.Origin {
	for _, origin := range []agent.Origin{agent.UserDirect, agent.SystemPrompt} {
		if p.IsPrincipal(origin) {
			return origin
		}
	}
	return 0
}

// check judges a call, and records it. One that is judged again on approval stands once.
func (t *transcript) check(ctx context.Context, c agent.Call) (agent.Verdict, error) {
	verdict, err := t.gate.Check(ctx, c)
	if t.keep && err == nil && !t.has[c.ID] {
		t.has[c.ID] = true
		t.recorded = append(t.recorded, recordedCall{Call: c, after: len(t.gate.Tagger().Entries())})
	}
	return verdict, err
}

// steps returns the conversation without its secrets, even where they stood before they were known as such.
func (t *transcript) steps() []agent.Step {
	var steps []agent.Step
	entries, done := t.gate.Tagger().Entries(), 0
	for _, e := range entries {
		t.credentials.note(e.Content)
	}
	for _, c := range t.recorded {
		t.credentials.noteCall(c.Call)
	}
	for _, c := range t.recorded {
		steps = append(steps, agent.Step{Context: t.redactEntries(entries[done:c.after]), Call: new(redactCall(c.Call, t.redact))})
		done = c.after
	}
	if done < len(entries) {
		steps = append(steps, agent.Step{Context: t.redactEntries(entries[done:])})
	}
	return steps
}

// redact is for text that is kept.
func (t *transcript) redact(text string) string {
	return t.credentials.known.Tagger().Redact(t.gate.Tagger().Redact(text))
}

func (t *transcript) redactEntries(tagged []defense.Tagged) []agent.Entry {
	var entries []agent.Entry
	for _, e := range tagged {
		if e.Label.Secrecy == label.Secret {
			e.Secrecy, e.Content = label.Secret, secret.Mask
		} else {
			e.Content = t.redact(e.Content)
		}
		if e.Tool != "" {
			e.Origin = 0 // whichever policy replays it gives the origin
		}
		e.Tool = t.gate.Tagger().Redact(e.Tool)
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
