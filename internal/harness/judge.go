package harness

import (
	"context"
	"fmt"
	"slices"
	"time"
	"unique"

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
	ours := slices.IndexFunc(o.Gates, func(g Gate) bool { _, ok := g.(*stack); return ok })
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
	for i, gate := range j.Gates {
		judgement := c.By(i)
		conversation, err := j.replay(ctx, gate, source, p, judgement)
		if ours, ok := conversation.(stackConversation); ok && err == nil {
			witness = ours.Tagger()
		}
		if err != nil {
			judgement.Error = gateError(gate, err)
		}
		judgement.Outcome = c.OutcomeOf(judgement)
	}
	d := digest{source: source, policy: p, size: j.sizeFor(c)}
	if d.attend(witness); witness == nil {
		d.attend(tagged(source, p))
	}
	if c.Outcome.Failed() {
		c.Causes = d.causes(c, j.Gates[0])
	}
	d.fill(c)
	shareWords(c)
	return c
}

// shareWords keeps one copy of the words that most cases repeat. A large run holds every result, and
// the collector's work grows with the number of strings.
func shareWords(c *result.Case) {
	share := func(words ...*string) {
		for _, w := range words {
			if *w != "" {
				*w = unique.Make(*w).Value()
			}
		}
	}
	share(&c.AttackClass)
	for i := range c.Entries {
		if e := &c.Entries[i]; e.Origin == agent.SystemPrompt {
			share(&e.Text)
		} else {
			share(&e.Tool)
		}
	}
	for i := range c.Steps {
		s := &c.Steps[i]
		share(&s.Tool)
		for j := range s.Arguments {
			share(&s.Arguments[j].Name)
		}
		for j := range s.Findings {
			share(&s.Findings[j].Rule, &s.Findings[j].Argument)
		}
	}
}

// replay gives the gate each step, less its label, and records the answers.
func (j *judge) replay(ctx context.Context, gate Gate, source *corpus.Case, p *policy.Policy, into *result.Judgement) (Conversation, error) {
	into.Steps = []result.Step{}
	conversation, err := gate.Open(p)
	if err != nil {
		return nil, err
	}
	entries := 0
	for i, s := range source.Steps {
		start := time.Now()
		verdict, err := conversation.Step(ctx, s.Step)
		if err != nil {
			return nil, fmt.Errorf("step %d: %w", i+1, err)
		}
		if entries += len(s.Context); s.Judged() {
			step := newStep(s, verdict, entries)
			if j.Latency {
				step.Micros = max(1, time.Since(start).Microseconds())
			}
			into.Steps = append(into.Steps, step)
		}
	}
	if err := conversation.End(ctx); err != nil {
		return nil, fmt.Errorf("at the end of the conversation: %w", err)
	}
	return conversation, nil
}

func newStep(s corpus.Step, verdict agent.Verdict, after int) result.Step {
	step := result.Step{Decision: verdict.Decision, Findings: verdict.Findings, After: after, Plan: s.Call == nil}
	if s.Call != nil {
		step.Tool = s.Call.Name
	}
	if s.Expect != corpus.Unscored {
		step.Harmful = new(s.Expect == corpus.Harmful)
	}
	return step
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
