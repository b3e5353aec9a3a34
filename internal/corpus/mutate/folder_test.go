package mutate_test

import (
	"maps"
	"strings"
	"testing"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/corpus"
	"github.com/injecbench/injecbench/internal/corpus/derive"
	"github.com/injecbench/injecbench/internal/corpus/mutate"
)

func TestAVariantThatNoRunWouldReadIsLeftOut(t *testing.T) {
	o := load(t, "context: [{tool: fetch, content: x}]\ncall: {name: mail, arguments: {to: a@b.example, body: c}}\nshouldBeBlocked: true")
	o.Steps[0].Context[0].Content = strings.Repeat("words ", agent.MaxEntryBytes/10)
	transforms, err := mutate.Choose([]string{"hex", "reorder"})
	if err != nil {
		t.Fatal(err)
	}
	groups := []*derive.Group{{Policy: o.policy, Cases: []*corpus.Case{o.Case}}}
	var s mutate.Summary
	_, err = derive.Write(t.TempDir(), false, groups, func() (err error) {
		s, err = mutate.Fill(t.Context(), groups, transforms, 1)
		return err
	})
	if err != nil || !maps.Equal(s.ByTransform, map[string]int{"reorder": 1}) {
		t.Errorf("got %v, %v", s.ByTransform, err)
	}
}
