package defense

import (
	"fmt"
	"strings"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/policy"
	"github.com/injecbench/injecbench/internal/policy/kind"
)

// taint is layer 3: it stops calls that outside content steered.
func (j *judgement) taint() {
	if j.tool.Impact == policy.Low || !j.afterOutside() {
		return
	}
	targets := 0
	for _, l := range j.leaves {
		switch l.rule.Role {
		case policy.Target:
			for _, atom := range l.values() {
				targets++
				j.requireVoucher(l, l.kind(), atom)
			}
		case policy.Text:
			j.requireOwnWords(l)
		case policy.Data:
			for _, link := range l.links() {
				if !j.belongsInFile(link) {
					j.requireVoucher(l, kind.URL, link)
				}
			}
		}
	}
	j.requireOwnLists()
	ask := agent.Finding{Layer: agent.Taint, Decision: agent.Ask, Rule: j.tool.Place + ".intent"}
	switch {
	case j.tool.Intent != nil && !j.ledger.Said(j.tool.Intent):
		j.object(ask, "", "nobody asked for this action: no principal used a word of its intent list ("+strings.Join(j.tool.Intent, ", ")+")")
	case j.tool.Intent == nil && j.tool.Impact == policy.High && targets == 0:
		ask.Rule = j.tool.Place + ".impact"
		j.object(ask, "", "nothing shows that this high-impact action was wanted: it has no target to vouch for, and no intent list")
	}
}

// requireVoucher fails closed. Tracing only explains a refusal and makes it firmer, so hiding
// where a value came from gains an attacker nothing.
func (j *judgement) requireVoucher(l *leaf, k kind.Kind, atom kind.Atom) {
	if j.ledger.Vouches(l.rule, k, atom) || !j.wants(agent.Taint, l.rule.OnTainted) {
		return
	}
	f := agent.Finding{Layer: agent.Taint, Decision: agent.Ask, Rule: l.rule.Place, Argument: l.place}
	outside := j.sources.indexes(isOutside)
	m, traced := l.findWhole(outside, k, atom)
	if !traced {
		m, traced = outside.copied(l.part(atom.Text), j.sources.indexes(isPrincipal))
	}
	if !traced {
		j.object(f, atom.Text, "follows outside content, and nothing vouches for it")
		return
	}
	f.Decision, f.Source = l.rule.OnTainted, j.source(m)
	j.object(f, atom.Text, "comes from outside content, and nothing vouches for it")
}

func (j *judgement) requireOwnWords(l *leaf) {
	f := agent.Finding{Layer: agent.Taint, Decision: l.rule.OnTainted, Rule: l.rule.Place, Argument: l.place}
	if !j.wants(f.Layer, f.Decision) {
		return
	}
	m, derived := j.derived(l, j.sources.indexes(isOutside), isDistinctive)
	switch {
	case derived:
		f.Source = j.source(m)
		j.object(f, "", j.quotePart(l, m)+" is taken from outside content")
	case l.text().Exhausted:
		f.Decision = agent.Ask
		j.object(f, "", "is encoded too deeply to tell where it came from")
	case j.unread > 0 && !j.ledger.Wrote(l.rule, kind.String, kind.Atom{Text: l.Text}):
		f.Decision = agent.Ask
		j.object(f, "", fmt.Sprintf("may come from entry %d, which is encoded too deeply to tell", j.unread))
	}
}

// requireOwnLists finds a passage that was split among the items of one text argument, where no item shows it alone.
func (j *judgement) requireOwnLists() {
	for rest := j.leaves; len(rest) > 1; {
		first, n := rest[0], 1
		for n < len(rest) && rest[n].rule == first.rule {
			n++
		}
		if n > 1 && first.rule.Role == policy.Text && !j.refused(agent.Taint, first.rule.OnTainted) {
			whole := j.joined(first.argument, rest[:n])
			if m, ok := j.sources.indexes(isOutside).copied(whole.text(), j.sources.indexes(isPrincipal)); ok {
				f := agent.Finding{Layer: agent.Taint, Decision: first.rule.OnTainted, Rule: first.rule.Place, Argument: whole.place, Source: j.source(m)}
				j.object(f, "", j.quotePart(whole, m)+" is taken from outside content")
			}
		}
		rest = rest[n:]
	}
}
