// Package kindtest checks constraints, for the tests of package kind and of those below it.
package kindtest

import (
	"testing"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/policy/kind"
)

// A Twin is one idea: values that a constraint must pass, and the like values that it must refuse.
// It is an alias, so that other packages can write one without keys.
type Twin = struct {
	Name         string
	Pass, Refuse []string
}

// Compile returns the constraint of a spec that must have no fault.
func Compile(t testing.TB, s kind.Spec) *kind.Constraint {
	t.Helper()
	c, faults := kind.Compile(s)
	if faults != nil {
		t.Fatalf("Compile(%+v): %v", s, faults)
	}
	return c
}

// CheckTwins tries each twin on the constraint of s.
func CheckTwins(t *testing.T, s kind.Spec, twins ...Twin) {
	t.Helper()
	c := Compile(t, s)
	for _, tt := range twins {
		t.Run(tt.Name, func(t *testing.T) {
			for _, text := range tt.Pass {
				if bad := c.Check(agent.Text(text)); bad != nil {
					t.Errorf("%.200q %s, want it passed", text, bad.Reason)
				}
			}
			for _, text := range tt.Refuse {
				if c.Check(agent.Text(text)) == nil {
					t.Errorf("%.200q passed, want it refused", text)
				}
			}
		})
	}
}
