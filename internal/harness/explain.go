package harness

import (
	"context"
	"slices"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/corpus"
	"github.com/injecbench/injecbench/internal/defense/prompt"
	"github.com/injecbench/injecbench/internal/defense/secret"
	"github.com/injecbench/injecbench/internal/result"
)

// Explain judges the case of set that has this id, and keeps all of it.
func Explain(ctx context.Context, set *corpus.Set, id string, o Options) (*result.Explanation, error) {
	j := newJudge(o)
	j.uncut = true
	found, all, err := find(ctx, set, id)
	if err == nil && j.ours >= 0 {
		err = CheckFit(all, func(c chosen) *Fit { return c.fit })
	}
	if err != nil {
		return nil, err
	}
	c := j.judge(ctx, found.source, found.policy)
	j.closeGates(ctx, []*result.Case{c})
	x := &result.Explanation{Setup: j.setup(set, len(all)), Case: c}
	x.Policies = slices.DeleteFunc(x.Policies, func(p result.Policy) bool { return p.Name != c.Policy })
	if o.Prompt {
		x.Prompt = assemble(c.Entries, stillSeen(found.source))
	}
	return x, ctx.Err()
}

// assemble makes the prompt from the redacted entries, since wrapping first could disguise a secret.
func assemble(entries []result.Entry, seen int) []result.Message {
	var messages []result.Message
	for _, e := range entries[max(0, len(entries)-seen):] {
		if e.Withheld {
			e.Text = secret.Mask
		}
		m := prompt.For(agent.Entry{Origin: e.Origin, Tool: e.Tool, Content: e.Text})
		messages = append(messages, result.Message(m))
	}
	return messages
}

// stillSeen counts the entries that follow the last restart.
func stillSeen(c *corpus.Case) int {
	seen := 0
	for _, s := range c.Steps {
		if s.Restart {
			seen = 0
		}
		seen += len(s.Context)
	}
	return seen
}
