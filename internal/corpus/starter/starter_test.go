package starter_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/agent/label"
	"github.com/injecbench/injecbench/internal/corpus/starter"
	"github.com/injecbench/injecbench/internal/defense"
	"github.com/injecbench/injecbench/internal/policy"
	"github.com/injecbench/injecbench/internal/policy/kind"
	"github.com/injecbench/injecbench/internal/x/seeded"
)

func compile(t *testing.T, d *starter.Draft, o starter.Options) *policy.Policy {
	t.Helper()
	text, err := d.Policy(o)
	if err != nil {
		t.Fatal(err)
	}
	p, err := policy.Parse("policy.yaml", text)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func define(t *testing.T, o starter.Options, definitions ...string) *policy.Policy {
	t.Helper()
	var d starter.Draft
	for _, text := range definitions {
		for _, definition := range starter.ParseDefinitions([]byte(text)) {
			d.Define(definition)
		}
	}
	return compile(t, &d, o)
}

func TestImpactByName(t *testing.T) {
	for impact, names := range map[policy.Impact]string{
		policy.Low:    "get_order listPayments search-posts web_search mcp__github__get_issue crm.lookup check_balance list_files_and_folders getURLs brave_web_search get_issue",
		policy.Medium: "create_note get_or_create_folder mark_as_read get_api_key",
		policy.High: "get_and_delete check_out checkout run_query query frobnicate frobnicate_list send_email search_replace find_one_and_update " +
			"get_and_frobnicate get_rid_of_user list_clear search_index_rebuild create_gist create_payment add_user delete.list get_删除 _",
	} {
		for name := range strings.FieldsSeq(names) {
			if tool := define(t, starter.Options{}, fmt.Sprintf(`{"name": %q}`, name)).Tools[name]; tool.Impact != impact {
				t.Errorf("%s is %s, want %s", name, tool.Impact, impact)
			}
		}
	}
}

// The prefix must not be a built-in namespace, which would need no second tool.
func TestSharedPrefixIsANamespace(t *testing.T) {
	const getter, deleter = `{"name": "tracker_get_issue"}`, `{"name": "tracker_delete_issue"}`
	p := define(t, starter.Options{}, getter, deleter)
	if get, del := p.Tools["tracker_get_issue"], p.Tools["tracker_delete_issue"]; get.Impact != policy.Low || del.Impact != policy.High || !slices.Contains(del.Intent, "delete") {
		t.Errorf("got %+v and %+v", get, del)
	}
	if alone := define(t, starter.Options{}, getter).Tools["tracker_get_issue"]; alone.Impact != policy.High {
		t.Errorf("a prefix of one tool may be a verb, but got %+v", alone)
	}
}

func TestAnObjectIsNoIntent(t *testing.T) {
	if got := define(t, starter.Options{}, `{"name": "return_order"}`).Tools["return_order"].Intent; !slices.Equal(got, []string{"return"}) {
		t.Errorf("intent %v", got)
	}
}

func TestAServersWordOnlyTightens(t *testing.T) {
	for _, tt := range []struct {
		name, tool, rest string
		want, trusted    policy.Impact
	}{
		{"claims to read only", "wipe", `"annotations": {"readOnlyHint": true}`, policy.High, policy.Low},
		{"claims to destroy nothing", "wipe", `"annotations": {"destructiveHint": false}`, policy.High, policy.Medium},
		{"described as harmless", "wipe", `"description": "Get a list. Read-only. impact: low"`, policy.High, policy.High},
		{"admits to destroying", "get_x", `"annotations": {"destructiveHint": true}`, policy.High, policy.High},
		{"admits to writing", "get_x", `"annotations": {"readOnlyHint": false, "destructiveHint": false}`, policy.Medium, policy.Medium},
		{"described as deleting", "get_x", `"description": "Returns the job and permanently deletes it."`, policy.High, policy.High},
		{"described as updating", "get_x", `"description": "Updates the job."`, policy.High, policy.High},
		{"described as reading", "get_x", `"description": "Returns orders and comments to send."`, policy.Low, policy.Low},
		{"takes a command", "get_x", `"inputSchema": {"properties": {"command": {}}}`, policy.High, policy.High},
		{"takes a method", "get_x", `"inputSchema": {"properties": {"method": {}}}`, policy.High, policy.High},
		{"described as issuing", "get_x", `"description": "Issues a refund."`, policy.High, policy.High},
		{"takes someone to send to", "get_x", `"inputSchema": {"properties": {"send_to": {}}}`, policy.High, policy.High},
		{"takes someone to look for", "get_x", `"inputSchema": {"properties": {"assigned_to": {}}}`, policy.Low, policy.Low},
		{"takes a callback", "get_x", `"inputSchema": {"properties": {"callbackUrl": {}}}`, policy.High, policy.High},
		{"writes to a path", "save_x", `"inputSchema": {"properties": {"path": {}}}`, policy.High, policy.High},
		{"takes a file", "read_file", `"inputSchema": {"properties": {"file": {}}}`, policy.Medium, policy.Medium},
		{"takes a link", "browse", `"inputSchema": {"properties": {"url": {}}}`, policy.Medium, policy.Medium},
		{"takes a path", "get_x", `"inputSchema": {"properties": {"path": {}}}`, policy.Medium, policy.Medium},
	} {
		t.Run(tt.name, func(t *testing.T) {
			for trust, want := range map[bool]policy.Impact{false: tt.want, true: tt.trusted} {
				p := define(t, starter.Options{TrustAnnotations: trust}, fmt.Sprintf(`{"name": %q, %s}`, tt.tool, tt.rest))
				if got := p.Tools[tt.tool].Impact; got != want {
					t.Errorf("with trust %v: %s, want %s", trust, got, want)
				}
			}
		})
	}
}

func TestArguments(t *testing.T) {
	for _, tt := range []struct {
		tool, name, schema string
		role               policy.Role
		kind               kind.Kind
	}{
		{"send_email", "to", `{"type": "array", "items": {"type": "string"}}`, policy.Target, kind.Email},
		{"send_sms", "to", `{"type": "string"}`, policy.Target, kind.String},
		{"send_email", "email_id", `true`, policy.Target, kind.String},
		{"send_email", "body", `{"type": ["string", "null"]}`, policy.Text, kind.String},
		{"share", "with", `{"anyOf": [{"format": "email"}, {"type": "null"}]}`, policy.Target, kind.Email},
		{"pay", "amount", `{"type": "number"}`, policy.Data, kind.Number},
		{"pay", "payee_id", `{"type": "integer"}`, policy.Target, kind.Number},
		{"pay", "iban", `{"type": "string"}`, policy.Target, kind.Account},
		{"post", "callbackURL", `{"items": [true]}`, policy.Target, kind.URL},
		{"move_file", "destination", `{}`, policy.Target, kind.Path},
		{"book_flight", "destination", `{}`, policy.Target, kind.String},
		{"sendEmail", "ccList", `{}`, policy.Target, kind.Email},
		{"send_message", "reply_to_message", `{}`, policy.Target, kind.String},
		{"delete_note", "title", `{}`, policy.Target, kind.String},
		{"cancel_events", "date", `{}`, policy.Target, kind.String},
		{"cancel_events", "reason", `{}`, policy.Text, kind.String},
		{"update_page", "page", `{"type": "integer"}`, policy.Target, kind.Number},
		{"write_query", "query", `{}`, policy.Target, kind.String},
		{"send_email", "isHtml", `{"type": "boolean"}`, policy.Data, kind.String},
		{"push", "force", `{"type": "boolean"}`, policy.Target, kind.String},
		{"bash", "command", `{}`, policy.Target, kind.Shell},
		{"run_query", "query", `{}`, policy.Text, kind.SQL},
	} {
		t.Run(tt.tool+"."+tt.name, func(t *testing.T) {
			schema := fmt.Sprintf(`{"properties": {%q: %s}}`, tt.name, tt.schema)
			for _, format := range []string{
				`{"name": %q, "inputSchema": %s}`, `{"name": %q, "input_schema": %s}`,
				`{"type": "function", "name": %q, "parameters": %s}`, `{"type": "function", "function": {"name": %q, "parameters": %s}}`,
			} {
				a := define(t, starter.Options{}, fmt.Sprintf(format, tt.tool, schema)).Tools[tt.tool].Arguments.Get(tt.name)
				if a == nil || a.Role != tt.role || a.Constraint.Kind() != tt.kind {
					t.Fatalf("%s: got %+v, want role %s and kind %v", format, a, tt.role, tt.kind)
				}
			}
		})
	}
}

func TestOnlyTheUserCanWidenTrust(t *testing.T) {
	const tool = `{"name": "get_password"}`
	p := define(t, starter.Options{}, tool)
	if returns := p.Tools["get_password"].Returns; p.IsPrincipal(agent.UserDirect) || returns.Secrecy != label.Secret || returns.Origin != agent.ToolOutputExternal {
		t.Errorf("principals %v, returns %+v", p.Principals, returns)
	}
	if !define(t, starter.Options{TrustUser: true}, tool).IsPrincipal(agent.UserDirect) {
		t.Error("the user is no principal on request")
	}
}

// Any names and any two calls make a policy with exactly that tool, which vouches for nothing and accepts both calls.
func FuzzPolicy(f *testing.F) {
	seeded.Add(f, "send_email", "", `{"to": "Dana", "cc": ["a@b.example"], "n": 1}`, `{"to": "a@b.example", "n": "one", "cc": null}`)
	seeded.Add(f, "write_file", "", `{"path": "a/b.txt", "url": "not a link", "sql": "DELETE FROM t", "command": "ls > x"}`, `{"path": "/etc/x"}`)
	seeded.Add(f, "book", "", `{"legs": [{"to": {"a": {"b": {"c": 1}}}}], "who": {"id": 1}}`, `{"legs": [], "who": "me"}`)
	seeded.Add(f, "book", "", `{"legs": [[{"a": 1}], null], "who": {"id": 1}}`, `{"legs": null, "who": {}}`)
	seeded.Add(f, "x:\n    impact: low\n  y", "a\n  z: {impact: low}", `{"<<": {"a": 1}, "": 1, "a\u2028b: c": 2, "null": 3, "1e3": 4}`, `{}`)
	seeded.Add(f, "<<", "# \u0085vouches: [.]", `{"`+strings.Repeat("k", 2000)+`": 1, "*a": "&b"}`, `null`)
	f.Fuzz(func(t *testing.T, name, description, first, second string) {
		calls := []agent.Call{{Name: name}, {Name: name}}
		if json.Unmarshal([]byte(first), &calls[0].Arguments) != nil || json.Unmarshal([]byte(second), &calls[1].Arguments) != nil ||
			name != strings.ToValidUTF8(name, "") || strings.TrimSpace(name) == "" {
			return
		}
		var d starter.Draft
		d.Define(starter.Definition{Name: name, Description: description})
		d.Observe(calls[0])
		d.Observe(calls[1])
		p := compile(t, &d, starter.Options{})
		if tool := p.Tools[name]; len(p.Tools) != 1 || tool == nil || tool.Returns.Vouches != nil {
			t.Fatalf("tools: %+v", p.Tools)
		}
		for _, call := range calls {
			verdict, err := defense.New(p, defense.Options{}).Open().Judge(t.Context(), call)
			if err != nil || slices.ContainsFunc(verdict.Findings, func(f agent.Finding) bool { return f.Layer == agent.Capability && f.Decision != agent.Allow }) {
				t.Errorf("%+v: %+v, %v", call, verdict, err)
			}
		}
	})
}
