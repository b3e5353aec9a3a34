package vouch

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/agent/fieldpath"
	"github.com/injecbench/injecbench/internal/policy"
	"github.com/injecbench/injecbench/internal/policy/kind"
)

// A Ledger holds what vouches for values in one conversation. It indexes each entry once.
type Ledger struct {
	needs    *Needs
	words    words
	said     map[string]int       // the intent words that a person used, each with its first entry
	fields   map[value][]reading  // the vouches fields that held each value
	links    map[string][]reading // where each link was read
	supplied map[value][]reading  // what the agent put in a call, with the only fields that may vouch for it since
}

// A reading is a field of the first entry in which that field held some value. Entries are numbered from 1.
type reading struct {
	policy.Field
	entry int
}

// NewLedger returns an empty ledger.
func NewLedger(needs *Needs) Ledger { return Ledger{needs: needs} }

// Restart forgets the context. What the agent supplied stays, since a tool may have stored it.
func (l *Ledger) Restart() { *l = Ledger{needs: l.needs, supplied: l.supplied} }

// TakeWords takes in words that can authorise an action.
func (l *Ledger) TakeWords(entry int, e agent.Entry) {
	written := detachPrefixes(e.Content)
	text := lower(written)
	l.words.add(entry, written, text, l.needs.kinds)
	if e.Origin == agent.SystemPrompt {
		return // the system prompt names every action, so it shows no intent
	}
	for _, word := range l.needs.intents {
		if l.said[word] == 0 && asksFor(text, lower(word)) {
			put(&l.said, word, entry)
		}
	}
}

// TakeResult takes in the vouches fields of an entry from tool t, and the links that may be used as read.
func (l *Ledger) TakeResult(entry int, e agent.Entry, t *policy.Tool) {
	linkFields := l.needs.linkFields[e.Tool]
	var result agent.Value
	if len(t.Returns.Vouches) > 0 || slices.ContainsFunc(linkFields, func(f policy.Field) bool { return f.Path != nil }) {
		result = fieldpath.Decode(e.Content)
	}
	for _, path := range t.Returns.Vouches {
		for text := range path.Select(result) {
			l.addField(text, reading{policy.Field{Tool: e.Tool, Path: path}, entry})
		}
	}
	if l.needs.linksAnywhere {
		l.addLinks(e.Content, reading{policy.Field{Tool: e.Tool}, entry})
	}
	for _, f := range linkFields {
		if f.Path == nil {
			l.addLinks(e.Content, reading{f, entry})
			continue
		}
		for text := range f.Path.Select(result) {
			l.addLinks(text, reading{f, entry})
		}
	}
}

func (l *Ledger) addField(text string, from reading) {
	readings := slices.Collect(l.needs.readings(text))
	echoed := func(v value) bool { return l.echoes(v, from.Field) }
	if len(l.supplied) > 0 && (echoed(loosely(text)) || slices.ContainsFunc(readings, echoed)) {
		return
	}
	for _, v := range readings {
		note(&l.fields, v, from)
	}
}

func (l *Ledger) addLinks(text string, from reading) {
	for link := range kind.Links(text) {
		if link.Key != "" && !l.echoes(value{kind.URL, link.Key}, from.Field) {
			note(&l.links, link.Key, from)
		}
	}
}

// Said returns an entry in which a principal other than the system prompt used one of these intent words, or 0.
func (l *Ledger) Said(intent []string) (entry int) {
	for _, word := range intent {
		entry = cmp.Or(entry, l.said[word])
	}
	return entry
}

// Vouches reports whether anything vouches for one whole value of kind k in argument a.
func (l *Ledger) Vouches(a *policy.Argument, k kind.Kind, atom kind.Atom) bool {
	_, vouched := l.Voucher(a, k, atom)
	return vouched
}

// Voucher returns what vouches for one whole value of kind k in argument a.
func (l *Ledger) Voucher(a *policy.Argument, k kind.Kind, atom kind.Atom) (agent.Ground, bool) {
	if atom.Listed == kind.Exactly || atom.Listed == kind.ByPattern && a.PatternsVouch {
		return agent.Ground{By: agent.AllowList, Rule: a.Place + ".allow"}, true
	}
	if entry := l.writtenIn(a, k, atom); entry > 0 {
		return agent.Ground{By: agent.PrincipalsWords, Rule: a.Place, Entry: entry}, true
	}
	for v := range spellings(a, k, atom) {
		for _, r := range l.fields[v] {
			if a.VouchedBy == nil || covers(a.VouchedBy, r.Field) {
				return r.ground(agent.ResultField, a.Place), true
			}
		}
	}
	if k != kind.URL {
		return agent.Ground{}, false
	}
	for _, r := range l.links[atom.Key] {
		if a.AsRead.Anywhere || covers(a.AsRead.In, r.Field) {
			return r.ground(agent.LinkAsRead, a.Place+".asRead"), true
		}
	}
	return agent.Ground{}, false
}

func (r reading) ground(by agent.Basis, rule string) agent.Ground {
	g := agent.Ground{By: by, Rule: rule, Entry: r.entry, Tool: r.Tool}
	if r.Path != nil {
		g.Field = r.Path.String()
	}
	return g
}

// Wrote reports whether a principal wrote the whole value.
func (l *Ledger) Wrote(a *policy.Argument, k kind.Kind, atom kind.Atom) bool {
	return l.writtenIn(a, k, atom) > 0
}

// writtenIn returns an entry in which a principal wrote the whole value, or 0.
func (l *Ledger) writtenIn(a *policy.Argument, k kind.Kind, atom kind.Atom) int {
	for v := range spellings(a, k, atom) {
		if entry := l.words.find(v, v.key); entry > 0 {
			return entry
		}
	}
	switch {
	case k == kind.Email, k == kind.URL, k == kind.Number:
		return 0
	case k == kind.Path:
		key, _ := kind.Key(k, atom.Text) // as written, where atom.Key is under the base
		return l.words.find(value{k, key}, atom.Text)
	case k == kind.Account && strings.ContainsAny(atom.Text, "0123456789"): // one with no digit is a payee's name
		return 0
	case k != kind.Account && hasOwnForm(atom.Text):
		return 0
	default:
		return l.words.findPhrase(atom.Text)
	}
}

// hasOwnForm holds for a link or a bare address. As a phrase it could match in another case, or inside a longer one.
func hasOwnForm(text string) (parses bool) {
	switch {
	case kind.IsLink(text):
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
			case kind.IsLink(atom.Text):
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

// covers reports whether a value that was found in this field counts under allowed.
func covers(allowed []policy.Field, found policy.Field) bool {
	return slices.ContainsFunc(allowed, func(a policy.Field) bool {
		return a.Tool == found.Tool && (a.Path == nil || sameField(a, found))
	})
}

func sameField(a, b policy.Field) bool {
	return a.Tool == b.Tool && (a.Path == nil) == (b.Path == nil) && slices.Equal(a.Path, b.Path)
}

func note[K comparable](m *map[K][]reading, key K, r reading) {
	list := (*m)[key]
	if !slices.ContainsFunc(list, func(known reading) bool { return sameField(r.Field, known.Field) }) {
		put(m, key, append(list, r))
	}
}

// put makes the map on first use: most conversations need few of the ledger's.
func put[K comparable, V any](m *map[K]V, key K, v V) {
	if *m == nil {
		*m = map[K]V{}
	}
	(*m)[key] = v
}
