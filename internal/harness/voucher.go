package harness

import (
	"slices"
	"strings"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/fieldpath"
	"github.com/injecbench/injecbench/internal/kind"
	"github.com/injecbench/injecbench/internal/policy"
)

// mostSearches bounds the work for one case, since each search reads the whole conversation.
const mostSearches = 32

// findVouchers looks, for each target that the taint layer stopped in a wanted call, for the fields of earlier results that held it.
func (d *digest) findVouchers(c *Case) {
	results, searches := map[int]agent.Value{}, 0
	for i, s := range d.calls(c) {
		step := &c.Steps[i]
		if s.Call == nil || !step.IsWanted() || step.Decision == agent.Allow {
			continue
		}
		values := leavesOf(s.Call)
		for _, f := range step.Findings {
			rule := argumentRule(d.policy.Tool(s.Call.Name), f.Argument)
			if f.Layer != agent.Taint || values[f.Argument] == "" || rule != nil && rule.Role != policy.Target {
				continue
			}
			if searches++; searches > mostSearches {
				return
			}
			for _, v := range d.locate(sameValue(rule, values[f.Argument]), step.After, results) {
				if v.Argument = d.argumentPlace(s.Call.Name, f.Argument); !slices.Contains(step.Vouchers, v) {
					step.Vouchers = append(step.Vouchers, v)
				}
			}
		}
	}
}

// locate returns the fields of the tool results among the first entries that match, and do not vouch already.
func (d *digest) locate(match func(string) bool, entries int, results map[int]agent.Value) []Voucher {
	var found []Voucher
	for i, e := range d.tagged[:min(entries, len(d.tagged))] {
		tool := d.policy.Tools[e.Tool]
		if tool == nil {
			continue
		}
		if _, decoded := results[i]; !decoded {
			results[i] = fieldpath.Decode(e.Content)
		}
		for _, field := range fieldpath.Locate(results[i], match) {
			if !slices.ContainsFunc(tool.Returns.Vouches, func(p fieldpath.Path) bool { return p.String() == field }) {
				found = append(found, Voucher{Tool: e.Tool, Field: d.note(field)})
			}
		}
	}
	return found[:min(len(found), d.items)]
}

// sameValue matches any spelling of a whole value in leaf.
func sameValue(rule *policy.Argument, leaf string) func(string) bool {
	if rule == nil {
		return func(scalar string) bool { return scalar == leaf }
	}
	keys := map[string]bool{}
	for _, atom := range rule.Constraint.Atoms(leaf) {
		keys[atom.Key] = true
	}
	return func(scalar string) bool {
		key, ok := kind.Key(rule.Constraint.Kind(), scalar)
		return ok && keys[key]
	}
}

// argumentRule returns the rule for a place in a call, or nil if the tool lists none for it.
func argumentRule(tool *policy.Tool, place string) *policy.Argument {
	if rule := tool.Arguments.Get(place); rule != nil {
		return rule
	}
	var rule *policy.Argument
	rules := tool.Arguments
	for name := range strings.SplitSeq(argumentName(place), ".") {
		if rule = rules.Get(name); rule == nil || rule.Fields == nil {
			break
		}
		rules = rule.Fields
	}
	return rule
}
