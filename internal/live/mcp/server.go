package mcp

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/injecbench/injecbench/internal/agent"
)

// fromServer returns what comes of a line from the server. The gate takes in all that the client is to see.
// What it cannot take in, the client never sees, so the conversation can go on.
func (s *session) fromServer(ctx context.Context, line []byte) outbox {
	out := s.route(line, func(m node) { s.serverMessage(ctx, m) }, func(cause error) { s.dropServerLine(line, cause) })
	if s.Watch {
		return outbox{client: []node{{raw: line}}}
	}
	return out
}

// fromHub is fromServer for a message of one among several servers, which may be on another machine.
func (s *session) fromHub(ctx context.Context, m node, remote bool) outbox {
	s.remote = remote
	s.serverMessage(ctx, m)
	out := s.take()
	if s.Watch {
		return outbox{client: []node{m}}
	}
	return out
}

func (s *session) dropServerLine(line []byte, cause error) {
	if mayAnswer(line) {
		s.loseAnswer(cause)
	} else {
		s.logf("%s a line from the server that is no message (logs belong on stderr): %v", s.did("dropped", "drop"), cause)
	}
}

// loseAnswer fails every request that an unreadable message may have answered, which would otherwise wait for ever.
func (s *session) loseAnswer(cause error) {
	s.logf("%s a message from the server: %v", s.did("dropped", "drop"), cause)
	if !s.Watch {
		s.fail(lostAnswer(cause), func(r *request) bool { return r.hold == nil && r.isWork() })
	}
}

func (s *session) serverMessage(ctx context.Context, m node) {
	switch err := checkEnvelope(m); {
	case err != nil:
		s.dropServerLine(m.raw, err)
	case isResponse(m):
		s.serverResponse(ctx, m)
	default:
		s.serverRequest(ctx, m)
	}
}

// serverRequest passes on a request or a notification.
func (s *session) serverRequest(ctx context.Context, m node) {
	id := m.get("id")
	err := errors.New("ids that start with " + tokenPrefix + " are reserved")
	if !id.exists() && m.get("method").text == progress {
		err = s.hear(ctx, s.progressWording(m), &request{})
	} else if !isToken(id) {
		err = s.hear(ctx, m, &request{})
	}
	if err == nil {
		s.toClient(m)
		return
	}
	s.logf("%s a message from the server: %v", s.did("dropped", "drop"), err)
	if id.exists() {
		s.toServer(errorResponse(id, invalidRequest, err))
	}
}

func (s *session) serverResponse(ctx context.Context, m node) {
	id := m.get("id")
	r := s.pending[idKey(id)]
	switch {
	case r != nil && r.hold == nil:
		s.settle(r)
		if id.kind != r.id.kind || id.text != r.id.text {
			m = m.with("id", r.id) // a strict client would wait for ever
		}
	case id.kind == agent.Null && !m.get("result").exists(), s.Watch:
		r = &request{id: id} // the server could not tell which request it refuses
	default:
		// A lenient client might match it all the same, and so get a result that has not been labelled.
		s.logf("dropped an answer from the server that no request awaits")
		return
	}
	m, err := s.answer(ctx, m, r)
	if err != nil {
		s.logf("%s an answer from the server: %v", s.did("withheld", "withhold"), err)
		m = errorResponse(r.id, internalError, fmt.Errorf("the server answered, but the answer is withheld: %w", err))
	}
	s.toClient(m)
}

// answer takes in the response to r, and returns it as the client may see it.
func (s *session) answer(ctx context.Context, m node, r *request) (node, error) {
	result := m.get("result")
	r.secrecy = max(r.secrecy, s.uriSecrecy(r.uri))
	if err := result.unambiguous("tools", "content", "structuredContent", "isError", "resultType", "requestState"); err != nil {
		return m, err
	}
	switch {
	case isToken(result.get("requestState")):
		return m, errors.New("states that start with " + tokenPrefix + " are reserved")
	case r.call != nil:
		return m, s.hearResult(ctx, m, r)
	case r.is("tools/list"):
		m = s.hideTools(m)
	}
	return m, s.hear(ctx, m, r)
}

// hideTools removes from one page of a list the tools that the policy lacks.
func (s *session) hideTools(m node) node {
	tools := m.get("result", "tools")
	var hidden []string
	listed := slices.DeleteFunc(slices.Clone(tools.children), func(tool node) bool {
		name := tool.get("name").text
		if s.Policy.Listed(name) != nil && tool.unambiguous("name") == nil {
			return false
		}
		hidden = append(hidden, name)
		return true
	})
	if len(hidden) == 0 {
		return m
	}
	s.logf("%s the tools that the policy lacks: %.80q", s.did("hid", "hide"), hidden)
	if s.Watch {
		return m
	}
	return m.with("result", m.get("result").with("tools", tools.holding(listed)))
}
