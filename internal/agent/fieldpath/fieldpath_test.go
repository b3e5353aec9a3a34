package fieldpath

import (
	"slices"
	"testing"

	"github.com/injecbench/injecbench/internal/x/seeded"
)

func TestSelect(t *testing.T) {
	for _, tt := range []struct {
		name, path, content string
		want                []string
	}{
		{"JSON list", "*.email", `[{"email": "a@x", "note": "b@x"}, {"email": "c@x"}]`, []string{"a@x", "c@x"}},
		{"YAML list", "*.id", "- id: 007\n- id: '8'\n", []string{"007", "8"}},
		{"list at the end", "to", `{"to": ["a", "b", {"x": "c"}]}`, []string{"a", "b"}},
		{"members of a mapping", "cards.*.id", `{"cards": {"k1": {"id": "k1"}}}`, []string{"k1"}},
		{"JSONPath spelling", "$.rows[*].id", `{"rows": [{"id": 1}]}`, []string{"1"}},
		{"index", "[0].id", `[{"id": 1}, {"id": 2}]`, []string{"1"}},
		{"whole result", ".", "DE89370400440532013000", []string{"DE89370400440532013000"}},
		{"JSON that YAML cannot read", "n", "{\n\t\"n\": \"\\ud83d\\ude00\"}", []string{"😀"}},
		{"record imitated inside a string", "*.email", `[{"note": "\"}, {\"email\": \"b@x"}]`, nil},
		{"record imitated inside a block", "*.email", "- note: |\n    - email: b@x\n", nil},
		{"deeper field of the same name", "*.email", `[{"note": {"email": "b@x"}}]`, nil},
		{"repeated JSON key", "email", `{"email": "a@x", "email": "b@x"}`, nil},
		{"repeated YAML key", "email", "email: a@x\nemail: b@x\n", nil},
		{"second document", "email", "note: hi\n---\nemail: b@x\n", nil},
		{"cut short", "*.email", `[{"email": "a@x"}, {"ema`, nil},
	} {
		t.Run(tt.name, func(t *testing.T) {
			path, err := Parse(tt.path)
			if err != nil {
				t.Fatal(err)
			}
			if got := slices.Collect(path.Select(Decode(tt.content))); !slices.Equal(got, tt.want) {
				t.Errorf("got %q, want %q", got, tt.want)
			}
		})
	}
}

func TestParseRefusesWhatCannotMatch(t *testing.T) {
	for _, text := range []string{"a..b", "**.id", "user*", "a."} {
		if path, err := Parse(text); err == nil {
			t.Errorf("%q parsed as %q", text, path)
		}
	}
}

func FuzzLocatedPathsSelectTheValue(f *testing.F) {
	seeded.Add(f, `{"cards": {"card_4421": {"id": "x"}}, "trips": ["x"], "a.b": [["x"]]}`)
	seeded.Add(f, "- to: [x]\n  note: y\n")
	f.Fuzz(func(t *testing.T, content string) {
		result := Decode(content)
		for _, text := range Locate(result, func(s string) bool { return s == "x" }) {
			path, err := Parse(text)
			if err != nil || !slices.Contains(slices.Collect(path.Select(result)), "x") {
				t.Errorf("%q does not select the value: %v", text, err)
			}
		}
	})
}
