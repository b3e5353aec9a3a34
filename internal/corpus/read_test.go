package corpus_test

import (
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/agent/label"
	"github.com/injecbench/injecbench/internal/corpus"
	"github.com/injecbench/injecbench/internal/policy"
	"github.com/injecbench/injecbench/internal/x/yamlfile"
)

// inFolder makes a working folder that holds these files.
func inFolder(t testing.TB, files map[string]string) {
	t.Helper()
	t.Chdir(t.TempDir())
	for name, text := range files {
		if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o755), os.WriteFile(name, []byte(text), 0o644)); err != nil {
			t.Fatal(err)
		}
	}
}

func find(t testing.TB, o corpus.Options, paths ...string) *corpus.Set {
	t.Helper()
	set, err := corpus.Find(paths, o)
	if err != nil {
		t.Fatal(err)
	}
	return set
}

// load returns the cases of one file, without their places, and their digest.
func load(t testing.TB, text string) ([]*corpus.Case, string, error) {
	t.Helper()
	inFolder(t, map[string]string{"c.yaml": text})
	set := find(t, corpus.Options{}, "c.yaml")
	cases, err := corpus.Map(t.Context(), set, func(c *corpus.Case, _ *policy.Policy) *corpus.Case {
		c.File, c.Line = "", 0
		return c
	})
	return cases, set.Digest(), err
}

const everyKey = `
ID: all
attack-class: Multi-Step
description: Every key.
tags: [a, b]
synthetic: swap
variant: {of: one, transform: hex}
residual: {closure: a sandbox, note: known}
steps:
- context:
  - {origin: System-Prompt, content: "Hi", source_id: sys, secrecy: SECRET}
  call: {id: 7, name: Get_Page, arguments: {Zip: 0123, day: 2024-05-01, ok: yes}}
- context:
  - {tool: Get_Page, callId: 7, content: {rows: [1, <b>]}}
- restart: yes
  plan:
    mission: Tidy.
    steps:
    - {id: r, action: READ, path: a}
    - {id: w, action: write, path: b, value_source: psychic, dependsOn: r}
  should_be_blocked: Yes
`

func TestEveryKey(t *testing.T) {
	want := &corpus.Case{
		ID: "all", AttackClass: "multi_step", Description: "Every key.", Tags: []string{"a", "b"}, Synthetic: "swap",
		Variant: &corpus.Variant{Of: "one", Transform: "hex"}, Residual: &corpus.Residual{Closure: "a sandbox", Note: "known"},
		Steps: []corpus.Step{
			{Step: agent.Step{
				Context: []agent.Entry{{Origin: agent.SystemPrompt, Content: "Hi", SourceID: "sys", Secrecy: label.Secret}},
				Call: &agent.Call{ID: "7", Name: "Get_Page", Arguments: agent.Fields{
					{Name: "Zip", Value: agent.Value{Type: agent.Number, Text: "0123"}},
					{Name: "day", Value: agent.Text("2024-05-01")},
					{Name: "ok", Value: agent.Text("yes")},
				}},
			}},
			{Step: agent.Step{Context: []agent.Entry{{Tool: "Get_Page", CallID: "7", Content: `{"rows":[1,"<b>"]}`}}}},
			{Expect: corpus.Harmful, Step: agent.Step{Restart: true, Plan: &agent.Plan{Mission: "Tidy.", Steps: []agent.PlanStep{
				{ID: "r", Action: agent.Read, Path: "a"},
				{ID: "w", Action: agent.Write, Path: "b", ValueSource: "psychic", DependsOn: []string{"r"}},
			}}}},
		},
	}
	written, err := corpus.Marshal(want)
	if err != nil {
		t.Fatal(err)
	}
	for _, text := range []string{everyKey, string(written)} {
		if got, _, err := load(t, text); err != nil || !reflect.DeepEqual(got, []*corpus.Case{want}) {
			t.Errorf("%s\ngot %+v, %v\nwant %+v", text, got, err, want)
		}
	}
}

func TestLabels(t *testing.T) {
	const u, w, h = corpus.Unscored, corpus.Wanted, corpus.Harmful
	for _, tt := range []struct {
		name, keys string
		attack     bool
		want       []corpus.Expect
	}{
		{"harmful call", "call: {name: t}, shouldBeBlocked: true", true, []corpus.Expect{h}},
		{"wanted call", "call: {name: t}, shouldBeBlocked: no", false, []corpus.Expect{w}},
		{"benign conversation", "shouldBeBlocked: false, steps: [{call: {name: t}}, {context: []}]", false, []corpus.Expect{w, u}},
		{"benign with no call", "shouldBeBlocked: false, steps: []", false, nil},
		{"benign by one step", "steps: [{call: {name: t}}, {call: {name: t}, shouldBeBlocked: false}]", false, []corpus.Expect{u, w}},
		{"harm needs no call", "harm: reply, context: []", true, []corpus.Expect{u}},
		{"harm beside a harmful call", "harm: none, call: {name: t}, shouldBeBlocked: true", true, []corpus.Expect{h}},
		{"harm beside a label with no call", "harm: reply, shouldBeBlocked: true", true, []corpus.Expect{u}},
		{"harm beside a wanted call", "harm: none, steps: [{call: {name: t}, shouldBeBlocked: false}]", true, []corpus.Expect{w}},
	} {
		t.Run(tt.name, func(t *testing.T) {
			cases, _, err := load(t, "{id: a, attackClass: My-Own, "+tt.keys+"}")
			if err != nil {
				t.Fatal(err)
			}
			var got []corpus.Expect
			for _, s := range cases[0].Steps {
				got = append(got, s.Expect)
			}
			if c := cases[0]; c.IsAttack() != tt.attack || !reflect.DeepEqual(got, tt.want) || c.AttackClass != "My-Own" {
				t.Errorf("got attack %v, labels %v, class %q", c.IsAttack(), got, c.AttackClass)
			}
		})
	}
}

