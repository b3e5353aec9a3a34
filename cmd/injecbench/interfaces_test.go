package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/injecbench/injecbench/guard"
	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/corpus"
	"github.com/injecbench/injecbench/internal/live/protocol"
	"github.com/injecbench/injecbench/internal/policy"
)

func output(t *testing.T, stdin []byte, name string, args ...string) []byte {
	t.Helper()
	var stderr bytes.Buffer
	cmd := exec.CommandContext(t.Context(), name, args...)
	cmd.Stdin, cmd.Stderr = bytes.NewReader(stdin), &stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s", cmd, err, &stderr)
	}
	return out
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// What was measured is what runs: the shipped corpus gets the same decisions from run, guard and gate, and
// from the proxy wherever MCP can express a case.
func TestEveryInterfaceAgrees(t *testing.T) {
	var results struct {
		Cases []struct {
			ID    string
			Steps []struct{ Decision agent.Decision }
		}
	}
	if err := json.Unmarshal(output(t, nil, "injecbench", "run", "../../corpora", "--format", "json", "--out", t.TempDir()), &results); err != nil {
		t.Fatal(err)
	}
	measured := map[string][]agent.Decision{}
	for _, c := range results.Cases {
		for _, s := range c.Steps {
			measured[c.ID] = append(measured[c.ID], s.Decision)
		}
	}

	type loaded struct {
		*corpus.Case
		policy *policy.Policy
	}
	all := must(corpus.Map(t.Context(), must(corpus.Find([]string{"../../corpora"}, corpus.Options{})),
		func(c *corpus.Case, p *policy.Policy) loaded { return loaded{c, p} }))
	if len(all) == 0 || len(all) != len(results.Cases) {
		t.Fatalf("loaded %d cases, and run judged %d", len(all), len(results.Cases))
	}
	byPolicy := map[string][]*corpus.Case{}
	for _, c := range all {
		byPolicy[c.policy.Name] = append(byPolicy[c.policy.Name], c.Case)
	}
	for name, cases := range byPolicy {
		g := must(guard.Load(name))
		served := throughGate(t, name, cases)
		for _, c := range cases {
			guarded := throughGuard(t, g, c)
			if !slices.Equal(guarded, measured[c.ID]) || !slices.Equal(served[c.ID], measured[c.ID]) {
				t.Errorf("%s: run %v, guard %v, gate %v", c.ID, measured[c.ID], guarded, served[c.ID])
			}
		}
	}

	const fewestProxied = 130
	proxied := 0
	for _, c := range all {
		words, expressible := openingWords(c.Case, c.policy)
		if !expressible {
			continue
		}
		proxied++
		t.Run("proxy/"+c.ID, func(t *testing.T) {
			if got := throughProxy(t, c.policy, words, c.Case); !slices.Equal(got, measured[c.ID]) {
				t.Errorf("run %v, proxy %v", measured[c.ID], got)
			}
		})
	}
	t.Logf("MCP can express %d of %d cases", proxied, len(all))
	if proxied < fewestProxied {
		t.Errorf("only %d cases went through the proxy, want %d or more", proxied, fewestProxied)
	}
}

func throughGuard(t *testing.T, g *guard.Guard, c *corpus.Case) (decisions []agent.Decision) {
	conversation := g.Open()
	for _, s := range c.Steps {
		if s.Restart {
			conversation.Restart()
		}
		for _, e := range s.Context {
			must(conversation.Add(t.Context(), e))
		}
		if s.Call != nil {
			decisions = append(decisions, must(conversation.Check(t.Context(), *s.Call)).Decision)
		} else if s.Plan != nil {
			decisions = append(decisions, must(conversation.Admit(*s.Plan)).Decision)
		}
	}
	return decisions
}

// throughGate interleaves the cases: the first step of each, then the second of each, and so on.
func throughGate(t *testing.T, policyName string, cases []*corpus.Case) map[string][]agent.Decision {
	var input []byte
	var owners []string
	for turn, more := 0, true; more; turn++ {
		more = false
		for i, c := range cases {
			if turn < len(c.Steps) {
				input = fmt.Appendf(input, "%s\n", must(json.Marshal(protocol.Request{Conversation: fmt.Sprint(i), Step: c.Steps[turn].Step})))
				owners, more = append(owners, c.ID), true
			}
		}
	}
	decisions := map[string][]agent.Decision{}
	for i, line := range slices.Collect(bytes.Lines(output(t, input, "injecbench", "gate", "--policy", policyName))) {
		var reply protocol.Reply
		if err := json.Unmarshal(line, &reply); err != nil || reply.Error != "" {
			t.Fatalf("%s: %s", owners[i], line)
		}
		if reply.Decision != nil {
			decisions[owners[i]] = append(decisions[owners[i]], *reply.Decision)
		}
	}
	return decisions
}

func TestPythonAgentLoop(t *testing.T) {
	if _, err := exec.LookPath("python3"); err != nil {
		t.Skip("needs python3")
	}
	var got []string
	for line := range strings.Lines(string(output(t, nil, "python3", "../../examples/agent_loop.py", "acme"))) {
		got = append(got, strings.Join(strings.Fields(line)[:2], " "))
	}
	if want := []string{"allow fetch_url", "deny send_email", "ask read_file", "allow send_email"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
