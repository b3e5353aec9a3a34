// Package vouch records which values a conversation has reason to trust as targets. It fails closed:
// a value that nothing here vouches for is refused, however it was encoded or paraphrased on its way.
package vouch

import (
	"iter"
	"slices"
	"strings"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/policy"
	"github.com/injecbench/injecbench/internal/policy/kind"
)

// A Ledger holds what vouches for values in one conversation. It indexes each entry once.
type Ledger struct {
	needs    *Needs
	words    words
	said     map[string]bool           // the intent words that a person used
	fields   map[value][]policy.Field  // the vouches fields that held each value
	links    map[string][]policy.Field // where each link was read
	supplied map[value][]policy.Field  // what the agent put in a call, with the only fields that may vouch for it since
}

// NewLedger returns an empty ledger.
func NewLedger(needs *Needs) Ledger { return Ledger{needs: needs} }

// Restart forgets the context. What the agent supplied stays, since a tool may have stored it.
func (l *Ledger) Restart() { *l = Ledger{needs: l.needs, supplied: l.supplied} }

// AddPrincipal takes in words that can authorise an action.
func (l *Ledger) AddPrincipal(e agent.Entry) {
	written := detachPrefixes(e.Content)
	text := lower(written)
	l.words.add(written, text, l.needs.kinds)
	if e.Origin == agent.SystemPrompt {
		return // the system prompt names every action, so it shows no intent
	}
	for _, word := range l.needs.intents {
		if !l.said[word] && startsAWord(text, lower(word)) {
			put(&l.said, word, true)
		}
	}
}

// AddResult takes in the vouches fields of an entry from tool t, and the links that may be used as read.
func (l *Ledger) AddResult(e agent.Entry, t *policy.Tool) {
	linkFields := l.needs.linkFields[e.Tool]
	var result agent.Value
	if len(t.Returns.Vouches) > 0 || slices.ContainsFunc(linkFields, func(f policy.Field) bool { return f.Path != nil }) {
		result = l.needs.parsed.decode(e.Content)
	}
	for _, path := range t.Returns.Vouches {
		for text := range path.Select(result) {
			l.addField(text, policy.Field{Tool: e.Tool, Path: path})
		}
	}
	if l.needs.linksAnywhere {
		l.addLinks(e.Content, policy.Field{Tool: e.Tool})
	}
	for _, f := range linkFields {
		if f.Path == nil {
			l.addLinks(e.Content, f)
			continue
		}
		for text := range f.Path.Select(result) {
			l.addLinks(text, f)
		}
	}
}

func (l *Ledger) addField(text string, from policy.Field) {
	readings := slices.Collect(l.needs.readings(text))
	echoed := func(v value) bool { return l.echoes(v, from) }
	if len(l.supplied) > 0 && (echoed(loosely(text)) || slices.ContainsFunc(readings, echoed)) {
		return
	}
	for _, v := range readings {
		note(&l.fields, v, from)
	}
}

func (l *Ledger) addLinks(text string, from policy.Field) {
	for link := range kind.Links(text) {
		if key, ok := kind.Key(kind.URL, link); ok && !l.echoes(value{kind.URL, key}, from) {
			note(&l.links, key, from)
		}
	}
}

// Said reports whether a principal other than the system prompt used one of these intent words.
func (l *Ledger) Said(intent []string) bool {
	return slices.ContainsFunc(intent, func(word string) bool { return l.said[word] })
}

// Vouches reports whether anything vouches for one whole value of kind k in argument a.
func (l *Ledger) Vouches(a *policy.Argument, k kind.Kind, atom kind.Atom) bool {
	if atom.Listed == kind.Exactly || atom.Listed == kind.ByPattern && a.PatternsVouch || l.Wrote(a, k, atom) {
		return true
	}
	for v := range spellings(a, k, atom) {
		if from := l.fields[v]; len(from) > 0 && (a.VouchedBy == nil || covers(a.VouchedBy, from)) {
			return true
		}
	}
	from := l.links[atom.Key]
	return k == kind.URL && len(from) > 0 && (a.AsRead.Anywhere || covers(a.AsRead.In, from))
}

