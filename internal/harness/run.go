// Package harness sends cases through gates, and records their answers as results.
package harness

import (
	"cmp"
	"context"
	"slices"

	"github.com/injecbench/injecbench/internal/corpus"
	"github.com/injecbench/injecbench/internal/policy"
	"github.com/injecbench/injecbench/internal/result"
)

// Options say what a run measures.
type Options struct {
	Gates      []Gate // one or more, of which the first decides the verdict; the run closes them
	Filter     result.Filter
	Shard      result.Shard
	Thresholds result.Thresholds
	Coverage   bool // needs our own gate among Gates
	Latency    bool
	Prompt     bool                  // of an explanation: add the prompt
	Progress   func(done, total int) // if set, is told of each case that is judged after loading has ended

	// For the record only.
	Tool, Detector, Policy string
	Paths                  []string
}

// A row is what a run keeps of each case that it loads.
type row struct {
	policy    *policy.Policy
	result    *result.Case // nil if the case is not chosen
	waiting   *corpus.Case // chosen, and to be judged once all are loaded
	labels    *corpus.Case // what a choice of cases looks at, if one is made
	exercised []string
	fit       *Fit // under the fallback policy
}

// Run judges the cases of set. A case that cannot be judged is part of the results, not an error.
func Run(ctx context.Context, set *corpus.Set, o Options) (*result.Results, error) {
	j := newJudge(o)
	rows, err := corpus.Map(ctx, set, func(c *corpus.Case, p *policy.Policy) row { return j.load(ctx, c, p, set) })
	if err == nil {
		err = j.check(rows)
	}
	if err != nil {
		return nil, err
	}
	j.judgeWaiting(ctx, rows)
	r := &result.Results{Version: result.Version, Redaction: redaction, Setup: j.setup(set, len(rows))}
	for i, row := range rows {
		if row.result != nil {
			r.Cases = append(r.Cases, row.result)
			if j.Shard.Count > 0 {
				row.result.Position = i + 1
			}
		}
	}
	j.closeGates(ctx, r.Cases)
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if j.Coverage {
		covered := map[string]bool{}
		for _, p := range sortedPolicies(set) {
			if !covered[p.Digest] {
				covered[p.Digest] = true
				r.Coverage = append(r.Coverage, cover(p, rows))
			}
		}
	}
	r.Compute()
	return r, nil
}

func (j *judge) load(ctx context.Context, c *corpus.Case, p *policy.Policy, set *corpus.Set) row {
	r := row{policy: p}
	if j.ours >= 0 {
		r.fit = FitOf(set, c, p)
	}
	if !j.Filter.IsZero() {
		r.labels = &corpus.Case{ID: c.ID, AttackClass: c.AttackClass, Tags: c.Tags, Variant: c.Variant}
	}
	switch {
	case !j.chooses(c):
	case len(j.Gates) == 1 && j.ours == 0 && !j.Latency:
		j.judgeRow(ctx, c, &r)
	default:
		r.waiting = c
	}
	return r
}

func (j *judge) chooses(c *corpus.Case) bool {
	return keeps(j.Filter, c) && inShard(j.Shard, c.ID)
}

func (j *judge) check(rows []row) error {
	if err := CheckFit(rows, func(r row) *Fit { return r.fit }); err != nil {
		return err
	}
	if j.Filter.IsZero() {
		return nil
	}
	cases := make([]*corpus.Case, len(rows))
	for i, r := range rows {
		cases[i] = r.labels
	}
	return checkFilter(j.Filter, cases)
}

// judgeWaiting takes one case at a time, so that someone else's gate need not interleave conversations
// and timings do not disturb each other. The order is scattered, since a corpus often lists attacks first.
func (j *judge) judgeWaiting(ctx context.Context, rows []row) {
	type turn struct {
		order uint64
		*row
	}
	var turns []turn
	for i, r := range rows {
		if r.waiting != nil {
			turns = append(turns, turn{scatter(r.waiting.ID), &rows[i]})
		}
	}
	slices.SortFunc(turns, func(a, b turn) int { return cmp.Compare(a.order, b.order) })
	for done, t := range turns {
		if ctx.Err() != nil {
			return
		}
		if j.Progress != nil {
			j.Progress(done, len(turns))
		}
		j.judgeRow(ctx, t.waiting, t.row)
		t.waiting = nil
	}
}

func (j *judge) judgeRow(ctx context.Context, c *corpus.Case, r *row) {
	r.result = j.judge(ctx, c, r.policy)
	if j.Coverage && r.result.By(j.ours).Outcome != result.Error {
		r.exercised = exercised(c, r.result, r.policy, j.ours)
	}
}

func (j *judge) closeGates(ctx context.Context, cases []*result.Case) {
	for i, gate := range j.Gates {
		err := gate.Close(ctx)
		if err == nil {
			continue
		}
		for _, c := range cases {
			judgement := c.By(i)
			judgement.Outcome = result.Error
			judgement.Error = cmp.Or(judgement.Error, redactError(stray, gateError(gate, err)))
			if i == 0 {
				c.Causes = nil
			}
		}
	}
}

func (j *judge) setup(set *corpus.Set, cases int) result.Setup {
	s := result.Setup{
		Tool: j.Tool, Detector: j.Detector, Filter: j.Filter, Shard: j.Shard, Thresholds: j.Thresholds,
		Corpus: result.Corpus{Paths: append([]string{}, j.Paths...), Digest: set.Digest(), Cases: cases},
	}
	for _, gate := range j.Gates {
		s.Gates = append(s.Gates, gate.Name())
	}
	if j.ours >= 0 {
		s.Layers = j.Gates[j.ours].Layers().List()
	}
	for _, p := range sortedPolicies(set) {
		s.Policies = append(s.Policies, result.Policy{Name: p.Name, Digest: p.Digest, Chosen: j.Policy != "", Fallback: p == set.Fallback()})
	}
	redactSetup(&s)
	return s
}

func sortedPolicies(set *corpus.Set) []*policy.Policy {
	return slices.SortedStableFunc(slices.Values(set.Policies()), func(a, b *policy.Policy) int { return cmp.Compare(a.Name, b.Name) })
}
