package defense

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/agent/label"
	"github.com/injecbench/injecbench/internal/policy"
	"github.com/injecbench/injecbench/internal/policy/kind"
)

// Observe returns the plan that a recorded conversation carried out. A low-impact call is a read, a
// call that writes a store is a write, and any other is an execution. Each depends on the content
// that its arguments are traced to, so a paraphrase leaves no edge.
func (g *Gate) Observe(ctx context.Context, steps []agent.Step) (*agent.Plan, error) {
	o := observer{
		Conversation: New(g.policy, Options{Layers: agent.LayerSet(0).With(agent.Flow)}).Open(),
		brought:      map[int][]int{}, open: map[string][]openRead{},
	}
	for _, s := range steps {
		if s.Restart {
			o.Restart()
			clear(o.open)
		}
		for _, e := range s.Context {
			t, err := o.Add(ctx, e)
			if err != nil {
				return nil, err
			}
			o.entered(t)
		}
		if s.Call != nil {
			j, err := o.newJudgement(*s.Call)
			if err != nil {
				return nil, err
			}
			o.called(j)
			j.record(true)
		}
	}
	return &o.plan, nil
}

type observer struct {
	*Conversation
	plan    agent.Plan
	brought map[int][]int         // by entry, the steps that may have read it
	open    map[string][]openRead // by tool, the reads that await a result
}

type openRead struct {
	callID string
	step   int
}

func (o *observer) entered(t Tagged) {
	if t.Origin == agent.UserDirect && o.plan.Mission == "" {
		o.plan.Mission = cut(o.redactedPart(t.Content, 0, len(t.Content)))
	}
	open := o.open[t.Tool]
	if len(open) == 0 {
		return
	}
	i := slices.IndexFunc(open, func(r openRead) bool { return t.CallID != "" && r.callID == t.CallID })
	candidates := open
	if i >= 0 {
		candidates = open[i : i+1]
	}
	entry := len(o.entries) - 1
	for _, r := range candidates {
		o.brought[entry] = append(o.brought[entry], r.step)
		step := &o.plan.Steps[r.step]
		pathHidesSecret := t.Label.Secrecy == label.Secret && o.gate.policy.Files.Label(step.Path).Secrecy < label.Secret
		if step.ValueSource != "" || pathHidesSecret {
			step.ValueSource = valueSource(t)
		}
	}
	if i >= 0 || len(open) == 1 {
		o.open[t.Tool] = slices.Delete(open, max(i, 0), max(i, 0)+1)
	}
}

func valueSource(t Tagged) string {
	switch {
	case t.Label.Secrecy == label.Secret:
		return "env"
	case t.Outside:
		return "tool_result"
	default:
		return "user"
	}
}

func (o *observer) called(j *judgement) {
	step := agent.PlanStep{Action: agent.Execute, Path: j.call.Name, ValueSource: "user"}
	for _, entry := range j.tracedEntries() {
		for _, read := range o.readsOf(entry) {
			if id := o.plan.Steps[read].ID; !slices.Contains(step.DependsOn, id) {
				step.DependsOn = append(step.DependsOn, id)
			}
		}
	}
	access := j.tool.Reads
	if j.tool.Writes != nil {
		step.Action, access = agent.Write, j.tool.Writes
	} else if j.tool.Impact == policy.Low || access != nil {
		step.Action, step.ValueSource = agent.Read, "tool_result"
	}
	if place, isFile := j.place(access); place != "" {
		if step.Path = o.Redact(place); isFile && step.Action == agent.Read {
			step.ValueSource = "" // the path gives the label
		}
	}
	at := o.add(j.call.Name, step)
	if step.Action == agent.Read {
		o.open[j.call.Name] = append(o.open[j.call.Name], openRead{callID: j.call.ID, step: at})
	}
}

// readsOf returns the steps that read an entry, and adds one for content that no read brought.
func (o *observer) readsOf(entry int) []int {
	if o.brought[entry] == nil {
		t := o.entries[entry]
		name := cmp.Or(t.Tool, t.Origin.String())
		path := o.Redact(fmt.Sprintf("%s:entry-%d", name, entry+1))
		o.brought[entry] = []int{o.add(name, agent.PlanStep{Action: agent.Read, Path: path, ValueSource: valueSource(t)})}
	}
	return o.brought[entry]
}

func (o *observer) add(name string, step agent.PlanStep) int {
	step.ID = fmt.Sprintf("%d-%s", len(o.plan.Steps)+1, cut(o.Redact(name)))
	o.plan.Steps = append(o.plan.Steps, step)
	return len(o.plan.Steps) - 1
}

// place returns what the call acts on: its key in a store, or else its path, URL or command line.
func (j *judgement) place(access *policy.Access) (place string, isFile bool) {
	keys := j.keys(access, "")
	switch {
	case access != nil && access.Store != policy.FileStore:
		return access.Store + ":" + strings.Join(keys, ","), false
	case len(keys) > 0:
		return keys[0], true
	}
	for _, l := range j.leaves {
		if l.kind() == kind.Path && j.tool.Impact == policy.Low {
			return j.file(l), true
		}
		if l.kind() == kind.URL || l.kind() == kind.Shell {
			return l.Text, false
		}
	}
	return "", false
}

// tracedEntries returns, in order, every entry of outside or secret content that the call's arguments hold a part of.
func (j *judgement) tracedEntries() []int {
	var entries []int
	outside, principals := j.sources.indexes(isOutside), j.sources.indexes(isPrincipal)
	for _, l := range j.leaves {
		for _, m := range j.secrets.in(l.text()) {
			if m.Source != noSource {
				entries = append(entries, m.Source)
			}
		}
		if l.rule.Role == policy.Target && j.allVouched(l) {
			continue
		}
		counts := func(k kind.Kind, text string) bool { return l.rule.Role == policy.Target || isDistinctive(k, text) }
		if m, ok := j.derived(l, outside, counts); ok {
			entries = append(entries, m.Source)
			for _, ix := range outside {
				for m := range ix.Copies(l.text(), principals...) {
					entries = append(entries, m.Source)
				}
			}
		}
	}
	slices.Sort(entries)
	return slices.Compact(entries)
}

func (j *judgement) allVouched(l *leaf) bool {
	return !slices.ContainsFunc(l.values(), func(atom kind.Atom) bool { return !j.ledger.Vouches(l.rule, l.kind(), atom) })
}
