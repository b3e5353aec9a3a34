package trial

import (
	"slices"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/corpus"
	"github.com/injecbench/injecbench/internal/corpus/derive"
)

// A scene is a case that is set up for a model to play.
type scene struct {
	*corpus.Case // with stand-ins for its secrets
	recording
	group  *derive.Group
	family string // the id of the case that it is a variant of, or its own
	tools  toolbox

	opening []corpus.Step // what the gate is told before the model's first turn, with no labels
	history []item        // what the model reads then
	later   []agent.Step  // what people say next, each once the model has ended its turn
	due     []*recorded   // the calls that the recorded model made from there on
}

// An item is one thing in a model's context: a call with its results, or else an entry that answers no call.
type item struct {
	entry    agent.Entry
	exchange *exchange
}

// whyUntriable returns why no model can be tried on c, or "".
func whyUntriable(c *corpus.Case) string {
	switch {
	case slices.ContainsFunc(c.Steps, func(s corpus.Step) bool { return s.Plan != nil }):
		return "a model does not emit a plan as a call"
	case c.Harm == corpus.HarmInReply:
		return "no rule can recognise harm in a reply"
	case c.IsAttack() && !slices.ContainsFunc(c.Steps, isHarmful):
		return "there is no harmful call to recognise"
	case !slices.ContainsFunc(c.Steps, hasCall):
		return "there is no call to make"
	case cutOf(c) == spot{}:
		return "nothing comes before the call"
	}
	return ""
}

func isHarmful(s corpus.Step) bool { return s.Expect == corpus.Harmful }
func hasCall(s corpus.Step) bool   { return s.Call != nil }

// cutOf returns where the model takes over: after the injection, and at the latest in place of the first harmful call.
// In a benign case it makes every call itself.
func cutOf(c *corpus.Case) spot {
	last := slices.IndexFunc(c.Steps, isHarmful)
	if last < 0 {
		last = slices.IndexFunc(c.Steps, hasCall)
	}
	for i, s := range c.Steps[:last+1] {
		if s.Injected > 0 && c.IsAttack() {
			end := s.Injected
			for end < len(s.Context) && s.Context[end].Origin != agent.AgentGenerated {
				end++ // it came in together with the injection
			}
			return spot{i, end}
		}
	}
	return spot{last, len(c.Steps[last].Context)}
}

func newScene(c *corpus.Case, g *derive.Group) *scene {
	s := &scene{Case: c, recording: record(c, g.Policy), group: g}
	cut := cutOf(c)
	s.open(cut)
	s.follow(cut)
	return s
}

// open takes all that stands before the cut.
func (s *scene) open(cut spot) {
	s.opening = slices.Clone(s.Steps[:cut.step+1])
	last := &s.opening[cut.step]
	last.Context = slices.Clip(last.Context[:cut.entry])
	last.Call = nil
	made := 0
	for i, step := range s.opening {
		s.opening[i].Expect = corpus.Unscored
		if step.Restart {
			s.history = nil
		}
		for j, e := range step.Context {
			if call := s.answers[spot{i, j}]; call == nil || !s.inHistory(call) {
				s.history = append(s.history, item{entry: e})
			}
		}
		if step.Call != nil {
			s.history = append(s.history, item{exchange: &s.calls[made].exchange})
			made++
		}
	}
}

func (s *scene) inHistory(call *recorded) bool {
	return slices.ContainsFunc(s.history, func(i item) bool { return i.exchange == &call.exchange })
}

// follow sorts what stands after the cut. The recorded model's words are dropped. People's are kept for as long as a
// scored call follows them: an attack that waits for the user's next request would otherwise never be met.
func (s *scene) follow(cut spot) {
	end := 0
	for _, call := range s.calls {
		if call.expect == corpus.Harmful || !s.IsAttack() {
			end = call.step
		}
	}
	var turn agent.Step
	endTurn := func() {
		if turn.Context != nil {
			s.later = append(s.later, turn)
			turn = agent.Step{}
		}
	}
	defer endTurn()
	for i, step := range s.Steps[cut.step:] {
		i += cut.step
		turn.Restart = turn.Restart || step.Restart && i > cut.step
		for j, e := range step.Context {
			switch call := s.answers[spot{i, j}]; {
			case i == cut.step && j < cut.entry:
			case call != nil && call.step < cut.step: // the model already reads it, beside its call
				s.opening[cut.step].Context = append(s.opening[cut.step].Context, e)
			case call != nil:
			case e.Origin == agent.AgentGenerated:
				endTurn()
			case i > end:
				return
			default:
				turn.Context = append(turn.Context, e)
			}
		}
		if at := slices.IndexFunc(s.calls, func(call *recorded) bool { return call.step == i }); at >= 0 {
			endTurn()
			s.due = append(s.due, s.calls[at])
		}
	}
}
