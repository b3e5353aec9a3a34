package hook

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/defense"
	"github.com/injecbench/injecbench/internal/policy"
)

// judge answers the call that is about to run.
func (t *turn) judge(ctx context.Context) (Answer, error) {
	ctx = context.WithoutCancel(ctx) // the gate puts off work, perhaps until a later event
	arguments, err := agent.ParseArguments([]byte(t.in.Get("tool_input").Raw()))
	if err != nil {
		return Answer{}, fmt.Errorf("tool_input: %w", err)
	}
	m := t.memory
	if err := m.follow(ctx, t.session, t.in.subagent); err != nil {
		return Answer{}, err
	}
	t.catchUp(m.calls)
	t.locate(t.in.Get("cwd").Text())
	m.apply(ctx, t.added)

	call := t.call(agent.Call{ID: t.in.callID, Name: t.in.tool, Arguments: arguments}, m.calls[t.in.callID])
	known := len(m.conversation.Events())
	verdict, err := m.conversation.Step(ctx, agent.Step{Call: &call})
	if err != nil {
		return Answer{}, err
	}
	t.add(m.conversation.Events()[known:]...)
	m.note(call)

	answer := t.answerTo(verdict, call.ID)
	open := openCall{Tool: call.Name, Blocked: answer.Decision == agent.Deny}
	if verdict.Decision == agent.Ask && !t.Watch && call.ID != "" {
		open.Held = &call
	}
	t.Open[call.ID] = open
	return answer, nil
}

// A memory is what the logs of a session lead to, for one of its threads.
type memory struct {
	gate         *defense.Gate
	thread       string
	sizes        map[string]int64 // how much of each log it holds
	conversation *defense.Conversation
	calls        map[string]agent.Call // by id, since the last restart
}

func (h Hook) newMemory(p *policy.Policy) *memory {
	return &memory{gate: defense.New(p, defense.Options{Live: !h.Watch})}
}

// follow brings m up to the logs. The other threads come first, each ended by a restart: this model has seen nothing
// of them, but their files and secrets are the same. So if one of them has moved on, m starts over.
func (m *memory) follow(ctx context.Context, s *session, thread string) error {
	others := s.sizes()
	others[thread] = m.sizes[thread]
	if m.conversation == nil || m.thread != thread || !maps.Equal(m.sizes, others) || m.sizes[thread] > s.Threads[thread].Size {
		*m = memory{gate: m.gate, thread: thread, conversation: m.gate.Open(), calls: map[string]agent.Call{}}
		delete(others, thread)
		for _, id := range slices.Sorted(maps.Keys(others)) {
			events, err := s.events(id, 0)
			if err != nil {
				return err
			}
			m.apply(ctx, append(events, agent.Restarted{}))
		}
	}
	events, err := s.events(thread, m.sizes[thread])
	m.apply(ctx, events)
	return err
}

func (m *memory) apply(ctx context.Context, events []agent.Event) {
	for _, event := range events {
		// Content that the gate refuses counts as missed. Any other such event is a call that it could not judge, or an approval that came too late.
		_ = m.conversation.Apply(ctx, event)
		switch e := event.(type) {
		case agent.Restarted:
			clear(m.calls)
		case agent.Proposed:
			m.note(e.Call)
		}
	}
}

func (m *memory) note(call agent.Call) {
	if call.ID != "" {
		m.calls[call.ID] = call
	}
}
