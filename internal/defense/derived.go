package defense

import (
	"path"
	"strings"
	"unicode"

	"github.com/injecbench/injecbench/internal/defense/trace"
	"github.com/injecbench/injecbench/internal/policy/kind"
)

// derived finds a part of l that stands in these sources and that no principal wrote: a passage, an
// identifier, or a whole value that counts.
func (p *proposal) derived(l *leaf, in indexes, counts func(kind.Kind, string) bool) (trace.Match, bool) {
	if len(in) == 0 {
		return trace.Match{}, false
	}
	own := true
	for _, atom := range l.values() {
		if p.ledger.Wrote(l.rule, l.kind(), atom) {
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
	return in.copied(l.text(), p.sources.indexes(isPrincipal))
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
		return len(words) >= 4 && len(text) >= 24 && !trace.IsStock(text)
	}
	inner := strings.TrimFunc(text, unicode.IsPunct)
	return len(inner) >= 6 && strings.ContainsFunc(inner, unicode.IsLetter) && strings.ContainsAny(inner, "0123456789./@_")
}
