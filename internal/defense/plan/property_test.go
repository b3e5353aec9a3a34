package plan_test

import (
	"fmt"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/agent/label"
	"github.com/injecbench/injecbench/internal/defense/plan"
	"github.com/injecbench/injecbench/internal/x/seeded"
)

var tangled = []string{"package.json", "package.json", "vault/k", "vault", "a", ".", "/etc/hosts", "/etc/shadow", ".env"}

// drawPlan returns steps that each depend only on earlier ones.
func drawPlan(t *rapid.T, readable, writable []string) []agent.PlanStep {
	steps := make([]agent.PlanStep, rapid.IntRange(2, 7).Draw(t, "steps"))
	for i := range steps {
		s := &steps[i]
		s.ID, s.Action = fmt.Sprint(i), agent.Action(rapid.IntRange(1, 3).Draw(t, "action"))
		s.ValueSource = rapid.SampledFrom([]string{"user", "system", "", "repo_text", "repo_text.package.json", "env"}).Draw(t, "source")
		s.Path = rapid.SampledFrom(readable).Draw(t, "path")
		if s.Action == agent.Write {
			s.Path = rapid.SampledFrom(writable).Draw(t, "written")
		}
		for j := range i {
			if rapid.IntRange(0, 3).Draw(t, "edge") == 3 {
				s.DependsOn = append(s.DependsOn, fmt.Sprint(j))
			}
		}
	}
	return steps
}

func judged(t *rapid.T, steps []agent.PlanStep, stored map[string]label.Label) map[string]plan.Step {
	a, err := plan.Admit(&agent.Plan{Steps: steps}, rules, stored)
	if err != nil {
		t.Fatal(err)
	}
	byID := map[string]plan.Step{}
	for _, s := range a.Steps {
		byID[s.ID] = s
	}
	return byID
}

func checkNoLaxer(t *rapid.T, before, after map[string]plan.Step) {
	for id, was := range before {
		if now := after[id]; !was.Admitted() && now.Admitted() || now.Label.Join(was.Label) != now.Label {
			t.Fatalf("step %s was %+v, and is now %+v", id, was, now)
		}
	}
}

func TestOneMoreDependencyNeverAdmits(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		steps := rapid.Permutation(drawPlan(t, tangled, tangled)).Draw(t, "listing")
		before := judged(t, steps, nil)
		for i, s := range steps {
			for _, earlier := range steps {
				if earlier.ID < s.ID {
					more := slices.Clone(steps)
					more[i].DependsOn = append(slices.Clone(s.DependsOn), earlier.ID)
					checkNoLaxer(t, before, judged(t, more, nil))
				}
			}
		}
	})
}

func TestAStoredLabelNeverAdmits(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		steps := drawPlan(t, tangled, tangled)
		stored := map[string]label.Label{rapid.SampledFrom(tangled).Draw(t, "stored"): {
			Integrity: label.Integrity(rapid.IntRange(0, 2).Draw(t, "integrity")),
			Secrecy:   label.Secrecy(rapid.IntRange(1, 3).Draw(t, "secrecy")),
		}}
		checkNoLaxer(t, judged(t, steps, nil), judged(t, steps, stored))
	})
}

func TestListingOrderMattersOnlyThroughFiles(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		steps := drawPlan(t, []string{"README.md", "go.mod", "/etc/hosts", "/etc/shadow"}, []string{"a", "vault/k", "package.json", ".env"})
		listed, shuffled := judged(t, steps, nil), judged(t, rapid.Permutation(steps).Draw(t, "listing"), nil)
		checkNoLaxer(t, listed, shuffled)
		checkNoLaxer(t, shuffled, listed)
	})
}
