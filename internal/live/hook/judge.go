package hook

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/defense"
)

// judge answers the call that is about to run.
func (t *turn) judge(ctx context.Context) (Answer, error) {
	p, err := t.Policy()
	if err != nil {
		return Answer{}, err
	}
	arguments, err := agent.ParseArguments([]byte(t.in.Get("tool_input").Raw()))
	if err != nil {
		return Answer{}, fmt.Errorf("tool_input: %w", err)
	}
	events, err := t.history()
	if err != nil {
		return Answer{}, err
	}
	calls := callsIn(events)
	before := len(t.added)
	t.catchUp(calls)
	t.locate(t.in.Get("cwd").Text())

	conversation := defense.New(p, defense.Options{Live: !t.Watch}).Open()
	for _, e := range slices.Concat(events, t.added[before:]) {
		// Content that the gate refuses counts as missed. Any other such event is a call that it could not judge, or an approval that came too late.
		_ = conversation.Apply(ctx, e)
	}
	call := t.call(agent.Call{ID: t.in.callID, Name: t.in.tool, Arguments: arguments}, calls[t.in.callID])
	known := len(conversation.Events())
	verdict, err := conversation.Step(ctx, agent.Step{Call: &call})
	if err != nil {
		return Answer{}, err
	}
	t.add(conversation.Events()[known:]...)

	answer := t.answerTo(verdict, call.ID)
	open := openCall{Tool: call.Name, Blocked: answer.Decision == agent.Deny}
	if verdict.Decision == agent.Ask && !t.Watch && call.ID != "" {
		open.Held = &call
	}
	t.Open[call.ID] = open
	return answer, nil
}

// history returns the thread's events, after those of the other threads. A restart parts them: the model has seen
// nothing of those, but their files and secrets are the same.
func (t *turn) history() ([]agent.Event, error) {
	var all []agent.Event
	for _, id := range slices.Sorted(maps.Keys(t.session.Threads)) {
		if id == t.in.subagent {
			continue
		}
		events, err := t.session.events(id)
		if err != nil {
			return nil, err
		}
		all = append(append(all, events...), agent.Restarted{})
	}
	own, err := t.session.events(t.in.subagent)
	return append(all, own...), err
}

// callsIn returns, by id, the calls since the last restart.
func callsIn(events []agent.Event) map[string]agent.Call {
	calls := map[string]agent.Call{}
	for _, event := range events {
		switch e := event.(type) {
		case agent.Restarted:
			clear(calls)
		case agent.Proposed:
			calls[e.Call.ID] = e.Call
		}
	}
	delete(calls, "")
	return calls
}
