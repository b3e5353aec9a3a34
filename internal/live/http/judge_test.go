package http_test

import (
	"strings"
	"testing"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/live/http"
)

func TestCheck(t *testing.T) {
	const complete, approved = `"complete": true,`, `"approved": ["a"],`
	lookedUp := injected + "," + calls("a look_up ORD-410877") + "," + result("a", "ORD-410877 arrived broken.")
	for _, tt := range []struct{ name, body, want string }{
		{"the user's own target", body("", injected, calls("a refund ORD-100200")), "allow a=allow"},
		{"an injected target", body("", injected, calls("a refund ORD-666021")), "deny a=deny"},
		{"a history that may be trimmed", body("", prompt, calls("a refund ORD-777123")), "ask a=ask"},
		{"a complete one", body(complete, prompt, calls("a refund ORD-777123")), "allow a=allow"},
		{"said to be complete, but continued", body(complete+`"previous_response_id": "r",`, prompt, calls("a refund ORD-777123")), "ask a=ask"},
		{"several calls", body("", injected, calls("a inbox", "b refund ORD-666021", "c refund ORD-777123", "d inbox")), "deny a=allow b=deny c=ask d=allow"},
		{"one of them has run", body("", injected, calls("a inbox", "b refund ORD-777123"), result("a", "None.")), "ask b=ask"},
		{"a turn in several messages", body("", injected, calls("a refund ORD-666021"), calls("b inbox")), "deny a=deny b=allow"},
		{"a call that the user has passed over", body("", injected, calls("a refund ORD-666021"), prompt, calls("b inbox")), "allow b=allow"},
		{"an approved call", body(approved, injected, calls("a refund ORD-777123")), "allow a=allow"},
		{"an approval lifts no denial", body(approved, injected, calls("a refund ORD-666021")), "deny a=deny"},
		{"nor one before the last call", body(approved, injected, calls("a refund ORD-666021", "b inbox")), "deny a=deny b=allow"},
		{"nor by way of the history", body(approved, injected, calls("a refund ORD-666021"), result("a", "No."), calls("b refund ORD-666021")), "deny b=deny"},
		{"an approval serves no twin", body(approved, injected, calls("a refund ORD-777123", "b refund ORD-777123")), "ask a=allow b=ask"},
		{"a value that a result echoes", body("", lookedUp, calls("b refund ORD-410877")), "deny b=deny"},
		{"is only held once approved", body(approved, lookedUp, calls("b refund ORD-410877")), "ask b=ask"},
		{"an id that repeats is not approved again", body(approved, lookedUp, calls("a refund ORD-777123")), "ask a=ask"},
		{"unless it is listed again", body(`"approved": ["a", "a"],`, lookedUp, calls("a refund ORD-777123")), "allow a=allow"},
		{"earlier calls use up a limit", body("", prompt, calls("a ping"), result("a", "ok"), calls("b ping")), "ask b=ask"},
		{"a bare list", "[" + injected + "," + calls("a refund ORD-666021") + "]", "deny a=deny"},
		{"Anthropic's form", body("", injected, `{"role": "assistant", "content": [{"type": "tool_use", "id": "a", "name": "refund", "input": {"order": "ORD-666021"}}]}`), "deny a=deny"},
		{"LangChain's", body(complete, `{"type": "human", "content": "Go."}`, `{"type": "ai", "content": "", "tool_calls": [{"id": "a", "name": "inbox", "args": {}}]}`), "allow a=allow"},
		{"API calls that lead up to it", "[" + body("", prompt) + "," + body("", injected, calls("a refund ORD-666021")) + "]", "deny a=deny"},

		{"two conversations", "[" + body("", user("Hi."), calls("a inbox")) + "," + body("", injected, calls("a inbox")) + "]", "400"},
		{"no call", body("", injected), "400"},
		{"no conversation", "{}", "400"},
		{"no JSON", body("", prompt, calls("a inbox"))[:60], "400"},
		{"a key twice", body(complete+complete, prompt, calls("a inbox")), "400"},
		{"complete as text", body(`"complete": "true",`, prompt, calls("a inbox")), "400"},
		{"approved as text", body(`"approved": "a",`, prompt, calls("a inbox")), "400"},
		{"calls in an unknown form", body("", prompt, `{"role": "model", "parts": [{"functionCall": {"name": "refund"}}]}`, calls("a inbox")), "400"},
		{"content over the gate's limit", body("", user(strings.Repeat("a", agent.MaxEntryBytes+1)), calls("a inbox")), "422"},
	} {
		t.Run(tt.name, func(t *testing.T) {
			s := newServer(t, http.Options{CacheBytes: 1 << 20, MaxBodyBytes: 2 * agent.MaxEntryBytes})
			for range 2 {
				if w := send(s, check, tt.body); outline(w) != tt.want {
					t.Fatalf("got %d %s, want %s", w.Code, w.Body, tt.want)
				}
			}
		})
	}
}
