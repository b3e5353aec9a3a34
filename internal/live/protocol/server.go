package protocol

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/agent/label"
	"github.com/injecbench/injecbench/internal/defense"
)

type reply struct {
	Reply
	Findings []agent.Finding `json:"findings,omitempty"`
}

type server struct {
	gate          *defense.Gate
	conversations map[string]*defense.Conversation
}

// Serve answers each line of in with one line on out, until in ends. A bad line is denied, and is no error.
func Serve(ctx context.Context, gate *defense.Gate, in io.Reader, out io.Writer) error {
	s := server{gate: gate, conversations: map[string]*defense.Conversation{}}
	lines, replies := bufio.NewReaderSize(in, 64<<10), json.NewEncoder(out)
	replies.SetEscapeHTML(false)
	for {
		line, err := ReadLine(lines)
		line = bytes.TrimPrefix(line, []byte("\ufeff"))
		var r reply
		switch {
		case errors.Is(err, io.EOF):
			return nil
		case errors.Is(err, ErrLineTooLong):
			r = s.lose(line, err)
			if err := SkipLine(lines); err != nil && !errors.Is(err, io.EOF) {
				return err
			}
		case err != nil:
			return err
		case len(bytes.TrimSpace(line)) == 0:
			continue
		default:
			r = s.answer(ctx, line)
		}
		if err := replies.Encode(r); err != nil {
			return fmt.Errorf("writing a reply: %w", err)
		}
	}
}

func (s *server) answer(ctx context.Context, line []byte) reply {
	request, err := parseRequest(line)
	if err != nil {
		return s.refuse(ctx, line, err)
	}
	c := s.conversation(request.Conversation)
	if request.End {
		delete(s.conversations, request.Conversation)
	}
	verdict, err := c.Step(ctx, request.Step)
	switch {
	case err != nil:
		return denial(c, err)
	case !request.Judged():
		return reply{}
	default:
		return reply{Reply: Reply{Decision: &verdict.Decision, Reason: verdict.Reason()}, Findings: verdict.Findings}
	}
}

func (s *server) conversation(id string) *defense.Conversation {
	if s.conversations[id] == nil {
		s.conversations[id] = s.gate.Open()
	}
	return s.conversations[id]
}

// refuse denies a bad line. The model may have read its context all the same, so forgetting that would
// let the next call through as if nothing had been read. It enters with the strictest label.
func (s *server) refuse(ctx context.Context, line []byte, cause error) reply {
	texts, whole := contextOf(line)
	if !whole {
		return s.lose(line, cause)
	}
	id, named := conversationOf(line)
	if !named {
		return denial(s.gate.Open(), cause)
	}
	c := s.conversation(id)
	denied := denial(c, cause) // now, or the misspelt word that it names would be redacted as a secret
	for _, text := range texts {
		// An entry that cannot be added makes every later check fail.
		_, _ = c.Add(ctx, agent.Entry{Origin: agent.ToolOutputExternal, Secrecy: label.Secret, Content: text})
	}
	return denied
}

// lose denies a line whose context cannot be read. If the line names no conversation, it may be any.
func (s *server) lose(line []byte, cause error) reply {
	missed := fmt.Errorf("an earlier line was refused, and its content with it (send restart to go on): %w", cause)
	if id, named := conversationOf(line); named {
		s.conversation(id).Miss(missed)
		return denial(s.conversation(id), cause)
	}
	for _, c := range s.conversations {
		c.Miss(missed)
	}
	return denial(s.gate.Open(), cause)
}

func denial(c *defense.Conversation, err error) reply {
	reason := c.Redact(err.Error())
	return reply{Reply: Reply{Decision: new(agent.Deny), Reason: reason, Error: reason}}
}
