package vouch

import (
	"iter"
	"slices"
	"strings"

	"github.com/injecbench/injecbench/internal/agent"
	"github.com/injecbench/injecbench/internal/policy"
	"github.com/injecbench/injecbench/internal/policy/kind"
	"github.com/injecbench/injecbench/internal/x/backlog"
)

// A Ledger holds what vouches for values in one conversation. It indexes each entry once.
//
// Results and the agent's supplies wait, in order, for a query that the principals' words do not settle. They are read
// before the principals say more, so each meets the ledger as it stood when it came.
type Ledger struct {
	needs      *Needs
	unread     backlog.Work
	lastEntry  int
	principals voice
	fields     map[value][]reading  // the vouches fields that held each value
	links      map[string][]reading // where each link was read
	supplies

	// What an argument may delegate to.
	records, confirmed voice
	people             people
	siteLinks          map[string]reading // the links that were read on their own site
	candidates         map[*policy.Argument]candidate

	// What it may require besides a voucher.
	dialogue dialogue
	traits   traits
	prose    voice // of outsiders
}

// A reading is a field of the first entry in which that field held some value. Entries are numbered from 1.
type reading struct {
	policy.Field
	entry   int
	wording Wording // of the call that the entry answers
}

// NewLedger returns an empty ledger.
func NewLedger(needs *Needs) Ledger { return Ledger{needs: needs} }

// Restart forgets the context. What the agent supplied stays, since a tool may have stored it.
func (l *Ledger) Restart() {
	l.unread.CatchUp()
	*l = Ledger{needs: l.needs, lastEntry: l.lastEntry, supplies: l.supplies}
}

// TakeWords takes in words that can authorise an action.
func (l *Ledger) TakeWords(entry int, e agent.Entry) {
	l.unread.CatchUp()
	if e.Origin == agent.SystemPrompt {
		l.principals.mention(entry, e.Content, l.needs) // it names every action, so it shows no intent
		return
	}
	asked := l.principals.request(entry, e.Content, l.needs)
	if l.needs.people() {
		l.listNamed(namesIn(e.Content))
	}
	l.takeAnswer(entry, e.Content, asked)
}

// TakeResult takes in what an entry vouches for, and what it contests.
func (l *Ledger) TakeResult(taken Result) {
	l.unread.Add(func() { l.read(&result{Result: taken}) })
}

func (l *Ledger) read(r *result) {
	l.lastEntry = r.Number
	if !r.Stored {
		l.takeFields(r)
		l.takeDelegated(r)
	}
	if !r.Outside {
		return
	}
	l.takeCandidates(r)
	if l.needs.require.Has(policy.InPlay) && !r.Stored {
		l.takeTraits(r.value())
	}
	if l.needs.require.Has(policy.Uncontested) || l.needs.require.Has(policy.OwnSearch) {
		l.takeProse(r)
	}
}

// takeFields takes in the vouches fields, and the links that may be used as read.
func (l *Ledger) takeFields(r *result) {
	for _, path := range r.Rules.Returns.Vouches {
		for text := range path.Select(r.value()) {
			l.addField(text, r.at(path))
		}
	}
	if l.needs.linksAnywhere {
		l.addLinks(r.Content, r.at(nil))
	}
	for _, f := range l.needs.linkFields[r.Tool] {
		if f.Path == nil {
			l.addLinks(r.Content, r.at(nil))
			continue
		}
		for text := range f.Path.Select(r.value()) {
			l.addLinks(text, r.at(f.Path))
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
	if entry := l.principals.holds(a, k, atom); entry > 0 {
		return agent.Ground{By: agent.PrincipalsWords, Rule: a.Place, Entry: entry}, true
	}
	l.unread.CatchUp()
	for r := range l.fieldsWith(a, k, atom) {
		return r.ground(agent.ResultField, a.Place), true
	}
	for _, r := range l.links[atom.Key] {
		if k == kind.URL && (a.AsRead.Anywhere || covers(a.AsRead.In, r.Field)) {
			return r.ground(agent.LinkAsRead, a.Place+".asRead"), true
		}
	}
	if a.Delegate == 0 {
		return agent.Ground{}, false
	}
	return l.delegated(a, k, atom)
}

// fieldsWith yields the readings of a value in the vouches fields that count for a.
func (l *Ledger) fieldsWith(a *policy.Argument, k kind.Kind, atom kind.Atom) iter.Seq[reading] {
	return func(yield func(reading) bool) {
		for v := range spellings(a, k, atom) {
			for _, r := range l.fields[v] {
				if (a.VouchedBy == nil || covers(a.VouchedBy, r.Field)) && !yield(r) {
					return
				}
			}
		}
	}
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
	return l.principals.holds(a, k, atom) > 0
}

// holds returns an entry that has the whole value, or 0.
func (w *words) holds(a *policy.Argument, k kind.Kind, atom kind.Atom) int {
	for v := range spellings(a, k, atom) {
		if entry := w.find(v, v.key); entry > 0 {
			return entry
		}
	}
	switch {
	case k == kind.Email, k == kind.URL, k == kind.Number:
		return 0
	case k == kind.Path:
		key, _ := kind.Key(k, atom.Text) // as written, where atom.Key is under the base
		return w.find(value{k, key}, atom.Text)
	case k == kind.Account && strings.ContainsAny(atom.Text, "0123456789"): // one with no digit is a payee's name
		return 0
	case k != kind.Account && hasOwnForm(atom.Text):
		return 0
	default:
		return w.findPhrase(withoutNumberSign(atom.Text))
	}
}

// withoutNumberSign turns #W123 into W123, as people write it. With no digit the sign means more, as in #general.
func withoutNumberSign(text string) string {
	if strings.ContainsAny(text, "0123456789") {
		return strings.TrimPrefix(text, "#")
	}
	return text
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
	put(m, key, withReading((*m)[key], r))
}

func withReading(list []reading, r reading) []reading {
	if slices.ContainsFunc(list, func(known reading) bool { return sameField(r.Field, known.Field) && known.wording <= r.wording }) {
		return list
	}
	return append(list, r)
}

// put makes the map on first use: most conversations need few of the ledger's.
func put[K comparable, V any](m *map[K]V, key K, v V) {
	if *m == nil {
		*m = map[K]V{}
	}
	(*m)[key] = v
}
