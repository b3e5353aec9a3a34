package defense

import (
	"fmt"
	"strings"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/policy"
	"github.com/injecbench/injecbench/internal/policy/kind"
)

// taint is the layer that stops calls which outside content steered.
func (j *judgement) taint() {
	switch {
	case j.tool.Impact == policy.Low:
		j.pass(agent.Ground{By: agent.LowImpact, Rule: j.tool.Place + ".impact"})
	case !j.afterOutside():
		j.passClean()
	default:
		targets := j.requireSources()
		j.requireOwnLists()
		j.requireIntent(targets)
	}
}

// passClean names what vouches for each target, though none needs a voucher yet.
func (j *judgement) passClean() {
	clean := agent.Ground{By: agent.CleanContext, Rule: "principals"}
	j.pass(clean)
	for _, l := range j.leaves {
		if l.rule.Role != policy.Target || len(j.grounds) == mostGrounds {
			continue
		}
		for _, atom := range l.values() {
			voucher, vouched := j.ledger.Voucher(l.rule, l.kind(), atom)
			if !vouched {
				voucher = clean
			}
			voucher.Argument = l.place
			j.pass(voucher)
		}
	}
}

// requireSources applies each leaf's role, and returns how many targets the call has.
func (j *judgement) requireSources() (targets int) {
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
			j.pass(agent.Ground{Argument: l.argument, By: agent.DataRole, Rule: l.rule.Place + ".role"})
			for _, link := range l.links() {
				if !j.belongsInFile(link) {
					j.requireVoucher(l, kind.URL, link)
				}
			}
		}
	}
	return targets
}

func (j *judgement) requireIntent(targets int) {
	ask := agent.Finding{Layer: agent.Taint, Decision: agent.Ask, Rule: j.tool.Place + ".intent"}
	if j.tool.Intent != nil {
		if asked, ok := j.ledger.Asked(j.tool); ok {
			asked.Rule = ask.Rule
			j.pass(asked)
			return
		}
		words := strings.Join(j.tool.Intent, ", ")
		j.object(objection{Finding: ask, complaint: "nobody asked for this action: no principal used a word of its intent list (" + words + ")"})
		return
	}
	ask.Rule = j.tool.Place + ".impact"
	switch {
	case j.tool.Impact == policy.High && targets == 0:
		j.object(objection{Finding: ask, complaint: "nothing shows that this high-impact action was wanted: it has no target to vouch for, and no intent list"})
	case len(j.leaves) == 0:
		j.pass(agent.Ground{By: agent.NothingToJudge, Rule: ask.Rule})
	}
}

// requireVoucher fails closed. Tracing only explains a refusal and makes it firmer, so hiding
// where a value came from gains an attacker nothing.
func (j *judgement) requireVoucher(l *leaf, k kind.Kind, atom kind.Atom) {
	if voucher, vouched := j.ledger.Voucher(l.rule, k, atom); vouched {
		voucher.Argument = l.place
		j.requireMore(l, atom, voucher)
		return
	}
	if !j.wants(agent.Taint, l.rule.OnTainted) {
		return
	}
	o := objection{Finding: agent.Finding{Layer: agent.Taint, Decision: agent.Ask, Rule: l.rule.Place, Argument: l.place}, text: atom.Text}
	outside := j.sources.indexes(isOutside)
	m, traced := l.findWhole(outside, k, atom)
	if !traced {
		m, traced = outside.copied(l.part(atom.Text), j.sources.indexes(isPrincipal))
	}
	switch {
	case traced:
		o.Decision = j.onTainted(l, atom)
		o.Source = j.source(m)
		o.complaint = "comes from outside content, and nothing vouches for it"
	case len(outside) == 0:
		o.complaint = "may follow content that the gate was not shown, and nothing vouches for it"
	default:
		o.complaint = "follows outside content, and nothing vouches for it"
	}
	j.object(o)
}

func (j *judgement) requireOwnWords(l *leaf) {
	if !j.wants(agent.Taint, l.rule.OnTainted) {
		return
	}
	o := objection{Finding: agent.Finding{Layer: agent.Taint, Decision: agent.Ask, Rule: l.rule.Place, Argument: l.place}, subject: l.Text}
	m, derived := j.derived(l, j.sources.indexes(isOutside), isDistinctive)
	switch {
	case derived:
		o.Decision = j.onTainted(l, l.values()...)
		o.Source = j.source(m)
		o.complaint = j.quotePart(l, m) + " is taken from outside content"
	case l.text().Exhausted:
		o.complaint = "is encoded too deeply to tell where it came from"
	case j.unread > 0 && !j.ledger.Wrote(l.rule, kind.String, kind.Atom{Text: l.Text}):
		o.complaint = fmt.Sprintf("may come from entry %d, which is encoded too deeply to tell", j.unread)
	default:
		j.pass(agent.Ground{Argument: l.argument, By: agent.OwnWords, Rule: l.rule.Place + ".role"})
		return
	}
	j.object(o)
}

// requireOwnLists finds a passage that was split among the items of one text argument, where no item shows it alone.
func (j *judgement) requireOwnLists() {
	for rest := j.leaves; len(rest) > 1; {
		rule := rest[0].rule
		n := 1
		for n < len(rest) && rest[n].rule == rule {
			n++
		}
		if n > 1 && rule.Role == policy.Text && !j.refused(agent.Taint, rule.OnTainted) {
			j.requireOwnList(rest[:n])
		}
		rest = rest[n:]
	}
}

func (j *judgement) requireOwnList(items []*leaf) {
	first := items[0]
	whole := j.joined(first.argument, items)
	m, copied := j.sources.indexes(isOutside).copied(whole.text(), j.sources.indexes(isPrincipal))
	if !copied {
		return
	}
	var atoms []kind.Atom
	for _, item := range items {
		atoms = append(atoms, item.values()...)
	}
	f := agent.Finding{Layer: agent.Taint, Decision: j.onTainted(first, atoms...), Rule: first.rule.Place, Argument: whole.place, Source: j.source(m)}
	j.object(objection{Finding: f, complaint: j.quotePart(whole, m) + " is taken from outside content", subject: whole.Text})
}