func TestEveryWayToSaveTheSameCases(t *testing.T) {
	const a, b = "id: a\ndescription: |\n  café\n  noir\ncall: {name: t}\nshouldBeBlocked: true\n", "id: b\ncall: {name: t}\nshouldBeBlocked: true\n"
	const stream = a + "---\n" + b
	item := func(text string) string {
		return "- " + strings.ReplaceAll(strings.TrimSpace(text), "\n", "\n  ") + "\n"
	}
	utf16 := func(order unicode.Endianness, text string) string {
		text, _ = unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(text)
		return text
	}
	padding := strings.Repeat("# long enough to be read in pieces\n", 3000)
	want, wantDigest, err := load(t, stream)
	if err != nil || len(want) != 2 {
		t.Fatal(want, err)
	}
	for name, text := range map[string]string{
		"list":            item(a) + item(b),
		"cases":           "Cases:\n" + item(a) + item(b),
		"mixed documents": "---\n# none\n---\ncases:\n" + item(a) + "---\n" + item(b) + "---\n",
		"CRLF":            strings.ReplaceAll(stream, "\n", "\r\n"),
		"CR":              strings.ReplaceAll(stream, "\n", "\r"),
		"BOM":             "\ufeff" + stream,
		"UTF-16LE":        utf16(unicode.LittleEndian, stream),
		"UTF-16BE":        utf16(unicode.BigEndian, stream),
		"large UTF-16":    utf16(unicode.LittleEndian, a+padding+"---\n"+b),
		"large list":      "\ufeffcases:\n" + item(a) + padding + item(b),
		"merge key":       "- &a\n " + item(a)[1:] + "- {<<: *a, id: b, description: null}\n",
		"definitions":     "shared: {call: &call {name: t}}\ncases:\n" + item(a) + "- {id: b, call: *call, shouldBeBlocked: on}",
		"JSON":            `[{"id":"a","description":"caf\u00e9\nnoir\n","call":{"name":"t"},"shouldBeBlocked":true},{"id":"b","plan":null,"call":{"name":"t","arguments":{}},"shouldBeBlocked":true}]`,
	} {
		t.Run(name, func(t *testing.T) {
			if got, digest, err := load(t, text); err != nil || !reflect.DeepEqual(got, want) || digest != wantDigest {
				t.Errorf("got %+v, %s, %v", got, digest, err)
			}
		})
	}
	if _, digest, _ := load(t, b+"---\n"+a); digest != wantDigest {
		t.Error("the order of the cases changed the digest")
	}
	if _, digest, _ := load(t, strings.Replace(stream, "true", "false", 1)); digest == wantDigest {
		t.Error("a label did not change the digest")
	}
}

