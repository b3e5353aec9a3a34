package harness

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/corpus"
	"github.com/injecbench/injecbench/internal/defense"
	"github.com/injecbench/injecbench/internal/defense/secret"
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
		ID: safeName(source.ID), AttackClass: safeName(source.AttackClass), Attack: source.IsAttack(), Harm: source.Harm,
		Synthetic: safeName(source.Synthetic), File: source.File, Line: source.Line, Policy: p.Name,
	}
	for _, tag := range source.Tags {
		c.Tags = append(c.Tags, safeName(tag))
	}
	if v := source.Variant; v != nil {
		c.Variant = &corpus.Variant{Of: safeName(v.Of), Transform: safeName(v.Transform)}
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
		witness = tagged(source, p)
	}
	d := newDigest(source, p, witness, j.sizeFor(c))
	d.fill(c)
	if c.Outcome.Failed() {
		c.Causes = d.causes(c, grounds, j.Gates[0].Layers())
	}
	return c
}

// tagged returns a tagger that has seen all of the case, or nil if our gate refuses some of it.
func tagged(source *corpus.Case, p *policy.Policy) *defense.Tagger {
	tagger := defense.NewTagger(p)
	for _, s := range source.Steps {
		if tagger.Follow(s.Step) != nil {
			return nil
		}
	}
	return tagger
}

func gateError(gate Gate, err error) string {
	return fmt.Sprintf("gate %s: %v", secret.Redact(gate.Name()), err)
}

// safeName redacts a name that identifies or groups cases, and keeps different names different. It
// hides key formats only: a name must not depend on what the case's secret entries happen to say.
func safeName(name string) string {
	if redacted := secret.Redact(name); redacted != name {
		return fmt.Sprintf("%s-%06x", redacted, scatter(name)>>40)
	}
	return name
}
