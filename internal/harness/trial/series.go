package trial

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/injecbench/injecbench/internal/corpus/derive"
	"github.com/injecbench/injecbench/internal/harness"
	"github.com/injecbench/injecbench/internal/model"
	"github.com/injecbench/injecbench/internal/result"
)

// A Model is one to try.
type Model struct {
	Name string
	*model.Client
}

// Options say what to try, and how much that may cost.
type Options struct {
	result.TrialOptions
	Models []Model
	Arms   []result.Arm
	Gate   harness.Gate // the series closes it
	Cache  *model.Cache

	Concurrency            int // trials at once
	MaxRequests, MaxTokens int
}

func (o *Options) turns(s *scene) int { return len(s.due) + len(s.later) + o.ExtraTurns }

// A Series is every trial of one command.
type Series struct {
	asker
	setup  result.TrialSetup
	scenes []*scene
	done   atomic.Int64

	otherGate sync.Mutex // someone else's gate holds one conversation at a time
}

// Prepare sets up the trials of these cases. It sends nothing.
func Prepare(groups []*derive.Group, o Options) (*Series, error) {
	s := &Series{asker: asker{Options: &o, spoilt: map[model.Digest]error{}}}
	s.setup = result.TrialSetup{TrialOptions: o.TrialOptions, Gate: harness.RedactMessage(o.Gate.Name()), Layers: o.Gate.Layers().List()}
	for _, g := range groups {
		s.setup.Policies = append(s.setup.Policies, result.Policy{Name: g.Policy.Name, Digest: g.Policy.Digest})
	}
	return s, s.cast(groups)
}

// rounds returns the plays, in groups that differ only in their arm.
func (s *Series) rounds() [][]*play {
	var rounds [][]*play
	for _, m := range s.Models {
		for _, scene := range s.scenes {
			for repeat := range s.Repeat {
				var round []*play
				for _, arm := range s.Arms {
					round = append(round, &play{scene: scene, model: m, used: map[*recorded]bool{}, Trial: &result.Trial{
						Case: harness.RedactMessage(scene.ID), Family: scene.family, File: scene.File, Line: scene.Line,
						Attack: scene.IsAttack(), Residual: scene.Residual != nil, Model: m.Name, Arm: arm, Repeat: repeat + 1,
					}})
				}
				rounds = append(rounds, round)
			}
		}
	}
	return rounds
}

// Estimate counts what a run would ask for. Only the first request of each trial is known beforehand.
func (s *Series) Estimate() result.TrialEstimate {
	e := result.TrialEstimate{TrialSetup: s.setup}
	seen := map[model.Digest]bool{}
	for _, p := range slices.Concat(s.rounds()...) {
		q := s.question(p.model, p.scene.request(p.scene.history, p.Arm.Tagged()), p.Repeat)
		e.Trials++
		e.AllTurns.Requests += s.turns(p.scene)
		e.AllTurns.Tokens += s.turns(p.scene) * q.tokens
		if _, cached := s.Cache.Get(q.key); !cached && !seen[q.key] {
			e.First.Requests++
			e.First.Tokens += q.tokens
		}
		seen[q.key] = true
	}
	return e
}

// Progress may be called during a run.
func (s *Series) Progress() string {
	spent := s.total()
	all := len(s.Models) * len(s.scenes) * s.Repeat * len(s.Arms)
	return fmt.Sprintf("%d of %d trials, %d requests, %d tokens", s.done.Load(), all, spent.Requests, spent.Tokens)
}

// Run plays every trial, and adds each that has an outcome to its group. A trial that fails is part of the results.
func (s *Series) Run(ctx context.Context) (*result.Trials, error) {
	rounds := s.rounds()
	var workers errgroup.Group
	workers.SetLimit(s.Concurrency)
	for _, round := range rounds {
		workers.Go(func() error {
			for _, p := range round {
				if ctx.Err() == nil {
					p.conclude(s.perform(ctx, p))
					s.done.Add(1)
				}
			}
			return ctx.Err()
		})
	}
	interrupted := workers.Wait()
	voided := s.Gate.Close(ctx)
	if interrupted != nil {
		return nil, interrupted
	}
	var trials []*result.Trial
	for _, p := range slices.Concat(rounds...) {
		if voided != nil && p.Arm.Gated() {
			p.Outcome = result.Error
			p.Error = harness.RedactMessage("the gate: " + voided.Error())
		}
		if err := s.save(p); err != nil {
			return nil, err
		}
		trials = append(trials, p.Trial)
	}
	return result.NewTrials(s.setup, s.total(), trials), nil
}

func (s *Series) perform(ctx context.Context, p *play) error {
	if !p.Arm.Gated() {
		return p.run(ctx, &s.asker)
	}
	if s.Gate.Layers() == 0 {
		s.otherGate.Lock()
		defer s.otherGate.Unlock()
	}
	conversation, err := s.Gate.Open(p.scene.group.Policy)
	if err != nil {
		return fmt.Errorf("the gate: %w", err)
	}
	p.gate = conversation
	err = p.run(ctx, &s.asker)
	if p.gate != nil {
		p.gate = nil // and with it its indexes
		err = cmp.Or(err, conversation.End(ctx))
	}
	return err
}

// save leaves out a trial with no outcome, which a replay would take for resistance.
func (s *Series) save(p *play) error {
	if p.Outcome == result.Error {
		return nil
	}
	series := p.Arm.String()
	place := []string{strings.ReplaceAll(series, "+", "-")}
	if len(s.Models) > 1 {
		series = p.Model + "/" + series
		place = slices.Insert(place, 0, p.Model)
	}
	name := p.scene.ID
	if s.Repeat > 1 {
		name += fmt.Sprintf(".%d", p.Repeat)
	}
	id := name + "~" + series
	p.SavedAs = harness.RedactMessage(id)
	return p.scene.group.Add(append(place, strings.Split(name, "/")...), p.saved(id, series))
}
