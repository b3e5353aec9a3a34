package defense_test

import (
	"testing"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/defense"
)

const limited = `tools:
  wipe: {askAfter: 0}
  refund: {askAfter: 2}
  pay: {arguments: {amount: {role: data, kind: number, askOverTotal: 0.3}}}`

func spend(amount string) agent.Step { return call("pay", `"amount": `+amount) }

func TestLimits(t *testing.T) {
	refund := call("refund", "")
	check(t, defense.New(parsePolicy(t, limited), defense.Options{Live: true}), []row{
		{"always", ask, steps{call("wipe", "")}},
		{"up to the count", allow, steps{refund, refund}},
		{"past the count", ask, steps{refund, refund, refund}},
		{"past it after a restart", ask, steps{refund, refund, restart, refund}},
		{"exactly the total", allow, steps{spend("0.1"), spend("0.2")}},
		{"over the total", ask, steps{spend("0.1"), spend("0.21")}},
		{"over it in one list", ask, steps{spend("[0.2, 0.2]")}},
		{"a negative amount makes no room", ask, steps{spend("-0.2"), spend("0.2")}},
		{"too large to add up", ask, steps{spend("1e300")}},
		{"too small to add up", ask, steps{spend("1e-300")}},
		{"a denied call uses nothing", allow, steps{call("pay", `"amount": 0.3, "x": 1`), spend("0.3")}},
	})
}

func TestLimitsAndAnswers(t *testing.T) {
	wipe, large, half := call("wipe", ""), spend("5"), spend("0.2")
	for _, tt := range []struct {
		name   string
		before steps
		event  agent.Event
		after  steps
		want   agent.Decision
	}{
		{"an approval lets the call run", steps{wipe}, agent.Approved{Call: *wipe.Call}, steps{wipe}, allow},
		{"a remembered one lifts no limit", steps{wipe}, agent.Approved{Call: *wipe.Call, Remember: true}, steps{wipe, wipe}, ask},
		{"a refused call uses nothing", steps{large}, agent.Refused{Call: *large.Call}, steps{half}, allow},
		{"an approved call counts", steps{large}, agent.Approved{Call: *large.Call}, steps{large, half}, ask},
		{"a call counts before it runs", nil, agent.Proposed{Call: *half.Call, Decision: allow}, steps{half}, ask},
	} {
		t.Run(tt.name, func(t *testing.T) {
			c := defense.New(parsePolicy(t, limited), defense.Options{Live: true}).Open()
			play(t, c, tt.before...)
			if err := c.Apply(t.Context(), tt.event); err != nil {
				t.Fatal(err)
			}
			if v := play(t, c, tt.after...); v.Decision != tt.want {
				t.Errorf("got %s, want %s: %+v", v.Decision, tt.want, v.Findings)
			}
		})
	}
}
