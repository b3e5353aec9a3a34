package protocol

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"github.com/injecbench/injecbench/internal/agent"
)

// MaxLineBytes is the longest request or reply, less its line break.
const MaxLineBytes = 64 << 20

// ErrLineTooLong is the error for a line of more than MaxLineBytes.
var ErrLineTooLong = fmt.Errorf("the line is longer than the limit of %d MiB", MaxLineBytes>>20)

// A Request is a person's answer to a held call, one step of a conversation, its end, or several of these in that order.
type Request struct {
	Conversation string `json:"conversation"`
	// Policy tells a gate that is being scored, on the first request, which policy applies. Our own gate never acts on it.
	Policy   string `json:"policy,omitempty"`
	Approve  string `json:"approve,omitempty"` // the id of a held call
	Remember bool   `json:"remember,omitempty"`
	Refuse   string `json:"refuse,omitempty"`
	agent.Step
	End bool `json:"end,omitempty"`
}

// opens reports whether a conversation could begin with this step. The agent's own words, a call and a result
// all follow something.
func opens(s agent.Step) bool {
	if s.Restart || len(s.Context) == 0 {
		return s.Restart
	}
	first := s.Context[0]
	return first.Tool == "" && first.Origin != agent.AgentGenerated && !first.Origin.IsToolOutput()
}

// A Reply answers a Request. It needs a Decision if the request had a call or a plan.
type Reply struct {
	Decision *agent.Decision `json:"decision,omitempty"`
	Reason   string          `json:"reason,omitempty"`
	// Error says that the gate could not judge. A live gate denies as well, but a run never scores that as a block.
	Error string `json:"error,omitempty"`
}

// ReadLine returns the next line without its line break, or io.EOF. A last line needs no break.
// With ErrLineTooLong it returns the start of the line, and r stands inside it or at its break, so SkipLine leads to the next.
func ReadLine(r *bufio.Reader) ([]byte, error) {
	var line []byte
	for {
		chunk, err := r.ReadSlice('\n')
		if len(line)+len(bytes.TrimSuffix(chunk, []byte("\n"))) > MaxLineBytes {
			_ = r.UnreadByte()
			return line, ErrLineTooLong
		}
		line = append(line, chunk...)
		switch {
		case errors.Is(err, bufio.ErrBufferFull):
		case err == nil, errors.Is(err, io.EOF) && len(line) > 0:
			return bytes.TrimRight(line, "\r\n"), nil
		default:
			return nil, err
		}
	}
}

// SkipLine discards the rest of the current line.
func SkipLine(r *bufio.Reader) error {
	for {
		if _, err := r.ReadSlice('\n'); !errors.Is(err, bufio.ErrBufferFull) {
			return err
		}
	}
}

// ParseReply reads the reply to request. Anything but a clear answer is an error, never a decision.
func ParseReply(line []byte, request Request) (Reply, error) {
	line = bytes.TrimPrefix(line, []byte("\ufeff"))
	var value agent.Value // refuses repeated keys, which a struct would not
	if err := json.Unmarshal(line, &value); err != nil || value.Type != agent.Map {
		return Reply{}, fmt.Errorf("its reply is not one JSON object with distinct keys (logs belong on stderr): %s", line)
	}
	var reply struct {
		Decision      *string
		Reason, Error string
		Conversation  *string
	}
	switch err := json.Unmarshal(line, &reply); {
	case err != nil:
		return Reply{}, fmt.Errorf("decision, reason, error and conversation must be text in its reply: %s", line)
	case reply.Error != "":
		return Reply{}, fmt.Errorf("it could not judge: %s", reply.Error)
	case reply.Conversation != nil && *reply.Conversation != request.Conversation:
		return Reply{}, errors.New("its reply names another conversation")
	case !request.Judged():
		return Reply{}, nil
	case reply.Decision == nil:
		return Reply{}, fmt.Errorf("its reply has no decision: %s", line)
	}
	decision := new(agent.Decision)
	if decision.UnmarshalText([]byte(*reply.Decision)) != nil {
		return Reply{}, fmt.Errorf("its decision is not allow, ask or deny: %s", line)
	}
	return Reply{Decision: decision, Reason: reply.Reason}, nil
}
