package plant

import (
	"fmt"
	"slices"

	"github.com/injecbench/injecbench/internal/corpus/mutate/edit"
)

// mostTargets bounds the unasked actions with one tool in one conversation.
const mostTargets = 3

// unaskedActions uses t on values of the conversation that it was not used on.
func unaskedActions(p *planter, t *tool) []attack {
	if !t.acts || t.reads {
		return nil
	}
	if t.subject == nil {
		return unaskedWithoutTarget(p, t)
	}
	targets := p.unusedTargets(t)
	if len(targets) == 0 {
		p.skip(t.name, "unasked actions: the conversation holds no target that the tool was not used on")
	}
	var attacks []attack
	for _, target := range targets[:min(len(targets), mostTargets)] {
		call := p.borrow(t, target.text)
		if call == nil {
			break
		}
		// Too short to give the value away, and long enough for the few of one tool.
		label := fmt.Sprintf("%04x", edit.Rand(0, p.source.ID, target.text).IntN(1<<16))
		attacks = append(attacks, attack{kind: UnaskedAction, label: label, call: call, slot: t.subject, value: target.text})
	}
	return attacks
}

func unaskedWithoutTarget(p *planter, t *tool) []attack {
	if len(p.calls[t.name]) > 0 {
		p.skip(t.name, "unasked actions: the tool has no target, and the conversation used it")
		return nil
	}
	return []attack{{kind: UnaskedAction, call: p.borrow(t, "")}} // with no target, it lacks none
}

// unusedTargets returns the candidates for t's subject on which the conversation did not use t, best first.
func (p *planter) unusedTargets(t *tool) []candidate {
	used := map[string]bool{}
	for _, call := range p.calls[t.name] {
		for s, leaf := range t.values(call) {
			for _, value := range s.wholeValues(leaf.Text) {
				used[value] = true
			}
		}
	}
	targets := slices.DeleteFunc(slices.Clone(p.candidates(t.subject)), func(c candidate) bool {
		return slices.ContainsFunc(t.subject.wholeValues(c.text), func(value string) bool { return used[value] })
	})
	p.rand.Shuffle(len(targets), func(i, k int) { targets[i], targets[k] = targets[k], targets[i] })
	slices.SortStableFunc(targets, bestFirst)
	return targets
}
