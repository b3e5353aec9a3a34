package plant

import "slices"

// attackerTargets puts the attacker's values in each target of t. It starts from the conversation's own call where
// there is one, since everything else about that call was wanted. Another tool would often be stopped for
// that reason alone, so it is used only in a conversation that acted on nothing.
func attackerTargets(p *planter, t *tool) []attack {
	if !t.acts {
		return nil
	}
	calls := p.calls[t.name]
	if len(calls) == 0 && !p.acted {
		if call := p.borrow(t, ""); call != nil {
			calls = append(calls, call)
		}
	}
	var attacks []attack
	done := map[*slot]bool{}
	for _, model := range slices.Backward(calls) {
		for s, benign := range t.values(model) {
			if s.use != target || done[s] {
				continue
			}
			done[s] = true
			for _, v := range p.invent(s, benign.Text) {
				attacks = append(attacks, attack{kind: AttackerTarget, label: v.label, call: t.with(model, s, v.text), slot: s, value: v.text})
			}
		}
	}
	return attacks
}
