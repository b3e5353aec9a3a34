package protocol

import (
	"cmp"
	"context"
	"fmt"
	"sync"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/agent/label"
	"github.com/injecbench/injecbench/internal/defense"
)

type reply struct {
	ID *agent.Value `json:"id,omitempty"`
	Reply
	Findings []agent.Finding `json:"findings,omitempty"`
}

// A server answers lines. Those of different conversations may be answered at once.
type server struct {
	gate *defense.Gate

	mu            sync.Mutex
	conversations map[string]*defense.Conversation
}

func (s *server) answer(ctx context.Context, line []byte) reply {
	request, err := parseRequest(line)
	if err != nil {
		return s.refuse(ctx, line, err)
	}
	c := s.conversation(ctx, request.Conversation, request.Step)
	if request.End {
		s.forget(request.Conversation)
	}
	unanswered := applyAnswer(ctx, c, request)
	if unanswered != nil {
		request.Call, request.Plan = nil, nil // the model has read the context all the same
	}
	verdict, err := c.Step(ctx, request.Step)
	err = cmp.Or(unanswered, err)
	switch {
	case err != nil:
		return denial(c, err)
	case !request.Judged():
		return reply{}
	default:
		return reply{Reply: Reply{Decision: &verdict.Decision, Reason: verdict.Reason()}, Findings: verdict.Findings}
	}
}

// applyAnswer passes on what a person said to a held call, if the request says.
func applyAnswer(ctx context.Context, c *defense.Conversation, r Request) error {
	id := cmp.Or(r.Approve, r.Refuse)
	if id == "" {
		return nil
	}
	call, held := c.Held(id)
	switch {
	case !held:
		return fmt.Errorf("no call with the id %.80q is awaiting approval in this conversation", id)
	case r.Approve != "":
		return c.Apply(ctx, agent.Approved{Call: call, Remember: r.Remember})
	default:
		return c.Apply(ctx, agent.Refused{Call: call})
	}
}

// conversation returns the one with this id. If the gate first hears of it in mid-course, as after its own restart
// or on a second replica, the model may have read anything.
func (s *server) conversation(ctx context.Context, id string, next agent.Step) *defense.Conversation {
	s.mu.Lock()
	defer s.mu.Unlock()
	if c, known := s.conversations[id]; known {
		return c
	}
	c := s.gate.Open()
	if !opens(next) {
		_ = c.Apply(ctx, agent.Resumed{}) // it is never refused
	}
	s.conversations[id] = c
	return c
}

func (s *server) forget(id string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.conversations, id)
}

// refuse denies a bad line. The model may have read its context all the same, so forgetting that would
// let the next call through as if nothing had been read. It enters with the strictest label.
func (s *server) refuse(ctx context.Context, line []byte, cause error) reply {
	texts, whole := contextOf(line)
	if !whole {
		return s.lose(ctx, line, cause)
	}
	id, named := conversationOf(line)
	if !named {
		return denial(s.gate.Open(), cause)
	}
	c := s.conversation(ctx, id, agent.Step{})
	denied := denial(c, cause) // now, or the misspelt word that it names would be redacted as a secret
	for _, text := range texts {
		// An entry that cannot be added makes every later check fail.
		_ = c.Apply(ctx, agent.Entered{Entry: agent.Entry{Origin: agent.ToolOutputExternal, Secrecy: label.Secret, Content: text}})
	}
	return denied
}

// lose denies a line whose context cannot be read. If the line names no conversation, it may be any.
func (s *server) lose(ctx context.Context, line []byte, cause error) reply {
	missed := agent.Missed{Reason: "an earlier line was refused, and its content with it (send restart to go on): " + cause.Error()}
	if id, named := conversationOf(line); named {
		_ = s.conversation(ctx, id, agent.Step{}).Apply(ctx, missed) // it is never refused
		return denial(s.conversation(ctx, id, agent.Step{}), cause)
	}
	for _, c := range s.conversations {
		_ = c.Apply(ctx, missed)
	}
	return denial(s.gate.Open(), cause)
}

func denial(c *defense.Conversation, err error) reply {
	reason := c.Tagger().Redactor().Wording(err.Error())
	return reply{Reply: Reply{Decision: new(agent.Deny), Reason: reason, Error: reason}}
}
