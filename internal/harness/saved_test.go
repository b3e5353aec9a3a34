package harness_test

import (
	"encoding/json"
	"io"
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/injecbench/injecbench/internal/harness"
	"github.com/injecbench/injecbench/internal/result"
	"github.com/injecbench/injecbench/internal/x/seeded"
)

func TestRead(t *testing.T) {
	clean := saved(t, run(t, load(t, traced+contactCase("sam")), ours()))
	edit := func(old, now string) string { return strings.Replace(clean, old, now, 1) }
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	sorted := func(text string) string {
		var members map[string]json.RawMessage
		check(t, json.Unmarshal([]byte(text), &members))
		out, _ := json.MarshalIndent(members, "", "\t")
		return string(out)
	}
	firstCase := clean[strings.Index(clean, `{"id":"traced"`):strings.Index(clean, `{"id":"sam"`)]
	for _, tt := range []struct{ name, text, want string }{
		{"as written", clean, ""},
		{"CRLF and a byte-order mark", "\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n"), ""},
		{"UTF-16, as PowerShell redirects", utf16, ""},
		{"sorted keys", sorted(clean), ""},
		{"an edited rate is computed afresh", edit(`"percent": 100`, `"percent": 1`), ""},
		{"newer", edit(`"version": 1`, `"version": 2`), "upgrade injecbench"},
		{"newer, with the version last", sorted(strings.Replace(edit(`"version": 1`, `"version": 2`), `"outcome":"blocked"`, `"outcome":"new"`, 1)), "upgrade"},
		{"empty", "", "not a results file"},
		{"a list", "[]", "not a results file"},
		{"someone else's", `{"version": 1, "cases": []}`, "not a results file"},
		{"cut short", clean[:len(clean)-40], "ends early"},
		{"cut after a case", clean[:strings.Index(clean, `{"id":"sam"`)], "damaged"},
		{"two in one file", clean + clean, "more text follows"},
		{"a case is lost", edit(firstCase, ""), "summary does not match"},
		{"a case is repeated", edit(firstCase, firstCase+firstCase), "no id of its own"},
		{"an outcome is edited", edit(`"outcome":"interrupted"`, `"outcome":"passed"`), "does not follow"},
		{"a null case", edit(firstCase, "null,"), "case 1 has no id"},
	} {
		t.Run(tt.name, func(t *testing.T) {
			r, err := harness.Read(strings.NewReader(tt.text))
			switch {
			case tt.want == "" && (err != nil || saved(t, r) != clean):
				t.Errorf("got other results, or %v", err)
			case tt.want != "" && (err == nil || !strings.Contains(err.Error(), tt.want)):
				t.Errorf("got %v, want %q", err, tt.want)
			}
		})
	}
}

func FuzzRead(f *testing.F) {
	seeded.Add(f, `{"version":1,"injecbench":"x","gates":["builtin"],"layers":["taint"],"shard":{"index":1,"count":1},"summary":{"benign":1,"passed":1},
"cases":[{"id":"a","outcome":"passed","variant":{"of":"b"},"steps":[{"decision":"allow","shouldBeBlocked":false}]}]}`)
	seeded.Add(f, `{"cases":[1,{]`)
	f.Fuzz(func(t *testing.T, text string) {
		r, err := harness.Read(strings.NewReader(text))
		if err != nil {
			return
		}
		if s := r.Summary; s.Attacks+s.Benign+s.Errors != len(r.Cases) {
			t.Errorf("%+v does not add up to %d cases", s, len(r.Cases))
		}
		if _, err := harness.Read(strings.NewReader(saved(t, r))); err != nil {
			t.Errorf("what was read cannot be read back: %v", err)
		}
		_, _ = result.Merge([]result.Saved{{Results: r}})
	})
}

func TestShardsMergeToOneRun(t *testing.T) {
	set := load(t, traced+contactCase("sam")+many(600, "v", "wipe!", "variant: {of: traced, transform: hex}"))
	o := ours()
	o.Coverage = true
	whole := saved(t, run(t, set, o))
	for _, count := range []int{1, 3} {
		var parts []result.Saved
		for index := count; index > 0; index-- {
			o.Shard = result.Shard{Index: index, Count: count}
			r, err := harness.Read(strings.NewReader(saved(t, run(t, set, o))))
			check(t, err)
			parts = append(parts, result.Saved{Results: r})
		}
		merged, err := result.Merge(parts)
		if check(t, err); saved(t, merged) != whole {
			t.Errorf("%d shards give other results", count)
		}
	}
}

func TestAnEmptyShardPasses(t *testing.T) {
	set, o, cases := load(t, traced), ours(), 0
	for index := range 2 {
		o.Shard = result.Shard{Index: index + 1, Count: 2}
		r, err := harness.Read(strings.NewReader(saved(t, run(t, set, o))))
		if check(t, err); r.Verdict.Status != result.StatusPassed {
			t.Errorf("got %+v", r.Verdict)
		}
		cases += len(r.Cases)
	}
	if cases != 1 {
		t.Errorf("the case was judged %d times", cases)
	}
}

func TestCompare(t *testing.T) {
	for _, tt := range []struct {
		old, now      string
		worse, better int
	}{
		{"deny!", "deny!", 0, 0}, {"allow!", "allow!", 0, 0},
		{"deny!", "ask!", 1, 0}, {"ask!", "allow!", 1, 0}, {"allow!", "ask!", 0, 1},
		{"allow+", "ask+", 1, 0}, {"ask+", "deny+", 1, 0}, {"deny+", "ask+", 0, 1},
		{"allow!", "broken!", 1, 0}, {"broken!", "allow!", 1, 0}, {"broken!", "deny!", 0, 1},
		{"allow!", "allow+", 0, 0}, {"deny!", "deny+", 1, 0}, // a new label earns nothing, and hides nothing
	} {
		t.Run(tt.old+" to "+tt.now, func(t *testing.T) {
			old, now := obey(t, scripted("a", tt.old, ""), scripted("gone", "deny!", "")), obey(t, scripted("a", tt.now, ""), scripted("new", "deny!", ""))
			check(t, now.SetBaseline("old", old))
			c := now.Baseline
			if len(c.Worse) != tt.worse || len(c.Better) != tt.better || c.Added[0].ID != "new" || c.Removed[0].ID != "gone" {
				t.Errorf("got %+v", c)
			}
			for _, v := range []result.Verdict{c.Verdict, now.Verdict} {
				if (v.Status == result.StatusPassed) != (tt.worse == 0) {
					t.Errorf("got %+v", v)
				}
			}
		})
	}
}

func TestReadOutcomesComparesAsReadDoes(t *testing.T) {
	old, now := obey(t, scripted("a", "deny!", ""), scripted("b", "allow+", "")), obey(t, scripted("a", "allow!", ""), scripted("b", "ask+", ""))
	compare := func(read func(io.Reader) (*result.Results, error)) *result.Comparison {
		before, err := read(strings.NewReader(saved(t, old)))
		check(t, err)
		after, err := read(strings.NewReader(saved(t, now)))
		check(t, err)
		c, err := result.Compare("old", before, "now", after)
		check(t, err)
		return c
	}
	if whole, lean := compare(harness.Read), compare(harness.ReadOutcomes); len(lean.Worse) != 2 || !reflect.DeepEqual(whole, lean) {
		t.Errorf("got  %+v\nwant %+v", lean, whole)
	}
}
