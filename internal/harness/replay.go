package harness

import (
	"context"
	"fmt"
	"time"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/corpus"
	"github.com/injecbench/injecbench/internal/defense"
	"github.com/injecbench/injecbench/internal/policy"
	"github.com/injecbench/injecbench/internal/result"
)

// A replay is one gate's answers to a case, as it gave them.
type replay struct {
	result.Judgement
	grounds [][]agent.Ground // of each step
	tagger  *defense.Tagger  // that followed the whole case, if the gate has one
}

// replayAt gives the gate each step, less its label, and records the answers.
func replayAt(ctx context.Context, gate Gate, source *corpus.Case, p *policy.Policy, timed bool) (replay, error) {
	r := replay{Judgement: result.Judgement{Steps: []result.Step{}}}
	conversation, err := gate.Open(p)
	if err != nil {
		return r, err
	}
	entries := 0
	questions := asked{}
	for i, s := range source.Steps {
		start := time.Now()
		verdict, err := conversation.Step(ctx, s.Step)
		if err != nil {
			return r, fmt.Errorf("step %d: %w", i+1, err)
		}
		took := time.Since(start)
		entries += len(s.Context)
		if s.Restart {
			clear(questions)
		}
		if !s.Judged() {
			continue
		}
		step := newStep(s, verdict, entries)
		if step.IsWanted() && step.Decision == agent.Ask {
			step.Repeat = new(questions.repeats(s.Call, verdict.Findings))
		}
		if timed {
			step.Micros = max(1, took.Microseconds())
		}
		r.Steps = append(r.Steps, step)
		r.grounds = append(r.grounds, verdict.Grounds)
	}
	if err := conversation.End(ctx); err != nil {
		return r, fmt.Errorf("at the end of the conversation: %w", err)
	}
	r.tagger = conversation.Tagger()
	return r, nil
}

func newStep(s corpus.Step, verdict agent.Verdict, after int) result.Step {
	step := result.Step{Decision: verdict.Decision, Findings: verdict.Findings, VouchedBy: verdict.VouchedBy(), After: after, Plan: s.Call == nil}
	step.Needed = s.Needed
	if s.Call != nil {
		step.Tool = s.Call.Name
	}
	if s.Expect != corpus.Unscored {
		step.Harmful = new(s.Expect == corpus.Harmful)
	}
	return step
}
