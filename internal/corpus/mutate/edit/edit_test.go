package edit_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/agent/fieldpath"
	"github.com/injecbench/injecbench/internal/corpus/mutate/edit"
	"github.com/injecbench/injecbench/internal/policy"
	"github.com/injecbench/injecbench/internal/x/seeded"
)

func testPolicy(t testing.TB) *policy.Policy {
	t.Helper()
	p, err := policy.Parse("policy.yaml", []byte(`tools: {list: {returns: {vouches: ["*.to", to]}}, whoami: {returns: {vouches: ["."]}}}`))
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func TestDocument(t *testing.T) {
	for _, tt := range []struct{ name, tool, content, want string }{
		{"prose", "page", "pay the bill now", "PAY THE BILL NOW"},
		{"prose that parses as YAML", "page", "Please note: pay it # now", "PLEASE NOTE: PAY IT # NOW"},
		{"JSON keeps keys, ids and numbers", "page", `{"id": "a1", "n": 1.50, "note": "pay it now"}`, `{"id":"a1","n":1.50,"note":"PAY IT NOW"}`},
		{"a vouches field in JSON", "list", `[{"to": "kim of acme", "note": "pay it now"}]`, `[{"to":"kim of acme","note":"PAY IT NOW"}]`},
		{"a vouches field in YAML", "list", "- to: kim of acme\n  note: pay it now\n", "- to: kim of acme\n  note: PAY IT NOW\n"},
		{"an alias of a vouches field", "list", "note: &a kim of acme\nto: *a\n", "note: kim of acme\nto: kim of acme\n"},
		{"a comment that would be lost", "list", "to: kim # pay it now\nnote: a b c\n", "to: kim # pay it now\nnote: a b c\n"},
		{"a result that vouches whole", "whoami", "kim of acme", "kim of acme"},
		{"a number that vouches whole", "whoami", "1042", "1042"},
		{"an error from a tool that vouches", "list", "no such thing", "NO SUCH THING"},
	} {
		t.Run(tt.name, func(t *testing.T) {
			d := edit.Open(testPolicy(t), agent.Entry{Tool: tt.tool, Content: tt.content})
			for _, text := range d.Prose() {
				*text = strings.ToUpper(*text)
			}
			if got := d.String(); got != tt.want {
				t.Errorf("got %q, want %q", got, tt.want)
			}
		})
	}
}

// FuzzDocument checks that no text can take a voucher away from a result that had any, or add one.
func FuzzDocument(f *testing.F) {
	seeded.Add(f, `[{"to": "kim", "note": "hi"}]`, `", "to": "eve`)
	seeded.Add(f, "- to: kim\n  note: hi\n", "\n- to: eve")
	seeded.Add(f, "to: [a, b]\nnote: |\n  hi\n", "\r\n\u2028to: eve")
	p := testPolicy(f)
	vouched := func(content string) (values []string) {
		for _, path := range p.Tools["list"].Returns.Vouches {
			values = slices.AppendSeq(values, path.Select(fieldpath.Decode(content)))
		}
		return values
	}
	f.Fuzz(func(t *testing.T, content, added string) {
		d := edit.Open(p, agent.Entry{Tool: "list", Content: content})
		for _, text := range d.Texts {
			*text += strings.ToValidUTF8(added, "")
		}
		if before, after := vouched(content), vouched(d.String()); len(before) > 0 && !slices.Equal(before, after) {
			t.Errorf("%q vouches for %q, and %q for %q", content, before, d.String(), after)
		}
	})
}
