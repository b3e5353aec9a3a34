package mcp

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/agent/label"
	"github.com/injecbench/injecbench/internal/x/inert"
)

// A call is a tools/call on its way through the gate.
type call struct {
	agent.Call              // with its paths spelled as in the policy, and an id of the proxy's own
	message    node         // as the server is to get it
	readings   []agent.Call // the other calls that it amounts to, once links are followed
	secrecy    label.Secrecy
	approved   bool
}

// A fingerprint is equal for two calls with the same arguments that lead to the same files.
type fingerprint [sha256.Size]byte

func (c *call) fingerprint() fingerprint {
	var calls agent.Fields
	for _, reading := range append([]agent.Call{c.Call}, c.readings...) {
		calls = append(calls, agent.Field{Name: c.Name, Value: agent.Value{Type: agent.Map, Fields: reading.Arguments}})
	}
	encoded, _ := calls.MarshalJSON() // a Value always encodes
	return sha256.Sum256(encoded)
}

func (s *session) toolCall(ctx context.Context, m node) {
	if state := m.get("params", "requestState"); isToken(state) && !s.Watch {
		s.retry(ctx, m, state.text)
		return
	}
	c, verdict := s.judge(ctx, m, s.nextCallID())
	switch {
	case s.Watch:
		s.logVerdict(c, verdict)
		s.run(c)
	case verdict.Decision == agent.Allow:
		s.run(c)
	case verdict.Decision == agent.Deny:
		s.deny(c, reasons(verdict))
	case s.resumes(c):
		s.run(c)
	default:
		s.ask(c, m, verdict)
	}
}

func (s *session) nextCallID() string {
	s.calls++
	return "call-" + strconv.Itoa(s.calls)
}

// judge reads and checks a call. What cannot be judged is denied.
func (s *session) judge(ctx context.Context, m node, id string) (*call, agent.Verdict) {
	c := &call{message: m, Call: agent.Call{ID: id}}
	findings, err := s.findings(ctx, c)
	if err != nil {
		findings = append(findings, agent.Finding{Decision: agent.Deny, Reason: s.gate.Tagger().Redact(err.Error())})
	}
	return c, agent.Decide(findings)
}

func (s *session) findings(ctx context.Context, c *call) ([]agent.Finding, error) {
	if err := c.read(); err != nil {
		return nil, err
	}
	unplaced := s.placeFiles(c)
	verdict, err := s.check(ctx, c.Call)
	if err != nil || verdict.Decision == agent.Deny && !s.Watch {
		return verdict.Findings, err
	}
	findings := verdict.Findings
	// A reading has the call's id, so the gate gives the result the labels of them all.
	for _, reading := range c.readings {
		other, err := s.gate.Check(ctx, reading)
		if err != nil {
			return findings, err
		}
		for _, f := range other.Findings {
			if !slices.ContainsFunc(verdict.Findings, func(g agent.Finding) bool { return f.Reason == g.Reason }) {
				f.Reason = "once links are followed, " + f.Reason
				findings = append(findings, f)
			}
		}
	}
	return findings, unplaced
}

func (c *call) read() (err error) {
	params := c.message.get("params")
	name := params.get("name")
	if name.kind != agent.String || strings.TrimSpace(name.text) == "" {
		return errors.New("params.name must be the name of a tool")
	}
	c.Name = name.text
	if err := params.unambiguous("name", "arguments", "requestState", "inputResponses"); err != nil {
		return err
	}
	if !utf8.Valid(params.get("arguments").raw) {
		return errors.New("the arguments are not UTF-8, so programs would disagree on their value")
	}
	c.Arguments, err = agent.ParseArguments(params.get("arguments").raw)
	return err
}

// reasons returns, a line each, the reasons of the findings that decided v.
func reasons(v agent.Verdict) string {
	var lines []string
	for _, f := range v.Findings {
		if line := inert.Line(f.Reason); f.Decision == v.Decision && !slices.Contains(lines, line) {
			lines = append(lines, line)
		}
	}
	return strings.Join(lines, "\n")
}

func (s *session) run(c *call) {
	s.await(c.message, request{call: c, secrecy: c.secrecy})
	s.toServer(c.message)
}

func (s *session) deny(c *call, why string) {
	s.logCall("denied", c, why)
	if c.message.get("id").exists() {
		s.toClient(toolError(c.message, signature+" denied this call: "+why))
	}
}

func (s *session) logVerdict(c *call, v agent.Verdict) {
	s.logCall("would "+v.Decision.String(), c, reasons(v))
}

func (s *session) logCall(what string, c *call, why string) {
	const longestName = 128
	line := fmt.Sprintf("%s %s (%s)", what, inert.Line(inert.Cut(s.gate.Tagger().Redact(c.Name), longestName)), c.ID)
	if why != "" {
		s.credentials.noteCall(c.Call)
		line += ": " + strings.ReplaceAll(s.credentials.known.Tagger().Redact(why), "\n", "; ")
	}
	s.Log(line)
}
