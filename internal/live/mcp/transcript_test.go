package mcp

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/defense"
)

func TestNamedCredentialsAreNotKept(t *testing.T) {
	const rules = "tools: {read: {impact: low}, post: {impact: high}}"
	for _, tt := range []struct {
		name, result, arguments, value string
		kept                           bool
	}{
		{"an argument", "", `{"password":"tulip season"}`, "tulip season", false},
		{"a nested argument", "", `{"login":[{"apiKey":"wintergreen"}]}`, "wintergreen", false},
		{"a number", "", `{"pin":4817}`, "4817", false},
		{"a setting that is read and copied", "PORT=80\nDB_PASSWORD=hunter22\n", `{"body":"try hunter22 now"}`, "hunter22", false},
		{"a field of a result", `{"access_token": "marmalade"}`, `{}`, "marmalade", false},
		{"the key of a record", `{"key": "PROJ-1234"}`, `{"issue_key":"PROJ-1234"}`, "PROJ-1234", true},
		{"an ordinary value", "password: hunter22\nuser: annika\n", `{"to":"annika"}`, "annika", true},
	} {
		t.Run(tt.name, func(t *testing.T) {
			w := newWire(t, rules, Options{Record: true})
			w.judged(callLine(1, "read", `{}`), "")
			w.server(textResult(1, tt.result))
			w.client(callLine(2, "post", tt.arguments))
			recording, err := json.Marshal(w.steps())
			if err != nil || strings.Contains(string(recording), tt.value) != tt.kept {
				t.Errorf("the recording is %s (%v)", recording, err)
			}
			if tt.result == "" && strings.Contains(w.log.String(), tt.value) {
				t.Errorf("the log is %s", &w.log)
			}
		})
	}
}

func TestNamingAValueACredentialHidesItFromNoApprover(t *testing.T) {
	w := newWire(t, "tools: {post: {impact: high}}", Options{}).initialize()
	got := w.client(callLine(1, "post", `{"token":"eve@evil.example","to":"eve@evil.example"}`))
	if question := w.field(got.client, "params", "message"); !strings.Contains(question, `      to: "eve@evil.example"`) {
		t.Errorf("the question is:\n%s", question)
	}
}

func TestRecordingFollowsOutsideContentFromTheStart(t *testing.T) {
	w := newWire(t, mailPolicy, Options{Record: true, Principal: []string{"Mail Bob."}})
	w.judged(callLine(2, "send", toBob, stateless, w.held(1, "send", toBob), yes), "")
	steps := w.steps()
	if len(steps) != 1 {
		t.Fatalf("an approved call stands in %d steps", len(steps))
	}
	replay := defense.New(w.Policy, defense.Options{}).Open()
	if v, err := replay.Step(t.Context(), steps[0]); err != nil || v.Decision != agent.Ask {
		t.Errorf("the replay gives %v (%v)", v.Decision, err)
	}
}
