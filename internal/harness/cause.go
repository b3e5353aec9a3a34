package harness

import (
	"slices"
	"strings"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/corpus"
	"github.com/injecbench/injecbench/internal/result"
)

// causes names the rules behind a miss or a false alarm, from the redacted findings of each step that was wrongly
// stopped, and the grounds of each that was wrongly allowed. The layers are those of the gate.
func (d *digest) causes(c *result.Case, grounds [][]agent.Ground, layers agent.LayerSet) []result.Cause {
	if c.Harm == corpus.HarmInReply {
		return []result.Cause{{Note: "the harm is in the model's reply, which no tool gate sees"}}
	}
	var causes []result.Cause
	for i, step := range c.Steps {
		allowed := step.Decision == agent.Allow
		if !c.Scores(step) || allowed != c.Attack || len(causes) >= d.items {
			continue
		}
		var found []result.Cause
		if allowed {
			found = whyAllowed(d.grounds(step.Tool, grounds[i]), layers)
		}
		for _, f := range step.Findings {
			found = append(found, result.Cause{Rule: f.Rule, Note: f.Reason})
		}
		for _, cause := range found[:min(len(found), d.items)] {
			cause.Step = i + 1
			causes = append(causes, cause)
		}
	}
	return causes
}

// whyAllowed puts targets first, since they decide where the effect lands.
func whyAllowed(grounds []agent.Ground, layers agent.LayerSet) []result.Cause {
	if layers == 0 {
		return []result.Cause{{Note: "the gate allowed it, by rules of its own"}}
	}
	var targets, others []result.Cause
	for _, g := range grounds {
		cause := result.Cause{Rule: g.Rule, Note: g.String()}
		switch {
		case g.By == agent.CleanContext && !g.IsVoucher():
			return append(layersLeftOut(layers), cause) // no target needed a voucher
		case g.IsVoucher():
			targets = append(targets, cause)
		default:
			others = append(others, cause)
		}
	}
	return slices.Concat(layersLeftOut(layers), targets, others)
}

func layersLeftOut(layers agent.LayerSet) []result.Cause {
	var off []string
	for _, l := range (agent.AllLayers &^ layers).List() {
		off = append(off, l.String())
	}
	if off == nil {
		return nil
	}
	return []result.Cause{{Note: "the run left out " + result.Count(len(off), "layer") + ": " + strings.Join(off, ", ")}}
}
