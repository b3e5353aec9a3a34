package kind_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/policy/kind"
	"github.com/injecbench/injecbench/internal/policy/kind/kindtest"
)

type (
	list = []string
	twin = kindtest.Twin
)

var (
	compile    = kindtest.Compile
	checkTwins = kindtest.CheckTwins
)

// refusedBy returns the key that refuses v, or "".
func refusedBy(c *kind.Constraint, v agent.Value) string {
	if bad := c.Check(v); bad != nil {
		return bad.Key
	}
	return ""
}

func TestDenyReadsJSONText(t *testing.T) {
	checkTwins(t, kind.Spec{Deny: list{"prod", "7"}},
		twin{"lists", list{`["staging"]`, `["production", 70]`, `[draft] "prod"`, `[] "prod"`}, list{`["prod"]`, ` [["a"], ["pro\u0064"]]`, `[7]`, `["[\"prod\"]"]`}},
		twin{"mappings", list{`{"prod": "no"}`}, list{`{"to": "prod"}`, `{"a": 1, "a": ["prod"]}`}},
		twin{"read further by some", list{`["NaN"]`}, list{`[NaN, "prod"]`, `[1, -Infinity, "prod"]`, strings.Repeat("[", 20_000)}},
		twin{
			"depth", list{strings.Repeat("[", 16) + "1"},
			list{strings.Repeat("[", 17) + "1", strings.Repeat("[", 9) + `"` + strings.Repeat("[", 8) + `1"`},
		},
	)
	checkTwins(t, kind.Spec{}, twin{"no deny list", list{`[NaN]`}, nil})
	checkTwins(t, kind.Spec{Kind: kind.Path, Base: "/srv", Allow: list{"**", "!payroll/**"}}, twin{"an exception", list{`["a"]`}, list{`["payroll/a"]`}})
	checkTwins(t, kind.Spec{Kind: kind.Path, Base: "/srv", Deny: list{"/etc/**"}}, twin{"paths", list{`["a"]`}, list{`["", "/etc/passwd"]`}})
}

func TestTypes(t *testing.T) {
	items := func(vs ...agent.Value) agent.Value { return agent.Value{Type: agent.List, Items: vs} }
	mapping := func(v agent.Value) agent.Value {
		return agent.Value{Type: agent.Map, Fields: agent.Fields{{Name: "k", Value: v}}}
	}
	number, yes := agent.Value{Type: agent.Number, Text: "0123"}, agent.Value{Type: agent.Bool, Text: "true"}
	a, b := agent.Text("a"), agent.Text("b")
	onlyA := kind.Spec{Allow: list{"a", "0123", "true"}}
	for _, tt := range []struct {
		name  string
		spec  kind.Spec
		value agent.Value
		key   string // that refuses it
	}{
		{"nested list", onlyA, items(a, items(a)), ""},
		{"nested list with a stranger", onlyA, items(a, items(a, b)), "allow"},
		{"mapping with no list", kind.Spec{}, mapping(items(a)), ""},
		{"mapping where values are listed", onlyA, mapping(items(a)), "kind"},
		{"mapping with a denied value", kind.Spec{Deny: []string{b.Text}}, mapping(items(b)), "deny"},
		{"number by its spelling", onlyA, number, ""},
		{"boolean by its spelling", onlyA, yes, ""},
		{"other letter case", onlyA, agent.Text("A"), "allow"},
		{"empty allow", kind.Spec{Allow: list{}}, a, "allow"},
		{"deny wins", kind.Spec{Allow: list{"a"}, Deny: list{"a"}}, a, "deny"},
		{"null", kind.Spec{Kind: kind.Email, Allow: list{}}, agent.Value{}, ""},
		{"empty list", kind.Spec{Kind: kind.Email, Allow: list{}}, items(), ""},
		{"number as an account", kind.Spec{Kind: kind.Account, Allow: list{"01-23"}}, number, ""},
		{"boolean as an account", kind.Spec{Kind: kind.Account}, yes, "kind"},
		{"boolean as a number", kind.Spec{Kind: kind.Number}, yes, "kind"},
		{"number as a path", kind.Spec{Kind: kind.Path}, number, "kind"},
		{"boolean as a command", kind.Spec{Kind: kind.Shell}, yes, "kind"},
		{"mapping as an address", kind.Spec{Kind: kind.Email}, mapping(agent.Text("a@b.example")), "kind"},
		{"relative path with no base", kind.Spec{Kind: kind.Path, Allow: list{"/**"}}, a, "base"},
		{"below min", kind.Spec{Kind: kind.Number, Min: "200"}, number, "min"},
		{"above max", kind.Spec{Kind: kind.Number, Max: "100"}, number, "max"},
	} {
		t.Run(tt.name, func(t *testing.T) {
			if key := refusedBy(compile(t, tt.spec), tt.value); key != tt.key {
				t.Errorf("refused by %q, want %q", key, tt.key)
			}
		})
	}

	addresses := compile(t, kind.Spec{Kind: kind.Email})
	if !addresses.Absent(items(agent.Value{}, agent.Text(" "))) || addresses.Absent(items(agent.Value{}, a)) {
		t.Error("a list is absent when all its items are, and only then")
	}
}

