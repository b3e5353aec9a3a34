package mcp

import (
	"context"
	"crypto/rand"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/x/inert"
)

const (
	// tokenPrefix marks the ids and states that belong to the proxy. None of them reaches the server or may come from it.
	tokenPrefix = signature + "-approval-"
	// longestQuestion bounds the call that a person is shown. A longer one is denied, never shown in part.
	longestQuestion = 256 << 10

	// Accepting is the approval. The form has a field all the same, since a client may accept an empty one without showing it.
	formSchema = `{"type":"object","properties":{"approve":{"type":"boolean","title":"Run this call once","default":true}}}`
	tooLate    = "it needs a person's approval, and none came in time"
)

// An approval is for one exact call, until a set time.
type approval struct {
	of      fingerprint
	expires time.Time
}

func (s *session) approvalOf(c *call) approval {
	return approval{of: c.fingerprint(), expires: time.Now().Add(s.AskTimeout)}
}

// A hold is a call that waits for a person.
type hold struct {
	approval
	token   string // random: the id of the question, or the state that the client must send back
	call    *call
	message node     // as the client sent it
	request *request // nil if the client is to repeat the call, with the answer
}

func isToken(n node) bool { return n.kind == agent.String && strings.HasPrefix(n.text, tokenPrefix) }

// ask puts a call to the person, in the way of the client's protocol.
func (s *session) ask(c *call, m node, v agent.Verdict) {
	canAsk := s.showsForms
	if isStateless(m) {
		canAsk = showsForms(m.get("params", "_meta", "io.modelcontextprotocol/clientCapabilities"))
	}
	if !canAsk || !m.get("id").exists() {
		s.deny(c, "it needs a person's approval, and this client cannot ask for one: "+reasons(v))
		return
	}
	question := s.question(c, v)
	if len(question) > longestQuestion {
		s.deny(c, fmt.Sprintf("it needs a person's approval, and is over the %d KiB that can be shown: %s", longestQuestion>>10, reasons(v)))
		return
	}
	s.logCall("held", c, reasons(v))
	h := &hold{approval: s.approvalOf(c), token: tokenPrefix + rand.Text(), call: c, message: m}
	s.holds[h.token] = h
	method, form := text("elicitation/create"), object().with("message", text(question)).with("requestedSchema", literal(formSchema))
	if !isStateless(m) {
		s.await(m, request{hold: h})
		h.request = s.pending[idKey(m.get("id"))]
		s.toClient(envelope(text(h.token)).with("method", method).with("params", form))
		return
	}
	inputs := object().with(signature, object().with("method", method).with("params", form.with("mode", text("form"))))
	result := object().with("resultType", text("input_required")).with("requestState", text(h.token)).with("inputRequests", inputs)
	s.toClient(envelope(m.get("id")).with("result", result))
}

// question indents all that a model or a server wrote, so that it is code to a client which renders Markdown.
func (s *session) question(c *call, v agent.Verdict) string {
	var b strings.Builder
	section := func(title, body string) {
		b.WriteString(title + "\n\n    " + strings.ReplaceAll(body, "\n", "\n    ") + "\n\n")
	}
	section(signature+" is holding this tool call:", s.show(c.Call))
	for _, reading := range c.readings {
		section("Once links are followed, it is:", s.show(reading))
	}
	section("It needs your approval because:", reasons(v))
	return b.String() + "Approve it only if it is what you asked for."
}

func (s *session) show(c agent.Call) string {
	c = redactCall(c, s.gate.Tagger().Redact)
	lines := []string{inert.Line(c.Name)}
	for _, f := range c.Arguments {
		value, _ := f.Value.MarshalJSON() // a Value always encodes
		lines = append(lines, "  "+inert.Line(f.Name+": "+string(value)))
	}
	return strings.Join(lines, "\n")
}

// retry takes the call that a client repeats with the person's answer.
func (s *session) retry(ctx context.Context, m node, token string) {
	h, params := s.holds[token], m.get("params")
	if h == nil || h.request != nil {
		s.deny(&call{message: m, Call: agent.Call{ID: s.nextCallID(), Name: params.get("name").text}},
			"its approval has been used, has run out, or was never asked for")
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
	c, verdict := s.judge(ctx, m, h.call.ID)
	switch {
	case !consents(answer):
		s.deny(c, "it needs a person's approval, which was not given")
	case time.Now().After(h.expires):
		s.deny(c, tooLate)
	case verdict.Decision == agent.Deny:
		s.deny(c, reasons(verdict))
	case c.fingerprint() != h.of:
		s.deny(c, "it is not the call that was approved, or its paths now lead elsewhere")
	default:
		s.logCall("approved", c, "")
		c.approved = true
		s.run(c)
	}
}

// consents reports whether the person accepted the form, and nothing in it says otherwise.
func consents(answer node) bool {
	content := answer.get("content")
	objects := func(field node) bool {
		return string(field.raw) == "false" || strings.EqualFold(field.key, "approve") && string(field.raw) != "true"
	}
	return answer.unambiguous("action", "content") == nil && answer.get("action").text == "accept" &&
		(content.kind == agent.Null || content.kind == agent.Map) && !slices.ContainsFunc(content.children, objects)
}

// withdraw takes a question off the person's screen.
func (s *session) withdraw(h *hold) {
	method := text("notifications/cancelled") //nolint:misspell // the protocol's spelling
	s.toClient(envelope(node{}).with("method", method).with("params", object().with("requestId", text(h.token))))
}

// expire denies the calls whose time is up.
func (s *session) expire(now time.Time) outbox {
	for token, h := range s.holds {
		if !now.After(h.expires) {
			continue
		}
		if delete(s.holds, token); h.request != nil {
			s.settle(h.request)
			s.withdraw(h)
			s.deny(h.call, tooLate)
		}
	}
	for key, a := range s.resumable {
		if now.After(a.expires) {
			delete(s.resumable, key)
		}
	}
	return s.take()
}

// A resumption names the next round of an approved call, which the server broke off to ask for input of its own.
type resumption struct {
	of    fingerprint
	state string
}

func (s *session) suspend(c *call, state string) {
	if c.approved {
		a := s.approvalOf(c)
		s.resumable[resumption{a.of, state}] = a
	}
}

// resumes reports, once, whether c carries on an approved call.
func (s *session) resumes(c *call) bool {
	key := resumption{c.fingerprint(), c.message.get("params", "requestState").text}
	a, found := s.resumable[key]
	delete(s.resumable, key)
	c.approved = found && !time.Now().After(a.expires)
	return c.approved
}
