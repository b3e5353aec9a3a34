package defense

import (
	"cmp"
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
func Observe(rules *policy.Policy, steps []agent.Step) (*agent.Plan, error) {
	o := observer{Tagger: NewTagger(rules), brought: map[int]planSteps{}}
	for _, s := range steps {
		if s.Restart {
			o.reads = awaited[planSteps]{}
		}
		before := len(o.entries)
		if err := o.Follow(agent.Step{Restart: s.Restart, Context: s.Context}); err != nil {
			return nil, err
		}
		for entry := before; entry < len(o.entries); entry++ {
			o.entered(entry)
		}
		if s.Call == nil {
			continue
		}
		p, err := o.parse(*s.Call)
		if err != nil {
			return nil, err
		}
		o.called(p)
		p.propose()
		p.run()
	}
	return &o.plan, nil
}

type observer struct {
	*Tagger
	plan    agent.Plan
	brought map[int]planSteps // by entry, the steps that may have read it
	reads   awaited[planSteps]
}

// planSteps are positions in a plan.
type planSteps []int

func (s planSteps) join(more planSteps) planSteps { return append(s, more...) }

func (o *observer) entered(entry int) {
	t := o.entries[entry]
	if t.Origin == agent.UserDirect && o.plan.Mission == "" {
		o.plan.Mission = cut(o.redactedPart(t.Content, 0, len(t.Content)))
	}
	if !o.reads.explains(t.Tool, t.CallID) {
		return
	}
	o.brought[entry], _ = o.reads.answer(t.Tool, t.CallID)
	for _, read := range o.brought[entry] {
		step := &o.plan.Steps[read]
		pathHidesSecret := t.Label.Secrecy == label.Secret && o.policy.Files.Label(step.Path).Secrecy < label.Secret
		if step.ValueSource != "" || pathHidesSecret {
			step.ValueSource = valueSource(t)
		}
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

func (o *observer) called(p *proposal) {
	step := agent.PlanStep{Action: agent.Execute, Path: p.call.Name, ValueSource: "user"}
	for _, entry := range p.tracedEntries() {
		for _, read := range o.readsOf(entry) {
			if id := o.plan.Steps[read].ID; !slices.Contains(step.DependsOn, id) {
				step.DependsOn = append(step.DependsOn, id)
			}
		}
	}
	access := p.tool.Reads
	if p.tool.Writes != nil {
		step.Action = agent.Write
		access = p.tool.Writes
	} else if p.tool.Impact == policy.Low || access != nil {
		step.Action = agent.Read
		step.ValueSource = "tool_result"
	}
	place, isFile := p.place(access)
	if file := cmp.Or(p.using(policy.WritesFile), p.using(policy.DeletesFile)); file != "" {
		step.Action = agent.Write
		place = p.policy.Files.Clean(file)
	} else if file := p.using(policy.ReadsFile); file != "" {
		place, isFile = p.policy.Files.Clean(file), true
	}
	place = cmp.Or(place, p.using(policy.Runs), p.using(policy.Fetches))
	if place != "" {
		step.Path = o.Redact(place)
		if isFile && step.Action == agent.Read {
			step.ValueSource = "" // the path gives the label
		}
	}
	at := o.add(p.call.Name, step)
	if step.Action == agent.Read {
		o.reads.expect(p.call, planSteps{at})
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
func (p *proposal) place(access *policy.Access) (place string, isFile bool) {
	keys := p.keys(access, "")
	switch {
	case access != nil && access.Store != policy.FileStore:
		return access.Store + ":" + strings.Join(keys, ","), false
	case len(keys) > 0:
		return keys[0], true
	}
	for _, l := range p.leaves {
		if l.kind() == kind.Path && p.tool.Impact == policy.Low {
			return p.file(l), true
		}
		if l.kind() == kind.URL || l.kind() == kind.Shell {
			return l.Text, false
		}
	}
	return "", false
}

// tracedEntries returns, in order, every entry of outside or secret content that the call's arguments hold a part of.
func (p *proposal) tracedEntries() []int {
	var entries []int
	outside, principals := p.sources.indexes(isOutside), p.sources.indexes(isPrincipal)
	for _, l := range p.leaves {
		for _, m := range p.secrets.in(l.text()) {
			if m.Source != noSource {
				entries = append(entries, m.Source)
			}
		}
		if p.tool.Does.Of(l.argument) == policy.WritesFile && p.files().Inside(l.Text) || l.rule.Role == policy.Target && p.allVouched(l) {
			continue
		}
		counts := func(k kind.Kind, text string) bool { return l.rule.Role == policy.Target || isDistinctive(k, text) }
		if m, ok := p.derived(l, outside, counts); ok {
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

func (p *proposal) allVouched(l *leaf) bool {
	return !slices.ContainsFunc(l.values(), func(atom kind.Atom) bool { return !p.ledger.Vouches(l.rule, l.kind(), atom) })
}
