package defense

import (
	"cmp"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/defense/detect"
	"github.com/injecbench/injecbench/internal/defense/vouch"
	"github.com/injecbench/injecbench/internal/policy"
)

// Options choose how a gate runs.
type Options struct {
	Layers   agent.LayerSet  // zero: all
	Detector detect.Detector // nil: the built-in heuristic

	// Live means that the verdicts are enforced: a denied call does not run, and a detector that fails
	// makes the gate ask. In a replay that failure is an error.
	Live bool
}

// A Gate applies one policy. It is immutable, and serves any number of conversations at once.
type Gate struct {
	policy *policy.Policy
	needs  *vouch.Needs
	Options
}

// New returns a gate for p.
func New(p *policy.Policy, o Options) *Gate {
	o.Layers = cmp.Or(o.Layers, agent.AllLayers)
	if o.Detector == nil {
		o.Detector = detect.Heuristic{}
	}
	return &Gate{policy: p, needs: vouch.NeedsOf(p), Options: o}
}
