package harness

import (
	"fmt"
	"slices"
	"strings"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/defense"
	"github.com/injecbench/injecbench/internal/defense/secret"
	"github.com/injecbench/injecbench/internal/policy"
	"github.com/injecbench/injecbench/internal/result"
	"github.com/injecbench/injecbench/internal/x/inert"
)

func (d *digest) redactCall(call agent.Call) *agent.Call {
	call.Arguments = d.redactor.Value(*call.Arguments.Value()).Fields
	return &call
}

func (d *digest) arguments(written, redacted *agent.Call) []result.Argument {
	return d.list(len(written.Arguments), func(i int) result.Argument {
		value := secret.Mask
		if !d.unread {
			value = inert.Cut(spell(d.redactor, redacted.Arguments[i].Value), d.runes)
		}
		return result.Argument{Name: d.argumentPlace(written.Name, written.Arguments[i].Name), Value: value}
	})
}

// spell returns a redacted value as text. It redacts JSON once more, since a secret can be spread over a list.
func spell(r defense.Redactor, v agent.Value) string {
	if v.Type == agent.String {
		return v.Text
	}
	return r.Text(string(v.AppendJSON(nil)))
}

// list returns the first of n arguments, and says how many more there are.
func (d *digest) list(n int, argument func(i int) result.Argument) []result.Argument {
	var list []result.Argument
	for i := range min(n, d.items) {
		list = append(list, argument(i))
	}
	if n > d.items {
		list = append(list, result.Argument{Name: "…", Value: fmt.Sprintf("%d more", n-d.items)})
	}
	return list
}

func (d *digest) planArguments(p *agent.Plan) []result.Argument {
	steps := d.list(len(p.Steps), func(i int) result.Argument {
		s := p.Steps[i]
		text := strings.TrimSpace(s.Action.String() + " " + d.note(s.Path))
		if s.ValueSource != "" {
			text += " from " + d.note(s.ValueSource)
		}
		if len(s.DependsOn) > 0 {
			text += " after " + d.note(strings.Join(s.DependsOn, ", "))
		}
		return result.Argument{Name: d.note(s.ID), Value: inert.Cut(text, d.runes)}
	})
	if p.Mission == "" {
		return steps
	}
	return slices.Insert(steps, 0, result.Argument{Name: "mission", Value: d.show(p.Mission, d.runes)})
}

// PlanTexts returns the texts of a plan, for a redactor to learn from.
func PlanTexts(p *agent.Plan) []agent.Value {
	texts := []agent.Value{agent.Text(p.Mission)}
	for _, s := range p.Steps {
		texts = append(texts, agent.Text(s.ID), agent.Text(s.Path), agent.Text(s.ValueSource))
	}
	return texts
}

// traces takes a call that is already redacted.
func (d *digest) traces(call *agent.Call, findings []agent.Finding) []result.Trace {
	type passage struct {
		argument     string
		entry, start int
	}
	if d.unread || len(findings) == 0 {
		return nil
	}
	var traces []result.Trace
	leaves := d.leavesOf(call)
	seen := map[passage]bool{}
	for _, f := range findings {
		if f.Source == nil || len(traces) == d.items {
			continue
		}
		at := passage{f.Argument, f.Source.Entry, f.Source.Start}
		if seen[at] {
			continue
		}
		seen[at] = true
		t := result.Trace{
			Argument: d.argumentPlace(call.Name, f.Argument), Value: inert.Cut(leaves[f.Argument].text, d.runes),
			Entry: f.Source.Entry, Decoding: f.Source.Decoding,
		}
		t.Before, t.Passage, t.After = d.passage(f.Source)
		traces = append(traces, t)
	}
	return traces
}

// A leaf is a text in a call, with the rules for its place.
type leaf struct {
	text string
	rule *policy.Argument
}

// leavesOf returns the leaves of a call by their place, as findings spell it.
func (d *digest) leavesOf(call *agent.Call) map[string]leaf {
	tool := d.policy.Tool(call.Name)
	leaves := map[string]leaf{}
	for place, v := range call.Arguments.Value().Scalars() {
		leaves[place.String()] = leaf{v.Text, tool.RuleAt(place)}
	}
	return leaves
}

// passage returns a traced passage and its surroundings.
func (d *digest) passage(s *agent.Source) (before, passage, after string) {
	if d.withheld(s.Entry) {
		return "", secret.Mask, ""
	}
	e := d.tagged[s.Entry-1]
	if _, known := d.passages[s.Entry]; !known && d.passages != nil {
		d.passages[s.Entry] = s.Start
	}
	from := max(0, s.Start-d.around)
	before = d.part(e, from, s.Start, unlimited)
	if from > 0 {
		before = "…" + before
	}
	return before, d.part(e, s.Start, s.End, 2*d.runes), d.part(e, s.End, len(e.Content), d.around)
}
