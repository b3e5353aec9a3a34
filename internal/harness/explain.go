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

// Explain judges the case of set that has this id.
func Explain(ctx context.Context, set *corpus.Set, id string, o Options) (*result.Explanation, error) {
	j := newJudge(o)
	if j.explains = safeName(id); id == "" {
		return nil, noCaseHas("id", id, nil)
	}
	r, err := j.run(ctx, set)
	if err != nil {
		return nil, err
	}
	c := r.Cases[0]
	r.Policies = slices.DeleteFunc(r.Policies, func(p result.Policy) bool { return p.Name != c.Policy })
	return &result.Explanation{Setup: r.Setup, Case: c, Prompt: j.prompt}, nil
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

func checkID(id string, cases []*corpus.Case) error {
	known := make([]string, len(cases))
	for i, c := range cases {
		known[i] = safeName(c.ID)
	}
	if slices.Contains(known, id) {
		return nil
	}
	return noCaseHas("id", id, known)
}
