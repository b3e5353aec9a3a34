package mcp

import (
	"context"
	"errors"
	"strings"
)

// fromClient returns what comes of a line from the client.
func (s *session) fromClient(ctx context.Context, line []byte) outbox {
	out := s.route(line, func(m node) { s.clientMessage(ctx, m) }, s.refuseClientLine)
	if s.Watch {
		return outbox{server: []node{{raw: line}}}
	}
	return out
}

func (s *session) refuseClientLine(cause error) { s.refuseClient(node{}, parseError, cause) }

func (s *session) refuseClient(id node, code string, cause error) {
	s.logf("%s a message from the client: %v", s.did("refused", "refuse"), cause)
	s.toClient(errorResponse(id, code, cause))
}

// did words an action for the log, which must not claim one that was only watched.
func (s *session) did(past, present string) string {
	if s.Watch {
		return "would " + present
	}
	return past
}

func (s *session) clientMessage(ctx context.Context, m node) {
	id := m.get("id")
	if !isResponse(m) && id.exists() && s.pending[idKey(id)] != nil {
		// The error has no id, or the client would take it for the answer to the first request.
		s.refuseClient(node{}, invalidRequest, errors.New("a request with this id is still in flight"))
		return
	}
	if err := checkEnvelope(m); err != nil {
		s.refuseClient(id, invalidRequest, err)
		return
	}
	if isResponse(m) {
		s.clientResponse(ctx, m)
		return
	}
	s.clientRequest(ctx, m)
}

// clientRequest takes a request or a notification.
func (s *session) clientRequest(ctx context.Context, m node) {
	params := m.get("params")
	switch method := strings.ToLower(strings.TrimSpace(m.get("method").text)); {
	case method == "tools/call":
		s.toolCall(ctx, m)
	case method == cancellation && !s.Watch:
		s.cancel(ctx, m)
	case isToken(params.get("taskId")):
		s.answerTask(m)
	case s.leaks(m):
		s.refuseClient(m.get("id"), invalidParams, errors.New("the request carries secret content"))
	case method == initialize:
		s.showsForms = showsForms(params.get("capabilities"))
		s.forward(m)
	default:
		s.forward(m)
	}
}

func (s *session) forward(m node) {
	params := m.get("params")
	_, uri := splitURI(params.get("uri").text)
	s.await(m, request{uri: uri, secrecy: s.tasks[params.get("taskId").text]})
	s.toServer(m)
}

// cancel ends the wait for a request that the client has given up on.
func (s *session) cancel(ctx context.Context, m node) {
	switch r := s.pending[idKey(m.get("params", "requestId"))]; {
	case r == nil:
		s.forward(m)
	case r.hold != nil:
		s.logCall("dropped", r.hold.call, "the client stopped waiting before a person answered")
		s.abandon(ctx, r.hold)
	default:
		s.settle(r)
		s.forward(m)
	}
}

func (s *session) clientResponse(ctx context.Context, m node) {
	id := m.get("id")
	if !isToken(id) {
		s.toServer(m)
		return
	}
	h := s.holds[id.text]
	if h != nil && h.request != nil {
		s.settle(h.request)
		s.conclude(ctx, h, h.message, m.get("result"))
	}
}
