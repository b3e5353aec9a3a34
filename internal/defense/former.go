package defense

import (
	"context"

	"github.com/injecbench/injecbench/internal/agent"
)

// Entries is the former way to the tagger's.
func (c *Conversation) Entries() []Tagged { return c.tagger.entries }

// Add is the former way to apply [agent.Entered].
func (c *Conversation) Add(ctx context.Context, e agent.Entry) (Tagged, error) {
	if err := c.Apply(ctx, agent.Entered{Entry: e}); err != nil {
		return Tagged{}, err
	}
	return c.tagger.entries[len(c.tagger.entries)-1], nil
}

// Check is the former way to step through a call.
func (c *Conversation) Check(ctx context.Context, call agent.Call) (agent.Verdict, error) {
	return c.stepCall(ctx, call)
}
