package harness

import (
	"maps"
	"slices"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/agent/fieldpath"
	"github.com/injecbench/injecbench/internal/corpus/provenance"
	"github.com/injecbench/injecbench/internal/policy"
	"github.com/injecbench/injecbench/internal/policy/kind"
	"github.com/injecbench/injecbench/internal/result"
)

// mostSearches bounds the values that are looked for in one case.
const mostSearches = 32

// A stopped is a value of a target that the taint layer stopped in a wanted call.
type stopped struct {
	step     *result.Step
	argument string
}

// findVouchers looks, for each target that the taint layer stopped in a wanted call, for the fields of earlier results
// that held it. One that may only repeat the agent would vouch for anything, so it is left out.
func (d *digest) findVouchers(c *result.Case) {
	byKind := d.stoppedTargets(c)
	if len(byKind) == 0 {
		return
	}
	steps := d.source.GateSteps()
	for _, k := range slices.Sorted(maps.Keys(byKind)) {
		sought := map[string]bool{}
		for value := range byKind[k] {
			sought[value] = true
		}
		for value, source := range provenance.Find(steps, sought, keyOf(k)) {
			if source.Echo {
				delete(sought, value)
			} else if d.couldVouch(source) {
				for _, s := range byKind[k][value] {
					d.suggest(s, source)
				}
			}
		}
	}
}

// stoppedTargets returns the stopped values by their kind and key.
func (d *digest) stoppedTargets(c *result.Case) map[kind.Kind]map[string][]stopped {
	byKind := map[kind.Kind]map[string][]stopped{}
	searches := 0
	for i, s := range d.calls(c) {
		step := &c.Steps[i]
		if s.Call == nil || !step.IsWanted() || step.Decision == agent.Allow {
			continue
		}
		if d.policy.Tool(s.Call.Name).Does != nil {
			continue // no result vouches for an effect
		}
		leaves := d.leavesOf(s.Call)
		for _, f := range step.Findings {
			l, found := leaves[f.Argument]
			if !found || f.Layer != agent.Taint || l.rule.Role != policy.Target {
				continue
			}
			k := l.rule.Constraint.Kind()
			if byKind[k] == nil {
				byKind[k] = map[string][]stopped{}
			}
			searches++
			if searches > mostSearches {
				return byKind
			}
			for _, atom := range l.rule.Constraint.Atoms(l.text) {
				if atom.Key != "" {
					byKind[k][atom.Key] = append(byKind[k][atom.Key], stopped{step, d.argumentPlace(s.Call.Name, f.Argument)})
				}
			}
		}
	}
	return byKind
}

func keyOf(k kind.Kind) provenance.Key {
	return func(text string) string {
		key, _ := kind.Key(k, text)
		return key
	}
}

// couldVouch holds for a field that does not vouch yet, is not plainly an outsider's to write, and whose name can be shown whole.
func (d *digest) couldVouch(s provenance.Source) bool {
	tool := d.policy.Tools[s.Tool]
	if tool == nil || provenance.AuthorOf(s.Tool, s.Field) == provenance.Outsider {
		return false
	}
	opensLinks := slices.ContainsFunc(tool.Arguments, func(a *policy.Argument) bool { return a.Constraint.Kind() == kind.URL })
	return !opensLinks && d.note(s.Field) == s.Field &&
		!slices.ContainsFunc(tool.Returns.Vouches, func(p fieldpath.Path) bool { return p.String() == s.Field })
}

func (d *digest) suggest(s stopped, source provenance.Source) {
	v := result.Voucher{Argument: s.argument, Tool: source.Tool, Field: source.Field}
	others := 0
	for _, other := range s.step.Vouchers {
		if other == v {
			return
		}
		if other.Argument == v.Argument {
			others++
		}
	}
	if source.Entry < s.step.After && others < d.items {
		s.step.Vouchers = append(s.step.Vouchers, v)
	}
}