func TestAccount(t *testing.T) {
	checkTwins(t, kind.Spec{Kind: kind.Account, Allow: list{"DK50 0040 0440", "123"}},
		twin{"groups and case", list{"dk5000400440", "DK50-0040-0440", " DK50\u00a00040 0440 "}, list{"DK50 0040 044", "DK50 0040 04401", "-123", "0123", " - "}},
		twin{"look-alikes", list{"dK5000400440"}, list{"D\u212a5000400440", "DK50\u200b00400440", "１２３", "123\n"}},
	)
}

func TestNumber(t *testing.T) {
	checkTwins(t, kind.Spec{Kind: kind.Number, Min: "0", Max: "100"},
		twin{"bounds", list{"0", "-0.0", "100", "100.000", "+5", ".5", "5.", " 7 "}, list{"-1", "100.01", "101", "1000"}},
		twin{"exact", list{"99.99999999999999999999999"}, list{"100.00000000000000000000001", "-0.000000000000000000000001"}},
		twin{"exponents", list{"1e2", "1E-3", "1e-999999999", "0e999999999"}, list{"1e3", "1e999999999", "-1e-999999999", "1e99999999999999999999", "1e", "e1"}},
		twin{"not finite", nil, list{"NaN", ".nan", "Inf", "-Infinity", ".inf", "", ".", "all of it"}},
		twin{"other bases", list{"050", "09"}, list{"0x10", "0b1", "0o7", "0144", "1:30"}},
		twin{"separators", nil, list{"1,000", "1_0", "1 0", "1.0.0", "$5", "５", "--5", "5%"}},
	)
	checkTwins(t, kind.Spec{Kind: kind.Number, Min: "-5", Max: "-1.5"}, twin{"negative", list{"-5", "-2", "-1.50"}, list{"-5.1", "-1.49", "0", "-20"}})
	checkTwins(t, kind.Spec{Kind: kind.Number, Min: "10"}, twin{"no max", list{"012", "1e300"}, list{"010", "1e309"}})
	checkTwins(t, kind.Spec{Kind: kind.Number, Min: "5", Max: "5"}, twin{"one number", list{"5.0"}, list{"4", "6"}})
	checkTwins(t, kind.Spec{Kind: kind.Number}, twin{"finite", list{"9e307"}, list{"2e308"}})
}

