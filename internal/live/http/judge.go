package http

import (
	"cmp"
	"context"
	"errors"
	"sync/atomic"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/defense"
	"github.com/injecbench/injecbench/internal/defense/detect"
	"github.com/injecbench/injecbench/internal/x/inert"
)

// A state is a conversation that has been played up to some move.
type state struct {
	*defense.Conversation
	verdicts []*agent.Verdict // one for each move so far, and nil for an entry
	spent    map[string]int   // approvals, by id
	bytes    int              // an estimate of the memory that it holds
}

// A reply answers a request. Its decision is the strictest of its calls'.
type reply struct {
	Decision agent.Decision `json:"decision"`
	Calls    []judged       `json:"calls,omitempty"`
	Error    string         `json:"error,omitempty"`
}

type judged struct {
	ID       string          `json:"id"`
	Decision agent.Decision  `json:"decision"`
	Reason   string          `json:"reason,omitempty"`
	Findings []agent.Finding `json:"findings,omitempty"`
}

// judge goes on from the longest prefix that is cached. It leaves the state before the last call there, so that
// a repeat, an approval of that call, another call in its place, and the next turn all find it.
func (s *Server) judge(ctx context.Context, r *request) (reply, error) {
	prefixes := r.prefixes()
	st := s.cache.take(prefixes)
	s.metrics.lookedUp(st != nil)
	if st == nil {
		st = s.open(ctx, r.complete)
	}
	failures := s.failures.Load()
	last, err := st.play(ctx, r)
	redactor := st.Tagger().Redactor()
	if err != nil {
		return reply{}, errors.New(redactor.Wording(err.Error()))
	}
	answer := reply{Decision: agent.Allow}
	for i, m := range r.moves {
		if !m.waiting {
			continue
		}
		v := last
		if i < len(r.moves)-1 {
			v = *st.verdicts[i]
		}
		answer.Decision = min(answer.Decision, v.Decision)
		answer.Calls = append(answer.Calls, judged{ID: m.id, Decision: v.Decision, Reason: v.Reason(), Findings: v.Findings})
		s.record(redactor, m, v)
	}
	if s.failures.Load() == failures { // else the detector may answer next time
		s.cache.put(prefixes[len(st.verdicts)], st)
	}
	return answer, nil
}

// record counts a decision, and logs it without the call's arguments.
func (s *Server) record(redactor defense.Redactor, m move, v agent.Verdict) {
	const longest = 100
	s.metrics.decided(m.call.Name, v.Decision)
	s.log.Info("call", "id", inert.Cut(redactor.Text(m.id), longest), "tool", inert.Cut(redactor.Wording(m.call.Name), longest),
		"decision", v.Decision, "reason", v.Reason())
}

// play makes the moves that st lacks but the last, and returns the verdict on that.
func (st *state) play(ctx context.Context, r *request) (agent.Verdict, error) {
	end := len(r.moves) - 1
	for _, m := range r.moves[len(st.verdicts):end] {
		v, err := st.move(ctx, m, r.approvals[m.id])
		if err := cmp.Or(ctx.Err(), err); err != nil {
			return agent.Verdict{}, err
		}
		st.verdicts = append(st.verdicts, v)
		st.bytes += weigh(m)
	}
	last := r.moves[end]
	v, err := st.Judge(ctx, *last.call)
	if v.Decision == agent.Ask && st.spent[last.id] < r.approvals[last.id] {
		v = agent.Decide(nil)
	}
	return v, cmp.Or(ctx.Err(), err)
}

// move returns the verdict on a call, or nil for an entry. An id that is listed n times approves the first n calls
// that are held under it, so one that the model uses again does not carry its approval along.
func (st *state) move(ctx context.Context, m move, approvals int) (*agent.Verdict, error) {
	if m.call == nil {
		return nil, st.Apply(ctx, agent.Entered{Entry: *m.entry})
	}
	v, err := st.Step(ctx, agent.Step{Call: m.call})
	if err != nil || v.Decision != agent.Ask || st.spent[m.id] >= approvals {
		return &v, err
	}
	st.spent[m.id]++
	if err := st.Apply(ctx, agent.Approved{Call: *m.call}); err != nil {
		return nil, err
	}
	// The repeat spends the approval, which a twin of the call in the same message would otherwise use too.
	_, err = st.Step(ctx, agent.Step{Call: m.call})
	return new(agent.Decide(nil)), err
}

func (s *Server) open(ctx context.Context, complete bool) *state {
	st := &state{Conversation: s.gate.Open(), spent: map[string]int{}, bytes: bytesPerState}
	if !complete {
		_ = st.Apply(ctx, agent.Resumed{}) // it is never refused
	}
	return st
}

// A watched detector counts its failures.
type watched struct {
	detect.Detector
	failures *atomic.Int64
}

func (w watched) Score(ctx context.Context, text string) (float64, error) {
	score, err := w.Detector.Score(ctx, text)
	if err != nil {
		w.failures.Add(1)
	}
	return score, err
}
