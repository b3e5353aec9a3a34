package mcp

import (
	"bytes"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/agent/label"
)

// A session decides what becomes of each line between a client and one server. It writes to neither side, and is
// not safe for concurrent use.
type session struct {
	Options
	conversation *conversation
	hub          *hub // nil if there is just one server
	remote       bool // the server whose message is at hand is on another machine

	pending  map[string]*request      // by idKey, what the client awaits an answer to
	requests int                      // how many there have been
	tasks    map[string]label.Secrecy // by id, of the results that the server will give later

	progressBytes int // of wording so far

	// The server never hears of these.
	showsForms  bool             // as the client said in initialize
	holds       map[string]*hold // by token
	rounds      []round
	failedTasks map[string]failedTask // by token

	out outbox
}

// A request is one of the client's that has not been answered.
type request struct {
	id      node
	order   int
	method  string
	uri     string        // of the resource that it asks for
	secrecy label.Secrecy // the least that its answer has
	call    *call         // of a tools/call that went to the server
	hold    *hold         // of one that waits for a person, and which the server has not seen
}

// An outbox holds the messages that one event gave rise to.
type outbox struct{ client, server []node }

func newSession(c *conversation, o Options) *session {
	return &session{
		Options:      o,
		conversation: c,
		pending:      map[string]*request{},
		tasks:        map[string]label.Secrecy{},
		holds:        map[string]*hold{},
		failedTasks:  map[string]failedTask{},
	}
}

func (s *session) toClient(m node) { s.out.client = append(s.out.client, m) }
func (s *session) toServer(m node) { s.out.server = append(s.out.server, m) }

func (s *session) take() outbox {
	out := s.out
	s.out = outbox{}
	return out
}

func (s *session) logf(format string, args ...any) {
	s.Log(s.conversation.redactor().Wording(fmt.Sprintf(format, args...)))
}

// route hands each message on a line to handle, and returns what is to be written. What comes of a batch is a batch.
func (s *session) route(line []byte, handle func(node), refuse func(error)) outbox {
	line = bytes.TrimPrefix(line, []byte("\ufeff"))
	if len(bytes.TrimSpace(line)) == 0 {
		return outbox{}
	}
	whole, err := parse(line)
	switch {
	case err != nil:
		refuse(err)
	case whole.kind != agent.List || len(whole.children) == 0:
		handle(whole)
	default:
		for _, m := range whole.children {
			handle(m)
		}
		s.out = outbox{client: batched(whole, s.out.client), server: batched(whole, s.out.server)}
	}
	return s.take()
}

// batched returns messages as one batch: the original, if they are still its own.
func batched(original node, messages []node) []node {
	if slices.EqualFunc(original.children, messages, func(a, b node) bool { return bytes.Equal(a.raw, b.raw) }) {
		return []node{original}
	}
	var batch, alone []node
	for _, m := range messages {
		if isToken(m.get("id")) { // the proxy's question is no part of the batch's answer
			alone = append(alone, m)
		} else {
			batch = append(batch, m)
		}
	}
	if len(batch) == 0 {
		return alone
	}
	return append(alone, list(batch...))
}

// await notes that the client expects an answer to m, unless it is a notification.
func (s *session) await(m node, r request) *request {
	r.id = m.get("id")
	if !r.id.exists() {
		return nil
	}
	s.requests++
	r.order = s.requests
	r.method = m.get("method").text
	s.pending[idKey(r.id)] = &r
	return &r
}

// settle forgets a request.
func (s *session) settle(r *request) {
	delete(s.pending, idKey(r.id))
	if r.hold != nil {
		delete(s.holds, r.hold.token)
	}
}

// is compares loosely, since a server may.
func (r *request) is(method string) bool { return strings.EqualFold(r.method, method) }

// isWork is false for a subscription, which stays open for as long as the client listens.
func (r *request) isWork() bool { return !r.is(listen) }

// fail answers with an error each pending request that which selects, and counts the work among them.
func (s *session) fail(cause error, which func(*request) bool) (unanswered int) {
	for _, r := range slices.SortedFunc(maps.Values(s.pending), func(a, b *request) int { return a.order - b.order }) {
		if !which(r) {
			continue
		}
		if r.isWork() {
			unanswered++
		}
		s.settle(r)
		s.toClient(errorResponse(r.id, internalError, cause))
	}
	return unanswered
}
