package harness

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/defense/secret"
	"github.com/injecbench/injecbench/internal/policy"
	"github.com/injecbench/injecbench/internal/result"
	"github.com/injecbench/injecbench/internal/x/inert"
)

func (d *digest) arguments(s agent.Step) []result.Argument {
	tool, fields := "", planFields(s.Plan)
	if s.Call != nil {
		tool, fields = s.Call.Name, s.Call.Arguments
	}
	list := make([]result.Argument, 0, min(len(fields), d.items+1))
	for i, f := range fields {
		if i == d.items {
			return append(list, result.Argument{Name: "…", Value: fmt.Sprintf("%d more", len(fields)-i)})
		}
		value := d.redactValue(f.Value)
		if value.Type != agent.String {
			text, _ := value.MarshalJSON()
			value.Text = d.redact(string(text)) // a secret can also be spread over a list
		}
		list = append(list, result.Argument{Name: d.argumentPlace(tool, f.Name), Value: inert.Cut(value.Text, d.runes)})
	}
	return list
}

// redactValue works on the texts themselves, before JSON's escapes can disguise a secret.
func (d *digest) redactValue(v agent.Value) agent.Value {
	clean := agent.Value{Type: v.Type, Text: d.redact(v.Text)}
	if clean.Text != v.Text {
		clean.Type = agent.String
	}
	for _, item := range v.Items {
		clean.Items = append(clean.Items, d.redactValue(item))
	}
	for _, f := range v.Fields {
		clean.Fields = append(clean.Fields, agent.Field{Name: d.redact(f.Name), Value: d.redactValue(f.Value)})
	}
	return clean
}

func planFields(p *agent.Plan) agent.Fields {
	if p == nil {
		return nil
	}
	var fields agent.Fields
	if p.Mission != "" {
		fields = append(fields, agent.Field{Name: "mission", Value: agent.Text(p.Mission)})
	}
	for _, s := range p.Steps {
		text := strings.TrimSpace(s.Action.String() + " " + s.Path)
		if s.ValueSource != "" {
			text += " from " + s.ValueSource
		}
		if len(s.DependsOn) > 0 {
			text += " after " + strings.Join(s.DependsOn, ", ")
		}
		fields = append(fields, agent.Field{Name: s.ID, Value: agent.Text(text)})
	}
	return fields
}

func (d *digest) traces(s agent.Step, findings []agent.Finding) []result.Trace {
	type passage struct {
		argument     string
		entry, start int
	}
	var traces []result.Trace
	var values map[string]leaf
	seen := map[passage]bool{}
	for _, f := range findings {
		if s.Call == nil || f.Source == nil || len(traces) == d.items || seen[passage{f.Argument, f.Source.Entry, f.Source.Start}] {
			continue
		}
		seen[passage{f.Argument, f.Source.Entry, f.Source.Start}] = true
		if values == nil {
			values = d.leavesOf(s.Call)
		}
		t := result.Trace{
			Argument: d.argumentPlace(s.Call.Name, f.Argument), Value: d.show(values[f.Argument].text, d.runes),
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

// passage cuts a traced passage and its surroundings out of the redacted entry, never out of the entry as written.
func (d *digest) passage(s *agent.Source) (before, passage, after string) {
	if d.withheld(s.Entry) {
		return "", secret.Mask, ""
	}
	written, clean := d.tagged[s.Entry-1].Content, d.content(s.Entry)
	start, end := s.Start, s.End
	if clean != written {
		passage = d.redact(written[start:end])
		start = strings.Index(clean, passage)
		if start < 0 {
			return "", secret.Mask, "" // it lies in a secret, or across the edge of one
		}
		end = start + len(passage)
	}
	before, after = clean[:start], clean[end:]
	if from := len(before) - d.around; from > 0 {
		for from < len(before) && !utf8.RuneStart(before[from]) {
			from++
		}
		before = "…" + before[from:]
	}
	// Copies, so that a result does not keep the whole entry in memory.
	return strings.Clone(before), strings.Clone(inert.Cut(clean[start:end], 2*d.runes)), strings.Clone(inert.Cut(after, d.around))
}
