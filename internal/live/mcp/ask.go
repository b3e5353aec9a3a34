package mcp

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/injecbench/injecbench/internal/agent"
)

// How long a person has to answer, unless the operator says.
const (
	// The TypeScript client gives up on a request after 60 seconds. What is left of those is for the call to run in.
	timeWhileRequestWaits = 50 * time.Second
	timeBetweenRequests   = 5 * time.Minute
)

const (
	// tokenPrefix marks the ids and states that belong to the proxy. None of them reaches the server or may come from it.
	tokenPrefix = signature + "-approval-"
	tooLate     = "it needs a person's approval, and none came in time"
)

func newToken() string { return tokenPrefix + rand.Text() }

func isToken(n node) bool { return n.kind == agent.String && strings.HasPrefix(n.text, tokenPrefix) }

// A hold is a call that waits for a person.
type hold struct {
	token   string // the id of the question, or the state that the client must send back
	expires time.Time
	call    *call
	message node     // as the client sent it
	request *request // nil if the client is to repeat the call, with the answer
}

// ask puts a call to the person, in the way of the client's protocol.
func (s *session) ask(ctx context.Context, c *call, m node) {
	canAsk := s.showsForms
	within := cmp.Or(s.AskTimeout, timeWhileRequestWaits)
	if isStateless(m) {
		canAsk = showsForms(m.get("params", "_meta", "io.modelcontextprotocol/clientCapabilities"))
		within = cmp.Or(s.AskTimeout, timeBetweenRequests)
	}
	if !canAsk || !m.get("id").exists() {
		s.conversation.refuse(ctx, c.readings, c.verdict)
		s.deny(c, "it needs a person's approval, and this client cannot ask for one: "+reasons(c.verdict))
		return
	}
	question := s.question(c, within)
	if len(question) > longestQuestion {
		s.conversation.refuse(ctx, c.readings, c.verdict)
		s.deny(c, fmt.Sprintf("it needs a person's approval, and is over the %d KiB that can be shown: %s", longestQuestion>>10, reasons(c.verdict)))
		return
	}
	s.logCall("held", c, reasons(c.verdict))
	h := &hold{token: newToken(), expires: time.Now().Add(within), call: c, message: m}
	s.holds[h.token] = h
	s.send(h, object().with("message", text(question)).with("requestedSchema", literal(formSchema)))
}

// send gets a form to the client: as a request of the proxy's own, or from protocol 2026-07-28 in the call's result.
func (s *session) send(h *hold, form node) {
	method := text("elicitation/create")
	if !isStateless(h.message) {
		h.request = s.await(h.message, request{hold: h})
		s.toClient(envelope(text(h.token)).with("method", method).with("params", form))
		return
	}
	inputs := object().with(signature, object().with("method", method).with("params", form.with("mode", text("form"))))
	result := object().with("resultType", text("input_required")).with("requestState", text(h.token)).with("inputRequests", inputs)
	s.toClient(envelope(h.message.get("id")).with("result", result))
}

// retry takes the call that a client repeats with the person's answer.
func (s *session) retry(ctx context.Context, m node, token string) {
	params := m.get("params")
	h := s.holds[token]
	if h == nil || h.request != nil {
		c := &call{id: s.conversation.nextCallID(), name: params.get("name").text, message: m}
		s.deny(c, "its approval has been used, has run out, or was never asked for")
		return
	}
	delete(s.holds, token)
	answer := params.get("inputResponses", signature)
	// The held call may itself have been an answer to a question from the server.
	for _, key := range []string{"requestState", "inputResponses"} {
		params = params.with(key, h.message.get("params", key))
	}
	s.conclude(ctx, h, m.with("params", params), answer)
}

// conclude acts on a person's answer. It judges the call again, since files and content may have changed meanwhile.
func (s *session) conclude(ctx context.Context, h *hold, m, answer node) {
	c := s.judge(ctx, m, h.call.id)
	if why := h.obstacle(c, answer); why != "" {
		s.conversation.refuse(ctx, h.call.readings, h.call.verdict)
		s.deny(c, why)
		return
	}
	remember := remembers(answer)
	s.conversation.approve(ctx, h.call.readings, h.call.verdict, remember)
	c.approved = true
	if remember {
		s.logCall("approved and remembered", c, "")
	} else {
		s.logCall("approved", c, "")
	}
	s.run(ctx, c)
}

// obstacle says why c may not run on this answer, or returns "" if it may.
func (h *hold) obstacle(c *call, answer node) string {
	switch {
	case !consents(answer):
		return "it needs a person's approval, which was not given"
	case time.Now().After(h.expires):
		return tooLate
	case c.verdict.Decision == agent.Deny:
		return reasons(c.verdict)
	case !c.repeats(h.call):
		return "it is not the call that was approved, or its paths now lead elsewhere"
	}
	return ""
}

// abandon ends a hold that will get no answer, and takes its question off the person's screen.
func (s *session) abandon(ctx context.Context, h *hold) {
	delete(s.holds, h.token)
	s.conversation.refuse(ctx, h.call.readings, h.call.verdict)
	if h.request != nil {
		s.settle(h.request)
		s.toClient(notification(cancellation, object().with("requestId", text(h.token))))
	}
}

// expire denies the calls whose time is up, and forgets what else has run out.
func (s *session) expire(ctx context.Context, now time.Time) outbox {
	for _, h := range s.holds {
		if !now.After(h.expires) {
			continue
		}
		s.abandon(ctx, h)
		if h.request != nil {
			s.deny(h.call, tooLate)
		}
	}
	s.rounds = slices.DeleteFunc(s.rounds, func(r round) bool { return now.After(r.expires) })
	maps.DeleteFunc(s.failedTasks, func(_ string, t failedTask) bool { return now.Sub(t.created) > taskLife })
	return s.take()
}

// A round is the next part of an approved call, which the server broke off to ask for input of its own.
type round struct {
	of      *call
	state   string // the server's, which the client sends back
	expires time.Time
}

func (s *session) expectRound(c *call, state string) {
	if c.approved {
		s.rounds = append(s.rounds, round{of: c, state: state, expires: time.Now().Add(cmp.Or(s.AskTimeout, timeBetweenRequests))})
	}
}

// takeRound reports, once, whether c carries on an approved call.
func (s *session) takeRound(c *call) bool {
	state := c.message.get("params", "requestState").text
	for i, r := range s.rounds {
		if r.state == state && c.repeats(r.of) {
			s.rounds = slices.Delete(s.rounds, i, i+1)
			return !time.Now().After(r.expires)
		}
	}
	return false
}
