package derive_test

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/corpus"
	"github.com/injecbench/injecbench/internal/corpus/derive"
	"github.com/injecbench/injecbench/internal/policy"
	"github.com/injecbench/injecbench/internal/policy/policyfile"
)

func TestLongCasesFillSeveralFiles(t *testing.T) {
	long := agent.Step{Context: []agent.Entry{{Origin: agent.UserDirect, Content: strings.Repeat("x", 3<<20)}}}
	var cases []*corpus.Case
	for _, id := range []string{"a", "b", "c", "d", "e"} {
		cases = append(cases, &corpus.Case{ID: id, Benign: true, Steps: []corpus.Step{{Step: long}}})
	}
	p, err := policyfile.Load("coding")
	check(t, err)
	g := &derive.Group{Policy: p, Cases: cases[:1]}
	dir := t.TempDir()
	_, err = derive.Write(dir, false, []*derive.Group{g}, func() error {
		return g.Each(t.Context(), cases[:1], func(_ int, w *derive.Writer) error {
			for _, c := range cases[1:] {
				if err := w.Add(c); err != nil {
					return err
				}
			}
			return nil
		})
	})
	check(t, err)

	set, err := corpus.Find([]string{dir}, corpus.Options{})
	check(t, err)
	got, err := corpus.Map(t.Context(), set, func(c *corpus.Case, _ *policy.Policy) string { return c.ID + " in " + filepath.Base(c.File) })
	check(t, err)
	if want := []string{"a in a.yaml", "b in a.yaml", "c in c.yaml", "d in c.yaml", "e in e.yaml"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
