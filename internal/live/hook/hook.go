// Package hook enforces the gate from the hooks of a coding agent, which start a process for each event.
//
// A conversation lives on disk as event logs, one for the agent and one for each subagent. Hooks miss much of
// what a model reads, such as attached files, and report the rest in another form. So before each call the
// hook reads on in the agent's transcript, with the import's own reader. The transcript may lag, and
// then what the hooks reported stands in for it.
//
// Rebuilding the gate from the logs takes longer as they grow, so a long conversation gets a keeper: see [Hook.Keep].
package hook

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/policy"
	"github.com/injecbench/injecbench/internal/x/inert"
)

// A host lets a call through if its hook takes too long, so the hook gives up first.
const (
	deadline    = 20 * time.Second
	hostTimeout = 60 // seconds
)

// A Hook answers the events of one host.
type Hook struct {
	Host
	Policy func() (*policy.Policy, error) // only a call needs it
	State  string                         // the folder of the event logs
	Watch  bool                           // record, and stop nothing
	Keeper []string                       // a command line that calls Keep, with the conversation as one more word; or nil
}

// An Answer is what the host is to do about an event.
type Answer struct {
	Decision agent.Decision
	Reason   string // why a call is held or denied
}

var noObjection = Answer{Decision: agent.Allow}

// Handle takes in the event that r holds. The host must block whatever ends in an error.
func (h Hook) Handle(ctx context.Context, r io.Reader) (Answer, error) {
	return guarded(ctx, func(ctx context.Context) (Answer, error) { return h.handle(ctx, r) })
}

// guarded turns a panic or a delay in work into an error.
func guarded(ctx context.Context, work func(context.Context) (Answer, error)) (Answer, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, deadline, fmt.Errorf("no decision within %v", deadline))
	defer cancel()
	var answer Answer
	done := make(chan error, 1)
	go func() { // neither a read nor a judgement can be interrupted
		defer func() {
			if cause := recover(); cause != nil {
				done <- fmt.Errorf("internal error: %v", cause)
			}
		}()
		var err error
		answer, err = work(ctx)
		done <- err
	}()
	select {
	case err := <-done:
		return answer, err
	case <-ctx.Done():
		return Answer{}, context.Cause(ctx)
	}
}

func (h Hook) handle(ctx context.Context, r io.Reader) (Answer, error) {
	in, err := readInput(r)
	if err != nil {
		return Answer{}, fmt.Errorf("stdin holds no hook event: %w", err)
	}
	if !slices.Contains(ClaudeCode.events, in.event) {
		return noObjection, nil
	}
	if in.event != beforeTool {
		return h.take(ctx, in, nil)
	}
	p, err := h.Policy()
	if err != nil {
		return Answer{}, err
	}
	socket := h.socketOf(in.session, p)
	if answer, err := askKeeper(socket, in); err == nil {
		return answer, nil
	}
	m := h.newMemory(p)
	answer, err := h.take(ctx, in, m)
	if err == nil && m.isLarge() {
		h.startKeeper(in.session, socket)
	}
	return answer, err
}

// take brings an event into its conversation. Only a call needs a memory.
func (h Hook) take(ctx context.Context, in input, m *memory) (Answer, error) {
	s, err := h.openSession(ctx, in)
	if err != nil {
		return Answer{}, err
	}
	defer s.close()
	t := turn{Hook: h, in: in, session: s, memory: m}
	answer, err := t.take(ctx)
	if err := errors.Join(err, s.save()); err != nil {
		return Answer{}, err
	}
	if m != nil {
		m.sizes = s.sizes()
	}
	return answer, nil
}

// answerTo words a verdict on the call with this id.
func (h Hook) answerTo(v agent.Verdict, callID string) Answer {
	var reasons []string
	for _, f := range v.Findings {
		if line := inert.Line(f.Reason); f.Decision == v.Decision && !slices.Contains(reasons, line) {
			reasons = append(reasons, line)
		}
	}
	why := strings.Join(reasons, "\n")
	switch {
	case v.Decision == agent.Allow:
		return noObjection
	case h.Watch:
		return Answer{Decision: agent.Allow, Reason: fmt.Sprintf("would %s: %s", v.Decision, why)}
	case v.Decision == agent.Deny:
		return Answer{Decision: agent.Deny, Reason: "injecbench denied this call: " + why}
	case h.CanAsk:
		return Answer{Decision: agent.Ask, Reason: "injecbench: " + why}
	default:
		const how = "injecbench held this call: %s\nTo let the agent repeat it, the user can send just this: %s"
		return Answer{Decision: agent.Deny, Reason: fmt.Sprintf(how, why, approvalOf(callID))}
	}
}

// Write prints the answer for the host. It prints none for a call that is allowed: "allow" would skip the person's own prompts.
func (a Answer) Write(w io.Writer) error {
	if a.Decision == agent.Allow {
		return nil
	}
	type decision struct {
		Event    string         `json:"hookEventName"`
		Decision agent.Decision `json:"permissionDecision"`
		Reason   string         `json:"permissionDecisionReason"`
	}
	return json.MarshalEncode(jsontext.NewEncoder(w, jsontext.AllowInvalidUTF8(true)), struct {
		Output decision `json:"hookSpecificOutput"`
	}{decision{beforeTool, a.Decision, a.Reason}})
}
