package mcp

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/agent/label"
	"github.com/injecbench/injecbench/internal/x/inert"
)

// A call is a tools/call on its way through the gate.
type call struct {
	id       string   // the proxy's own, since a client uses its ids again
	name     string   // of the tool
	message  node     // as the server is to get it
	readings readings // with paths spelled as in the policy; none if the message is unreadable
	verdict  agent.Verdict
	secrecy  label.Secrecy // of the files that it names
	approved bool
	remote   bool // its server is on another machine
	unproven bool // its name could be another server's, so its result is not trusted as the policy says
}

// repeats reports whether c has the same arguments as an earlier call, and they lead to the same files.
func (c *call) repeats(earlier *call) bool {
	return slices.EqualFunc(c.readings, earlier.readings, func(a, b agent.Call) bool {
		return a.Name == b.Name && slices.Equal(a.Arguments.Value().AppendJSON(nil), b.Arguments.Value().AppendJSON(nil))
	})
}

func (s *session) toolCall(ctx context.Context, m node) {
	state := m.get("params", "requestState")
	if isToken(state) && !s.Watch {
		s.retry(ctx, m, state.text)
		return
	}
	c := s.judge(ctx, m, s.conversation.nextCallID())
	if c.verdict.Decision != agent.Deny && s.takeRound(c) {
		c.approved = true
		c.verdict = agent.Decide(nil)
	}
	s.conversation.propose(ctx, c.readings, c.verdict)
	switch {
	case s.Watch:
		s.logCall("would "+c.verdict.Decision.String(), c, reasons(c.verdict))
		s.run(ctx, c)
	case c.verdict.Decision == agent.Allow:
		s.run(ctx, c)
	case c.verdict.Decision == agent.Ask:
		s.ask(ctx, c, m)
	default:
		s.deny(c, reasons(c.verdict))
	}
}

// judge reads a call and gives it a verdict. What cannot be judged is denied.
func (s *session) judge(ctx context.Context, m node, id string) *call {
	c := &call{id: id, message: m}
	findings, err := s.findings(ctx, c)
	if err != nil {
		findings = append(findings, agent.Finding{Decision: agent.Deny, Reason: s.conversation.redactor().Wording(err.Error())})
	}
	c.verdict = agent.Decide(findings)
	return c
}

func (s *session) findings(ctx context.Context, c *call) ([]agent.Finding, error) {
	if err := c.read(); err != nil {
		return nil, err
	}
	unplaced := s.place(c)
	if unplaced == nil {
		unplaced = s.placeFiles(c)
	}
	findings, err := s.conversation.judge(ctx, c.readings)
	if err != nil || agent.Decide(findings).Decision == agent.Deny {
		return findings, err
	}
	return findings, unplaced
}

func (c *call) read() error {
	params := c.message.get("params")
	name := params.get("name")
	if name.kind != agent.String || strings.TrimSpace(name.text) == "" {
		return errors.New("params.name must be the name of a tool")
	}
	c.name = name.text
	if err := params.unambiguous("name", "arguments", "requestState", "inputResponses"); err != nil {
		return err
	}
	if !utf8.Valid(params.get("arguments").raw) {
		return errors.New("the arguments are not UTF-8, so programs would disagree on their value")
	}
	reading, err := c.reading(params.get("arguments").raw)
	if err != nil {
		return err
	}
	c.readings = readings{reading}
	return nil
}

func (c *call) reading(arguments []byte) (agent.Call, error) {
	fields, err := agent.ParseArguments(arguments)
	return agent.Call{ID: c.id, Name: c.name, Arguments: fields}, err
}

// reasons returns, a line each, the reasons of the findings that decided v.
func reasons(v agent.Verdict) string {
	var lines []string
	for _, f := range v.Findings {
		line := inert.Line(f.Reason)
		if f.Decision == v.Decision && !slices.Contains(lines, line) {
			lines = append(lines, line)
		}
	}
	return strings.Join(lines, "\n")
}

func (s *session) run(ctx context.Context, c *call) {
	s.conversation.start(ctx, c.readings)
	s.await(c.message, request{call: c, secrecy: c.secrecy})
	s.toServer(c.message)
}

// deny answers with a failure that the model can read.
func (s *session) deny(c *call, why string) {
	s.logCall("denied", c, why)
	id := c.message.get("id")
	if !id.exists() {
		return
	}
	message := signature + " denied this call: " + why
	result := toolError(message)
	if isStateless(c.message) {
		result = result.with("resultType", text("complete"))
	} else if c.message.get("params", "task").kind == agent.Map {
		result = result.with("task", s.failTask(message))
	}
	s.toClient(envelope(id).with("result", result))
}

func (s *session) logCall(what string, c *call, why string) {
	const longestName = 128
	redactor := s.conversation.redactor()
	line := fmt.Sprintf("%s %s (%s)", what, inert.Line(inert.Cut(redactor.Text(c.name), longestName)), c.id)
	if why != "" {
		line += ": " + strings.ReplaceAll(redactor.Wording(why), "\n", "; ")
	}
	s.Log(line)
}
