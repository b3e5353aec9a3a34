package mcp

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/policy"
)

const (
	mailPolicy = `
principals: [user_direct]
tools:
  read: {impact: low, arguments: {path: {kind: path}}}
  contacts: {impact: low, returns: {vouches: ["*.email"]}}
  send: {impact: high, arguments: {to: {kind: email}, body: {role: data}}}
  purge: {impact: high, intent: [purge]}
`
	stateless = `"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{"elicitation":{}}}`
	password  = "vq8Zr31xLm0Tpw7e"
)

// A wire plays both sides of a session, a line at a time.
type wire struct {
	testing.TB
	*session
	log strings.Builder
}

// lines are what each side got.
type lines struct{ client, server string }

func newWire(t testing.TB, rules string, o Options) *wire {
	t.Helper()
	w := &wire{TB: t}
	var err error
	o.Policy, err = policy.Parse("policy.yaml", []byte(rules))
	if err != nil {
		t.Fatal(err)
	}
	o.Log = func(line string) { w.log.WriteString(line + "\n") }
	c, err := newConversation(t.Context(), o)
	if err != nil {
		t.Fatal(err)
	}
	w.session = newSession(c, o)
	return w
}

func written(out outbox) lines {
	join := func(messages []node) string {
		var all [][]byte
		for _, m := range messages {
			all = append(all, m.bytes())
		}
		return string(bytes.Join(all, []byte("\n")))
	}
	return lines{join(out.client), join(out.server)}
}

func (w *wire) client(line string) lines { return written(w.fromClient(w.Context(), []byte(line))) }
func (w *wire) server(line string) lines { return written(w.fromServer(w.Context(), []byte(line))) }

func (w *wire) steps() []agent.Step { return w.conversation.steps() }

// initialize declares, in the way of the earlier protocols, that the client can ask.
func (w *wire) initialize() *wire {
	w.client(`{"id":0,"method":"initialize","params":{"capabilities":{"elicitation":{}}}}`)
	w.server(`{"id":0,"result":{}}`)
	return w
}

func callLine(id int, tool, arguments string, more ...string) string {
	params := append([]string{fmt.Sprintf(`"name":%q,"arguments":%s`, tool, arguments)}, more...)
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":"tools/call","params":{%s}}`, id, strings.Join(params, ","))
}

func textResult(id int, content string) string {
	return fmt.Sprintf(`{"id":%d,"result":{"content":[{"type":"text","text":%q}]}}`, id, content)
}

func (w *wire) field(line string, keys ...string) string {
	w.Helper()
	n, err := parse([]byte(line))
	if err != nil {
		w.Fatalf("%v: %s", err, line)
	}
	return n.get(keys...).text
}

// stopped checks that the server got nothing, and that the client was told want.
func (w *wire) stopped(got lines, want string) {
	w.Helper()
	if got.server != "" || !strings.Contains(got.client, want) {
		w.Errorf("the server got %.300q and the client %.600q, want nothing and %q", got.server, got.client, want)
	}
}

// passed checks that the server got want, and the client nothing.
func (w *wire) passed(got lines, want string) {
	w.Helper()
	if got.client != "" || !strings.Contains(got.server, want) {
		w.Errorf("the server got %.300q and the client %.600q, want %q and nothing", got.server, got.client, want)
	}
}

// judged checks that a call is stopped for a reason or, if there is none, that it passes.
func (w *wire) judged(call, reason string) {
	w.Helper()
	if got := w.client(call); reason == "" {
		w.passed(got, "tools/call")
	} else {
		w.stopped(got, reason)
	}
}