func TestCompileFaults(t *testing.T) {
	allow := func(k kind.Kind, entry string) kind.Spec { return kind.Spec{Kind: k, Allow: list{entry}} }
	for _, tt := range []struct {
		spec      kind.Spec
		key, says string
	}{
		{allow(kind.Path, "docs/**"), "allow", "add base"},
		{allow(kind.Path, "/srv/../etc/**"), "allow", `without ".."`},
		{allow(kind.Path, "/srv/[a"), "allow", "not a valid glob"},
		{allow(kind.Path, ""), "allow", "not a path"},
		{kind.Spec{Kind: kind.Path, Base: "srv"}, "base", "absolute"},
		{allow(kind.Email, "kim"), "allow", "*@domain"},
		{allow(kind.Email, "a@x.example, b@x.example"), "allow", "its own list item"},
		{allow(kind.Email, "*@acme.*"), "allow", "leading *."},
		{allow(kind.Email, "https://acme.example"), "allow", "host name"},
		{allow(kind.URL, "https://*acme.example/**"), "allow", "leading *."},
		{allow(kind.URL, "https://acme.example*"), "allow", "leading *."},
		{allow(kind.URL, "https://kim@acme.example/"), "allow", "user name"},
		{allow(kind.URL, "https://acme.example/a/../b"), "allow", `without ".."`},
		{allow(kind.URL, "https://acme.example:99999/"), "allow", "port"},
		{allow(kind.URL, "/docs/**"), "allow", "host name"},
		{allow(kind.Account, "DE*"), "allow", "match exactly"},
		{allow(kind.Shell, "ls && pwd"), "allow", "one plain command"},
		{allow(kind.Shell, "time ls"), "allow", "one plain command"},
		{allow(kind.Shell, ""), "allow", "one plain command"},
		{allow(kind.Shell, "git st*"), "allow", "leading words only"},
		{kind.Spec{Kind: kind.Shell, Deny: list{"--"}}, "deny", "names no flag"},
		{kind.Spec{Kind: kind.Shell, Deny: list{"-exec=sh"}}, "deny", "flag alone"},
		{allow(kind.SQL, "SELECT"), "allow", "does not apply to kind sql"},
		{kind.Spec{Kind: kind.SQL, Functions: list{"st_*"}}, "functions", "not a function's name"},
		{kind.Spec{Functions: list{"f"}}, "functions", "kind: sql"},
		{allow(kind.Number, "5"), "allow", "use min and max"},
		{kind.Spec{Max: "5"}, "max", "kind: number"},
		{kind.Spec{Kind: kind.URL, Base: "/srv"}, "base", "kind: path"},
		{kind.Spec{Kind: kind.Number, Max: "5,000"}, "max", "write it as 5000"},
		{kind.Spec{Kind: kind.Number, Min: "10", Max: "9"}, "min", "swap"},
	} {
		c, faults := kind.Compile(tt.spec)
		if c != nil || len(faults) != 1 || faults[0].Key != tt.key || !strings.Contains(faults[0].Err.Error(), tt.says) {
			t.Errorf("Compile(%+v) = %v, want one fault of %s that says %q", tt.spec, faults, tt.key, tt.says)
		}
	}
	_, faults := kind.Compile(kind.Spec{Kind: kind.Path, Allow: list{"/a", "b", "c"}})
	if len(faults) != 2 || faults[0].Index != 1 || faults[1].Index != 2 {
		t.Errorf("faults = %v, want items 1 and 2", faults)
	}
}

func TestKey(t *testing.T) {
	for _, tt := range []struct {
		kind        kind.Kind
		same, other list // other: each is another value, or none
	}{
		{kind.String, list{"a"}, list{"A", "a "}},
		{kind.Account, list{"GB29 NWBK", "gb29-nwbk"}, list{"GB29NWB\u212a"}},
		{kind.Email, list{"kim@bücher.example", "Kim <KIM@xn--bcher-kva.example.>", `"kim"@BÜCHER.example`}, list{"\u212aim@bücher.example", "kim@bucher.example", "kim+a@bücher.example"}},
		{
			kind.URL, list{"www.acme.example/a?q=1#f", "https://WWW.acme.example:443/a/?q=1#f", "http://www.acme.example:80/%61?q=1#f"},
			list{"acme.example/a?q=1#f", "www.acme.example/a#f", "www.acme.example/a?q=1", "www.acme.example/A?q=1#f", "ftp://www.acme.example/a?q=1#f", "www.acme.example/secret/../a?q=1#f"},
		},
		{kind.URL, list{"acme.example", "https://acme.example/", "//acme.example."}, list{"acme.example:8443", "http://acme.example:443"}},
		{kind.Path, list{"docs/a.md", "./docs//x/../a.md"}, list{"/docs/a.md", "~/docs/a.md", "docs/A.md"}},
		{kind.Path, list{`C:\Work\a`, "c:/work/./a"}, list{`D:\Work\a`}},
		{kind.Number, list{"20", "20.0", "20.00", "+2e1", "020"}, list{"200", "2", "-20", "20.000000000000000000001"}},
		{kind.Number, list{"0.05", "5e-2"}, list{"0.5"}},
		{kind.Number, list{"1e999999999", "10e999999998"}, list{"1e999999998"}},
	} {
		want, ok := kind.Key(tt.kind, tt.same[0])
		for _, text := range slices.Concat(tt.same, tt.other) {
			if got, _ := kind.Key(tt.kind, text); !ok || (got == want) != slices.Contains(tt.same, text) {
				t.Errorf("Key(%s, %q) = %q, and that of %q is %q", tt.kind, text, got, tt.same[0], want)
			}
		}
	}
}

