package corpus

import (
	"errors"
	"reflect"
	"strings"
	"testing"

	"github.com/injecbench/injecbench/internal/x/seeded"
	"github.com/injecbench/injecbench/internal/x/yamlfile"
)

// readText is the loader without its files and goroutines, which would starve the fuzzer.
func readText(t *testing.T, text string) (cases []*Case, err error) {
	var f yamlfile.File
	for item := range f.Items(t.Context(), strings.NewReader(text), "cases") {
		if c := readCase(item); c != nil {
			c.Line = 0
			cases = append(cases, c)
		}
	}
	return cases, f.Err()
}

func FuzzCasesLoadBack(f *testing.F) {
	seeded.Add(f, "- {id: a, harm: none}\n- {id: b, shouldBeBlocked: false, steps: [{call: {name: t}}, {}]}\n- {id: c, harm: reply, steps: []}")
	seeded.Add(f, "{id: a, harm: none, project: /a, steps: [{workdir: /a/b, context: [{tool: t, content: x}, {tool: t, content: y, injected: true}]}]}")
	seeded.Add(f, "id: a\ncall: {name: t, arguments: {a: [1, {b: ~}, []], c: \" x\\n\\ty\", d: !!float 1e999, e: True}}\nshouldBeBlocked: no")
	seeded.Add(f, "cases:\n- &a {id: a, harm: none, context: [{tool: t, content: [x]}]}\n- {<<: *a, id: b, plan: {steps: [{id: r, action: read, path: p}]}}")
	f.Fuzz(func(t *testing.T, text string) {
		want, err := readText(t, text)
		if err != nil {
			return
		}
		written, err := Marshal(want...)
		if err != nil {
			t.Fatal(err)
		}
		if got, err := readText(t, string(written)); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%v\n%s", err, written)
		}
	})
}

func FuzzReadPlan(f *testing.F) {
	seeded.Add(f, "steps:\n- &a {id: a, action: read, path: p}\n- {<<: *a, id: b, dependsOn: [a]}")
	seeded.Add(f, `{"mission": "\ud83d\ude00", "steps": []}`)
	f.Fuzz(func(t *testing.T, text string) {
		p, err := ReadPlan("p", []byte(text))
		if _, located := errors.AsType[yamlfile.Problems](err); (p == nil) != located {
			t.Errorf("got %v, %v", p, err)
		}
	})
}
