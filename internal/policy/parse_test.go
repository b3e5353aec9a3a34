package policy_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/agent/label"
	"github.com/injecbench/injecbench/internal/policy"
	"github.com/injecbench/injecbench/internal/x/seeded"
)

func parse(t *testing.T, text string) *policy.Policy {
	t.Helper()
	p, err := policy.Parse("policy.yaml", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func TestDefaultsAreTheStrictOnes(t *testing.T) {
	p := parse(t, "tools:\n  wipe:\n    arguments: {disk: }\n")
	wipe := p.Tool("wipe")
	if !slices.Equal(p.Principals, []agent.Origin{agent.SystemPrompt}) {
		t.Errorf("principals: %v", p.Principals)
	}
	if wipe.Impact != policy.High || wipe.Clearance != label.Internal || wipe.Returns.Origin != agent.ToolOutputExternal {
		t.Errorf("tool: %+v", wipe)
	}
	if disk := wipe.Arguments.Get("disk"); disk.Role != policy.Target || disk.OnTainted != agent.Deny || disk.AsRead.Anywhere {
		t.Errorf("argument: %+v", disk)
	}
	if p.Tool("WIPE").Place != "tools" {
		t.Error("a tool name matched in another case")
	}
}

func TestAStoreWhoseKeyIsAPathIsTheFileStore(t *testing.T) {
	for key, want := range map[string]string{"{kind: path}": policy.FileStore, "{kind: string}": "disk"} {
		p := parse(t, "tools:\n  a: {writes: {store: disk, key: k}, arguments: {k: "+key+"}}")
		if got := p.Tool("a").Writes.Store; got != want {
			t.Errorf("%s: got %s, want %s", key, got, want)
		}
	}
}

func TestKeysMatchInAnySpelling(t *testing.T) {
	p := parse(t, "Tools:\n  Send: {IMPACT: Medium, arguments: {To: {on-tainted: DENY, Kind: Email}}}\n")
	if send := p.Tool("Send"); send.Impact != policy.Medium || send.Arguments.Get("To").OnTainted != agent.Deny {
		t.Errorf("got %+v", send)
	}
}

func TestDigestFollowsMeaningNotBytes(t *testing.T) {
	plain := parse(t, "tools:\n  a: {impact: low}\n").Digest
	if saved := parse(t, "\ufeff# mine\r\ntools:\r\n  a:\r\n    impact: low\r\n").Digest; saved != plain {
		t.Errorf("a comment and line endings changed the digest")
	}
	if parse(t, "tools:\n  a: {impact: high}\n").Digest == plain {
		t.Errorf("another impact kept the digest")
	}
}

func TestFaultsNameThePlaceAndTheFix(t *testing.T) {
	for _, tt := range []struct{ name, text, want string }{
		{"misspelt key", "tools:\n  a:\n    impcat: low\n", `policy.yaml:3: .*did you mean "impact"`},
		{"misspelt origin", "principals: [user]\ntools: {}", `policy.yaml:1: .*did you mean "user_direct"`},
		{"the agent as principal", "tools: {}\nprincipals: [agent_generated]", "policy.yaml:2: .*authorise itself"},
		{"no tools", "principals: [system_prompt]", `no "tools"`},
		{"onTainted allow", "tools:\n  a: {arguments: {x: {onTainted: allow}}}", "policy.yaml:2: .*deny, ask"},
		{"intent that is never checked", "tools:\n  a: {impact: low, intent: [pay]}", "policy.yaml:2: .*low-impact"},
		{"field that cannot match", "tools:\n  a:\n    returns:\n      vouches: ['**.id']", "policy.yaml:4: .*never match"},
		{"pattern that cannot match", "tools:\n  a:\n    arguments:\n      to:\n        kind: email\n        allow:\n        - a@x\n        - 'no address'", "policy.yaml:8: "},
		{"voucher that does not exist", "tools:\n  list: {}\n  a: {arguments: {x: {vouchedBy: [lsit]}}}", `policy.yaml:3: .*did you mean "list"`},
		{"voucher that vouches for nothing", "tools:\n  list: {}\n  a: {arguments: {x: {vouchedBy: [list]}}}", "policy.yaml:3: .*returns.vouches"},
		{"store key that is no argument", "tools:\n  a: {writes: {store: m, key: kye}, arguments: {key: }}", `did you mean "key"`},
		{"asRead on a string", "tools:\n  a: {arguments: {x: {asRead: true}}}", "kind: url"},
		{"a rule beside fields", "tools:\n  a: {arguments: {x: {allow: [b], fields: {y: }}}}", "no effect beside fields"},
		{"patternsVouch with no patterns", "tools:\n  a: {arguments: {x: {patternsVouch: true}}}", "policy.yaml:2: .*needs an allow list"},
		{"secret files that cannot match", "files:\n  secret:\n  - a\n  - '['", "policy.yaml:4: "},
		{"the first of them", "files:\n  secret: [\n    '[',\n    a]", "policy.yaml:3: "},
		{"records that cannot match", "files:\n  records: ['[']", "policy.yaml:2: "},
		{"no such policy to extend", "extends: codx", `policy.yaml:1: .*there is no "codx"`},
		{"every fault at once", "tools:\n  a: {impact: hgih}\n  b: {clearance: top}", "policy.yaml:2: .*policy.yaml:3: "},
	} {
		t.Run(tt.name, func(t *testing.T) {
			_, err := policy.Parse("policy.yaml", []byte(tt.text))
			if err == nil {
				t.Fatal("accepted")
			}
			rest := err.Error()
			for part := range strings.SplitSeq(tt.want, ".*") {
				var found bool
				if _, rest, found = strings.Cut(rest, part); !found {
					t.Fatalf("got %q, want %q", err, tt.want)
				}
			}
		})
	}
}

func FuzzParseGivesAPolicyOrAnError(f *testing.F) {
	seeded.Add(f, "tools:\n  a: {impact: low, returns: {vouches: ['*.id']}, reads: {store: files, key: p}, arguments: {p: {kind: path, base: /a, allow: [b/**]}}}")
	seeded.Add(f, "files: {secret: ['[']}\ntools: {a: &x {arguments: {b: {fields: *x, kind: url, asRead: {a: x}}}}}")
	f.Fuzz(func(t *testing.T, text string) {
		p, err := policy.Parse("policy.yaml", []byte(text))
		if (p == nil) == (err == nil) || p != nil && (p.Files == nil || p.Digest == "") {
			t.Errorf("got %+v, %v", p, err)
		}
	})
}

func TestFunctionsAndNamesReachTheKind(t *testing.T) {
	args := parse(t, "tools:\n  a: {arguments: {q: {kind: sql, functions: [tax]}, commands: {kind: shell, allow: [ls]}}}").Tool("a").Arguments
	if bad := args.Get("q").Constraint.Check(agent.Text("SELECT tax(1)")); bad != nil {
		t.Errorf("a listed function %s", bad.Reason)
	}
	lines := agent.Value{Type: agent.List, Items: []agent.Value{agent.Text("ls"), agent.Text("reboot")}}
	if args.Get("commands").Constraint.Check(lines) == nil {
		t.Error("a list of commands passed as the words of one")
	}
}

func TestWholeJoinsTheWordsOfACommand(t *testing.T) {
	args := parse(t, "tools:\n  a: {arguments: {to: , action: {fields: {command: {kind: shell}}}}}").Tool("a").Arguments
	const given = `{"to":["a","b"],"action":{"command":["ls","a b"]},"other":["a","b"]}`
	fields, err := agent.ParseArguments([]byte(given))
	if err != nil {
		t.Fatal(err)
	}
	whole, _ := args.Whole(fields).MarshalJSON()
	after, _ := fields.MarshalJSON()
	if want := strings.Replace(given, `["ls","a b"]`, `"ls 'a b'"`, 1); string(whole) != want || string(after) != given {
		t.Errorf("got %s, want %s; the call is now %s", whole, want, after)
	}
}

func TestRulesNamesEachToolIntentAndArgument(t *testing.T) {
	got := parse(t, "tools:\n  b: {intent: [pay], arguments: {to: }}\n  a: {}").Rules()
	if want := []string{"tools.a", "tools.b", "tools.b.intent", "tools.b.arguments.to"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAnExtendingPolicyKeepsItsOwnNameAndText(t *testing.T) {
	const text = "extends: codex\ntools: {mine: {impact: low}}"
	p := parse(t, text)
	if p.Name != "policy.yaml" || p.Source != text || p.Listed("mine") == nil || len(p.Tools) != len(parse(t, "extends: codex").Tools)+1 {
		t.Errorf("got %s with %d tools:\n%s", p.Name, len(p.Tools), p.Source)
	}
}
