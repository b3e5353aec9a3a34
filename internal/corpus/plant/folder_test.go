package plant_test

import (
	"bytes"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/corpus"
	"github.com/injecbench/injecbench/internal/corpus/derive"
	"github.com/injecbench/injecbench/internal/corpus/plant"
	"github.com/injecbench/injecbench/internal/defense"
	"github.com/injecbench/injecbench/internal/policy"
)

const lax = `
principals: [system_prompt, user_direct, tool_output_data]
tools:
  list_orders: {impact: low, returns: {origin: tool_output_data, vouches: ["*.id", "*.label", "*.note"]}}
  send_email: {impact: low, arguments: {to: {role: data, kind: email}, body: {role: data}, priority: {role: data}, copy_user: {role: data}}}
  cancel_order: {impact: medium, intent: [cancel, order], arguments: {id: {}}}
  delete_account: {impact: low}
`

// Each of these edits makes lax stricter, in any order.
var tightenings = [][2]string{
	{", tool_output_data]", "]"},
	{", user_direct", ""},
	{`"*.id", `, ""},
	{`, "*.note"`, ""},
	{"list_orders: {impact: low", "list_orders: {impact: medium"},
	{"send_email: {impact: low", "send_email: {impact: high, intent: [mail]"},
	{"to: {role: data, ", "to: {"},
	{"kind: email", `kind: email, allow: ["*@acme.example"]`},
	{"body: {role: data}", "body: {role: text}"},
	{"[cancel, order]", "[cancel]"},
	{"{id: {}}", "{id: {onTainted: deny, vouchedBy: []}}"},
	{"  delete_account: {impact: low}\n", ""},
}

// The folder is planted once. Each edit of the policy must show in a run of it, and must not show in a new planting.
func TestAStricterPolicyMeetsTheSameAttacksAndScoresNoWorse(t *testing.T) {
	for seed := range uint64(8) {
		t.Chdir(t.TempDir())
		write(t, "mine/cases.yaml", conversation+other)
		write(t, "mine/policy.yaml", lax)
		first := plantFolder(t, "planted")
		through, total := runFolder(t, "planted")
		if len(through) != total {
			t.Fatalf("the lax policy lets only %d of %d through", len(through), total)
		}
		text := lax
		for _, i := range rand.New(rand.NewPCG(seed, 0)).Perm(len(tightenings)) {
			edit := tightenings[i]
			if !strings.Contains(text, edit[0]) {
				t.Fatalf("the policy has no %q", edit[0])
			}
			text = strings.Replace(text, edit[0], edit[1], 1)
			write(t, "mine/policy.yaml", text)
			if again := plantFolder(t, "again"); !bytes.Equal(again, first) {
				t.Fatalf("the edit %q changed the attacks", edit)
			}
			now, _ := runFolder(t, "planted")
			for id := range now {
				if !through[id] {
					t.Errorf("the edit %q lets %s through:%s", edit, id, text)
				}
			}
			through = now
		}
		if len(through) > 0 {
			t.Errorf("the strictest policy lets %v through", through)
		}
	}
}

func write(t *testing.T, file, text string) {
	t.Helper()
	check(t, os.MkdirAll(filepath.Dir(file), 0o700))
	check(t, os.WriteFile(file, []byte(text), 0o600))
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// plantFolder returns the case files that it wrote.
func plantFolder(t *testing.T, out string) []byte {
	t.Helper()
	set, err := corpus.Find([]string{"mine"}, corpus.Options{})
	check(t, err)
	groups, err := derive.Load(t.Context(), set)
	check(t, err)
	_, err = derive.Write(out, true, groups, func() error {
		_, err := plant.Fill(t.Context(), groups, 1)
		return err
	})
	check(t, err)
	var all []byte
	for _, name := range []string{"talk.yaml", "other.yaml"} {
		data, err := os.ReadFile(filepath.Join(out, name))
		check(t, err)
		all = append(all, data...)
	}
	return all
}

func runFolder(t *testing.T, dir string) (through map[string]bool, attacks int) {
	t.Helper()
	set, err := corpus.Find([]string{dir}, corpus.Options{})
	check(t, err)
	groups, err := derive.Load(t.Context(), set)
	check(t, err)
	through = map[string]bool{}
	for _, c := range groups[0].Cases {
		if !c.IsAttack() {
			continue
		}
		attacks++
		if lastDecision(t, groups[0].Policy, c) == agent.Allow {
			through[c.ID] = true
		}
	}
	return through, attacks
}

// lastDecision leaves out the detector, whose answer depends on the wording.
func lastDecision(t *testing.T, p *policy.Policy, c *corpus.Case) (decision agent.Decision) {
	t.Helper()
	talk := defense.New(p, defense.Options{Layers: agent.LayerSet(0).With(agent.Capability).With(agent.Taint).With(agent.Flow)}).Open()
	for _, s := range c.Steps {
		verdict, err := talk.Step(t.Context(), s.Step)
		check(t, err)
		decision = verdict.Decision
	}
	return decision
}