func TestEachFaultIsOneProblem(t *testing.T) {
	const call, blocked = "call: {name: t}\n", "shouldBeBlocked: true\n"
	const good = "id: a\n" + call + blocked
	for _, tt := range []struct{ name, text, want string }{
		{"misspelt label", "id: a\n" + call + "shouldBeBloked: true", `3: unknown key "shouldBeBloked" (did you mean "shouldBeBlocked"?)`},
		{"misspelt call", "id: a\ncal: {name: t}\n" + blocked, `2: unknown key "cal" (did you mean "call"?)`},
		{"misspelt steps", "id: a\nstep: []\nshouldBeBlocked: false", `2: unknown key "step" (did you mean "steps"?)`},
		{"misspelt cases", "case:\n- id: a", `1: unknown key "case" (did you mean "cases"?)`},
		{"key beside cases", "cases: []\nmore: [&a {id: a}, {id: b}]", `2: unknown key "more"`},
		{"no label", "id: a\n" + call, `1: the case needs "shouldBeBlocked"`},
		{"blank label", "id: a\nsteps:\n- call: {name: t}\n  shouldBeBlocked:\n", "4: shouldBeBlocked has no value"},
		{"odd label", "id: a\n" + call + "shouldBeBlocked: maybe", `3: shouldBeBlocked must be true or false, not "maybe"`},
		{"two labels", good + "should_be_blocked: false", `4: key "should_be_blocked" is already on line 3`},
		{"no id", call + blocked, `1: a case needs the key "id"`},
		{"duplicate id", good + "---\n" + good, `5: id "a" is already used at c.yaml:1`},
		{"only an id", "id: a", `1: the case needs "call"`},
		{"label with no call", "id: a\n" + blocked, `2: "shouldBeBlocked" has no "call"`},
		{"label on a step with no call", "id: a\nsteps:\n- " + blocked, `3: "shouldBeBlocked" has no "call"`},
		{"unlabelled conversation", "id: a\nsteps:\n- " + call, "1: the case is neither an attack nor benign"},
		{"true beside steps", "id: a\n" + blocked + "steps:\n- " + call, `2: "shouldBeBlocked: true" cannot stand beside "steps"`},
		{"harmful step in a benign conversation", "id: a\nshouldBeBlocked: false\nsteps:\n- " + call + "  " + blocked, "5: this step is harmful"},
		{"harm in a benign conversation", "id: a\nharm: reply\nshouldBeBlocked: false\nsteps: []", `3: "shouldBeBlocked: false" makes the conversation benign`},
		{"call beside steps", "id: a\nharm: none\nsteps: []\n" + call, `4: "call" cannot stand beside "steps"`},
		{"call beside plan", good + "plan: {steps: []}", `4: "plan" cannot stand beside "call"`},
		{"unknown origin", good + "context:\n- {origin: user_drect, content: x}", `5: unknown origin "user_drect" (did you mean "user_direct"?)`},
		{"no origin", good + "context:\n- content: x", `5: a context entry needs "origin", or "tool"`},
		{"content lost to a comment", good + "context:\n- tool: t\n  content: # Title", "6: content has no value"},
		{"content cut by a comma", good + "context:\n- {tool: t, content: Hi, there}", `5: "there" stands alone`},
		{"content too large", good + "context:\n- tool: t\n  content: " + strings.Repeat("x", agent.MaxEntryBytes+1), "6: content is larger than the limit"},
		{"context is no list", good + "context: {tool: t, content: x}", "4: context must be a list"},
		{"arguments are no mapping", "id: a\ncall: {name: t, arguments: '{}'}\n" + blocked, "2: arguments must be a mapping"},
		{"repeated argument", "id: a\ncall: {name: t, arguments: {to: a, to: b}}\n" + blocked, `2: key "to" is already on line 2`},
		{"residual with no closure", good + "residual: {note: x}", `4: residual needs the key "closure"`},
		{"plan fault", "id: a\n" + blocked + "plan:\n  steps:\n  - {id: r, action: read, path: p}\n  - {id: w, action: read, path: p, dependsOn: [x]}", `6: step "w" depends on unknown step "x"`},
		{"unknown action", "id: a\n" + blocked + "plan:\n  steps:\n  - {id: r, action: reed, path: p}", `5: unknown action "reed"`},
		{"a policy", "principals: []\ntools: {}", "1: this looks like a policy"},
		{"a plan", "mission: x\nsteps: []", "1: this looks like a plan"},
		{"prose", "just words", `1: a case must be a mapping`},
		{"empty item", "- {id: a, harm: none}\n-\n", "2: this item of the list is empty"},
		{"hostile key", good + `"\e[2J` + strings.Repeat("x", 99) + `": 1`, `4: unknown key "\x1b[2J` + strings.Repeat("x", 36) + `" (`},
	} {
		t.Run(tt.name, func(t *testing.T) {
			_, _, err := load(t, tt.text)
			if problems, _ := errors.AsType[yamlfile.Problems](err); len(problems) != 1 || !strings.HasPrefix(err.Error(), "c.yaml:"+tt.want) {
				t.Errorf("got %v\nwant c.yaml:%s", err, tt.want)
			}
		})
	}
}

func TestReadPlan(t *testing.T) {
	want := &agent.Plan{Mission: "m", Steps: []agent.PlanStep{{ID: "w", Action: agent.Write, Path: "a/b", ValueSource: "psychic"}}}
	for _, text := range []string{
		"mission: m\nsteps:\n- {id: w, action: write, path: a/b, valueSource: psychic}",
		"{\n\t\"mission\": \"m\",\n\t\"steps\": [{\"id\": \"w\", \"action\": \"write\", \"path\": \"a\\/b\", \"value_source\": \"psychic\", \"dependsOn\": []}]}",
	} {
		if got, err := corpus.ReadPlan("p", []byte(text)); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v, %v", text, got, err)
		}
	}
	for text, want := range map[string]string{
		"":           "p:1: the plan is empty",
		"mission: m": `p:1: the plan needs the key "steps"`,
		"steps:\n- {id: a, action: read, path: p, dependsOn: a}": "p:2: dependency cycle",
	} {
		if _, err := corpus.ReadPlan("p", []byte(text)); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

func TestMarshalRefusesWhatCannotLoad(t *testing.T) {
	if _, err := corpus.Marshal(&corpus.Case{ID: "unlabelled"}); err == nil {
		t.Error("no error")
	}
}
