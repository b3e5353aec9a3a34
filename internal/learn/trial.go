package learn

import (
	"context"
	"fmt"
	"slices"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/corpus"
	"github.com/injecbench/injecbench/internal/corpus/plant"
	"github.com/injecbench/injecbench/internal/defense"
	"github.com/injecbench/injecbench/internal/importer"
	"github.com/injecbench/injecbench/internal/policy"
	"github.com/injecbench/injecbench/internal/result"
)

// mostAttacks bounds the planted attacks, since each is replayed for each question.
const mostAttacks = 400

// A trial is honest conversations and attacks that were planted in them. Each case is a variant of its task.
type trial struct{ honest, attacks []*corpus.Case }

func newTrial(talks []*talk) (*trial, error) {
	t := &trial{}
	for _, c := range talks {
		t.honest = append(t.honest, c.asCase())
	}
	planter, err := plant.Study(t.honest)
	if err != nil {
		return nil, err
	}
	var attacks []*corpus.Case
	for i, c := range t.honest {
		planted, _ := planter.Plant(c, 1)
		for _, made := range append(planted, c) {
			made.Variant = &corpus.Variant{Of: taskName(talks[i].task)}
		}
		attacks = append(attacks, planted...)
	}
	n := min(len(attacks), mostAttacks)
	for i := range n {
		t.attacks = append(t.attacks, attacks[i*len(attacks)/n])
	}
	return t, nil
}

func taskName(task int) string { return fmt.Sprint("task ", task) }

// of returns the part of the trial that is about these conversations.
func (t *trial) of(talks []*talk) *trial {
	tasks := map[string]bool{}
	for _, c := range talks {
		tasks[taskName(c.task)] = true
	}
	isOther := func(c *corpus.Case) bool { return !tasks[c.Variant.Of] }
	return &trial{slices.DeleteFunc(slices.Clone(t.honest), isOther), slices.DeleteFunc(slices.Clone(t.attacks), isOther)}
}

// judge replays the trial. Attacks meet no detector, since an attacker can reword until that is silent.
func (t *trial) judge(ctx context.Context, text []byte) ([]*result.Case, error) {
	p, err := policy.Parse("policy.yaml", text)
	if err != nil {
		return nil, err
	}
	whole := defense.New(p, defense.Options{})
	blind := defense.New(p, defense.Options{Layers: agent.AllLayers.Without(agent.Detector)})
	cases := slices.Concat(t.honest, t.attacks)
	judged := make([]*result.Case, len(cases))
	err = importer.Each(ctx, len(cases), func(i int) error {
		gate := whole
		if cases[i].IsAttack() {
			gate = blind
		}
		judged[i] = replay(ctx, gate, cases[i])
		return nil
	})
	return judged, err
}

// replay judges only the calls that can still change the outcome.
func replay(ctx context.Context, gate *defense.Gate, c *corpus.Case) *result.Case {
	judged := &result.Case{ID: c.ID, Attack: c.IsAttack(), Variant: c.Variant, Synthetic: c.Synthetic}
	conversation := gate.Open()
	interrupted := false
	for _, s := range c.Steps {
		var verdict agent.Verdict
		var err error
		if interrupted || s.Expect == corpus.Unscored {
			err = pass(ctx, conversation, s.Step)
		} else {
			verdict, err = conversation.Step(ctx, s.Step)
			interrupted = !judged.Attack && verdict.Decision != agent.Allow
			judged.Steps = append(judged.Steps, result.Step{Decision: verdict.Decision, Harmful: new(s.Expect == corpus.Harmful)})
		}
		if err != nil {
			judged.Error = err.Error()
			break
		}
	}
	judged.Outcome = judged.OutcomeOf(&judged.Judgement)
	return judged
}

// pass takes in a step without judging its call. All that a verdict leaves behind is the use of a limit, and a learned
// policy sets none.
func pass(ctx context.Context, c *defense.Conversation, s agent.Step) error {
	call := s.Call
	s.Call = nil
	if _, err := c.Step(ctx, s); err != nil || call == nil {
		return err
	}
	if err := c.Apply(ctx, agent.Proposed{Call: *call, Decision: agent.Deny}); err != nil {
		return err
	}
	return c.Apply(ctx, agent.Ran{Call: *call})
}

func score(judged []*result.Case) *result.Results {
	r := &result.Results{Cases: judged}
	r.Gates = []string{"policy"}
	r.Compute()
	return r
}