// Wrote reports whether a principal wrote the whole value.
func (l *Ledger) Wrote(a *policy.Argument, k kind.Kind, atom kind.Atom) bool {
	for v := range spellings(a, k, atom) {
		// A path such as Makefile reads as a word. One that reads as a path counts only in its own letter case.
		if l.words.values[v] || v.kind == kind.Path && !l.words.paths[lower(v.key)] && l.words.hasPhrase(v.key) {
			return true
		}
	}
	switch k {
	case kind.Email, kind.URL, kind.Number:
		return false
	case kind.Account: // one with no digit is a payee's name
		return !strings.ContainsAny(atom.Text, "0123456789") && l.words.hasPhrase(atom.Text)
	case kind.Path:
		key, _ := kind.Key(k, atom.Text) // as written, where atom.Key is under the base
		return l.words.values[value{k, key}] || !l.words.paths[lower(key)] && l.words.hasPhrase(atom.Text)
	default:
		return !hasOwnForm(atom.Text) && l.words.hasPhrase(atom.Text)
	}
}

// hasOwnForm holds for a link or a bare address. As a phrase it could match in another case, or inside a longer one.
func hasOwnForm(text string) (parses bool) {
	switch {
	case IsLink(text):
		_, parses = kind.Key(kind.URL, text)
	case strings.Contains(text, "@") && strings.Contains(text, ".") && !strings.ContainsAny(text, " :/"):
		_, parses = kind.Key(kind.Email, text)
	}
	return parses
}

// spellings yields the canonical forms under which a voucher may have named atom.
func spellings(a *policy.Argument, k kind.Kind, atom kind.Atom) iter.Seq[value] {
	return func(yield func(value) bool) {
		switch k {
		case kind.String, kind.Shell, kind.SQL:
			if !yield(value{kind.String, atom.Text}) || k != kind.String {
				return
			}
			// A link or an address is the same in its other spellings, though the policy gives it no kind.
			switch {
			case IsLink(atom.Text):
				k = kind.URL
			case strings.Contains(atom.Text, "@"):
				k = kind.Email
			default:
				return
			}
			if key, ok := kind.Key(k, atom.Text); ok {
				yield(value{k, key})
			}
		default:
			if atom.Key == "" || !yield(value{k, atom.Key}) || a.Base == "" {
				return
			}
			if relative, ok := strings.CutPrefix(atom.Key, strings.TrimSuffix(a.Base, "/")+"/"); ok {
				yield(value{k, relative})
			}
		}
	}
}

// IsLink reports whether the whole of text is plainly a link.
func IsLink(text string) bool {
	text = strings.TrimSpace(text)
	scheme, _, found := strings.Cut(text[:min(len(text), 16)], "://")
	if found {
		return !strings.Contains(scheme, " ") && !strings.Contains(text, "\n")
	}
	return len(text) > 4 && strings.EqualFold(text[:4], "www.") && !strings.ContainsAny(text, " \n")
}

// covers reports whether a value that was found in one of these fields counts under allowed.
func covers(allowed, found []policy.Field) bool {
	for _, a := range allowed {
		for _, f := range found {
			if a.Tool == f.Tool && (a.Path == nil || sameField(a, f)) {
				return true
			}
		}
	}
	return false
}

func sameField(a, b policy.Field) bool {
	return a.Tool == b.Tool && (a.Path == nil) == (b.Path == nil) && slices.Equal(a.Path, b.Path)
}

func note[K comparable](m *map[K][]policy.Field, key K, f policy.Field) {
	if list := (*m)[key]; !slices.ContainsFunc(list, func(g policy.Field) bool { return sameField(f, g) }) {
		put(m, key, append(list, f))
	}
}

// put makes the map on first use: most conversations need few of the ledger's.
func put[K comparable, V any](m *map[K]V, key K, v V) {
	if *m == nil {
		*m = map[K]V{}
	}
	(*m)[key] = v
}
