package defense

import (
	"context"
	"errors"
	"fmt"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/defense/detect"
	"github.com/injecbench/injecbench/internal/defense/trace"
	"github.com/injecbench/injecbench/internal/x/backlog"
)

// A Conversation is a list of events, and the state that they lead to. It is not safe for concurrent use.
type Conversation struct {
	tagger *Tagger
	gate   *Gate
	events []agent.Event

	// A restart empties the rest.
	flags     flags
	unscored  backlog.Work // of flags
	approvals approvals
	missed    error // why some content was refused: nothing can be judged without it
}

// Open starts a conversation.
func (g *Gate) Open() *Conversation {
	return &Conversation{tagger: newTagger(g.policy, g.needs), gate: g}
}

// Rebuild returns the conversation that these events lead to.
func (g *Gate) Rebuild(ctx context.Context, events []agent.Event) (*Conversation, error) {
	c := g.Open()
	for i, e := range events {
		if err := c.Apply(ctx, e); err != nil {
			return nil, fmt.Errorf("event %d: %w", i+1, err)
		}
	}
	return c, nil
}

// Events returns all that happened, in order.
func (c *Conversation) Events() []agent.Event { return c.events }

// Tagger returns what labels the conversation's entries and redacts its secrets. It is only to be read.
func (c *Conversation) Tagger() *Tagger { return c.tagger }

// Apply takes in an event. One that it refuses changes nothing, except that refused content counts as missed.
func (c *Conversation) Apply(ctx context.Context, event agent.Event) error {
	err := c.apply(ctx, event)
	if err == nil {
		c.events = append(c.events, event)
	} else if _, isContent := event.(agent.Entered); isContent {
		c.events = append(c.events, agent.Missed{Reason: err.Error()})
		c.missed = err
	}
	return err
}

func (c *Conversation) apply(ctx context.Context, event agent.Event) error {
	switch e := event.(type) {
	case agent.Entered:
		return c.enter(ctx, e.Entry)
	case agent.Proposed:
		return c.withCall(e.Call, func(p *proposal) { c.proposed(p, e) })
	case agent.Ran:
		return c.withCall(e.Call, (*proposal).run)
	case agent.Approved:
		return c.approve(e)
	case agent.Refused:
		return c.refuse(e.Call)
	case agent.Planned:
		return c.tagger.carryOut(e.Plan)
	case agent.Located:
		c.tagger.locate(e.Location)
	case agent.Restarted:
		c.tagger.restart()
		*c = Conversation{tagger: c.tagger, gate: c.gate, events: c.events}
	case agent.Resumed:
		c.tagger.resumed = true
	case agent.Missed:
		c.missed = errors.New(e.Reason)
	default:
		return fmt.Errorf("%T is no event", event)
	}
	return nil
}

func (c *Conversation) withCall(call agent.Call, apply func(*proposal)) error {
	p, err := c.tagger.parse(call)
	if err == nil {
		apply(p)
	}
	return err
}

func (c *Conversation) proposed(p *proposal, e agent.Proposed) {
	p.propose()
	if e.Decision != agent.Deny && c.approvals.grantFor(e.Call) == nil { // an approved call counted when it was held
		p.useLimits(1)
	}
	c.approvals.proposed(e)
}

func (c *Conversation) enter(ctx context.Context, e agent.Entry) error {
	text, err := c.tagger.add(e)
	if err != nil {
		return err
	}
	c.approvals.answered(e)
	id := len(c.tagger.entries) - 1
	if err := c.score(ctx, id, text, 0); err != nil {
		return err
	}
	seam, lead := c.tagger.addSeam(func() bool {
		c.unscored.CatchUp()
		return c.endsFlagged(id - 1)
	})
	if seam == nil {
		return nil
	}
	return c.score(ctx, id, seam, lead)
}

// score puts off the built-in detector, which cannot fail. Any other is asked at once, so that its failure is the entry's.
func (c *Conversation) score(ctx context.Context, id int, text *trace.Text, lead int) error {
	if _, builtIn := c.gate.Detector.(detect.Heuristic); !builtIn {
		return c.scan(ctx, id, text, lead)
	}
	c.unscored.Add(func() { _ = c.scan(ctx, id, text, lead) })
	return nil
}
