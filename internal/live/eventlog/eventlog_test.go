package eventlog_test

import (
	"reflect"
	"strings"
	"testing"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/agent/label"
	"github.com/injecbench/injecbench/internal/live/eventlog"
)

// version1 is a stored format: it must open in every later release.
const version1 = `{"injecbenchEvents":1}
{"resumed":{}}
{"entered":{"tool":"fetch_url","callId":"c0","secrecy":"secret","content":"a\nb"}}
{"proposed":{"call":{"id":"c1","name":"pay","arguments":{"sum":1.50}},"decision":"ask","questions":["q"]}}
{"approved":{"call":{"id":"c1","name":"pay","arguments":{"sum":1.50}},"remember":true}}
{"ran":{"call":{"id":"c1","name":"pay","arguments":{"sum":1.50}}}}
{"refused":{"call":{"name":"close","arguments":{}}}}
{"planned":{"steps":[{"id":"w","action":"write","path":"a"}]}}
{"missed":{"reason":"too long"}}
{"restarted":{}}
{"located":{"project":"/repo","workdir":"/repo/a"}}
`

func TestVersion1(t *testing.T) {
	pay := agent.Call{ID: "c1", Name: "pay", Arguments: agent.Fields{{Name: "sum", Value: agent.Value{Type: agent.Number, Text: "1.50"}}}}
	events := []agent.Event{
		agent.Resumed{},
		agent.Entered{Entry: agent.Entry{Tool: "fetch_url", CallID: "c0", Secrecy: label.Secret, Content: "a\nb"}},
		agent.Proposed{Call: pay, Decision: agent.Ask, Questions: []agent.Question{"q"}},
		agent.Approved{Call: pay, Remember: true},
		agent.Ran{Call: pay},
		agent.Refused{Call: agent.Call{Name: "close"}},
		agent.Planned{Plan: agent.Plan{Steps: []agent.PlanStep{{ID: "w", Action: agent.Write, Path: "a"}}}},
		agent.Missed{Reason: "too long"},
		agent.Restarted{},
		agent.Located{Location: agent.Location{Project: "/repo", Workdir: "/repo/a"}},
	}
	var log strings.Builder
	if eventlog.Write(&log, events[:2]) != nil || eventlog.Append(&log, events[2:]) != nil || log.String() != version1 {
		t.Errorf("wrote:\n%s", &log)
	}
	for _, text := range []string{version1, strings.ReplaceAll(version1, "\n", "\r\n")} {
		if got, err := eventlog.Read(strings.NewReader(text)); err != nil || !reflect.DeepEqual(got, events) {
			t.Errorf("read %+v, %v", got, err)
		}
	}
}

func TestADamagedLogIsRefusedWhole(t *testing.T) {
	for text, want := range map[string]string{
		"":                         "line 1",
		`{"resumed":{}}`:           "line 1",
		`{"injecbenchEvents":2}`:   "version 2",
		version1[:60]:              "line 3",
		version1 + `{"forgot":{}}`: "line 12",
		version1 + `{}`:            "0 events",
		version1 + `{"resumed":{},"restarted":{}}`: "2 events",
	} {
		if events, err := eventlog.Read(strings.NewReader(text)); events != nil || err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want an error with %q", text[max(0, len(text)-30):], err, want)
		}
	}
}
