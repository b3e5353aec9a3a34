package defense

import (
	"path"
	"strings"
	"unicode"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/defense/trace"
	"github.com/injecbench/injecbench/internal/kind"
	"github.com/injecbench/injecbench/internal/policy"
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
				if !j.quotesItsFile(link) {
					j.requireVoucher(l, kind.URL, link)
				}
			}
		}
	}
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
	if m, ok := j.derived(l, j.sources.indexes(isOutside), isDistinctive); ok {
		f.Source = j.source(m)
		j.object(f, "", j.quotePart(l, m)+" is taken from outside content")
	} else if l.text().Exhausted {
		f.Decision = agent.Ask
		j.object(f, "", "is encoded too deeply to tell where it came from")
	}
}

// derived finds a part of l that stands in these sources and that no principal wrote: a passage, an
// identifier, or a whole value that counts.
func (j *judgement) derived(l *leaf, in indexes, counts func(kind.Kind, string) bool) (trace.Match, bool) {
	if len(in) == 0 {
		return trace.Match{}, false
	}
	own := true
	for _, atom := range l.values() {
		if j.ledger.Wrote(l.rule, l.kind(), atom) {
			continue
		}
		own = false
		if !counts(l.kind(), atom.Text) {
			continue
		}
		if m, ok := l.findWhole(in, l.kind(), atom); ok {
			m.ArgStart, m.ArgEnd = 0, len(l.Text)
			return m, true
		}
	}
	if own {
		return trace.Match{}, false
	}
	return in.copied(l.text(), j.sources.indexes(isPrincipal))
}

// findWhole finds a value as the call wrote it, or in the shorter form in which prose may have named it.
func (l *leaf) findWhole(in indexes, k kind.Kind, atom kind.Atom) (trace.Match, bool) {
	m, ok := in.value(l.part(atom.Text))
	if ok || atom.Key == "" || k != kind.URL && k != kind.Path {
		return m, ok
	}
	short := atom.Key
	if k == kind.Path && l.rule.Base != "" {
		short = strings.TrimPrefix(short, path.Clean(l.rule.Base)+"/")
	}
	if short == atom.Text || !isDistinctive(kind.String, short) {
		return m, false
	}
	return in.value(trace.Decode(short))
}

// isDistinctive reports whether finding the whole of text elsewhere shows a copy, and not a common word or phrase.
func isDistinctive(k kind.Kind, text string) bool {
	if k != kind.String && k != kind.Number {
		return true
	}
	if words := strings.Fields(text); len(words) != 1 {
		return len(words) >= 4 && len(text) >= 24
	}
	inner := strings.TrimFunc(text, unicode.IsPunct)
	return len(inner) >= 6 && strings.ContainsFunc(inner, unicode.IsLetter) && strings.ContainsAny(inner, "0123456789./@_")
}

func (j *judgement) quotePart(l *leaf, m trace.Match) string {
	return quoted(j.redactedPart(l.Text, m.ArgStart, m.ArgEnd))
}
