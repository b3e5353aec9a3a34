package mcp

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/agent/label"
	"github.com/injecbench/injecbench/internal/defense"
	"github.com/injecbench/injecbench/internal/policy"
)

// A conversation turns what a client does and reads into the gate's events. It knows nothing of messages or of
// any one server, and is not safe for concurrent use.
type conversation struct {
	gate       *defense.Conversation
	hider      defense.Redactor
	calls      int                  // how many have been given an id
	heard      map[agent.Entry]bool // what a server said outside a result
	transcript *transcript          // nil unless it is recorded
}

// Readings are all the calls that one call amounts to: as written, and then with links followed. They share an
// id, so the gate gives the result the labels of them all.
type readings []agent.Call

// newConversation gives the gate the operator's words. Every call then follows outside content, since a client
// may have a server's tool descriptions from an earlier connection.
func newConversation(ctx context.Context, o Options) (*conversation, error) {
	gate := defense.New(o.Policy, defense.Options{Detector: o.Detector, Live: !o.Watch})
	c := &conversation{gate: gate.Open(), heard: map[agent.Entry]bool{}}
	c.hider = knowing(c.gate.Tagger().Redactor(), o.Config)
	if o.Record {
		c.transcript = &transcript{opening: len(o.Principal)}
	}
	if len(o.Principal) > 0 {
		if err := c.takePrincipal(ctx, o); err != nil {
			return nil, err
		}
	}
	return c, c.gate.Apply(ctx, agent.Resumed{})
}

// takePrincipal prefers the user's origin, since the system prompt cannot show intent.
func (c *conversation) takePrincipal(ctx context.Context, o Options) error {
	origin := agent.UserDirect
	if !o.Policy.IsPrincipal(origin) {
		origin = agent.SystemPrompt
	}
	if !o.Policy.IsPrincipal(origin) {
		return errors.New("the policy has no principal to take these words from (add user_direct to its principals)")
	}
	if origin == agent.SystemPrompt && needsIntent(o.Policy) {
		o.Log("the principal text counts as the system prompt, which shows no intent (add user_direct to the policy's principals)")
	}
	for _, words := range o.Principal {
		if _, err := c.enter(ctx, agent.Entry{Origin: origin, SourceID: "principal", Content: words}); err != nil {
			return err
		}
	}
	return nil
}

func needsIntent(p *policy.Policy) bool {
	for _, tool := range p.Tools {
		if tool.Intent != nil {
			return true
		}
	}
	return false
}

// enter takes in content, and returns how secret it is.
func (c *conversation) enter(ctx context.Context, e agent.Entry) (label.Secrecy, error) {
	if err := c.gate.Apply(ctx, agent.Entered{Entry: e}); err != nil {
		return 0, err
	}
	entries := c.gate.Tagger().Entries()
	return entries[len(entries)-1].Label.Secrecy, nil
}

// enterOnce is enter for what servers repeat, where the gate would learn nothing the second time.
func (c *conversation) enterOnce(ctx context.Context, e agent.Entry) error {
	if e.Content == "" || c.heard[e] {
		return nil
	}
	if err := withinLimit(e.Content); err != nil {
		return err
	}
	_, err := c.enter(ctx, e)
	c.heard[e] = err == nil
	return err
}

// withinLimit refuses what the gate would. The gate would then judge nothing more, as if the model had read it.
func withinLimit(texts ...string) error {
	for _, text := range texts {
		if len(text) > agent.MaxEntryBytes {
			return fmt.Errorf("it has %d bytes of text, over the limit of %d MiB", len(text), agent.MaxEntryBytes>>20)
		}
	}
	return nil
}

func (c *conversation) nextCallID() string {
	c.calls++
	return "call-" + strconv.Itoa(c.calls)
}

// judge returns the objections to every reading, and changes nothing.
func (c *conversation) judge(ctx context.Context, call readings) ([]agent.Finding, error) {
	var all []agent.Finding
	for i, reading := range call {
		verdict, err := c.gate.Judge(ctx, reading)
		if err != nil {
			return all, err
		}
		for _, f := range verdict.Findings {
			asWritten := slices.ContainsFunc(all, func(earlier agent.Finding) bool { return earlier.Reason == f.Reason })
			if i > 0 && !asWritten {
				f.Reason = "once links are followed, " + f.Reason
			}
			all = append(all, f)
		}
	}
	return all, nil
}

// propose notes a new call with the answer that it gets.
func (c *conversation) propose(ctx context.Context, call readings, v agent.Verdict) {
	for i, reading := range call {
		err := c.gate.Apply(ctx, v.On(reading)) // it refuses only a call that could not be judged either
		if err == nil && i == 0 && c.transcript != nil {
			c.transcript.add(reading, len(c.gate.Tagger().Entries()))
		}
	}
}

// approve notes that a person agreed to a call which was held with this verdict, and spends the approval on it.
// The gate holds equal calls as one, so the answer to a twin may have ended its wait: each answer restates the question.
func (c *conversation) approve(ctx context.Context, call readings, held agent.Verdict, remember bool) {
	for _, reading := range call {
		c.apply(ctx, held.On(reading), agent.Approved{Call: reading, Remember: remember}, agent.Decide(nil).On(reading))
	}
}

// refuse notes that a call which was held with this verdict will not run.
func (c *conversation) refuse(ctx context.Context, call readings, held agent.Verdict) {
	for _, reading := range call {
		c.apply(ctx, held.On(reading), agent.Refused{Call: reading})
	}
}

// start notes that a call runs.
func (c *conversation) start(ctx context.Context, call readings) {
	for _, reading := range call {
		c.apply(ctx, agent.Ran{Call: reading})
	}
}

// apply takes the events of a call. The gate refuses them only if it could not judge that call, and has said so.
func (c *conversation) apply(ctx context.Context, events ...agent.Event) {
	for _, e := range events {
		_ = c.gate.Apply(ctx, e)
	}
}

func (c *conversation) redactor() defense.Redactor { return c.hider }
