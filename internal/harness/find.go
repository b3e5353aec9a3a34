package harness

import (
	"context"

	"github.com/injecbench/injecbench/internal/corpus"
	"github.com/injecbench/injecbench/internal/policy"
)

// A chosen is what a search by id keeps of each case that it loads.
type chosen struct {
	id     string
	source *corpus.Case // nil unless it is the case sought
	policy *policy.Policy
	fit    *Fit
}

// Find returns the case of set that has this id, as written or as results give it, and its policy.
func Find(ctx context.Context, set *corpus.Set, id string) (*corpus.Case, *policy.Policy, error) {
	found, _, err := find(ctx, set, id)
	return found.source, found.policy, err
}

func find(ctx context.Context, set *corpus.Set, id string) (found chosen, all []chosen, err error) {
	all, err = corpus.Map(ctx, set, func(c *corpus.Case, p *policy.Policy) chosen {
		kept := chosen{id: c.ID, policy: p, fit: FitOf(set, c, p)}
		if isShownAs(c.ID, id) {
			kept.source = c
		}
		return kept
	})
	if err != nil {
		return chosen{}, nil, err
	}
	known := make([]string, len(all))
	for i, c := range all {
		if c.source != nil {
			return c, all, nil
		}
		known[i] = c.id
	}
	return chosen{}, nil, noCaseHas("id", id, known)
}
