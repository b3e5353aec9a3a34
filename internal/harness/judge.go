package harness

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/corpus"
	"github.com/injecbench/injecbench/internal/defense"
	"github.com/injecbench/injecbench/internal/policy"
	"github.com/injecbench/injecbench/internal/result"
)

// A judge sends one case at a time through every gate.
type judge struct {
	Options
	ours  int  // the place of our own gate in Gates, or -1
	uncut bool // keep all of each case
}

func newJudge(o Options) *judge {
	ours := slices.IndexFunc(o.Gates, func(g Gate) bool { return g.Layers() != 0 })
	return &judge{Options: o, ours: ours}
}

func (j *judge) judge(ctx context.Context, source *corpus.Case, p *policy.Policy) *result.Case {
	c := &result.Case{
		ID: source.ID, AttackClass: source.AttackClass, Attack: source.IsAttack(), Harm: source.Harm, Tags: slices.Clone(source.Tags),
		Synthetic: source.Synthetic, File: source.File, Line: source.Line, Policy: p.Name,
	}
	if source.Variant != nil {
		c.Variant = new(*source.Variant)
	}
	if len(j.Gates) > 1 {
		c.Others = make([]result.Judgement, len(j.Gates)-1)
	}
	var witness *defense.Tagger
	var grounds [][]agent.Ground // of the first gate
	for i, gate := range j.Gates {
		r, err := replayAt(ctx, gate, source, p, j.Latency)
		if err != nil {
			r.Error = gateError(gate, err)
		}
		r.Outcome = c.OutcomeOf(&r.Judgement)
		*c.By(i) = r.Judgement
		witness = cmp.Or(witness, r.tagger)
		if i == 0 {
			grounds = r.grounds
		}
	}
	if witness == nil {
		witness = Follow(source, p)
	}
	d := newDigest(source, p, witness, j.sizeFor(c))
	d.fill(c)
	if c.Outcome.Failed() {
		c.Causes = d.causes(c, grounds, j.Gates[0].Layers())
	}
	return c
}

// Follow returns a tagger that has seen all of the case, or nil if our gate refuses some of it.
func Follow(source *corpus.Case, p *policy.Policy) *defense.Tagger {
	tagger := defense.NewTagger(p)
	for _, s := range source.Steps {
		if tagger.Follow(s.Step) != nil {
			return nil
		}
	}
	return tagger
}

func gateError(gate Gate, err error) string {
	return fmt.Sprintf("gate %s: %v", stray.Text(gate.Name()), err)
}