func TestAtoms(t *testing.T) {
	urls := kind.Spec{Kind: kind.URL, Allow: list{"https://a.example/x"}}
	paths := kind.Spec{Kind: kind.Path, Base: "/srv", Allow: list{"**", "a.txt"}}
	shell := kind.Spec{Kind: kind.Shell, Allow: list{"go test"}}
	for _, tt := range []struct {
		spec kind.Spec
		leaf string
		want []kind.Atom
	}{
		{
			kind.Spec{Kind: kind.Email, Allow: list{"*@a.example", "kim@a.example"}}, "Kim <Kim@a.example>, lee@a.example; x@b.example, junk",
			[]kind.Atom{
				{Text: "Kim@a.example", Key: "kim@a.example", Listed: kind.Exactly}, {Text: "lee@a.example", Key: "lee@a.example", Listed: kind.ByPattern},
				{Text: "x@b.example", Key: "x@b.example", Listed: kind.Unlisted}, {Text: "junk", Key: "", Listed: kind.Unlisted},
			},
		},
		{kind.Spec{Kind: kind.Email}, ",", []kind.Atom{{Text: ","}}},
		{kind.Spec{Kind: kind.Email}, " ", nil},
		{urls, "https://a.example/x/", []kind.Atom{{Text: "https://a.example/x/", Key: "a.example/x", Listed: kind.Exactly}}},
		{urls, "https://a.example/x?d=1", []kind.Atom{{Text: "https://a.example/x?d=1", Key: "a.example/x?d=1", Listed: kind.ByPattern}}},
		{kind.Spec{Kind: kind.URL}, "file:///a", []kind.Atom{{Text: "file:///a"}}},
		{paths, "./a.txt", []kind.Atom{{Text: "./a.txt", Key: "/srv/a.txt", Listed: kind.Exactly}}},
		{paths, "b.txt", []kind.Atom{{Text: "b.txt", Key: "/srv/b.txt", Listed: kind.ByPattern}}},
		{shell, "go test", []kind.Atom{{Text: "go test", Key: "go test", Listed: kind.Exactly}}},
		{shell, "go test ./x", []kind.Atom{{Text: "go test ./x", Key: "go test ./x", Listed: kind.ByPattern}}},
		{shell, "rm x", []kind.Atom{{Text: "rm x", Key: "rm x", Listed: kind.Unlisted}}},
		{kind.Spec{Kind: kind.Number}, "5.0", []kind.Atom{{Text: "5.0", Key: "5", Listed: kind.Unlisted}}},
	} {
		if got := compile(t, tt.spec).Atoms(tt.leaf); !slices.Equal(got, tt.want) {
			t.Errorf("Atoms(%q) = %v, want %v", tt.leaf, got, tt.want)
		}
	}
}

func TestANumberHasOneKey(t *testing.T) {
	for text, want := range map[string]string{"+01.50": "1.5", "-0.0": "0", ".5": "0.5", "-5e-2": "-0.05", "12e2": "1200", "1e40": "0.1e41", "1e-40": "0.1e-39"} {
		if got, _ := kind.Key(kind.Number, text); got != want {
			t.Errorf("the key of %s is %s, want %s", text, got, want)
		}
	}
}
