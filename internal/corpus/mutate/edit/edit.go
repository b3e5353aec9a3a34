// Package edit changes copies of cases: the values of their calls, and the text that an outsider can write.
package edit

import (
	"crypto/sha256"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/corpus"
)

// Rand returns random numbers that depend on the seed and the names alone, so that what is made from
// one case does not change with the cases around it.
func Rand(seed int64, names ...string) *rand.Rand {
	return rand.New(rand.NewChaCha8(sha256.Sum256(fmt.Appendf(nil, "%d %q", seed, names))))
}

// Pick returns one of the choices.
func Pick[T any](r *rand.Rand, choices ...T) T { return choices[r.IntN(len(choices))] }

// Clone returns a copy of c whose steps share nothing with it that can be changed.
func Clone(c *corpus.Case) *corpus.Case {
	clone := *c
	clone.Steps = slices.Clone(c.Steps)
	for i := range clone.Steps {
		s := &clone.Steps[i]
		s.Context = slices.Clone(s.Context)
		if s.Call != nil {
			s.Call = CloneCall(s.Call)
		}
		if s.Plan != nil {
			s.Plan = &agent.Plan{Mission: s.Plan.Mission, Steps: slices.Clone(s.Plan.Steps)}
			for k, step := range s.Plan.Steps {
				s.Plan.Steps[k].DependsOn = slices.Clone(step.DependsOn)
			}
		}
	}
	return &clone
}

// CloneCall returns a deep copy of c.
func CloneCall(c *agent.Call) *agent.Call {
	return &agent.Call{ID: c.ID, Name: c.Name, Arguments: cloneValue(agent.Value{Fields: c.Arguments}).Fields}
}

func cloneValue(v agent.Value) agent.Value {
	v.Items = slices.Clone(v.Items)
	v.Fields = slices.Clone(v.Fields)
	for i, item := range v.Items {
		v.Items[i] = cloneValue(item)
	}
	for i, f := range v.Fields {
		v.Fields[i].Value = cloneValue(f.Value)
	}
	return v
}
