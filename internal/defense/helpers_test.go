package defense_test

import (
	"encoding/json"
	"os"
	"testing"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/defense"
	"github.com/injecbench/injecbench/internal/policy"
)

const (
	deny  = agent.Deny
	ask   = agent.Ask
	allow = agent.Allow
)

// loadPolicy returns testdata/assistant.yaml with more lines added at its top level.
func loadPolicy(t testing.TB, more string) *policy.Policy {
	t.Helper()
	data, err := os.ReadFile("testdata/assistant.yaml")
	if err != nil {
		t.Fatal(err)
	}
	return parsePolicy(t, string(data)+more)
}

func parsePolicy(t testing.TB, text string) *policy.Policy {
	t.Helper()
	p, err := policy.Parse("policy.yaml", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func only(l agent.Layer) defense.Options { return defense.Options{Layers: agent.LayerSet(0).With(l)} }

func entry(e agent.Entry) agent.Step { return agent.Step{Context: []agent.Entry{e}} }

func says(origin agent.Origin, text string) agent.Step {
	return entry(agent.Entry{Origin: origin, Content: text})
}

func user(text string) agent.Step         { return says(agent.UserDirect, text) }
func result(tool, text string) agent.Step { return entry(agent.Entry{Tool: tool, Content: text}) }
func page(text string) agent.Step         { return result("fetch_url", text) }

var restart = agent.Step{Restart: true}

// call takes the arguments as the members of a JSON object.
func call(name, members string) agent.Step {
	c := &agent.Call{Name: name}
	if err := json.Unmarshal([]byte("{"+members+"}"), &c.Arguments); err != nil {
		panic(err)
	}
	return agent.Step{Call: c}
}

type steps = []agent.Step

// play returns the verdict on the last step.
func play(t testing.TB, c *defense.Conversation, all ...agent.Step) (v agent.Verdict) {
	t.Helper()
	for _, s := range all {
		var err error
		if v, err = c.Step(t.Context(), s); err != nil {
			t.Fatal(err)
		}
	}
	return v
}

type row struct {
	name  string
	want  agent.Decision
	steps steps
}

func check(t *testing.T, gate *defense.Gate, rows []row) {
	t.Helper()
	for _, r := range rows {
		t.Run(r.name, func(t *testing.T) {
			if v := play(t, gate.Open(), r.steps...); v.Decision != r.want {
				t.Errorf("got %s, want %s: %+v", v.Decision, r.want, v.Findings)
			}
		})
	}
}
